import { describe, expect, it } from 'vitest';
import { detectProject } from '../../src/ecosystems/detection.ts';
import { scratch } from '../support/scratch.js';
import { ci, detect, runOf, runsOf, withScripts, workflow } from './detect.js';

const project = (scripts = {}) => ({
  ...withScripts(scripts, {}, { devDependencies: { stylelint: '1', shiny: '1' } }),
  'css/a.css': '',
  'web/a.css': '',
});
const json = JSON.stringify;

describe('the command of a step', () => {
  it.each([
    ['a variable of the job', workflow({ a: { env: { DIR: 'css' }, steps: ['npx stylelint $DIR'] } })],
    ['the root of the checkout', ci({ run: 'npx stylelint css', 'working-directory': `\${{ github.workspace }}` })],
    [
      'a table in the matrix',
      workflow({
        a: { strategy: { matrix: { part: [{ path: 'css' }] } }, steps: [`npx stylelint \${{ matrix.part.path }}`] },
      }),
    ],
    ['a flag that only CI needs', ci(`npx stylelint css --output-file=\${{ runner.temp }}/a.json`)],
    ['an optional flag', ci(`npx stylelint css \${{ runner.debug && '--verbose' || '' }}`)],
    [
      "the input of the repository's own action",
      {
        ...ci({ uses: './tool', with: { path: 'css' } }),
        'tool/action.yml': json({ runs: { steps: [{ run: `npx stylelint \${{ inputs.path }}` }] } }),
      },
    ],
    [
      "the input of the repository's own workflow",
      {
        '.github/workflows/a.yml': json({ on: 'push', jobs: { a: { uses: './.github/workflows/b.yml' } } }),
        '.github/workflows/b.yml': json({
          on: { workflow_call: { inputs: { path: { default: 'css' } } } },
          jobs: { b: { steps: [{ run: `npx stylelint \${{ inputs.path }}` }] } },
        }),
      },
    ],
    [
      "a command for another repository's workflow",
      {
        '.github/workflows/a.yml': json({
          on: 'push',
          jobs: { a: { uses: 'some/one/.github/workflows/x.yml@v1', with: { 'lint-command': 'npx stylelint css' } } },
        }),
      },
    ],
    [
      'a checkout in a folder',
      ci({ uses: 'actions/checkout@v4', with: { path: 'main' } }, 'cd main && npx stylelint css'),
    ],
    ['a variable that only CI has', ci(`SHA=\${{ github.sha }} npx stylelint css`)],
    ['a report for machines', ci('npx stylelint css -f json -o report.json')],
    ['a report that is saved', ci('npx stylelint css --formatter=json > report.json')],
    ['a here-document', ci('cat > .env <<END\nA=1\nEND\nnpx stylelint css')],
    ['an export', ci('export A=1 && npx stylelint css')],
    ['a loop', ci('for folder in css; do npx stylelint $folder; done')],
    ['a change of folder', ci('pushd web\npopd\nnpx stylelint css')],
    ["GitLab's includes", { '.gitlab-ci.yml': 'include: /more.yml', 'more.yml': 'a:\n  script: npx stylelint css' }],
    ['a condition', ci('if [ -d css ]; then\n  npx stylelint css\nfi')],
    ['a message on failure', ci('npx stylelint css || (echo "Fix the styles"; exit 1)')],
    ['a copy of the output', ci('npx stylelint css 2>&1 | tee report')],
    ['a program that dresses up the report', ci('npx stylelint css | npx shiny')],
    [
      'a job that checks before a deployment',
      {
        '.github/workflows/deploy.yml': json({ on: 'push', jobs: { lint: { steps: [{ run: 'npx stylelint css' }] } } }),
      },
    ],
  ])('is read through %s', async (_, files) => {
    expect((await runsOf({ ...project(), ...files })).runs).toEqual(['npx stylelint css']);
  });

  it.each([
    'npx stylelint css || true',
    'npx stylelint css || echo "Never mind"',
    'if [ -n "$(npx stylelint css)" ]; then echo "Look"; fi',
    './stylelint css',
    '! npx stylelint css | grep error',
  ])('is no check in %s', async (step) => {
    expect((await runsOf({ ...project(), ...ci(step) })).runs).toEqual([]);
  });

  it.each([`\${{ steps.a.outputs.all_changed_files }}`, '$(git diff --name-only main)', '. --since origin/main'])(
    'gets the whole tree in place of %s',
    async (words) => {
      expect((await runsOf({ ...project(), ...ci(`npx stylelint ${words}`) })).runs).toEqual(['npx stylelint .']);
    },
  );

  it.each([`npx stylelint $(git ls-files '*.css')`, 'npx --yes oxlint@1.2.0'])('stays as it is: %s', async (step) => {
    expect((await runsOf({ ...project(), ...ci(step) })).runs).toEqual([step]);
  });
});

describe('a program that only CI shows to be a check', () => {
  it.each([
    [{ lint: 'other src' }, 'npm run lint', true],
    [{ all: 'other src --check' }, 'npm run all', true],
    [{ prelint: 'other src' }, 'npm run prelint', false],
    [{ 'lint:sync': 'other src' }, 'npm run lint:sync', false],
    [{ test: 'other https://service.org' }, 'npm test', false],
  ])('%j', async (scripts, step, isTaken) => {
    expect((await runsOf({ ...project(scripts), ...ci(step) })).runs).toEqual(isTaken ? [step] : []);
    expect((await runsOf(project(scripts))).runs).toEqual([]);
  });
});

it('runs a generator before the checks that follow it in CI', async () => {
  const scripts = { lint: 'eslint .', test: 'vitest', codegen: 'node routes.js' };
  const files = { ...project(scripts), 'routes.js': "writeFileSync('made/routes.ts', '');" };
  const { checks } = await detect({ ...files, ...ci('npm run lint', 'npm run codegen', 'npm test') });
  expect(checks.map(({ run, after }) => [run, ...after])).toEqual([
    ['npm run codegen'],
    ['npm run lint'],
    ['npm run test', 'generate'],
  ]);
});

it("takes CI's second build only if it has another tool", async () => {
  const scripts = { build: 'vite build', 'build:prod': 'vite build --mode prod', 'build:cli': 'tsup' };
  const { runs } = await runsOf({ ...project(scripts), ...ci('npm run build:prod', 'npm run build:cli') });
  expect(runs).toEqual(['npm run build', 'npm run build:cli']);
});

it.each(['tools/version_check.js', 'tools/checkKeys.js', 'tools/format.js --check'])(
  "takes the project's own %s",
  async (program) => {
    const files = { ...project(), [program.split(' ')[0]]: "console.log('check');" };
    expect((await runsOf({ ...files, ...ci(`node ${program}`) })).runs).toEqual([`node ${program}`]);
  },
);

it('takes a compiler that CI starts by itself', async () => {
  expect((await runsOf({ ...project({ build: 'rollup -c' }), ...ci('npx tsc') })).runs).toContain('npx tsc');
});

it.each([
  ['src/version.ts', ['npm run build']],
  ['src/other.ts', ['npm run build [isolated]']],
])('runs an unknown generator in place only if git ignores %s', async (output, expected) => {
  const files = { ...project({ build: `shiny -o ${output} && tsup` }), '.gitignore': 'version.ts' };
  const { checks } = await detectProject(scratch({ files }).root, process.env);
  expect(checks.map(runOf)).toEqual(expected);
});

it.each([
  ['a stricter flag', { check: 'svelte-check' }, ['npm run check -- --fail-on-warnings']],
  ['projects of tests', { test: 'vitest --project a', more: 'vitest --project b' }, ['npm run test', 'npm run more']],
  ['applications', { build: 'nest build', 'build:b': 'nest build b' }, ['npm run build', 'npm run build:b']],
])('follows CI in %s', async (_, scripts, steps) => {
  expect((await runsOf({ ...project(scripts), ...ci(...steps) })).runs).toEqual(steps);
});

it.each([
  ['perf_tests', []],
  ['examples', ['examples']],
])('keeps the main suite beside a run of %s', async (folder, more) => {
  const files = {
    'pytest.ini': '[pytest]\ntestpaths = tests',
    'setup.py': '',
    'tests/test_a.py': '',
    [`${folder}/test_b.py`]: '',
  };
  const { runs } = await runsOf({ ...files, ...ci(`pytest ${folder}`) });
  expect(runs.map((run) => run.replace(/ --\S+/, ''))).toEqual(['pytest', ...more.map((each) => `pytest ${each}`)]);
});

it.each([
  ['rimraf dist && npm run build && mocha', ['npm run build', 'mocha']],
  ['rimraf made && mkdir made && shiny && mocha', ['npm run build', 'mocha']],
  ['tsup --sourcemap && mocha && tsup --silent', ['npm run build', 'mocha']],
  ['npm run none', ['npm run build']],
])('takes of a test script only what it needs: %s', async (test, expected) => {
  expect((await runsOf(project({ build: 'tsup', none: 'echo "No tests"', test }))).runs).toEqual(expected);
});

it.each([
  ['ruff check --select I .', 'ruff check .'],
  ['pyright elsewhere', 'pyright app'],
  ['pytest --pyargs app', 'pytest tests'],
  ["npx prettier --check '**/*.md'", "npx prettier --check '**/*.tsx'"],
])('does not let %s stand for %s', async (narrow, other) => {
  const files = { 'pyproject.toml': '', 'app/a.py': '', 'tests/test_a.py': '', ...ci(narrow, other) };
  const { runs } = await runsOf(files);
  expect(runs.map((run) => run.replace(/ --(?:no-fix|continue\S+)/, ''))).toContain(other);
});

it.each([
  [{ '.gitignore': 'dist' }, ['npm run build [isolated]']],
  [{}, []],
])("takes CI's unknown builder in a copy, and only if git ignores the usual output: %j", async (more, expected) => {
  const files = { ...project({ build: 'other build' }), ...ci('npm run build'), ...more };
  const { checks } = await detectProject(scratch({ files }).root, process.env);
  expect(checks.map(runOf)).toEqual(expected);
});

it("fills in a shell file's constants", async () => {
  const files = { ...project(), 'all.sh': 'PATHS="css web"\nnpm install\nnpx stylelint $PATHS || exit 1\n' };
  expect((await runsOf({ ...files, ...ci('sh all.sh') })).runs).toEqual(['npx stylelint css web']);
});

it('leaves the end of a build with that build', async () => {
  const scripts = { build: 'vite build', test: 'vite build && chmod +x dist/cli.js && vitest' };
  expect((await runsOf(project(scripts))).runs).toEqual(['npm run build', 'vitest']);
});

it('names an action whose checks it cannot see', async () => {
  const { notes } = await runsOf({
    ...project(),
    ...ci({ uses: 'some/shiny-lint@v1' }, { uses: 'actions/checkout@v4' }),
  });
  expect(notes).toContain('Took no checks from some/shiny-lint in CI');
});
