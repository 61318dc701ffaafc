import { describe, expect, it } from 'vitest';
import { checksOf, ci, detect, runsOf, withScripts } from './detect.js';

describe('a build', () => {
  const hub = (db) => ({ 'nuxt.config.ts': `export default { modules: ['@nuxthub/core'], hub: { db: ${db} } }` });
  const sentry = { 'vite.config.ts': 'export default { plugins: [sentryVitePlugin()] }' };
  const outside = "export default { build: { outDir: '../server/static', emptyOutDir: true } }";

  it.each([
    ['vite build', { 'build/a.js': '', 'vite.config.ts': "import '@sveltejs/adapter-node'; sveltekit()" }],
    ['vite build', { 'docs/a.html': '', 'svelte.config.js': "import '@sveltejs/adapter-static'; pages: 'docs'" }],
    ['vite build', { 'public/build/a.js': '', 'vite.config.js': "import 'laravel-vite-plugin'" }],
    ['vite build', { 'dist/.gitkeep': '' }],
    ['vite build', { 'docs/a.js': '', 'vite.config.js': "root: 'src', outDir: '../docs'" }],
    ['vite build', { 'www/js/a.js': '', 'vite.config.js': "outDir: resolve(here, 'www', 'js')" }],
    ['vite build', { 'src/routeTree.gen.ts': '' }],
    ['webpack -c tools/a.js', { 'tools/a.js': "output: { path: join(here, '../www') }", 'www/a.js': '' }],
    ['vp build', { 'src/routeTree.gen.ts': '' }],
    ['vite build', { 'src/components.d.ts': '' }],
    ['ng build', { 'docs/a.js': '', 'angular.json': { outputPath: { base: 'docs' } } }],
    ['vue-cli-service build', { 'docs/a.js': '', 'vue.config.js': "outputDir: 'docs'" }],
    ['next build', { 'next.config.js': "output: 'export'", 'out/index.html': '' }],
    ['next build', { 'next-env.d.ts': 'import "./.next/dev/types/routes.d.ts";' }],
    ['astro build', { 'dist/.gitkeep': '' }],
    ['tsup a.ts --clean', { 'dist/.gitkeep': '' }],
    ['rimraf dist && tsc', { 'dist/.gitkeep': '' }],
    ['tsc -b', { 'tsconfig.tsbuildinfo': '' }],
    ['esbuild a.ts --outfile=lib/a.js', { 'lib/a.js': '' }],
    ['esbuild a.js --outdir=out --metafile=m.json', { 'm.json': '' }],
    ['esbuild src/a.js --outdir=. --entry-names=lib/[name]', { 'lib/a.js': '' }],
    ['esbuild src/a.js --outdir=.', { 'a.js': '' }],
    ['react-native bundle --bundle-output app/main.jsbundle', { 'app/main.jsbundle': '' }],
  ])('runs in a copy if it would change a tracked file: %s with %j', async (build, files) => {
    expect((await runsOf(withScripts({ build }, files))).runs).toEqual(['npm run build [isolated]']);
  });

  it.each([
    ['vite build', { 'dist/a.js': '', 'vite.config.ts': "sentryVitePlugin({ authToken: 'abc' })" }, 'uploads'],
    ['wrangler deploy --dry-run', { 'wrangler.toml': '[build]\ncommand = "cargo install x"' }, 'installs'],
    ['nuxt build', hub("'postgresql'"), 'migrations'],
    [
      'vite build',
      { 'vite.config.ts': "import up from 'vite-plugin-rollbar-sourcemap'", '.env': 'ROLLBAR_SERVER_TOKEN=abc' },
      'uploads',
    ],
    ['astro build --remote', {}, 'Astro DB'],
    ['next build', { 'src/payload.config.ts': 'db({\n  prodMigrations: all,\n})' }, 'migrations'],
    ['vite build', { ...sentry, '.env.sentry-build-plugin': 'SENTRY_AUTH_TOKEN=abc' }, 'uploads'],
    ['vite build', { ...sentry, '.env': 'SENTRY_AUTH_TOKEN=abc', 'turbo.json': {} }, 'uploads'],
    ['env-cmd vite build', { ...sentry, '.env': 'SENTRY_AUTH_TOKEN=abc' }, 'uploads'],
    ['vite build', { 'vite.config.ts': "sentryVitePlugin({ authToken: 'abc' })" }, 'uploads'],
  ])('is left out: %s with %j', async (build, files, why) => {
    const { runs, notes } = await runsOf(withScripts({ build }, files));
    expect(runs).toEqual([]);
    expect(notes).toContain(why);
  });

  it.each([
    ['nuxt build', hub('{ applyMigrationsDuringBuild: false }')],
    ['expo export --platform web', {}],
    ['tsup-node', {}],
    [
      'vite build',
      { 'vite.config.ts': "import up from 'vite-plugin-rollbar-sourcemap'", '.env': 'ROLLBAR_CLIENT_TOKEN=abc' },
    ],
    ['next build', { 'next-env.d.ts': '/// <reference types="next" />' }],
    ['tsc', { 'tsconfig.tsbuildinfo': '' }],
    ['rollup -c', { 'dist/.gitkeep': '' }],
  ])('stays: %s with %j', async (build, files) => {
    expect((await runsOf(withScripts({ build }, files))).runs).toEqual(['npm run build']);
  });

  it.each([
    [{ ...sentry, '.env.example': 'SENTRY_AUTH_TOKEN=abc' }, 'SENTRY_AUTH_TOKEN='],
    [{ 'vite.config.ts': 'sentryVitePlugin({ authToken: process.env.MAPS })' }, 'SENTRY_AUTH_TOKEN= MAPS='],
    ...(process.platform === 'win32' ? [] : [[{ ...sentry, '.env': 'SENTRY_AUTH_TOKEN=abc' }, 'SENTRY_AUTH_TOKEN=']]),
  ])("runs without Sentry's token: %j", async (files, emptied) => {
    const { runs } = await runsOf(withScripts({ lint: 'eslint .', build: 'vite build' }, files));
    expect(runs).toEqual(['npm run lint', `${emptied} npm run build`]);
  });

  it("loses Hydrogen's code generation together with its settings", async () => {
    const build = 'shopify hydrogen build --codegen --codegen-config-path gen.ts';
    const files = withScripts({ build }, ci('npm run build'));
    expect((await runsOf(files)).runs).toEqual(['shopify hydrogen build']);
  });

  it.each([
    [[], ' (after build)'],
    [['npm run build', 'npm run typecheck'], ' (after build)'],
    [['npm run typecheck', 'npm run build'], ''],
  ])('makes a committed route tree anew for the types, unless CI does not: %j', async (steps, after) => {
    const scripts = { build: 'vite build', typecheck: 'tsc --noEmit', test: 'vitest' };
    const files = {
      'src/routeTree.gen.ts': '',
      'a.test.ts': '',
      'vite.config.ts': 'tanstackRouter()',
      ...ci(...steps),
    };
    expect(await checksOf(withScripts(scripts, files, { dependencies: { '@tanstack/router-plugin': '1' } }))).toEqual({
      types: `npm run typecheck${after}`,
      build: 'npm run build [isolated]',
      test: 'npm run test [isolated]',
    });
  });

  it.each([
    ['16.1.0', { 'next-env.d.ts': '' }, true],
    ['16.1.0', { 'tsconfig.json': '{ "compilerOptions": { "jsx": "preserve" } }' }, true],
    ['16.1.0', { 'tsconfig.json': '{ "compilerOptions": { "jsx": "react-jsx" } }' }, false],
    ['15.1.0', { 'next-env.d.ts': '' }, false],
  ])('is isolated by what Next.js %s will write into %j', async (next, files, isIsolated) => {
    const { runs } = await runsOf(withScripts({ build: 'next build' }, files, { dependencies: { next } }));
    expect(runs.includes('npm run build [isolated]')).toBe(isIsolated);
  });

  it('does not check the types a second time', async () => {
    const { runs } = await runsOf(withScripts({ build: 'tsc -b && vite build', typecheck: 'tsc -b --noEmit' }));
    expect(runs).toEqual(['npm run typecheck', 'vite build']);
  });

  it('does not empty a tracked folder outside its project', async () => {
    const files = { 'web/package.json': { scripts: { build: 'vite build' } }, 'web/vite.config.ts': outside };
    expect((await runsOf({ ...files, 'server/static/.gitkeep': '' })).runs).toEqual(['npm run build [isolated]']);
  });

  it.each([
    ["import { a } from '../dist/a.js'", ' (after build)'],
    ["fork(join(top, 'dist', 'a.js'))", ' (after build)'],
    ["require('..')", ' (after build)'],
    ["require('shop')", ' (after build)'],
    ["import '../bin/shop.js'", ' (after build)'],
    ["import '../src/a.js'", ''],
  ])('comes before the tests that load its committed output: %s', async (code, after) => {
    const files = {
      'dist/a.js': '',
      'test/a.js': code,
      ...(code.includes('bin') && { 'bin/shop.js': "import '../dist/a.js'" }),
    };
    expect(
      await checksOf(withScripts({ build: 'tsup', test: 'mocha' }, files, { name: 'shop', main: 'dist/a.js' })),
    ).toEqual({
      build: 'npm run build [isolated]',
      test: `npm run test${after}`,
    });
  });
});

describe('a generator', () => {
  const settings = (schema) => ({ 'codegen.yml': `schema: ${schema}\ngenerates:\n  src/gql/:\n    preset: client\n` });

  it.each([
    ['wrangler types', {}, 'worker-configuration.d.ts'],
    ['tsr generate', {}, 'src/routeTree.gen.ts'],
    ['graphql-codegen', settings('schema.graphql'), 'src/gql/index.ts'],
    ['wasm-pack build crate --target web', {}, 'crate/pkg/a.js'],
  ])('runs first unless its output is tracked: %s', async (gen, files, output) => {
    const scripts = { gen, typecheck: 'tsc --noEmit' };
    expect(await checksOf(withScripts(scripts, files))).toEqual({
      generate: gen,
      types: 'npm run typecheck (after generate)',
    });
    const chained = { typecheck: `${gen} && tsc --noEmit` };
    expect((await runsOf(withScripts(chained, { ...files, [output]: '' }))).runs).toEqual(['tsc --noEmit']);
  });

  it('is left out if it reads its schema from an address', async () => {
    const files = withScripts(
      { gen: 'graphql-codegen', typecheck: 'tsc' },
      settings('https://api.example.com/graphql'),
    );
    expect((await runsOf(files)).runs).toEqual(['npm run typecheck']);
  });
});

describe('a script', () => {
  it('is left out if `next lint` would not see the settings', async () => {
    const lints = async (next) =>
      (await runsOf(withScripts({ lint: 'next lint' }, { 'eslint.config.js': '' }, { dependencies: { next } }))).runs;
    expect([await lints('14.2.0'), await lints('15.1.0')]).toEqual([[], ['npm run lint']]);
  });

  it('is left out if its runner would find no tests', async () => {
    const { runs, notes } = await runsOf(withScripts({ test: 'jest' }, { 'src/index.ts': '' }));
    expect(runs).toEqual([]);
    expect(notes).toContain('would find no tests');
  });

  it('gives way to one that runs the same tool to the same end', async () => {
    const { runs } = await runsOf(withScripts({ lint: 'biome lint', format: 'biome format', check: 'biome check' }));
    expect(runs).toEqual(['npm run check -- --max-diagnostics=1000']);
  });

  it("stands in for an action's tool only if the project declares it", async () => {
    const runsWith = async (devDependencies) =>
      (await runsOf(withScripts({}, ci({ uses: 'streetsidesoftware/cspell-action@v6' }), { devDependencies }))).runs;
    expect([await runsWith({ cspell: '9' }), await runsWith({})]).toEqual([['npx --no-install cspell .'], []]);
  });
});

it.each([
  ['outDir: folder', true],
  ['outDir: resolve(root, folder)', true],
  ['outDir: `${base}/`', true],
  ['outDir, minify: true', true],
  ['outDir: `dist/${browser}`', false],
  ["outDir: process.env.OUT ?? 'dist'", false],
  ['minify: true', false],
])('a build runs in a copy if its settings compute where it writes: %s', async (setting, isIsolated) => {
  const files = { 'vite.config.js': `export default { build: { ${setting} } };` };
  const { checks } = await detect(withScripts({ build: 'vite build' }, files, { devDependencies: { vite: '7' } }));
  expect(checks.map(({ isolated }) => isolated === true)).toEqual([isIsolated]);
});
