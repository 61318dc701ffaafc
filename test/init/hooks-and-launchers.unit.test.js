import { describe, expect, it } from 'vitest';
import { ci, runsOf } from './detect.js';

const python = { 'pyproject.toml': '', 'shop/a.py': '', 'README.rst': '' };
const go = { 'go.mod': 'module a', 'a.go': 'package a' };
const runs = async (files) => (await runsOf(files)).runs;
const withHook = (repo, hook) => ({
  ...python,
  '.pre-commit-config.yaml': { repos: [{ repo: `https://example.com/${repo}`, hooks: [hook] }] },
  ...ci('pre-commit run -a'),
});

describe('a hook without a row in the table', () => {
  it.each([
    ['x', { id: 'xenon', args: ['-b', 'C'] }, 'xenon -b C {files}'],
    ['mirrors-vermin', { id: 'versions' }, 'vermin {files}'],
    ['x', { id: 'autoflake', args: ['--in-place'] }, 'autoflake --check {files}'],
    ['x', { id: 'taplo-format' }, 'taplo format --check'],
  ])('is known by its id or its repository: %s %j', async (repo, hook, run) => {
    expect(await runs(withHook(repo, hook))).toEqual([run]);
  });

  it('gets a note if it can only rewrite', async () => {
    const found = await runsOf(withHook('pyupgrade', { id: 'pyupgrade' }));
    expect(found.runs).toEqual([]);
    expect(found.notes).toMatch(/pyupgrade.*no known command that only checks/);
  });

  it('gets none for housekeeping', async () => {
    expect((await runsOf(withHook('pre-commit-hooks', { id: 'check-yaml' }))).notes).not.toContain('check-yaml');
  });
});

describe('Python', () => {
  const tests = { ...python, 'tests/test_a.py': 'from django.test import TestCase' };

  it("takes Django's runner under another name, and does not guess pytest", async () => {
    expect(await runs({ ...tests, 'testmanage.py': 'execute_from_command_line(argv)' })).toEqual([
      'python3 testmanage.py test --noinput',
    ]);
    expect(await runs(tests)).toEqual([]);
  });

  it.each(['uv run --directory shop', 'uv --directory=shop run', 'poetry -C shop run'])(
    'sees that %s changes the folder',
    async (launcher) => {
      expect(await runs({ ...python, 'b.py': '', ...ci(`${launcher} pyright`, 'pyright') })).toHaveLength(2);
    },
  );

  it("uses Hatch's environment where that has the tools", async () => {
    const manifest = '[tool.hatch.envs.default]\ndependencies = ["pytest==9"]';
    expect(await runs({ 'pyproject.toml': manifest, 'tests/test_a.py': '', ...ci('hatch test') })).toEqual([
      'hatch run pytest --continue-on-collection-errors',
    ]);
  });
});

describe('Go', () => {
  it('follows a rule that matches any target', async () => {
    const Makefile = 'all: style\n%: common-% ;\ncommon-style:\n\tstaticcheck ./...\n';
    expect((await runs({ ...go, Makefile, ...ci('make A=1') })).join()).toMatch(/make A=1|staticcheck/);
  });

  it('lints for the system that it is on', async () => {
    const Makefile = 'lint:\n\tGOOS=linux staticcheck ./...\n\tGOOS=windows staticcheck ./...\n\tgo vet ./...\n';
    expect(await runs({ ...go, Makefile })).toContain('staticcheck ./...');
  });

  it('takes a tool that a script installs and starts through a variable', async () => {
    const script = [
      '#!/bin/bash',
      'TOOL="$(go env GOPATH)/bin/errcheck"',
      'readonly TOOL',
      'go install example.com/errcheck@v1',
      '"$TOOL" ./...',
    ].join('\n');
    expect(await runs({ ...go, 'dev/lint': script, ...ci('dev/lint') })).toContain('errcheck ./...');
  });
});

it("finds the program of Composer's @php among the installed ones", async () => {
  const found = await runsOf({ 'composer.json': { scripts: { phpcs: '@php phpcs' } }, ...ci('composer run phpcs') });
  expect(found.runs).toContain('composer run phpcs');
});

it("drops the runs in a workspace's member whose features another run has", async () => {
  const found = await runs({
    'Cargo.toml': '[workspace]\nmembers = ["core"]',
    'core/Cargo.toml': '[package]\nname = "core"\n[features]\na = []\nb = ["a"]',
    ...ci('cd core && cargo test --features a', 'cd core && cargo test --features b'),
  });
  expect(found.filter((run) => run.includes('--features'))).toEqual(['cargo test --features b --no-fail-fast']);
});
