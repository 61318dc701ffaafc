import { symlinkSync } from 'node:fs';
import { expect, it } from 'vitest';
import { readWorkspace, Workspace } from '../../src/ecosystems/workspace.ts';
import { scratch } from '../support/scratch.js';

const read = (files) => readWorkspace(scratch({ files, git: false }).root);
const dirs = (packages) => [...packages].map(({ dir }) => dir);
const manifests = (...folders) => Object.fromEntries(folders.map((dir) => [`${dir}/package.json`, {}]));

it.each([
  [['packages/*'], ['packages/a', 'packages/b']],
  [
    ['./packages/*/', 'tools'],
    ['packages/a', 'packages/b', 'tools'],
  ],
  [['packages/**'], ['packages/a', 'packages/a/inner', 'packages/b']],
  [['packages/*', '!packages/b'], ['packages/a']],
  [['packages/**', '!./packages/a/**'], ['packages/b']],
  [['.', 'tools'], ['tools']],
  [{ packages: ['{tools,missing}'] }, ['tools']],
  [[], []],
])('finds the packages of %j', async (workspaces, expected) => {
  const files = manifests('packages/a', 'packages/a/inner', 'packages/a/node_modules/x', 'packages/b', 'tools');
  const { packages } = await read({ 'package.json': { workspaces }, 'packages/c/notes.md': '', ...files });
  expect(dirs(packages)).toEqual(expected);
});

it('counts a package that is a link to another folder', async () => {
  const project = scratch({ files: { 'package.json': { workspaces: ['linked'] }, ...manifests('real') }, git: false });
  symlinkSync(project.path('real'), project.path('linked'), 'junction');
  expect(dirs((await readWorkspace(project.root)).packages)).toEqual(['linked']);
});

it('counts a package whose manifest is broken, and runs any script there', async () => {
  const workspace = await read({
    'pnpm-workspace.yaml': 'packages:\n  - "*"\n',
    'broken/package.json': '{ "name": ',
    'tested/package.json': { scripts: { test: 'vitest' } },
    'untested/package.json': {},
  });
  expect(dirs(workspace.ableToRun('pnpm run -s test --bail'))).toEqual(['broken', 'tested']);
  for (const command of ['pnpm eslint .', 'tsc', 'pnpm test && tsc'])
    expect(dirs(workspace.ableToRun(command))).toEqual(['broken', 'tested', 'untested']);
});

it.each([{ core: '*' }, { other: 'workspace:core@*' }, { other: 'file:../z/' }, { other: 'workspace:../z' }])(
  'links a package that depends on %j, and orders it last',
  async (devDependencies) => {
    const workspace = await read({
      'package.json': { workspaces: ['*'] },
      'a/package.json': { name: 'app', devDependencies },
      'z/package.json': { name: 'core' },
    });
    expect(dirs(workspace.packages)).toEqual(['z', 'a']);
    expect(dirs(workspace.withDependents([workspace.named('core')]))).toEqual(['z', 'a']);
    expect(dirs(workspace.withDependencies([workspace.named('core')]))).toEqual(['z']);
  },
);

it('finds a package by a file in it, or by what a runner calls it', () => {
  const workspace = new Workspace(['apps/web', 'apps/web/e2e'].map((dir) => ({ name: `@${dir}`, dir, dependsOn: [] })));
  expect(dirs(workspace.containing('apps/web/e2e/a.ts'))).toEqual(['apps/web/e2e', 'apps/web']);
  expect(['apps/website/a.ts', 'a.ts', '../a.ts'].flatMap((path) => workspace.containing(path))).toEqual([]);
  expect(dirs(['@apps/web', 'apps/web', '...ps/web'].map((label) => workspace.named(label)))).toEqual(
    Array(3).fill('apps/web'),
  );
});

it('looks at each package a fixed number of times, even in a circle of 1,000', () => {
  let reads = 0;
  const packages = Array.from({ length: 1000 }, (_, index) => ({
    name: `p${index}`,
    get dir() {
      reads++;
      return `p${index}`;
    },
    get dependsOn() {
      reads++;
      return [`p${(index + 1) % 1000}`, `p${(index + 2) % 1000}`];
    },
  }));
  const workspace = new Workspace(packages);
  expect(workspace.withDependents([packages[0]]).size).toBe(1000);
  expect(workspace.withDependencies([packages[0]])).toHaveLength(1000);
  expect(reads).toBeLessThan(10 * packages.length);
});
