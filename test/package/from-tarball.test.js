import fs from 'node:fs';
import path from 'node:path';
import { publint } from 'publint';
import { formatMessage } from 'publint/utils';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { checkout } from '../support/scratch.js';
import { bundledLibraries } from './bundled-libraries.js';
import { expectRedThenGreenTurn, newProject } from './first-turns.js';
import { globally, withNpm, withPnpm } from './installers.js';
import { copyOfWorkingTree, pack } from './sources.js';

let copy;
let tarball;
beforeAll(() => {
  copy = copyOfWorkingTree();
  tarball = pack(copy);
});
afterAll(() => copy?.dispose());

test.each([
  ['as an npm dependency', withNpm],
  ['as a pnpm dependency', withPnpm],
  ['globally', globally],
])('%s from the tarball', (_way, install) => {
  const project = newProject();
  expectRedThenGreenTurn(project, install(project, tarball));
});

test('installing the tarball runs no script and brings no other package', () => {
  const project = newProject();
  // With a shell that does not exist, any script would fail the install.
  withNpm(project, tarball, '--ignore-scripts=false', `--script-shell=${project.path('~/no-shell')}`);
  const { packages } = JSON.parse(project.read('package-lock.json'));
  expect(Object.keys(packages)).toEqual(['', 'node_modules/turngate']);
  expect(packages['node_modules/turngate'].hasInstallScript).toBeUndefined();
});

test('publint has nothing to say about the tarball', async () => {
  const bytes = new Uint8Array(fs.readFileSync(tarball));
  const { messages, pkg } = await publint({ pack: { tarball: bytes.buffer }, level: 'warning' });
  expect(messages.map((message) => formatMessage(message, pkg))).toEqual([]);
});

test("the package's NOTICES.txt has the licence of every bundled library", async () => {
  const project = newProject();
  withNpm(project, tarball);
  const notices = project.read('node_modules/turngate/dist/NOTICES.txt');
  const folders = await bundledLibraries();
  expect(folders.map((folder) => path.basename(folder))).toContain('valibot');
  for (const folder of folders) {
    const { name, version } = JSON.parse(fs.readFileSync(path.join(folder, 'package.json'), 'utf8'));
    const licence = fs.readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
    expect(notices).toContain(`${name} ${version}\n\n${fs.readFileSync(path.join(folder, licence), 'utf8').trim()}`);
  }
  expect(notices).toContain(fs.readFileSync(path.join(checkout, 'LICENSE'), 'utf8').trim());
});
