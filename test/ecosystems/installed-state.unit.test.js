import { describe, expect, it } from 'vitest';
import {
  changesDependencies,
  definesChecks,
  installedFingerprint,
  manifestFolders,
} from '../../src/ecosystems/index.ts';
import { scratch } from '../support/scratch.js';

const fingerprint = ({ root }, files, env = {}) =>
  installedFingerprint({ root, top: root, manifestFolders: manifestFolders(files) }, env);

describe('the installed fingerprint', () => {
  const installs = [
    ['package.json', 'node_modules/.package-lock.json'],
    ['package.json', 'node_modules/left-pad/package.json'],
    ['package.json', 'node_modules/@scope/name/package.json'],
    ['package.json', '.pnp.cjs'],
    ['composer.json', 'vendor/composer/installed.json'],
    ['go.mod', '.env'],
  ];
  const folders = ['', 'web/', 'apps/a/b/c/'];

  it.each(folders.flatMap((folder) => installs.map((names) => names.map((name) => folder + name))))(
    'beside %s, sees %s come, change and go',
    (manifest, installed) => {
      const project = scratch({ files: { [manifest]: '' }, git: false });
      const bare = fingerprint(project, [manifest]);
      project.write({ [installed]: '1' });
      const first = fingerprint(project, [manifest]);
      project.write({ [installed]: '22' });
      expect(new Set([bare, first, fingerprint(project, [manifest])]).size).toBe(3);
      project.remove(installed.replace(/(?<=node_modules)\/.*/, ''));
      expect(fingerprint(project, [manifest])).toBe(bare);
    },
  );

  it.each(['pyproject.toml', 'requirements.txt', 'Pipfile'])('sees an upgrade in a .venv beside api/%s', (name) => {
    const metadata = (version) => `api/.venv/lib/python3.12/site-packages/attrs-${version}.dist-info`;
    const project = scratch({ files: { [`${metadata(1)}/RECORD`]: '' }, git: false });
    const before = fingerprint(project, [`api/${name}`]);
    project.remove(metadata(1));
    project.write({ [`${metadata(2)}/RECORD`]: '' });
    expect(fingerprint(project, [`api/${name}`])).not.toBe(before);
  });

  it('covers the folders above a project, up to the top of its repository and no further', () => {
    const project = scratch({ files: { 'a/b/package.json': '' }, git: false });
    const take = () => installedFingerprint({ root: project.path('a/b'), top: project.root, manifestFolders: [] }, {});
    project.write({ '~/node_modules/x/package.json': '' });
    expect(take()).toBe('');
    project.write({ 'node_modules/x/package.json': '' });
    expect(take()).not.toBe('');
  });

  it('covers the outside environment that the given variables name', () => {
    const project = scratch({ files: { '~/env/lib/python3.12/site-packages/attrs/a.py': '' }, git: false });
    expect(fingerprint(project, [])).toBe('');
    expect(fingerprint(project, [], { VIRTUAL_ENV: project.path('~/env') })).toContain('attrs');
  });

  it("is the same after a new manifest, and after a tool's cache is written", () => {
    const project = scratch({ files: { 'node_modules/x/package.json': '' }, git: false });
    const before = fingerprint(project, ['package.json']);
    project.write({ 'web/package.json': '', 'web/node_modules/.vite/results.json': '', 'node_modules/.cache/a': '' });
    expect(fingerprint(project, ['package.json', 'web/package.json'])).toBe(before);
  });
});

it('lists the folders of manifests, without those of installed packages', () => {
  const files = ['b/go.mod', 'package.json', 'a/x/Cargo.toml', 'node_modules/x/package.json', 'c/my-package.json'];
  expect(manifestFolders(files)).toEqual(['.', 'a/x', 'b']);
});

it.each([
  ['web/package.json', true],
  ['Makefile', true],
  ['Justfile', true],
  ['api/requirements-dev.txt', true],
  ['Gemfile.lock', true],
  ['go.sum', true],
  ['package.json.md', false],
  ['src/lock.ts', false],
])('every check depends on %s: %s', (path, expected) => {
  expect(definesChecks(path)).toBe(expected);
});

it.each([
  ['uv.lock', 'a', 'b', true],
  ['web/package.json', '{"dependencies":{"a":"1"}}', '{"dependencies":{"a":"2"}}', true],
  ['web/package.json', '{"dependencies":{"a":"1"}}', '{"dependencies":{"a":"1"},"version":"2"}', false],
  ['data.json', '{"dependencies":{"a":"1"}}', '{}', false],
])('%s going from %s to %s changes dependencies: %s', (path, before, after, expected) => {
  expect(
    changesDependencies(
      path,
      () => before,
      () => after,
    ),
  ).toBe(expected);
});
