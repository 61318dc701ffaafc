import { describe, expect, it } from 'vitest';
import { checksOf, detect, withScripts } from './detect.js';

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
    'jest -u --watch',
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
      { lint: 'eslint .', test: 'export A=1 && npm run lint && mocha' },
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
      { types: 'npm run typecheck', test: 'npm run test (after types)' },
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
    const files = { 'eslint.config.js': '', 'tsconfig.json': '{}', 'a.ts': '' };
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
      withScripts(
        scripts,
        { 'tsconfig.json': {}, 'a.ts': '', ...files },
        { dependencies: { typescript: '5', ...dependencies } },
      ),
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
      { ...page, '.eslintrc.json': '{}' },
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
      { build: 'vite build', prepare: 'svelte-kit sync' },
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

describe('a build whose output git tracks', () => {
  const dist = { 'dist/index.js': '' };
  const compiler = (compilerOptions) => ({ 'tsconfig.json': { compilerOptions }, 'src/a.ts': '' });
  it.each([
    ['tsup src/index.ts', dist],
    ['rimraf dist && tsup && node scripts/banner.js', { ...dist, 'scripts/banner.js': '' }],
    ['node scripts/build.mjs', { ...dist, 'scripts/build.mjs': '' }],
    ['ncc build src/main.js -o action', { 'action/index.js': '' }],
    ['cat a.js b.js > all.js', { 'all.js': '' }],
    ['tsc', { ...compiler({ declaration: true }), 'b.js': '', 'b.d.ts': '' }],
    ['babel src -d lib', { 'lib/a.js': '' }],
    ['uglifyjs a.js --output=a.min.js', { 'a.min.js': '' }],
    ['rollup -c', { 'rollup.config.js': "export default { input: 'a.js', output: { file: 'b.js' } }", 'b.js': '' }],
    ['rollup -c', { 'rollup.config.js': 'export default { output: { file: pkg.main } }', 'main.js': '' }],
    ['webpack', { 'webpack.config.js': "output: { path: path.resolve(__dirname, 'www') }", 'www/a.js': '' }],
    ['vite build', { 'vite.config.ts': "build: { outDir: './docs/' }", 'docs/assets/a.js': '' }],
    ['tsc', { ...compiler({ outDir: 'lib' }), 'lib/a.js': '' }],
    ['tsc -p src', { 'src/tsconfig.json': { compilerOptions: { outDir: '../lib' } }, 'lib/a.js': '' }],
    ['tsc', { ...compiler({}), 'src/a.js': '' }],
  ])('runs in a copy: %s', async (build, files) => {
    const checks = await checksOf(withScripts({ build }, files, { main: 'main.js' }));
    expect(Object.values(checks)).toEqual(['npm run build [isolated]']);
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

  it('is made anew for the tests that ask for it', async () => {
    const files = { ...compiler({ outDir: 'dist' }), ...dist };
    const project = withScripts({ build: 'tsc', pretest: 'npm run build', test: 'mocha' }, files, {
      devDependencies: { typescript: '5' },
    });
    expect(await checksOf(project)).toEqual({ build: 'npm run build [isolated]', test: 'mocha (after build)' });
  });
});
