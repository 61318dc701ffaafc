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
    const scripts = { lint: 'eslint .', typecheck: 'tsc --noEmit', build: 'vite build', test: 'vitest' };
    expect(await checksOf(withScripts({ ...scripts, dev: 'vite' }, files, manifest))).toEqual({
      lint: `${manager} run lint`,
      types: `${manager} run typecheck`,
      build: `${manager} run build`,
      test: `${manager} run test`,
    });
  });

  it.each([
    'jest --watchAll',
    'cross-env A=1 npx vitest watch',
    'tsc -p . -w',
    'nodemon --exec mocha',
    'karma start',
    'karma start --single-run',
    'playwright test',
    'start-server-and-test dev 3000 plain',
    'docker compose up -d && mocha',
    'cross-env A=1 sh -c "prisma db push && mocha"',
    'ng test',
    'vite --port 3000',
    'next start',
    'jest -u',
    '(eslint --fix . || true) | tee log',
    'npm run inner',
    'npm run -s plain -- --watch',
    'yarn plain --watch',
    'pnpm prettier -w .',
    'node --run inner',
    'npm-run-all "plain --watch"',
    'pnpm run "/^deep:/"',
    'sh -c "npm run inner"',
    'npm run build && npm publish',
  ])('never takes %s', async (test) => {
    const others = { inner: 'npm run deep:a', 'deep:a': 'mocha --watch', plain: 'mocha', hooked: 'mocha' };
    const { checks, notes } = await detect(withScripts({ test, ...others, posthooked: 'biome check --write' }));
    expect(checks).toEqual([]);
    expect(notes[0]).toMatch(/^Left out `.*`, of `npm run test`: it /);
  });

  it.each(['echo "Error: no test specified" && exit 1', 'exit 0'])('never takes the placeholder %s', async (test) => {
    expect(await checksOf(withScripts({ test }))).toEqual({});
  });

  it.each([
    ['mocha; prettier --write .', ['mocha'], 'rewrites files'],
    ['run-p plain deep:*', ['npm run plain'], 'watches'],
    ['concurrently -k "npm:deep:*" "mocha"', ['mocha'], 'watches'],
    ['concurrently "mocha" "tsc --watch"', ['mocha'], 'watches'],
    ['npm run hooked', ['mocha'], 'deploys or publishes'],
    ['prisma migrate reset --force && next build', ['next build'], 'changes a database'],
    ['prisma generate && prisma migrate deploy && next build', ['prisma generate && next build'], 'database'],
    ['npx prisma db push && vitest run', ['vitest run'], 'database'],
    ['dotenv -e .env.test -- prisma db seed && jest', ['jest'], 'database'],
    ['dotenv -e .env.test prisma db seed && jest', ['jest'], 'database'],
    ['drizzle-kit migrate && vitest run', ['vitest run'], 'database'],
    ['knex --env test migrate:latest && mocha', ['mocha'], 'database'],
    ['sequelize db:seed:all && mocha', ['mocha'], 'database'],
    ['supabase db reset && vitest run', ['vitest run'], 'database'],
    ['tsx lib/db/migrate.ts && next build', ['next build'], 'database'],
    ['node prepare.js && mocha', ['mocha'], 'database'],
    ['./test.sh', ['mocha'], 'database'],
    ['make all', ['mocha'], 'deploys or publishes'],
    ['vitest run && playwright test', ['vitest run'], 'drives a browser'],
    ['npm install && ultracite fix && mocha', ['mocha'], 'installs'],
  ])('keeps the harmless steps of %s', async (test, kept, why) => {
    const others = { 'deep:a': 'mocha --watch', plain: 'mocha', hooked: 'mocha', posthooked: 'gh-pages -d out' };
    const files = {
      'prepare.js': "// execSync('npm publish')\nspawnSync('npx', ['prisma', 'db', 'push']);",
      'test.sh': '#!/bin/sh\nset -e\ndropdb shop\nmocha\n',
      Makefile: 'all: unit\n\twrangler deploy\nunit:\n\tmocha\n',
    };
    const { checks, notes } = await detect(withScripts({ test, ...others }, files));
    expect(checks.map(({ run }) => run)).toEqual(kept);
    expect(notes[0]).toContain(why);
  });

  it.each([
    'jest --watchAll=false',
    'jest -w 2',
    'prisma generate && jest',
    'node --test test/migrate.test.js',
    'ng test --watch=false',
    'eslint --fix-dry-run .',
    'vite build --mode test',
    'node --test test/watch.js',
    'npm test',
  ])('takes %s', async (test) => {
    expect(await checksOf(withScripts({ test: `${test} || mocha` }))).toEqual({ test: 'npm run test' });
  });

  it.each([
    ['a safe script of another name', { test: 'jest --watch', 'test:ci': 'jest' }, { test: 'npm run test:ci' }],
    ['a fixing linter without its fixes', { lint: 'eslint --fix src' }, { lint: 'eslint src' }],
    [
      'flags behind a wrapper',
      { lint: 'pnpm exec eslint --fix --max-warnings=0 app' },
      { lint: 'pnpm exec eslint --max-warnings=0 app' },
    ],
    ['each tool of a chain by itself', { test: 'xo && ava && tsd' }, { lint: 'xo', types: 'tsd', test: 'ava' }],
    [
      'a bundler apart from the type check',
      { build: 'tsc -b && vite build' },
      { types: 'tsc -b', build: 'vite build' },
    ],
    ['a compiler with the tests that need it', { test: 'tsc && node --test out' }, { test: 'npm run test' }],
    [
      'a preparation once for several checks',
      { test: 'velite && eslint . && mocha' },
      { generate: 'velite', lint: 'eslint . (after generate)', test: 'mocha (after generate)' },
    ],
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
      { lint: 'eslint .', test: 'npm run lint & mocha' },
      { test: 'npm run test' },
    ],
    [
      'each linter of a chain by itself',
      { lint: 'npm run lint:js && npm run lint:css', 'lint:js': 'eslint .', 'lint:css': 'stylelint .' },
      { 'lint:js': 'npm run lint:js', 'lint:css': 'npm run lint:css' },
    ],
    [
      'a step that prepares, in each script that has it',
      { typecheck: 'velite && tsc --noEmit', test: 'velite && vitest' },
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

  it.each([
    [
      "test: { projects: [{ test: { name: 'unit' } }, { test: { name: 'ui', browser: { enabled: true } } }] }",
      { test: 'vitest run "--project=!ui"' },
    ],
    ['test: { browser: { enabled: true } }', {}],
    ['test: { browser: { enabled: false } }', { test: 'npm run test' }],
  ])("keeps out of Vitest's browser mode: %s", async (settings, checks) => {
    expect(await checksOf(withScripts({ test: 'vitest run' }, { 'vite.config.ts': settings }))).toEqual(checks);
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
    'packages/core/package.json': { name: 'core', main: 'dist/index.js', scripts },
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
      lint: 'pnpm run lint --continue (after build)',
      build: 'pnpm run build --continue',
      test: 'pnpm --no-bail -r test (after build)',
    });
  });

  it.each([
    ['turbo run build', 'turbo run build "--filter=!web" --continue'],
    ['pnpm -r build', 'pnpm --no-bail "--filter=!web" -r build'],
    ['npm run build --workspaces', 'npm run build --workspace=packages/core --if-present'],
  ])('takes the package whose build migrates out of %s', async (build, rest) => {
    const files = {
      'packages/core/package.json': { name: 'core', scripts: { build: 'tsup' } },
      'packages/web/package.json': { name: 'web', scripts: { build: 'prisma migrate deploy && vite build' } },
    };
    const { checks } = await detect(withScripts({ build }, files, { workspaces: ['packages/*'] }));
    expect(checks.map(({ run, cwd }) => [run, cwd])).toEqual([
      [rest, '.'],
      ['vite build', 'packages/web'],
    ]);
  });

  it.each([
    ['turbo', { tasks: { test: {} } }, 'turbo run test --continue'],
    ['turbo', { tasks: { test: { cache: false } } }, 'turbo run test {affected} --continue'],
    ['nx', { targetDefaults: { test: { cache: true } } }, 'nx run-many -t test --output-style=static'],
    ['nx', {}, 'nx affected -t test --output-style=static {affected}'],
  ])('goes through %s, and skips what a change does not affect: %j', async (runner, settings, test) => {
    const files = { ...packages({ test: 'vitest' }), [`${runner}.json`]: settings };
    const manifest = { workspaces: ['packages/*'], devDependencies: { [runner]: '*' } };
    expect(await checksOf(withScripts({}, files, manifest))).toEqual({ test });
  });

  it("gives a project's own affected run the turn's changes in place of a branch", async () => {
    expect(await workspace('npm@10', { test: 'nx affected -t test --base=main' }, { test: 'vitest' })).toEqual({
      test: 'nx affected -t test {affected}',
    });
  });

  it('sees a task that the runner starts first', async () => {
    const files = {
      ...packages({ test: 'vitest', db: 'prisma db push' }),
      'turbo.json': { tasks: { test: { dependsOn: ['db'] } } },
    };
    const { checks } = await detect(withScripts({ test: 'turbo test' }, files, { workspaces: ['packages/*'] }));
    expect(checks.map(({ run, cwd }) => [run, cwd])).toEqual([['vitest', 'packages/core']]);
  });

  it('sees a watcher behind a task runner', async () => {
    expect(await workspace('pnpm@10', { test: 'turbo run test' }, { test: 'jest --watch' })).toEqual({});
  });
});

describe('frameworks', () => {
  const app = (dependencies, scripts, files) =>
    checksOf(
      withScripts(scripts, { 'tsconfig.json': {}, ...files }, { dependencies: { typescript: '5', ...dependencies } }),
    );
  const generated = (generate, types = 'tsc --noEmit') => ({
    generate,
    types: `${types} (after generate)`,
    build: 'npm run build (after types)',
  });
  const page = { 'app/page.tsx': '' };

  it.each([
    ['Next.js 16', { next: '16.0.0' }, { build: 'next build' }, page, generated('next typegen')],
    [
      'Next.js 14',
      { next: '14.2.0', eslint: '8' },
      { build: 'next build', lint: 'next lint' },
      page,
      { lint: 'npm run lint', types: 'tsc --noEmit (after lint)', build: 'npm run build (after types)' },
    ],
    [
      'React Router',
      { '@react-router/dev': '7' },
      { build: 'react-router build' },
      {},
      generated('react-router typegen'),
    ],
    [
      'SvelteKit',
      { '@sveltejs/kit': '2', 'svelte-check': '4' },
      { build: 'vite build' },
      {},
      generated('svelte-kit sync', 'svelte-check'),
    ],
    [
      'Astro',
      { astro: '5', '@astrojs/check': '1' },
      { build: 'astro build' },
      { 'astro.config.mjs': '' },
      { types: 'astro check', build: 'npm run build (after types)' },
    ],
    [
      'Nuxt',
      { nuxt: '4', 'vue-tsc': '3' },
      { build: 'nuxt build' },
      { 'nuxt.config.ts': '' },
      { types: 'nuxt typecheck', build: 'npm run build (after types)' },
    ],
    [
      'Prisma',
      { prisma: '6' },
      { test: 'vitest' },
      { 'prisma/schema.prisma': '' },
      { generate: 'prisma generate', types: 'tsc --noEmit (after generate)', test: 'npm run test (after generate)' },
    ],
  ])('%s generates first', async (_name, dependencies, scripts, files, checks) => {
    expect(await app(dependencies, scripts, files)).toEqual(checks);
  });
});

describe('any repository', () => {
  const workflow = (...steps) => ({ '.github/workflows/ci.yml': { on: ['pull_request'], jobs: { ci: { steps } } } });

  it('gives each project below the root its folder and its inputs, and passes over examples', async () => {
    const { checks, formatters } = await detect({
      'frontend/package.json': { scripts: { lint: 'eslint .' }, prettier: {}, devDependencies: { prettier: '3' } },
      'frontend/src/api.ts': "import schema from '../../shared/api.json';",
      'shared/api.json': {},
      'backend/pyproject.toml': '[tool.ruff]',
      'backend/uv.lock': '',
      'ruff.toml': '',
      'examples/shop/package.json': { scripts: { lint: 'eslint .' } },
    });
    expect(checks).toMatchObject([
      {
        name: 'frontend:lint',
        run: 'npm run lint',
        cwd: 'frontend',
        inputs: ['frontend/**', 'shared/**', 'ruff.toml'],
      },
      {
        name: 'backend:lint',
        run: 'uv run --frozen ruff check --no-fix',
        cwd: 'backend',
        inputs: ['backend/**', 'ruff.toml'],
      },
    ]);
    expect(formatters).toMatchObject([{ name: 'Prettier', cwd: 'frontend' }]);
  });

  it.each([
    [
      'a Makefile',
      { Makefile: 'lint:\n\tshellcheck a.sh\ntest:\n\tpytest\ndeploy:\n\t./go\n' },
      { lint: 'make lint', test: 'make test' },
    ],
    ['a justfile', { justfile: 'test *args:\n  cargo test {{args}}\n' }, { test: 'just test' }],
    [
      'no chore of a target',
      { Makefile: 'lint:\n\tswagger -o api.json\n\tsed -i s/a/b/ api.json\n\tgo vet .\n' },
      { lint: 'go vet .' },
    ],
    [
      'a member of a uv workspace',
      { 'pyproject.toml': '', 'uv.lock': '', 'api/pyproject.toml': '[tool.ruff]' },
      { 'api:lint': 'uv run --frozen ruff check --no-fix' },
    ],
    ['a Taskfile', { 'Taskfile.yml': { tasks: { lint: { cmds: ['go vet ./...'] } } } }, { lint: 'task lint' }],
    [
      'a target before what is usual',
      { 'go.mod': '', Makefile: 'test:\n\tgo test -tags unit ./...\n' },
      { vet: 'go vet ./...', build: expect.any(String), test: 'make test' },
    ],
    [
      'a target without its fixes and installs',
      { Makefile: 'lint: deps\n\truff check --fix .\n\tblack .\ndeps:\n\tpip install ruff\n' },
      { lint: 'ruff check .', format: 'black . --check' },
    ],
    [
      'lefthook',
      { 'lefthook.yml': { 'pre-commit': { commands: { css: { run: 'stylelint --fix {staged_files}' } } } } },
      { lint: 'stylelint .' },
    ],
    [
      'pre-commit',
      {
        '.pre-commit-config.yaml': {
          repos: [{ repo: 'x', hooks: [{ id: 'trailing-whitespace' }, { id: 'black', args: ['-S'] }] }],
        },
      },
      { format: 'black --check -S .' },
    ],
    [
      'what CI runs besides',
      withScripts(
        { test: 'vitest', 'check:i18n': 'node -e 0', 'test:e2e': 'node e2e.js', ship: 'vercel' },
        workflow(
          ...['ci', 'test', 'run check:i18n', 'run test:e2e', 'run ship'].map((words) => ({ run: `npm ${words}` })),
        ),
      ),
      { check: 'npm run check:i18n', test: 'npm run test' },
    ],
    [
      "CI's arguments before the usual ones",
      {
        'pyproject.toml': '[dependency-groups]\ndev = ["mypy", "pytest"]',
        ...workflow({ run: 'mypy shop tests\npytest -x --cov=shop tests/unit' }),
      },
      { types: 'mypy shop tests', test: 'pytest tests/unit --continue-on-collection-errors' },
    ],
    [
      'nothing from a comment or a description',
      { 'pyproject.toml': '[project]\ndescription = "black and mypy"  # pytest\n' },
      {},
    ],
  ])('reads %s', async (_name, files, checks) => {
    expect(await checksOf(files)).toEqual(checks);
  });

  it.each([
    [
      withScripts(
        { fmt: 'prettier -w --config tools/p.json --ignore-path=.gitignore .' },
        {},
        { devDependencies: { prettier: '3' } },
      ),
      { format: 'prettier --write --ignore-unknown --config tools/p.json --ignore-path=.gitignore {file}' },
    ],
    [
      withScripts({}, { '.prettierrc': '' }, { devDependencies: { prettier: '3', 'prettier-plugin-svelte': '3' } }),
      { extensions: expect.arrayContaining(['svelte']) },
    ],
    [
      { 'pyproject.toml': "[tool.black]\nextend-exclude = '''\n/migrations/ # generated\n| _pb2\n'''" },
      { format: 'black --quiet --force-exclude "/migrations/|_pb2" {file}' },
    ],
    [
      {
        'Cargo.toml': '[workspace]',
        'a/Cargo.toml': '[package]\nedition = "2024"',
        'b/Cargo.toml': '[package]\nedition = "2018"',
      },
      { format: 'rustfmt --edition 2024 {file}', exclude: ['b'] },
    ],
  ])("keeps the project's settings in the formatter's rule: %#", async (files, formatter) => {
    expect((await detect(files)).formatters).toMatchObject([formatter]);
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
        vet: 'go vet ./api/... ./cli/...',
        test: 'go test ./api/... ./cli/...',
      },
    ],
    [
      'Rust, held to what its CI asks',
      { 'Cargo.toml': '[workspace]', '.github/workflows/ci.yml': 'cargo fmt --check\ncargo clippy -- -D warnings' },
      {
        format: 'cargo fmt --all --check',
        lint: 'cargo clippy --workspace --all-targets -- -D warnings',
        test: 'cargo test --workspace --no-fail-fast',
      },
    ],
    [
      'two in one project',
      withScripts({ test: 'vitest', check: 'svelte-check' }, { 'Cargo.toml': '[package]' }),
      {
        check: 'npm run check',
        test: 'npm run test',
        'rust-check': 'cargo check --all-targets',
        'rust-test': 'cargo test --no-fail-fast',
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

describe('a build whose output git tracks', () => {
  const dist = { 'dist/index.js': '' };
  const compiler = (compilerOptions) => ({ 'tsconfig.json': { compilerOptions }, 'src/a.ts': '' });
  it.each([
    ['tsup src/index.ts', dist, 'dist'],
    ['rimraf dist && tsup && node scripts/banner.js', dist, 'dist'],
    ['node scripts/build.mjs', dist, 'dist'],
    ['ncc build src/main.js -o action', { 'action/index.js': '' }, 'action'],
    ['cat a.js b.js > all.js', { 'all.js': '' }, 'all.js'],
    ['tsc', { ...compiler({ declaration: true }), 'b.js': '', 'b.d.ts': '' }, 'b.d.ts'],
    ['babel src -d lib', { 'lib/a.js': '' }, 'lib'],
    ['uglifyjs a.js --output=a.min.js', { 'a.min.js': '' }, 'a.min.js'],
    [
      'rollup -c',
      { 'rollup.config.js': "export default { input: 'a.js', output: { file: 'b.js' } }", 'b.js': '' },
      'b.js',
    ],
    ['rollup -c', { 'rollup.config.js': 'export default { output: { file: pkg.main } }', 'main.js': '' }, 'main.js'],
    ['webpack', { 'webpack.config.js': "output: { path: path.resolve(__dirname, 'www') }", 'www/a.js': '' }, 'www'],
    ['vite build', { 'vite.config.ts': "build: { outDir: './docs/' }", 'docs/assets/a.js': '' }, 'docs'],
    ['tsc', { ...compiler({ outDir: 'lib' }), 'lib/a.js': '' }, 'lib'],
    ['tsc -p src', { 'src/tsconfig.json': { compilerOptions: { outDir: '../lib' } }, 'lib/a.js': '' }, 'lib'],
    ['tsc', { ...compiler({}), 'src/a.js': '' }, 'src/a.js'],
  ])('is left out: %s', async (build, files, path) => {
    const { checks, notes } = await detect(withScripts({ build }, files, { main: 'main.js' }));
    expect(checks).toEqual([]);
    expect(notes.join('\n')).toContain(`changes ${path}, which git tracks`);
  });

  it.each([
    ['tsup', { 'dist/.gitkeep': '', 'dist/README.md': '' }],
    ['vite build --outDir out', dist],
    [
      'rollup -c',
      { 'rollup.config.js': "export default { output: { dir: 'out' }, input: 'a.js' }", 'a.js': '', ...dist },
    ],
    ['next build', dist],
    ['tsc', { ...compiler({ outDir: 'lib', noEmit: true }), 'lib/a.js': '' }],
    ['tsc', { ...compiler({}), 'src/b.js': '' }],
  ])('is not supposed for %s', async (build, files) => {
    expect(Object.values(await checksOf(withScripts({ build }, files)))).toEqual(['npm run build']);
  });

  it('leaves the types and the tests to be checked', async () => {
    const files = { ...compiler({ outDir: 'dist' }), ...dist };
    const project = withScripts({ build: 'tsc', pretest: 'npm run build', test: 'mocha' }, files, {
      devDependencies: { typescript: '5' },
    });
    expect(await checksOf(project)).toEqual({ types: 'tsc --noEmit', test: 'mocha' });
  });
});

describe('the ways in which CI runs a check', () => {
  const job = (steps, more) => ({ on: ['push'], jobs: { ci: { steps, ...more } } });
  const github = (...args) => ({ '.github/workflows/ci.yml': job(...args) });
  const run = 'npm run lint:typedoc';
  it.each([
    ['a step', github([{ run }])],
    ['an action that repeats it', github([{ uses: 'nick-fields/retry@v3', with: { command: run } }])],
    [
      'two matrix variables',
      github([{ run: ['tool', 'task'].map((key) => `\${{ matrix.${key} }}`).join(' run ') }], {
        strategy: { matrix: { tool: ['npm'], task: ['lint:typedoc'] } },
      }),
    ],
    ['Forgejo', { '.forgejo/workflows/ci.yml': job([{ run }]) }],
    ['Woodpecker', { '.woodpecker.yml': { steps: [{ commands: [run] }] } }],
    ['Bitbucket', { 'bitbucket-pipelines.yml': { pipelines: { default: [{ step: { script: [run] } }] } } }],
  ])('%s', async (_, files) => {
    const scripts = { lint: 'eslint .', 'lint:typedoc': 'typedoc --emit none' };
    expect(Object.values(await checksOf(withScripts(scripts, files)))).toEqual(['npm run lint', run]);
  });

  it.each([
    ['uv run --python 3.10 --group lint pylint -p src', 'uv run --frozen --group lint pylint -p src'],
    ['uv run -p 3.10 pylint src', 'uv run --frozen pylint src'],
    ['uv run --locked --all-extras pylint src', 'uv run --locked --all-extras pylint src'],
  ])('keeps the environment and the lockfile for %s', async (run, lint) => {
    expect(await checksOf({ 'pyproject.toml': '', 'uv.lock': '', ...github([{ run }]) })).toEqual({ lint });
  });

  it.each([
    ['lint:docs', 'markdownlint docs', true],
    ['typecheck:examples', 'tsc -p examples --noEmit', true],
    ['lint:fixtures', 'ls-lint', true],
    ['lint:commits', 'commitlint --from main', false],
    ['test:integration', 'mocha', false],
    ['build:docs', 'vitepress build', false],
  ])('%s', async (name, script, isTaken) => {
    const checks = await checksOf(withScripts({ [name]: script }, github([{ run: `npm run ${name}` }])));
    expect(Object.values(checks)).toEqual(isTaken ? [`npm run ${name}`] : []);
  });
});
