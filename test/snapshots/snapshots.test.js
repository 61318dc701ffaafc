import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { largeFileBytes } from '../../src/snapshots/stand-ins.ts';
import { openTrees, pathsOf } from '../../src/snapshots/trees.ts';
import { posix } from '../support/gated.js';
import { scratch } from '../support/scratch.js';

function snapshotted(files = {}) {
  const project = scratch({ files: { 'a.txt': 'one\n', ...files } });
  const folder = project.path('~/store');
  const trees = openTrees(project.root, { folder, deadline: Date.now() + 60_000, isManifest: () => false });
  const take = () => trees.take().tree;
  return Object.assign(project, {
    trees,
    take,
    changed: (from, to = take()) => pathsOf(trees.changes(from, to)),
    storedBytes: () =>
      fs
        .readdirSync(folder, { recursive: true })
        .reduce((sum, name) => sum + fs.statSync(path.join(folder, name)).size, 0),
    /** The git commands that a snapshot starts. */
    gitCalls() {
      const log = project.path('~/trace');
      project.write({ '~/trace.gitconfig': `[trace2]\nnormalTarget = ${JSON.stringify(log)}\n`, [log]: '' });
      onTestFinished(() => vi.unstubAllEnvs());
      vi.stubEnv('GIT_CONFIG_GLOBAL', project.path('~/trace.gitconfig'));
      take();
      return project.read(log).match(/(?<= cmd_name )\S+/g);
    },
  });
}

const large = () => randomBytes(largeFileBytes + 1);

describe('a large file is known by its stamp', () => {
  test.each([
    ['untracked', (project) => project.write({ 'big.bin': large() })],
    ['tracked', (project) => [project.write({ 'big.bin': large() }), project.git('add', '.')]],
    [
      'tracked and ignored',
      (project) => [project.write({ 'big.bin': large(), '.gitignore': '*.bin' }), project.git('add', '-f', '.')],
    ],
    [
      'grown from a small one',
      (project) => [project.write({ 'big.bin': 'x' }), project.take(), project.write({ 'big.bin': large() })],
    ],
    [
      'grown from an empty one',
      (project) => [project.write({ 'big.bin': '' }), project.take(), project.write({ 'big.bin': large() })],
    ],
  ])('%s', (_, arrange) => {
    const project = snapshotted();
    arrange(project);
    const first = project.take();
    expect(project.trees.holdsContent(first, 'big.bin')).toBe(false);
    expect(project.trees.holdsContent(first, 'a.txt')).toBe(true);
    expect(project.take()).toBe(first);
    expect(project.gitCalls()).toEqual(['add']);

    project.write({ 'big.bin': large() });
    const second = project.take();
    expect(project.changed(first, second)).toEqual(['big.bin']);
    expect(project.storedBytes()).toBeLessThan(100_000);

    project.write({ 'big.bin': 'small again' });
    expect(project.trees.read(project.take(), 'big.bin')).toBe('small again');
    project.remove('big.bin');
    expect(project.trees.list(project.take()).has('big.bin')).toBe(false);
  });

  test.runIf(posix)('one of a terabyte, in a nested repository too, is not read', () => {
    const project = snapshotted({ '.gitattributes': '* text=auto\n' });
    project.git('init', '-q', 'inner');
    for (const name of ['huge', 'inner/huge']) {
      project.write({ [name]: '' });
      fs.truncateSync(project.path(name), 2 ** 40);
    }
    const tree = project.take();
    fs.truncateSync(project.path('inner/huge'), 2 ** 39);
    expect(project.changed(tree)).toEqual(['inner/huge']);
  });
});

describe('a snapshot holds the real bytes, and a commit does not', () => {
  test.each([
    ['a filter that keeps the size', '.gitattributes', 'filter=upper', Buffer.from('real\n')],
    ['a filter set outside the tree', '.git/info/attributes', 'filter=upper', Buffer.from('real\n')],
    ['ident', '.gitattributes', 'ident', Buffer.from('$Id: 1234 $\n')],
    ['another encoding', '.gitattributes', 'working-tree-encoding=UTF-16LE', Buffer.from('real\n', 'utf16le')],
  ])('%s', (_, file, attribute, bytes) => {
    const project = snapshotted();
    project.git('config', 'filter.upper.clean', 'tr a-z A-Z');
    project.write({ [file]: `*.nb ${attribute}\n`, 'ä.nb': bytes });
    // Git would read a file as young as the index anyway.
    fs.utimesSync(project.path('ä.nb'), 1e9, 1e9);
    project.commit();
    const { trees } = project;
    const now = project.take();
    const real = execFileSync('git', ['hash-object', '--no-filters', '--stdin'], { input: bytes }).toString().trim();
    expect(trees.list(now).get('ä.nb')).toContain(real);
    expect(trees.holdsContent(now, 'ä.nb')).toBe(true);
    const committed = project.git('rev-parse', 'HEAD^{tree}').trim();
    expect([trees.holdsContent(committed, 'ä.nb'), trees.holdsContent(committed, 'a.txt')]).toEqual([false, true]);

    project.write({ 'a.txt': 'two\n' });
    const later = project.take();
    expect(project.changed(trees.ofCommit('HEAD', later), later)).toEqual(['a.txt']);
  });
});

test.each([
  ['with no ignore rule', {}],
  ['under a rule that lets every folder in', { '.gitignore': '!*/\n' }],
])("another worktree inside the checkout is not the project's, %s", (_, files) => {
  const project = snapshotted(files);
  const before = project.take();
  project.git('worktree', 'add', '-q', '--detach', 'trees/[x]');
  expect(project.take()).toBe(before);
  project.write({ 'trees/[x]/a.txt': 'other\n' });
  expect(project.take()).toBe(before);
  if (!files['.gitignore']) expect(project.gitCalls()).toEqual(['add']);
  project.remove('trees/[x]');
  project.write({ 'trees/[x]/own.txt': 'own\n' });
  expect(project.changed(before)).toEqual(['trees/[x]/own.txt']);
});

describe.runIf(posix)('one file that git cannot add does not stop snapshots', () => {
  test('a name that git refuses', () => {
    const project = snapshotted();
    project.write({ 'git~1': 'x' });
    const before = project.take();
    project.write({ 'a.txt': 'two\n' });
    expect(project.changed(before)).toEqual(['a.txt']);
    expect(project.gitCalls()).toEqual(['add']);
  });

  test('a pipe in the place of a file', () => {
    const project = snapshotted();
    const before = project.take();
    project.remove('a.txt');
    execFileSync('mkfifo', [project.path('a.txt')]);
    expect(project.changed(before)).toEqual(['a.txt']);
  });

  test.skipIf(process.getuid?.() === 0)('a file that may not be read', () => {
    const project = snapshotted();
    fs.writeFileSync(project.path('locked'), 'one', { mode: 0o200 });
    const before = project.take();
    expect(project.trees.holdsContent(before, 'locked')).toBe(false);
    project.write({ locked: 'other' });
    expect(project.changed(before)).toEqual(['locked']);
  });
});
