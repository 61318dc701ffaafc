import { chmodSync } from 'node:fs';
import { delimiter, dirname } from 'node:path';
import { expect, it } from 'vitest';
import { findToolchain } from '../../src/ecosystems/toolchain.ts';
import { scratch } from '../support/scratch.js';

const nodeFolder = dirname(process.execPath);
const environment = ({ home }, variables) => ({
  variables: { HOME: home, USERPROFILE: home, PATH: nodeFolder, ...variables },
  isEditorFolder: (path) => path.includes('editor-bin'),
});

it("builds on the given environment alone, with the project's programs first and without the editor's", () => {
  const project = scratch({ files: { 'node_modules/.bin/tool': '', '.git/HEAD': '' }, git: false });
  const PATH = [project.path('~/editor-bin'), nodeFolder].join(delimiter);
  const given = environment(project, { PATH, OWN: '1', GIT_DIR: '/other', NODE_TEST_CONTEXT: 'child' });
  expect(findToolchain(project.root, given).env).toEqual({
    HOME: project.home,
    USERPROFILE: project.home,
    OWN: '1',
    PATH: [project.path('node_modules/.bin'), nodeFolder].join(delimiter),
    CI: 'true',
    GIT_TERMINAL_PROMPT: '0',
    COREPACK_ENABLE_DOWNLOAD_PROMPT: '0',
    npm_config_update_notifier: 'false',
  });
});

it.each([
  ['UTF-8', Buffer.from('99\n')],
  ['UTF-16 as PowerShell writes it', Buffer.from('\uFEFF99\r\n', 'utf16le')],
])('says what to do when an .nvmrc in %s asks for a Node that is not installed', (_name, text) => {
  const project = scratch({ files: { '.nvmrc': text }, git: false });
  expect(findToolchain(project.root, environment(project)).problem).toEqual({
    problem: `.nvmrc asks for Node 99, but only ${process.versions.node} was found.`,
    fix: 'Install it, or set "node" in turngate.jsonc.',
  });
});

it.skipIf(process.platform === 'win32')("finds a version manager's Node under the given home", () => {
  const program = '~/.nvm/versions/node/v99.1.0/bin/node';
  const project = scratch({ files: { '.nvmrc': '99', [program]: '' }, git: false });
  chmodSync(project.path(program), 0o755);
  const { node, path } = findToolchain(project.root, environment(project));
  expect(node).toMatchObject({ program: project.path(program), version: '99.1.0' });
  expect(path[0]).toBe(dirname(project.path(program)));
});
