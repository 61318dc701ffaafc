import { describe, expect, it } from 'vitest';
import { allBut, ci, runsOf, withScripts } from './detect.js';

describe("a package manager's own command", () => {
  it.each([
    'npm --prefix web ci',
    'npm clean-install',
    'pnpm -w install --frozen-lockfile',
    'pnpm --filter web install',
    'yarn --frozen-lockfile',
    'corepack enable',
    'pnpm config set store-dir here',
  ])('installs: %s', async (step) => {
    const { runs, notes } = await runsOf(withScripts({ lint: `${step} && eslint .` }));
    expect(runs).toEqual(['eslint .']);
    expect(notes).toContain('installs or downloads');
  });

  it('may only ask', async () => {
    expect((await runsOf(withScripts({ lint: 'pnpm store path && eslint .' }))).runs).toEqual(['npm run lint']);
  });

  it.each(['pnpm --package=other dlx other-validator --strict', 'npm exec -- other-validator@2 --strict'])(
    'fetches an unknown checker: %s',
    async (check) => {
      expect((await runsOf(withScripts({ check }, ci('npm run check')))).runs).toEqual([]);
    },
  );
});

it.each([
  [{ 'format:check': 'prettier --c .' }, 'npm run format:check'],
  [{ lint: 'prettier -cw .' }, 'prettier . --check'],
  [{ lint: 'eslint --fix $npm_package_config_src' }, 'eslint lib'],
  [{ build: 'wrangler deploy --dry-run' }, 'npm run build'],
  [{ check: 'prisma validate' }, 'npm run check'],
  [{ build: 'shopify hydrogen build --codegen' }, 'shopify hydrogen build'],
])('reads %j', async (scripts, run) => {
  expect((await runsOf(withScripts(scripts, { 'lib/a.js': '' }, { config: { src: 'lib' } }))).runs).toEqual([run]);
});

it.each([
  ['@angular/build:unit-test', ['npm run test']],
  ['@angular/build:karma', []],
])("takes Angular's tests by their runner: %s", async (builder, runs) => {
  expect((await runsOf(withScripts({ test: 'ng test' }, { 'angular.json': { builder } }))).runs).toEqual(runs);
});

it("follows Deno into npm's programs and package.json", async () => {
  const tasks = { style: 'deno run -A npm:stylelint@16 a.css' };
  const files = { 'deno.json': { tasks }, 'deno.lock': '', ...ci('deno task style', 'deno task spelling') };
  const { runs } = await runsOf(withScripts({ spelling: 'cspell .' }, files));
  expect(runs).toEqual(expect.arrayContaining(['deno task style', 'deno task spelling']));
});

describe('an unfit test', () => {
  const unfit = "import Docker from 'dockerode';";
  const runOf = async (test, files) => (await runsOf(withScripts({ test }, files))).runs;
  const packages = { 'p/a/a.test.js': '', 'p/b/b.test.js': unfit };
  const listed = `vitest ${allBut('p/a/a.test.js', 'p/b/b.test.js', 'p/a')}`;
  const projects = { 'vitest.config.js': "projects: ['p/*']" };

  it.each([
    [projects, 'vitest --exclude "**/b.test.js"'],
    [{ 'vitest.workspace.js': "export default ['p/*']" }, 'vitest --exclude "**/b.test.js"'],
    [{ ...projects, 'p/b/vitest.config.js': "coverage: { exclude: ['x'] }" }, 'vitest --exclude "**/b.test.js"'],
    [{ ...projects, 'p/b/vitest.config.js': "exclude: ['x']" }, listed],
    [{ ...projects, 'p/b/vitest.config.js': "import base from '@own/vitest-config'" }, listed],
    [{ 'vitest.config.js': "exclude: ['x'], projects: ['p/*']" }, listed],
  ])("is left out of Vitest's projects with %j", async (settings, run) => {
    expect(await runOf('vitest', { ...packages, ...settings })).toEqual([run]);
  });

  it.each([
    ['bun test', `bun test ${allBut('p/a/a.test.js', 'p/b/b.test.js', 'p/a/')}`],
    ['bun test --path-ignore-patterns "p/b/**"', 'npm run test'],
    ['bun test --cwd p/a', 'npm run test'],
    ['bun test --cwd p/b', undefined],
  ])('is left out of %s', async (test, run) => {
    expect((await runOf(test, packages))[0]).toBe(run);
  });

  it.each([
    [
      'react-scripts test',
      { 'src/a.test.js': '', 'src/b.test.js': unfit },
      'react-scripts test "--testPathIgnorePatterns=/node_modules/" "--testPathIgnorePatterns=<rootDir>/src/b.test.js"',
    ],
    ['vue-cli-service test:unit', { 'tests/unit/a.spec.js': '', 'tests/ui/a.spec.js': unfit }, 'npm run test'],
    [
      'vitest --project unit',
      { ...packages, 'vitest.config.js': "projects: [{ test: { name: 'unit', exclude: [...usual, 'p/b/**'] } }]" },
      'npm run test',
    ],
  ])('stays out of %s', async (test, files, run) => {
    expect(await runOf(test, files)).toEqual([run]);
  });

  it("takes its suite out of Japa's run", async () => {
    const japa = (fixtures) => `import { test } from '@japa/runner';\ntest('a', async ({ ${fixtures} }) => {});`;
    const files = { 'ace.js': '', 'tests/unit/a.spec.ts': japa('assert'), 'tests/ui/a.spec.ts': japa('visit') };
    expect(await runOf('node ace test', files)).toEqual(['node ace test unit']);
  });
});

it('takes no format check from a formatter that only runs ahead of the linter', async () => {
  expect((await runsOf(withScripts({ prelint: 'prettier --write src', lint: 'eslint .' }))).runs).toEqual(['eslint .']);
});

describe("the coverage thresholds of a workspace's packages", () => {
  const member = (name) => ({
    [`p/${name}/package.json`]: { name, scripts: { test: 'vitest run', cover: 'vitest run --coverage' } },
    [`p/${name}/a.test.js`]: '',
    [`p/${name}/vitest.config.js`]: 'coverage: { thresholds: { lines: 90 } }',
  });
  const workspace = (step) => withScripts({}, { ...member('a'), ...member('b'), ...ci(step) }, { workspaces: ['p/*'] });

  it("are checked through CI's step", async () => {
    expect((await runsOf(workspace('npm run cover --workspaces'))).runs).toEqual(['npm run cover --workspaces']);
  });

  it('get a check of their own where that runs only some of the tests', async () => {
    const { runs } = await runsOf(workspace('npm run cover -w a'));
    expect(runs).toEqual(['npm run test --workspaces --if-present', 'npm run cover -w a']);
  });

  it('get a note where that would rewrite them', async () => {
    const updating = { 'p/a/vitest.config.js': 'coverage: { thresholds: { autoUpdate: true } }' };
    const { notes } = await runsOf({ ...workspace('npm run cover --workspaces'), ...updating });
    expect(notes).toContain('are not checked');
  });
});

it('guesses no ESLint that would not read its settings', async () => {
  const files = withScripts({}, { '.eslintrc.json': {} }, { devDependencies: { eslint: '^9.1.0' } });
  expect((await runsOf(files)).runs).toEqual([]);
});
