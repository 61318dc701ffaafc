import { spawnSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { checkout, scratch } from '../support/scratch.js';
import { filesIn } from './files-in.js';

/** As npm runs it: in the checkout, with the caller's folder in INIT_CWD. */
const start = (project, ...args) =>
  spawnSync(process.execPath, [join('scripts', 'demo.mjs'), ...args], {
    cwd: checkout,
    env: { ...project.env, INIT_CWD: project.home, TMPDIR: project.home, TEMP: project.home },
    encoding: 'utf8',
  });

it('shows the loop going red and then silent on the example', () => {
  const before = filesIn(join(checkout, 'examples', 'basic'));
  const project = scratch({ git: false });
  const { status, stdout, stderr } = start(project);
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  expect(stdout).toMatch(/noDebugger.*TS2322.*hook cursor stop\n\{\}\n/s);
  expect(stdout).not.toContain('older problem');
  expect(filesIn(join(checkout, 'examples', 'basic'))).toEqual(before);
  expect(project.exists(project.state)).toBe(false);
});

it('runs the detected checks of a project with its dependencies, and writes nothing there', () => {
  const build = `
    const fs = require('fs');
    fs.appendFileSync('out.js', ';');
    fs.appendFileSync('node_modules/tool/index.js', ';');
    fs.appendFileSync('node_modules/own/index.js', ';');`;
  const project = scratch({
    files: {
      'package.json': { scripts: { build: 'node build.cjs', test: 'node -e "require(\'tool\')"' } },
      'build.cjs': build,
      '.gitignore': 'node_modules\nout.js',
      'node_modules/tool/index.js': 'console.log("a.js:1:1: from the dependency"); process.exit(1)',
      'own/index.js': '',
    },
  });
  symlinkSync(project.path('own'), project.path('node_modules/own'), 'junction');
  const before = filesIn(project.root);
  const { status, stdout } = start(project, 'app');
  expect(status).toBe(1);
  expect(stdout).toContain('from the dependency');
  expect(stdout).toMatch(/1 passed/);
  expect(filesIn(project.root)).toEqual(before);
});

it("uses a project's own config", () => {
  const project = scratch({
    git: false,
    files: { 'REPORT.md': 'done' },
    config: { checks: { report: { exists: 'REPORT.md' } } },
  });
  expect(start(project, project.root)).toMatchObject({ status: 0, stdout: expect.stringContaining('report') });
});

it.each([
  ['nowhere', 'is not a folder'],
  ['app', 'no checks were found'],
])('explains why it cannot check %s', (dir, message) => {
  expect(start(scratch(), dir)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});
