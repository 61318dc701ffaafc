import { expect, test } from 'vitest';
import { checksOf, ci, runsOf, withScripts } from './detect.js';

const inWorkspace = (name, scripts, ...needs) => ({
  [`packages/${name}/package.json`]: {
    name,
    main: 'dist/index.js',
    scripts,
    dependencies: Object.fromEntries(needs.map((each) => [each, 'workspace:*'])),
  },
});
const pnpm = { 'pnpm-lock.yaml': '', 'pnpm-workspace.yaml': 'packages: ["packages/*"]' };

test("a workspace gets CI's builds, and its types wait only for those of imported packages", async () => {
  const scripts = {
    build: 'pnpm -r run build',
    'build:core': 'pnpm --filter core run build',
    'build:web': 'pnpm --filter web run build',
    typecheck: 'tsc --noEmit',
  };
  const checks = await checksOf(
    withScripts(scripts, {
      ...pnpm,
      ...inWorkspace('core', { build: 'pkg build --strict' }),
      ...inWorkspace('web', { build: 'vite build' }, 'core'),
      ...inWorkspace('other', { build: 'vite build' }, 'core'),
      ...ci('pnpm run build:core', 'pnpm run build:web'),
    }),
  );
  expect(checks).toEqual({
    types: 'pnpm run typecheck (after build)',
    build: 'pnpm --no-bail --filter core run build',
    'build:web': 'pnpm --no-bail --filter web run build (after build)',
  });
});

test('a package that is built apart keeps its place among the others', async () => {
  const checks = await checksOf(
    withScripts(
      { build: 'pnpm -r run build' },
      {
        ...pnpm,
        ...inWorkspace('base', { build: 'tsup' }),
        ...inWorkspace('ui', { build: 'sentry-cli info && vite build' }, 'base'),
        ...inWorkspace('web', { build: 'vite build' }, 'ui'),
      },
    ),
  );
  expect(Object.values(checks)).toEqual([
    'pnpm --no-bail "--filter=ui^..." -r run build',
    expect.stringMatching(/^pnpm --no-bail "--filter=!ui\.\.\." -r run build \(after .*packages\/ui:/),
    'vite build (after build-dependencies)',
  ]);
});

test('the tasks of Vite+ are read from its settings', async () => {
  const settings = `export default { run: { tasks: {
    _lint: { command: 'vp fmt --check && vp lint', input: [{ auto: true }] },
    _test: 'vp test',
  } } };`;
  const files = { 'vite.config.ts': settings, 'a.test.ts': '' };
  const { runs } = await runsOf(withScripts({ lint: 'vp run _lint', test: 'vp run _test' }, files));
  expect(runs).toEqual(['vp lint', 'vp fmt --check', 'npm run test']);
});

test('a further linter is taken from its script, and a list of packages is not', async () => {
  const scripts = { lint: 'eslint . && pnpm ls -r', 'lint:css': 'stylelint "**/*.css"', 'lint:fix': 'xo --fix' };
  const { runs } = await runsOf(withScripts(scripts));
  expect(runs).toEqual(['eslint .', 'npm run lint:css']);
});
