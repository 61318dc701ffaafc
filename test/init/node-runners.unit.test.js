import { describe, expect, it } from 'vitest';
import { ci, detect, runsOf, withScripts } from './detect.js';

const nx = (settings, projects, more) => ({
  'package.json': { devDependencies: { nx: '21' } },
  'nx.json': JSON.stringify({ plugins: [], ...settings }),
  ...Object.fromEntries(
    Object.entries(projects).map(([name, targets]) => [`libs/${name}/project.json`, JSON.stringify({ name, targets })]),
  ),
  ...more,
});
const all = (target) => `nx run-many -t ${target} --output-style=static`;

describe('Nx', () => {
  it.each([
    ['test', '@nx/jest:jest'],
    ['test', '@nrwl/vite:test'],
    ['test', 'nx-uvu:uvu'],
    ['build', '@nx/js:tsc'],
    ['build', '@angular-devkit/build-angular:application'],
    ['lint', '@angular-eslint/builder:lint'],
  ])('takes the target %s of %s', async (name, executor) => {
    expect((await runsOf(nx({}, { a: { [name]: { executor } } }))).runs).toEqual([all(name)]);
  });

  it.each([
    ['test', { executor: '@angular-devkit/build-angular:karma' }, 'drives a browser'],
    ['test', { executor: 'nx-docker:run' }, 'nx-docker:run'],
    ['build', { command: 'prisma migrate deploy' }, 'changes a database'],
  ])('leaves out the project whose %s is %j', async (name, target, why) => {
    const { runs, notes } = await runsOf(nx({}, { a: { [name]: { executor: 'a:b' } }, b: { [name]: target } }));
    expect(runs).toEqual([`${all(name)} --exclude=b`]);
    expect(notes).toContain(why);
  });

  it('takes the targets that plug-ins infer, under the names that their options give', async () => {
    const plugins = [
      '@nx/jest/plugin',
      { plugin: '@nx/js/typescript', options: { typecheck: { targetName: 'types' } } },
    ];
    const files = nx({ plugins }, { a: {} }, { 'libs/a/jest.config.ts': '', 'libs/a/tsconfig.json': '{}' });
    expect((await runsOf(files)).runs).toEqual([all('types'), all('test')]);
  });

  it("infers nothing from the settings at a workspace's root", async () => {
    const root = { 'project.json': '{ "targets": {} }', 'jest.config.ts': '', 'libs/a/jest.config.ts': '' };
    const { checks } = await detect(
      nx({ plugins: ['@nx/jest/plugin'] }, { a: {} }, { ...root, 'e2e/a.test.ts': "import 'puppeteer';" }),
    );
    expect(checks.map(({ run }) => run)).toEqual([all('test')]);
  });

  it('follows the defaults of a target, and what it depends on', async () => {
    const targetDefaults = { test: { executor: '@nx/jest:jest', dependsOn: [{ target: 'reset' }] } };
    const { runs, notes } = await runsOf(
      nx({ targetDefaults }, { a: { test: {}, reset: { command: 'prisma migrate reset' } } }),
    );
    expect(runs).toEqual([]);
    expect(notes).toContain('changes a database');
  });

  it("starts a target's command at the root, and knows where an executor writes", async () => {
    const projects = {
      a: { build: { command: 'esbuild {projectRoot}/a.ts --outdir=out' } },
      b: { build: { executor: '@nx/js:tsc', options: { outputPath: 'built/b' } } },
    };
    const isIsolated = async (files) =>
      (await runsOf(nx({}, projects, files))).runs.map((run) => run.endsWith('[isolated]'));
    expect(await Promise.all([{}, { 'out/a.js': '' }, { 'built/b/b.js': '' }].map(isIsolated))).toEqual([
      [false],
      [true],
      [true],
    ]);
  });

  it('reads the older form of an affected run, and does without recording', async () => {
    const files = nx({}, { a: { build: { executor: '@nrwl/js:tsc' } } }, ci('npx nx-cloud record -- nx format:check'));
    files['package.json'].scripts = { build: 'nx affected:build' };
    expect((await runsOf(files)).runs).toEqual(['npx nx format:check', 'nx affected --target=build {affected}']);
  });
});

describe('other runners', () => {
  it("starts the commands of moon's tasks for CI by themselves", async () => {
    const { runs } = await runsOf({
      'package.json': {},
      '.moon/workspace.yml': 'projects: [apps/*]',
      '.moon/tasks.yml':
        'tasks: { lint: { command: eslint, args: [.] }, fix: { extends: lint, args: --fix, local: true } }',
      'apps/web/moon.yml': 'tasks: { typecheck: { command: [tsc, --noEmit] }, dev: { command: vite } }',
      ...ci('moon ci'),
    });
    expect(runs).toEqual(['eslint .', 'tsc --noEmit']);
  });

  it('keeps to the exclusion in a pattern of concurrently', async () => {
    const scripts = { lint: 'concurrently "npm:lint:*(!fix)"', 'lint:js': 'eslint .', 'lint:js:fix': 'eslint . --fix' };
    const { runs, notes } = await runsOf(withScripts(scripts));
    expect([runs, notes]).toEqual([['npm run lint'], '']);
  });

  it("uses CI's package manager where there are two lockfiles", async () => {
    const files = withScripts(
      { lint: 'eslint .' },
      { 'yarn.lock': '', 'package-lock.json': '{}', '.travis.yml': 'install: npm ci\n' },
    );
    expect((await runsOf(files)).runs).toEqual(['npm run lint']);
  });

  it("takes CI's compiler beside another type check", async () => {
    const more = { 'tsconfig.json': '{}', 'yarn.lock': '', '.travis.yml': 'script:\n  - yarn tsc\n' };
    const files = withScripts({ types: 'tsd', build: 'rollup -c' }, more, { devDependencies: { typescript: '5' } });
    expect((await runsOf(files)).runs.filter((run) => /\btsc\b/.test(run))).toHaveLength(1);
  });
});

describe('runs that would rewrite files', () => {
  it.each([
    [
      'NODE_OPTIONS=--experimental-vm-modules jest -u --runInBand',
      'NODE_OPTIONS=--experimental-vm-modules jest --runInBand',
    ],
    ['vitest run --update', 'vitest run'],
    ['ava --update-snapshots --serial', 'ava --serial'],
    ['node --test --test-update-snapshots', 'node --test'],
  ])('takes %s without the flag', async (test, run) => {
    expect((await runsOf(withScripts({ test }, { 'a.test.js': '' }))).runs).toEqual([run]);
  });

  it('leaves out a Stylelint whose settings fix', async () => {
    const { runs, notes } = await runsOf(withScripts({ lint: 'stylelint a.css' }, { '.stylelintrc': '{"fix":true}' }));
    expect(runs).toEqual([]);
    expect(notes).toContain('is set to fix files');
  });
});

describe('coverage thresholds', () => {
  const project = (coverage, step, more) =>
    withScripts(
      { test: 'vitest run', cover: 'vitest run --coverage' },
      {
        'a.test.js': '',
        'vitest.config.js': `export default { test: { coverage: { ${coverage} } } };`,
        ...ci(step),
        ...more,
      },
    );
  const lines = 'thresholds: { lines: 90 }';

  it.each([
    [lines, 'npm run cover', 'npm run test -- --coverage'],
    [lines, 'npx vitest run --coverage', 'npm run test -- --coverage'],
    [lines, 'npm test -- --coverage', 'npm run test -- --coverage'],
    [lines, 'npm test', 'npm run test'],
    ['', 'npm run cover', 'npm run test'],
    [
      '',
      'npm run cover -- --coverage.thresholds.lines 80',
      'npm run test -- --coverage.enabled --coverage.thresholds.lines 80',
    ],
    [
      'thresholds: { lines: 90, autoUpdate: true }',
      'npm run cover',
      'npm run test -- --coverage.enabled --coverage.thresholds.autoUpdate=false',
    ],
    [
      'enabled: true, thresholds: { autoUpdate: true }',
      'npm test',
      'vitest run --coverage.thresholds.autoUpdate=false',
    ],
  ])('with { %s } and the step %s', async (coverage, step, run) => {
    expect((await runsOf(project(coverage, step))).runs).toEqual([run]);
  });

  it('go, with a note, where tests are left out', async () => {
    const { runs, notes } = await runsOf(project(lines, 'npm run cover', { 'b.test.js': "import 'puppeteer';" }));
    expect(runs).toEqual(['vitest run --exclude b.test.js']);
    expect(notes).toContain('thresholds are not checked');
  });
});

it.each(['-Apt run', '-A --topological-dev'])("goes on after a failure in Yarn's foreach %s", async (flags) => {
  const files = withScripts(
    { typecheck: `yarn workspaces foreach ${flags} typecheck` },
    { 'packages/a/package.json': { name: 'a', scripts: { typecheck: 'tsc --noEmit' } } },
    { name: 'top', packageManager: 'yarn@4.1.0', workspaces: ['packages/*'] },
  );
  expect((await runsOf(files)).runs).toEqual(['yarn workspaces foreach -Apvv -j 4 --exclude top run typecheck']);
});

it('takes each command of a Deno task that joins them with semicolons', async () => {
  const { runs } = await runsOf({ 'deno.json': '{ "tasks": { "check": "deno fmt --check; deno lint src" } }' });
  expect(runs).toEqual(['deno lint src', 'deno fmt --check', 'deno check .']);
});
