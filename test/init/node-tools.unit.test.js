import { describe, expect, it } from 'vitest';
import { detectProject } from '../../src/ecosystems/detection.ts';
import { scratch } from '../support/scratch.js';
import { checksOf, ci, detect, runsOf, withScripts } from './detect.js';

const declaring = (...names) => ({ devDependencies: Object.fromEntries(names.map((name) => [name, '^15.0.0'])) });
const runs = async (files) => (await runsOf(files)).runs;
async function inGit(files) {
  const { checks, notes } = await detectProject(scratch({ files }).root, process.env);
  return { runs: checks.map(({ run }) => run), notes: notes.join('\n') };
}

describe('generators', () => {
  const client = withScripts(
    { client: 'openapi-ts', lint: 'eslint .' },
    {
      '.gitignore': '.env.local\n',
      'openapi-ts.config.ts':
        "config({ path: '.env.local' });\nexport default { output: { lint: 'x', path: 'app/api' } };",
    },
  );

  it('takes one only if git ignores its output', async () => {
    expect((await inGit({ ...client, 'app/api/index.ts': '' })).runs).toEqual(['npm run lint']);
    expect((await inGit({ ...client, '.gitignore': 'app/api/\n' })).runs).toEqual(['openapi-ts', 'npm run lint']);
  });

  it('says so when the output is neither tracked nor ignored', async () => {
    const { notes } = await inGit(withScripts({ build: 'genversion src/version.js && vite build' }));
    expect(notes).toContain('writes src/version.js, which git does not ignore');
  });

  it('leaves out one that rewrites committed files beside the sources', async () => {
    const scripts = { typecheck: 'type-css-modules --src app && tsc --noEmit' };
    expect((await inGit(withScripts(scripts, { 'app/a.css': '', 'app/a.css.d.ts': '' }))).runs).toEqual([
      'tsc --noEmit',
    ]);
  });

  it('starts one once, in the way that CI does', async () => {
    const scripts = { predev: 'velite', content: 'velite --clean', lint: 'eslint .' };
    const found = await inGit(
      withScripts(scripts, { '.gitignore': '.velite\n', ...ci('npm run content', 'npm run lint') }),
    );
    expect(found.runs).toEqual(['velite --clean', 'npm run lint']);
  });

  it('checks the types after the build whose plug-in writes some', async () => {
    const scripts = { typecheck: 'tsc --noEmit', build: 'vite build' };
    const files = withScripts(
      scripts,
      { '.gitignore': '/resources/js/routes\n' },
      declaring('@laravel/vite-plugin-wayfinder'),
    );
    const { checks } = await detectProject(scratch({ files }).root, process.env);
    expect(checks.find(({ name }) => name === 'types').after).toEqual(['build']);
  });

  it('says so when tests import what only a step that is left out makes', async () => {
    const files = { '.gitignore': 'pkg/\n', 'a.test.js': "import { a } from './pkg/a.js';\n" };
    const { notes } = await inGit(withScripts({ test: 'bindings-maker && vitest run' }, files));
    expect(notes).toContain('import pkg/a.js, which git ignores and no check makes');
  });

  it('leaves a pattern to the shell', async () => {
    const scripts = { esm: 'linemod -e mjs lib/*.js', test: 'mocha' };
    const found = await inGit(withScripts(scripts, { 'lib/a.js': '', '.gitignore': '*.mjs\n' }));
    expect(found.runs).toEqual(['linemod -e mjs lib/*.js', 'npm run test']);
  });

  it("takes CI's call in place of the usual one", async () => {
    const files = {
      '.gitignore': 'src/words\n',
      'vite.config.js': "paraglideVitePlugin({ outdir: './src/words' })",
      '.github/workflows/ci.yml':
        'on: push\njobs:\n  a:\n    steps:\n      - run: npx paraglide-js compile --outdir ./src/words\n      - run: npm run lint\n',
    };
    const found = await inGit(withScripts({ lint: 'eslint .' }, files, declaring('@inlang/paraglide-js')));
    expect(found.runs).toEqual(['paraglide-js compile --outdir ./src/words', 'npm run lint']);
  });
});

describe('checks that init cannot read', () => {
  const borrowed = (name) => ({
    '.github/workflows/ci.yml': `on: push\njobs:\n  a:\n    uses: org/shared/.github/workflows/${name}.yml@v1\n`,
  });
  const parts = { lint: 'eslint .', 'lint:css': 'prettier --check src', 'lint:css:fix': 'stylelint src --fix' };

  it("takes the lint scripts that another repository's workflow may call", async () => {
    expect(await runs(withScripts(parts, borrowed('node')))).toEqual(['npm run lint', 'npm run lint:css']);
    expect(await runs(withScripts(parts, borrowed('release')))).toEqual(['npm run lint']);
  });

  it.each([
    ["export default { files: ['test/*.js'] };", ['eslint .', 'ava']],
    ["export { default } from 'tasks/ava.config.js';", ['eslint .']],
  ])('finds the tools of a package of shared tasks, with %s', async (settings, expected) => {
    const files = {
      'package-lock.json': { packages: { 'node_modules/eslint': {}, 'node_modules/ava': {} } },
      'eslint.config.js': '',
      '.prettierrc': '{}',
      'ava.config.js': settings,
    };
    expect(await runs(withScripts({ test: 'gulp test' }, files))).toEqual(expected);
  });
});

describe('tools', () => {
  it.each([
    ['lint', 'dts lint src', 'npm run lint'],
    ['lint', 'vue-cli-service lint', 'vue-cli-service lint --no-fix'],
    ['lint', 'remark . -qfo', 'remark . --frail'],
    ['build', 'eleventy', 'npm run build'],
    ['build', 'eleventy --serve', undefined],
    ['build', 'hexo generate --deploy', undefined],
    ['test', 'aegir test -t node', 'npm run test'],
    ['test', 'aegir test', undefined],
    ['test', 'stencil test --spec --e2e', undefined],
  ])('as %s, `%s` gives %s', async (name, script, expected) => {
    expect((await runs(withScripts({ [name]: script })))[0]).toBe(expected);
  });

  it('does not let `next lint` stand for ESLint over everything', async () => {
    const files = { 'eslint.config.js': '', ...ci('npx eslint .') };
    expect(await runs(withScripts({ lint: 'next lint' }, files, declaring('next', 'eslint')))).toEqual([
      'npx eslint .',
    ]);
  });

  it('isolates a builder whose entry point is committed', async () => {
    expect(await runs(withScripts({ build: 'microbundle' }, { 'lib/a.js': '' }, { main: 'lib/a.js' }))).toEqual([
      'npm run build [isolated]',
    ]);
  });

  it('leaves out an Astro build whose pages fetch their data', async () => {
    const page = (text) => runs(withScripts({ build: 'astro build' }, { 'src/pages/index.astro': text }));
    expect(await page("---\nawait fetch('https://api.github.com');\n---\n")).toEqual([]);
    expect(await page("---\n---\n<script>fetch('https://api.github.com')</script>")).toEqual(['npm run build']);
  });

  it.each([
    [{ build: {} }, []],
    [{ lint: {} }, ['npm run lint']],
  ])('takes `ng lint` only with its target: %j', async (architect, expected) => {
    const files = { 'angular.json': { projects: { app: { architect } } } };
    expect(await runs(withScripts({ lint: 'ng lint' }, files))).toEqual(expected);
  });

  it("takes the unknown runner at the end of CI's test script", async () => {
    const files = withScripts({ test: 'tsc --outDir out && tiny out' }, ci('npm test'));
    expect((await runs(files)).join()).toMatch(/npm run test|tiny out/);
  });

  it('runs each command of concurrently in its own folder', async () => {
    const files = {
      'a/package.json': { scripts: { test: 'mocha' } },
      'b/package.json': { scripts: { test: 'ava' } },
    };
    const { checks } = await detect(withScripts({ test: 'concurrently "cd a && npm test" "cd b && npm test"' }, files));
    expect(checks.map(({ cwd, run }) => `${cwd} ${run}`)).toEqual(['a npm test', 'b npm test']);
  });

  it.each([
    [{ noEmit: true, tsBuildInfoFile: './node_modules/.tmp/app' }, ['tsc -b']],
    [{ composite: true }, []],
  ])(
    'takes no type check that reads no file, with %j in the project that it refers to',
    async (compilerOptions, expected) => {
      const files = {
        'tsconfig.json': { files: [], references: [{ path: './tsconfig.app.json' }] },
        'tsconfig.app.json': { compilerOptions },
      };
      const found = await runsOf(withScripts({ typecheck: 'tsc --noEmit' }, files, declaring('typescript')));
      expect(found.runs).toEqual(expected);
      if (expected.length === 0) expect(found.notes).toContain('checks no file');
    },
  );

  it('advises no install where nothing needs the dependencies', async () => {
    expect((await runsOf(withScripts({}, {}, declaring('left-pad')))).notes).toBe('');
  });

  it('uses the package manager with which CI checks', async () => {
    const files = {
      'package-lock.json': '{}',
      'bun.lock': '',
      '.github/workflows/a.yml': 'on: release\njobs:\n  a:\n    steps:\n      - run: bun install\n',
      '.github/workflows/b.yml': 'on: push\njobs:\n  a:\n    steps:\n      - run: npm ci\n      - run: npm run lint\n',
    };
    expect(await runs(withScripts({ lint: 'eslint .' }, files))).toEqual(['npm run lint']);
  });

  it("uses the package manager of CI's first install", async () => {
    const files = {
      'package-lock.json': '{}',
      'bun.lock': '',
      '.github/workflows/ci.yml': 'on: push\njobs:\n  a:\n    steps:\n      - run: npm ci\n      - run: bun install\n',
    };
    expect(await runs(withScripts({ lint: 'eslint .' }, files))).toEqual(['npm run lint']);
  });
});

describe('workspaces', () => {
  const workspace = (scripts, files) =>
    withScripts(
      scripts,
      {
        'turbo.json': { tasks: { lint: {}, test: {}, spell: {} } },
        'packages/a/package.json': { name: 'a', scripts: { lint: 'eslint .', test: 'mocha', spell: 'cspell .' } },
        ...files,
      },
      { workspaces: ['packages/*'], ...declaring('turbo') },
    );

  it('runs each task of a Turborepo call once', async () => {
    const checks = await checksOf(workspace({}, ci('turbo run lint spell test')));
    expect(Object.values(checks).sort()).toEqual(
      ['lint', 'spell', 'test'].map((task) => `turbo run ${task} --continue`),
    );
  });

  it('follows Vite+ into the scripts, and leaves out a task that no script has', async () => {
    expect(await runs(workspace({ lint: 'vp run -r lint' }))).toContain('npm run lint');
    expect(await runs(withScripts({ lint: 'vp run in-settings' }))).toEqual([]);
  });

  it('lets type-aware oxlint wait for the packages that it reads through their build', async () => {
    const files = {
      'packages/a/package.json': { name: 'a', main: 'dist/a.js' },
      'packages/b/package.json': { name: 'b', dependencies: { a: '*' } },
    };
    const { lint } = await checksOf(workspace({ lint: 'oxlint --type-aware', build: 'tsdown' }, files));
    expect(lint).toBe('npm run lint (after build)');
  });

  it("keeps the root out of a filter that is taken from the root's script", async () => {
    const files = {
      'pnpm-lock.yaml': '',
      'pnpm-workspace.yaml': 'packages: [a]\n',
      'a/package.json': { name: '@x/a', scripts: { build: 'tsdown' } },
    };
    expect(await runs(withScripts({ build: 'pnpm --filter "@x/*" run build' }, files, { name: '@x/root' }))).toEqual([
      'pnpm --no-bail "--filter=!@x/root" --filter "@x/*" run build',
    ]);
  });

  it('counts one package in the singular', async () => {
    expect(JSON.stringify(await detect(workspace({})))).toContain('workspace with 1 package"');
  });
});
