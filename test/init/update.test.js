import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { agentIn, tool } from '../support/payloads.js';
import { scratch } from '../support/scratch.js';

const scripts = {
  lint: 'eslint src',
  build: 'prisma migrate deploy && vite build',
  test: 'vitest run --dom',
  unit: 'ava',
};
const config = `{
  // Ours.
  "checks": {
    "lint": "npm run lint", // Keep it strict.
    "build": {
      // Slow.
      "run": "npm run build",
      "heavy": true,
    },
    "test": { "run": "npm run unit", "inputs": ["src/**"], "early": false },
    "docs": { "exists": "README.md" }
  }
}
`;
const setUp = (text = config) => scratch({ files: { 'package.json': { scripts }, 'src/a.js': '' }, config: text });
const update = (project, ...args) => project.run(['init', '--update', '--host', 'cursor', ...args]);

test('it shows a diff, and changes nothing without a yes', () => {
  const project = setUp();
  const { status, stdout } = update(project);
  expect(status).toBe(0);
  expect(stdout).toMatch(/^- +"lint": "npm run lint".*^\+.*"early": true.*Nothing was changed/ms);
  expect(project.git('status', '--porcelain')).toBe('');
});

test.each(['\n', '\r\n'])("with a yes it keeps the person's comments, commands and line ends (%j)", (eol) => {
  const project = setUp(config.replaceAll('\n', eol));
  expect(update(project, '--yes').status).toBe(0);
  const text = project.read('turngate.jsonc');
  expect(text.match(/\/\/ [\w ]+\./g)).toEqual(['// Ours.', '// Keep it strict.', '// Slow.']);
  expect(new Set(text.match(/\r?\n/g))).toEqual(new Set([eol]));
  expect(parse(text).checks).toEqual({
    lint: { run: 'npm run lint', inputs: expect.any(Array), early: true },
    build: { run: 'vite build', heavy: true, inputs: expect.any(Array), early: 'copy' },
    test: { run: 'npm run unit', inputs: ['src/**'], early: false, offline: 'if-possible' },
    docs: { exists: 'README.md' },
  });
  expect(project.exists('.cursor/hooks.json')).toBe(true);
  expect(update(project).stdout).toContain('up to date');
});

test('a key that spells out the default stays', () => {
  const keys = { run: 'npm run lint', cwd: '.', heavy: false, after: [] };
  const project = setUp(JSON.stringify({ checks: { lint: keys } }));
  update(project, '--yes');
  expect(parse(project.read('turngate.jsonc')).checks.lint).toMatchObject({ ...keys, inputs: expect.any(Array) });
  expect(update(project).stdout).toContain('up to date');
});

test('every harmless step of a script that is taken apart stays a check', () => {
  const project = setUp('{ "checks": { "lint": "npm run lint" } }');
  project.write({ 'package.json': { scripts: { lint: 'eslint src && prettier -c src', test: 'ava' } } });
  update(project, '--yes');
  const runs = Object.values(parse(project.read('turngate.jsonc')).checks).map(({ run }) => run);
  expect(runs).toEqual(['eslint src', 'prettier -c src', 'npm run test']);
});

test.each([
  ['a call of the build', { build: 'npm run build' }],
  ['only its type check', { types: 'tsc --noEmit' }],
])('a build with committed output is isolated, and comes before the tests, given %s', (_, checks) => {
  const project = setUp(JSON.stringify({ checks: { ...checks, test: 'npm run test' } }));
  project.write({
    'package.json': { scripts: { build: 'tsc', test: 'mocha' } },
    'tsconfig.json': { compilerOptions: { outDir: 'lib' } },
    'lib/a.js': '',
    'test/a.js': "require('../lib/a.js');",
  });
  update(project, '--yes');
  const updated = parse(project.read('turngate.jsonc')).checks;
  expect(updated).toMatchObject({ build: { run: 'npm run build', isolated: true }, test: { after: ['build'] } });
  expect(update(project).stdout).toContain('up to date');
  expect(project.run(['init', '--yes', '--host', 'cursor']).stdout).toMatch(/build +npm run build\n +in a copy\n/);
});

test('documents count again once the project has come to read them', () => {
  const project = setUp();
  update(project, '--yes');
  project.write({ 'src/a.js': "import text from '../README.md?raw';\n" });
  update(project, '--yes');
  expect(parse(project.read('turngate.jsonc')).checks.build.inputs).toBeUndefined();
});

test('the agent may look at the diff, but not write it', () => {
  const agent = agentIn(setUp('{ "guard": true }'), 'claude-code');
  const denies = (command) => agent.send(agent.before(tool.shell(command))).deny !== undefined;
  expect(['turngate init --update', 'turngate init --update --yes'].map(denies)).toEqual([false, true]);
});
