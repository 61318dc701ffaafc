import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { configText } from '../../src/cli/init/config-text.ts';
import { parseConfig } from '../../src/config/parse.ts';
import { detectProject } from '../../src/ecosystems/detection.ts';
import { scratch } from '../support/scratch.js';

async function detect(files) {
  const project = await detectProject(scratch({ files, git: false }).root, process.env);
  expect(parseConfig('turngate.jsonc', configText({ ...project, guard: true })).problems).toEqual([]);
  return project;
}

/** Each check as "command", or "command (after a, b)". */
async function checksOf(files) {
  const describe = ({ run, after }) => (after?.length ? `${run} (after ${after.join(', ')})` : run);
  return Object.fromEntries((await detect(files)).checks.map((check) => [check.name, describe(check)]));
}
const withScripts = (scripts, files, manifest) => ({ 'package.json': { scripts, ...manifest }, ...files });

describe('package scripts', () => {
  it.each([
    ['npm', { 'package-lock.json': '{}' }, {}],
    ['pnpm', { 'pnpm-lock.yaml': '' }, {}],
    ['yarn', { 'yarn.lock': '' }, {}],
    ['bun', { 'bun.lock': '' }, {}],
    ['pnpm', { 'yarn.lock': '' }, { packageManager: 'pnpm@10.0.0' }],
  ])('runs them with %s', async (manager, files, manifest) => {
    const scripts = { lint: 'eslint .', typecheck: 'tsc --noEmit', build: 'tsc -b && vite build', test: 'vitest' };
    expect(await checksOf(withScripts({ ...scripts, dev: 'vite' }, files, manifest))).toEqual({
      lint: `${manager} run lint`,
      types: `${manager} run typecheck`,
      build: `${manager} run build (after types)`,
      test: `${manager} run test`,
    });
  });

  it.each([
    'echo "Error: no test specified" && exit 1',
    'exit 0',
    'jest --watchAll',
    'cross-env A=1 npx vitest watch',
    'tsc -p . -w',
    'nodemon --exec mocha',
    'karma start',
    'ng test',
    'vite --port 3000',
    'next start',
    'jest -u',
    'mocha; prettier --write .',
    '(eslint --fix . || true) | tee log',
    'npm run inner',
    'npm run -s plain -- --watch',
    'yarn plain --watch',
    'pnpm prettier -w .',
    'node --run inner',
    'run-p plain deep:*',
    'npm-run-all "plain --watch"',
    'concurrently -k "npm:deep:*" "mocha"',
    'concurrently "mocha" "tsc --watch"',
    'pnpm run "/^deep:/"',
    'sh -c "npm run inner"',
    'npm run hooked',
    'npm run build && npm publish',
    'prisma migrate reset --force && next build',
    'npx prisma db push && vitest run',
    'dotenv -e .env.test -- prisma db seed && jest',
    'drizzle-kit migrate && vitest run',
    'knex --env test migrate:latest && mocha',
    'sequelize db:seed:all && mocha',
    'supabase db reset && vitest run',
    'tsx lib/db/migrate.ts && next build',
  ])('never takes %s', async (test) => {
    const others = { inner: 'npm run deep:a', 'deep:a': 'mocha --watch', plain: 'mocha', hooked: 'mocha' };
    const { checks, notes } = await detect(withScripts({ test, ...others, posthooked: 'biome check --write' }));
    expect(checks).toEqual([]);
    expect(notes).toEqual([expect.stringContaining('Passed over `npm run test`')]);
  });

  it.each([
    'jest --watchAll=false',
    'jest -w 2',
    'prisma generate && jest',
    'node --test test/migrate.test.js',
    'ng test --watch=false',
    'karma start --single-run',
    'eslint --fix-dry-run .',
    'vite build --mode test',
    'node --test test/watch.js',
    'npm test',
  ])('takes %s', async (test) => {
    expect(await checksOf(withScripts({ test: `${test}; mocha` }))).toEqual({ test: 'npm run test' });
  });

  it.each([
    ['a safe script of another name', { test: 'jest --watch', 'test:ci': 'jest' }, { test: 'npm run test:ci' }],
    ['a fixing linter without its fixes', { lint: 'eslint --fix src' }, { lint: 'eslint src' }],
    ['no formatter as a check unasked', { format: 'prettier --write .', prettier: 'prettier .' }, {}],
    ['a format check', { format: 'prettier -c .' }, { format: 'npm run format' }],
    ["all of Biome's findings", { lint: 'biome check' }, { lint: 'npm run lint -- --max-diagnostics=1000' }],
    [
      'only the rest of a test script that also lints and builds',
      { lint: 'eslint .', build: 'rollup -c', pretest: 'npm run build', test: 'npm run lint && mocha' },
      { lint: 'npm run lint', build: 'npm run build', test: 'mocha (after build)' },
    ],
    [
      'the same through npm-run-all',
      { lint: 'eslint .', 'test:unit': 'mocha', test: 'run-s lint test:*' },
      { lint: 'npm run lint', test: 'npm run test:unit' },
    ],
    [
      'a test script whole, and no lint beside it, when it cannot be taken apart',
      { lint: 'eslint .', test: 'npm run lint; mocha' },
      { test: 'npm run test' },
    ],
    [
      'each linter of a chain by itself',
      { lint: 'npm run lint:js && npm run lint:css', 'lint:js': 'eslint .', 'lint:css': 'stylelint .' },
      { 'lint:js': 'npm run lint:js', 'lint:css': 'npm run lint:css' },
    ],
    [
      'a step that prepares, in each script that has it',
      { typecheck: 'codegen && tsc --noEmit', test: 'codegen && vitest' },
      { types: 'npm run typecheck', test: 'npm run test' },
    ],
    [
      'one of two names for a thing',
      { lint: 'eslint .', check: 'npm run lint', test: 'eslint .' },
      { lint: 'npm run lint' },
    ],
  ])('takes %s', async (_name, scripts, checks) => {
    expect(await checksOf(withScripts(scripts))).toEqual(checks);
  });

  it('falls back on configured tools that have no script', async () => {
    const files = { 'eslint.config.js': '', 'tsconfig.json': '{}' };
    const devDependencies = { eslint: '9', typescript: '5' };
    expect(await checksOf(withScripts({}, files, { devDependencies }))).toEqual({
      lint: 'eslint .',
      types: 'tsc --noEmit',
    });
    expect((await checksOf(withScripts({}, files, { devDependencies, packageManager: 'yarn@4.1.0' }))).lint).toBe(
      'yarn exec eslint .',
    );
  });
});

describe('workspaces', () => {
  const packages = (scripts) => ({
    'packages/core/package.json': { name: 'core', scripts },
    'packages/web/package.json': { name: 'web', dependencies: { core: '*' } },
  });
  const workspace = (packageManager, scripts, inner) =>
    checksOf(withScripts(scripts, packages(inner), { workspaces: ['packages/*'], packageManager }));

  it.each([
    ['npm@10', 'npm run test --workspaces --if-present'],
    ['pnpm@10', 'pnpm -r --no-bail run test'],
    ['yarn@1', 'npm run test --workspaces --if-present'],
    ['yarn@4', 'yarn workspaces foreach -Apvv -j 4 run test'],
    ['bun@1', 'bun run --filter "*" test'],
  ])("runs the packages' own scripts with %s, and looks into them", async (manager, test) => {
    expect(await workspace(manager, {}, { test: 'vitest', build: 'tsc --watch' })).toEqual({ test });
  });

  it('goes past the first failing package, after the build that links them', async () => {
    const inner = { test: 'vitest', build: 'tsup', lint: 'eslint .' };
    expect(
      await workspace('pnpm@10', { test: 'pnpm -r test', build: 'turbo run build', lint: 'turbo lint' }, inner),
    ).toEqual({
      lint: 'pnpm run lint --continue',
      build: 'pnpm run build --continue',
      test: 'pnpm --no-bail -r test (after build)',
    });
  });

  it('sees a watcher behind a task runner', async () => {
    expect(await workspace('pnpm@10', { test: 'turbo run test' }, { test: 'jest --watch' })).toEqual({});
  });
});

describe('other languages', () => {
  const pytest = 'pytest --continue-on-collection-errors';
  it.each([
    [
      'Python with uv',
      {
        'pyproject.toml': '[tool.ruff.format]\n[tool.mypy]\nfiles = ["a"]\n[tool.pytest.ini_options]\naddopts = "-x"',
        'uv.lock': '',
      },
      {
        lint: 'uv run --frozen ruff check --no-fix',
        format: 'uv run --frozen ruff format --check .',
        types: 'uv run --frozen mypy',
        test: `uv run --frozen ${pytest} --maxfail=0`,
      },
    ],
    [
      'Python with requirements',
      { 'requirements.txt': '# no ruff', 'requirements-dev.txt': 'mypy\npytest-cov\nblack', 'shop/__init__.py': '' },
      { format: 'black --check .', types: 'mypy shop', test: pytest },
    ],
    [
      'Python with unittest',
      { 'setup.py': '', '.venv/pyvenv.cfg': '', 'tests/test_a.py': 'import unittest' },
      { test: 'python -m unittest discover -s tests' },
    ],
    [
      'a Go workspace',
      { 'go.work': 'go 1.22\nuse (\n\t./api // the server\n\t./cli\n)\n' },
      {
        build: expect.stringMatching(/^go build -o \S+ \.\/api\/\.\.\. \.\/cli\/\.\.\.$/),
        vet: 'go vet ./api/... ./cli/... (after build)',
        test: 'go test ./api/... ./cli/... (after build)',
      },
    ],
    [
      'Rust, held to what its CI asks',
      { 'Cargo.toml': '[workspace]', '.github/workflows/ci.yml': 'cargo fmt --check\ncargo clippy -- -D warnings' },
      {
        format: 'cargo fmt --all --check',
        lint: 'cargo clippy --workspace --all-targets -- -D warnings',
        test: 'cargo test --workspace --no-fail-fast (after lint)',
      },
    ],
    [
      'two in one project',
      withScripts({ test: 'vitest', check: 'svelte-check' }, { 'Cargo.toml': '[package]' }),
      {
        check: 'npm run check',
        test: 'npm run test',
        'rust-check': 'cargo check --all-targets',
        'rust-test': 'cargo test --no-fail-fast (after rust-check)',
      },
    ],
  ])('%s', async (_name, files, checks) => {
    expect(await checksOf(files)).toEqual(checks);
  });
});

it('says which Python tool is not installed', async () => {
  vi.stubEnv('PATH', '');
  onTestFinished(() => vi.unstubAllEnvs());
  expect((await detect({ 'pyproject.toml': '[tool.ruff]' })).notes).toEqual([
    expect.stringMatching(/^ruff is neither/),
  ]);
});

it.each([
  ['Prettier', withScripts({}, { '.prettierrc': '{}' }, { devDependencies: { prettier: '3' } })],
  ['Biome', withScripts({}, { 'biome.json': '{}' }, { devDependencies: { '@biomejs/biome': '2' } })],
  [
    undefined,
    withScripts(
      {},
      { 'biome.json': { formatter: { enabled: false } } },
      { devDependencies: { '@biomejs/biome': '2' } },
    ),
  ],
  [undefined, withScripts({}, {}, { devDependencies: { prettier: '3' } })],
  ['ruff format', { 'pyproject.toml': '[tool.ruff]', '.pre-commit-config.yaml': '- id: ruff-format' }],
  [undefined, { 'pyproject.toml': '[tool.ruff]' }],
  ['gofmt', { 'go.mod': '' }],
])('proposes only a formatter that the project uses: %s', async (name, files) => {
  expect((await detect(files)).formatters[0]?.name).toBe(name);
});
