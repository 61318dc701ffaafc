// What the tests of install, status, doctor and simulate share.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { hostNamed } from '../../src/hosts/index.ts';
import { ownEntriesIn } from '../../src/hosts/installers/json-hooks/read.ts';
import { scratch } from '../support/scratch.js';

export const settingsFiles = {
  cursor: '.cursor/hooks.json',
  'claude-code': '.claude/settings.json',
  codex: '.codex/hooks.json',
  'gemini-cli': '.gemini/settings.json',
  'copilot-cli': '.github/hooks/turngate.json',
};

/** Red while a file named `red` is in the project. */
export const redFlag = { checks: { flag: `node -e "process.exit(+require('fs').existsSync('red'))"` }, guard: true };
export const dependent = {
  'package.json': { devDependencies: { turngate: 'file:t.tgz' } },
  '.gitignore': 'node_modules\n',
};

export function succeed(project, args, options) {
  const result = project.run(args, options);
  expect(result, result.stdout).toMatchObject({ status: 0, stderr: '' });
  return result.stdout;
}

export function wired(installArgs, options) {
  const project = scratch({ config: redFlag, ...options });
  succeed(project, ['install', ...installArgs]);
  return project;
}

export const entriesOf = (project, host, file = settingsFiles[host]) =>
  ownEntriesIn(hostNamed(host).settings, JSON.parse(project.read(file)));
export const eventsOf = (...args) => entriesOf(...args).map(({ eventName }) => eventName);

export function editJson(project, file, change) {
  const value = JSON.parse(project.read(file));
  change(value);
  project.write({ [file]: value });
}

export const simulate = (project, args, options) =>
  JSON.parse(project.run(['simulate', ...args, '--json'], options).stdout);

/** Runs the launcher itself, as `node .turngate/hook.cjs` would. */
export function launch(project, args, input = '') {
  const options = { ...project.spawnOptions({ env: { TMPDIR: project.home } }), input, encoding: 'utf8' };
  return spawnSync(process.execPath, ['.turngate/hook.cjs', ...args], options);
}

/** Every file and folder below a folder with its bytes, but for git's and turngate's state. */
export function contentsOf(folder) {
  const names = fs
    .readdirSync(folder, { recursive: true })
    .filter((name) => !/(^|[\\/])(\.git|\.local)([\\/]|$)/.test(name));
  const read = (file) => (fs.statSync(file).isFile() ? fs.readFileSync(file, 'latin1') : null);
  return Object.fromEntries(names.map((name) => [name, read(path.join(folder, name))]));
}
