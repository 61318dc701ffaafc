import { describe, expect, it } from 'vitest';
import { ci, detect, runsOf, withScripts, workflow } from './detect.js';

describe('a failure that its script would hide', () => {
  it.each([
    ['eslint .; stylelint "**/*.css"', ['eslint .', 'stylelint "**/*.css"']],
    ['eslint .; rm -f report.txt', ['eslint .']],
    ['eslint . & stylelint "a & b.css"', ['eslint .', 'stylelint "a & b.css"']],
    ['eslint . & stylelint a.css & wait', ['eslint .', 'stylelint a.css']],
    ['eslint . || true', []],
    ['if eslint .; then echo ok; else echo failed; fi', []],
    ['if eslint .; then echo ok; else exit 1; fi', ['npm run lint']],
    ['eslint . && echo ok || echo failed', []],
    ['eslint . > /dev/null 2>&1 || echo bad', []],
    ['(eslint . && echo ok) ; true', ['eslint .']],
    ['for d in src test; do eslint $d; done', ['eslint src', 'eslint test']],
    ['for d in src test; do eslint $d || exit 1; done', ['npm run lint']],
    ['eslint . | grep -v node_modules', ['eslint .']],
    ['eslint . | tee lint.log', ['eslint .']],
    ['set -o pipefail; eslint . | tail', ['npm run lint']],
    ['export A=1 B="c d"; eslint .; echo done', ['A=1 B="c d" eslint .']],
    ['eslint . || failed=1; echo done; exit $failed', ['npm run lint']],
    ['(eslint . || echo failed) && stylelint a.css', ['stylelint a.css']],
    ['eslint . || echo "failed (lint)" && exit 1', ['npm run lint']],
    ['set -e; eslint .; echo fine', ['npm run lint']],
    ['eslint .; code=$?; rm -f report.txt; exit $code', ['npm run lint']],
    ['rm -f report.txt || true; eslint .', ['npm run lint']],
  ])('is brought out or left out: %s', async (lint, runs) => {
    expect((await runsOf(withScripts({ lint }))).runs).toEqual(runs);
  });

  it('gets a note', async () => {
    const { notes } = await runsOf(withScripts({ lint: 'eslint . || true' }));
    expect(notes).toContain('Left out `eslint .`, of `npm run lint`: it may fail without failing its script.');
  });

  it.each([
    ['eslint .\n# Done\necho fine\n', ['eslint .']],
    ['set -eu\neslint .\necho fine\n', ['npm run lint']],
    ['echo start\neslint .\n# The end\n', ['npm run lint']],
    ['out=$(eslint . || true)\ntest -z "$out"\n', ['npm run lint']],
  ])('is looked for in a shell file: %j', async (code, runs) => {
    expect((await runsOf(withScripts({ lint: 'sh lint.sh' }, { 'lint.sh': code }))).runs).toEqual(runs);
  });

  it('is looked for in a target that a script calls', async () => {
    const files = { Makefile: 'spec:\n\tjest\n', 'spec/a.test.js': '' };
    expect((await runsOf(withScripts({ test: 'make spec' }, files))).runs).toEqual(['make -B spec']);
  });

  it('is looked for in the packages of a workspace', async () => {
    const { runs, notes } = await runsOf({
      ...withScripts({ lint: 'pnpm -r lint' }, { 'pnpm-workspace.yaml': 'packages: [p/*]', 'pnpm-lock.yaml': '' }),
      'p/a/package.json': { name: 'a', scripts: { lint: 'eslint .' } },
      'p/b/package.json': { name: 'b', scripts: { lint: 'eslint src; echo ok' } },
      'p/c/package.json': { name: 'c', scripts: { lint: 'eslint lib || true' } },
    });
    expect(runs).toEqual([expect.stringMatching(/^pnpm .*!b.*!c.* lint$/), 'eslint src']);
    expect(notes).toContain('`eslint lib`');
  });

  it('is looked for in a recipe', async () => {
    const { runs } = await runsOf({ Makefile: '.PHONY: test\ntest:\n\tpytest; rm -f .coverage\n' });
    expect(runs).toEqual(['pytest']);
  });
});

it.each([
  [withScripts({ build: 'true' }), ['npm run build']],
  [{ Makefile: 'lint:\n\ttrue\n' }, ['make lint']],
  [withScripts({ test: 'echo none yet' }), []],
])('keeps the place that `true` holds, so that what comes there is checked: %j', async (files, runs) => {
  expect((await runsOf(files)).runs).toEqual(runs);
});

describe('a script that is taken apart', () => {
  it('leaves no cleaning before the tests', async () => {
    const scripts = {
      clean: 'shx rm -rf dist && mkdir dist',
      build: 'tsup',
      test: 'npm run clean && npm run build && jest',
    };
    expect((await runsOf(withScripts(scripts, { 'a.test.js': '' }))).runs).toEqual(['npm run build', 'jest']);
  });

  it("keeps a build's cleaning after a step that another check has", async () => {
    const scripts = { 'format:check': 'prettier --check .', build: 'prettier . --write && rimraf dist && tsup' };
    expect((await runsOf({ ...withScripts(scripts), ...ci('npm run build') })).runs).toEqual([
      'npm run format:check',
      'rimraf dist && tsup',
    ]);
  });

  it.each([
    'cd web && eslint . && cd ../api && eslint .',
    'cd web && eslint . && cd .. && cd api && eslint .',
    '(cd web && eslint .) && (cd api && eslint .)',
  ])('gives a check for each folder: %s', async (lint) => {
    const { checks } = await detect(withScripts({ lint }, { 'web/a.js': '', 'api/a.js': '' }));
    expect(checks.map(({ cwd, run }) => `${cwd}: ${run}`)).toEqual(['web: eslint .', 'api: eslint .']);
  });

  it('goes on after a package fails, which Yarn 1 does not', async () => {
    const { runs } = await runsOf({
      ...withScripts({ lint: 'yarn workspaces run lint' }, { 'yarn.lock': '' }, { workspaces: ['p/*'] }),
      'p/a/package.json': { name: 'a', scripts: { lint: 'eslint .' } },
    });
    expect(runs).toEqual(['npm run lint --workspaces --if-present']);
  });

  it('loses both a flag that rewrites files and its unfit tests', async () => {
    const { runs } = await runsOf(
      withScripts({ test: 'A=1 vitest -u' }, { 'a.test.js': '', 'b.test.js': "import 'puppeteer';" }),
    );
    expect(runs).toEqual(['A=1 vitest --exclude b.test.js']);
  });

  it('leaves no check that only prints', async () => {
    const { runs } = await runsOf({
      ...withScripts({ test: 'npm run test --workspaces' }, {}, { workspaces: ['p/*'] }),
      'p/a/package.json': { name: 'a', scripts: { test: 'echo none yet' } },
      'p/b/package.json': { name: 'b', scripts: { test: 'playwright test' } },
    });
    expect(runs).toEqual([]);
  });

  it('keeps its checks if it calls itself', async () => {
    const found = await runsOf(withScripts({ lint: 'eslint . && npm run more', more: 'npm run lint' }));
    expect(found).toEqual({ runs: ['eslint .'], notes: expect.stringContaining('starts itself') });
  });

  it('is not taken if it starts itself', async () => {
    const found = await runsOf(withScripts({ test: 'sh all.sh' }, { 'all.sh': 'for a in x y; do sh all.sh; done\n' }));
    expect(found).toEqual({ runs: [], notes: expect.stringContaining('starts itself') });
  });
});

describe("a step that would cost the person's own files", () => {
  const before = (pretest, files) => runsOf(withScripts({ pretest, test: 'jest' }, { 'a.test.js': '', ...files }));

  it.each([
    'cp .env.example .env',
    'echo A=1 > .env.local',
    'cat a b | tee .env',
    'mv .env .kept',
    'ln -sf a web/.env',
    'rm -rf data',
    'rimraf prisma/dev.db',
    'cp seed.db app.sqlite',
    'rm -rf ~/.shop',
  ])('is left out: %s', async (step) => {
    expect(await before(step)).toEqual({ runs: ['jest'], notes: expect.stringContaining('may be your only copy') });
  });

  it.each(['cp -n .env.example .env', 'rm -rf dist/data coverage', 'rm -f test.db', 'cp -r assets public/data'])(
    'is not seen in %s',
    async (step) => expect((await before(step)).runs).toEqual(['npm run test']),
  );

  it.each(['eslint . > report.txt', 'eslint . -o report.txt'])(
    'may be a checker with a tracked report: %s',
    async (lint) => {
      const found = await runsOf(withScripts({ lint }, { 'report.txt': '' }));
      expect(found).toEqual({ runs: ['npm run lint [isolated]'], notes: '' });
    },
  );
});

describe("a program of the project's own that CI starts", () => {
  it.each([
    ['sh tools/sizes.sh', 'if grep -r "a > b" src; then\n  echo "found" >&2\n  exit 1\nfi\n', true],
    ['sh tools/sizes.sh', 'grep -r TODO src > todo.txt || exit 1\n', false],
    ['sh tools/sizes.sh', 'grep -c TODO src/*\n', false],
    ['sh tools/check-sizes.sh', 'test -f LICENSE\n', true],
    ['sh tools/check-sizes.sh', 'test -n "$GITHUB_REF"\n', false],
    ['node tools/tokens.mjs', 'if (found.length) process.exit(1);', true],
    ['node tools/tokens.mjs', "skip('node_modules', 'dist'); process.exit(1);", true],
    ['node tools/tokens.mjs', "writeFileSync('/tmp/a', ''); process.exit(1);", false],
    ['node tools/tokens.mjs', 'console.log(found); process.exit(0);', false],
    ['python tools/debt.py --check-baseline', 'add("--write-baseline")\nif write: args.file.write_text(a)', true],
  ])('is a check if it only judges: %s with %j', async (step, code, isTaken) => {
    const { runs } = await runsOf({ ...withScripts({}), [step.split(' ')[1]]: code, ...ci(step) });
    expect(runs).toEqual(isTaken ? [step] : []);
  });

  it.each([
    ["for (const file of glob('dist/*.map')) writeFileSync(file, '');", {}, ['npm run build']],
    [
      "for (const file of glob('dist/*.map')) writeFileSync(file, '');",
      { 'dist/a.js': '' },
      ['npm run build [isolated]'],
    ],
    ["for (const file of glob('*.md')) writeFileSync(file, '');", {}, ['npm run build [isolated]']],
  ])("may compute paths in the build's folder: %s with %j", async (code, files, runs) => {
    const project = withScripts({ build: 'node make.js' }, { 'make.js': code, ...files });
    expect((await runsOf({ ...project, ...ci('npm run build') })).runs).toEqual(runs);
  });

  it('is no check where it only feeds a runner that is left out', async () => {
    const files = { 'pick.mjs': 'if (!files) process.exit(1);', 'a.test.js': "import 'puppeteer';" };
    const project = withScripts({ part: 'node pick.mjs | xargs jest' }, files);
    expect((await runsOf({ ...project, ...ci('npm run part') })).runs).toEqual([]);
  });

  it('hands its arguments on to the tool', async () => {
    const scripts = { typecheck: 'sh tsc.sh --noEmit', 'typecheck:tests': 'sh tsc.sh --noEmit -p tsconfig.test.json' };
    const files = { 'tsc.sh': 'exec tsc "$@"\n', ...ci('npm run typecheck', 'npm run typecheck:tests') };
    expect((await runsOf(withScripts(scripts, files))).runs).toEqual(['npm run typecheck', 'npm run typecheck:tests']);
  });
});

it("takes CI's run of the packages' tests in place of a root run that has only some", async () => {
  const { runs } = await runsOf({
    ...withScripts({ test: 'vitest run p/a' }, {}, { workspaces: ['p/*'] }),
    'p/a/package.json': { name: 'a', scripts: { test: 'vitest run' } },
    'p/b/package.json': { name: 'b', scripts: { test: 'vitest run' } },
    'p/a/a.test.js': '',
    'p/b/b.test.js': '',
    ...workflow({ main: ['npm test --workspaces'] }),
  });
  expect(runs).toEqual(['npm test --workspaces']);
});
