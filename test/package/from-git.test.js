import { afterAll, beforeAll, expect, test } from 'vitest';
import { expectRedThenGreenTurn, newProject } from './first-turns.js';
import { globally, withNpm, withPnpm } from './installers.js';
import { copyOfWorkingTree, gitUrlOf } from './sources.js';

let copy;
let url;
beforeAll(() => {
  copy = copyOfWorkingTree();
  url = gitUrlOf(copy);
});
afterAll(() => copy?.dispose());

// Each install fetches the devDependencies in order to build.
const slow = { timeout: 600_000 };

test('as an npm dependency from a git URL', slow, () => {
  const project = newProject();
  expectRedThenGreenTurn(project, withNpm(project, url));
});

test('as a pnpm dependency from a git URL, with that commit allowed to build', slow, () => {
  const project = newProject();
  expectRedThenGreenTurn(project, withPnpm(project, url, `--allow-build=turngate@${url}`));
});

test('globally from a git URL, with --install-links', slow, () => {
  const project = newProject();
  expectRedThenGreenTurn(project, globally(project, url, '--install-links'));
});

test('a global install from a git URL without --install-links names the flag, and leaves no dead link', slow, () => {
  const project = newProject();
  expect(() => globally(project, url, '--install-links=false')).toThrow('npm install --global --install-links');
  expect(project.exists('~/global/lib/node_modules/turngate')).toBe(false);
});
