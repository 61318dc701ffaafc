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

  it('leaves out a builder whose entry point is committed', async () => {
    expect(await runs(withScripts({ build: 'microbundle' }, { 'lib/a.js': '' }, { main: 'lib/a.js' }))).toEqual([]);
  });

  it('leaves out an Astro build whose pages fetch their data', async () => {
    const page = (text) => runs(withScripts({ build: 'astro build' }, { 'src/pages/index.astro': text }));
    expect(await page("---\nawait fetch('https://api.github.com');\n---\n")).toEqual([]);
    expect(await page("---\n---\n<script>fetch('https://api.github.com')</script>")).toEqual(['npm run build']);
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

  it('counts one package in the singular', async () => {
    expect(JSON.stringify(await detect(workspace({})))).toContain('workspace with 1 package"');
  });
});
