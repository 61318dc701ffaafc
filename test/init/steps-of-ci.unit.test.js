import { describe, expect, it } from 'vitest';
import { detectProject } from '../../src/ecosystems/detection.ts';
import { scratch } from '../support/scratch.js';

async function detect(files) {
  const { checks, notes } = await detectProject(scratch({ files, git: false }).root, process.env);
  return { runs: checks.map(({ run }) => run), notes: notes.join('\n') };
}
const ci = (...steps) => ({
  '.github/workflows/ci.yml': JSON.stringify({
    on: 'push',
    jobs: { main: { steps: steps.map((step) => (typeof step === 'string' ? { run: step } : step)) } },
  }),
});
const npm = (scripts, devDependencies) => ({ 'package.json': { scripts, devDependencies } });
const python = (settings = '', test = '') => ({
  'pyproject.toml': `[tool.pytest.ini_options]\n${settings}\n`,
  'tests/test_a.py': test,
  'tests/test_b.py': '',
});
const goesOn = '--continue-on-collection-errors';

describe('a program that no catalog has', () => {
  it.each([
    ['npx shinylint src', true],
    ['npx shiny check', true],
    [{ name: 'Lint styles', run: 'npx shiny src' }, true],
    [{ name: 'Check the version', run: 'npx shiny status' }, false],
    ['npx shiny format', false],
    ['npx gulp lint', false],
    ['npx shinylint fix', false],
    ['npx otherlint src', false],
  ])('is taken from CI only as a declared checker: %j', async (step, isTaken) => {
    const { runs } = await detect({ ...npm({}, { shiny: '1', shinylint: '1', gulp: '1' }), ...ci(step) });
    expect(runs).toEqual(isTaken ? [step.run ?? step] : []);
  });

  it('has its tests read', async () => {
    const files = { ...npm({}, { shiny: '1' }), 'a.test.js': "import 'puppeteer';", ...ci('npx shiny test') };
    expect(await detect(files)).toMatchObject({ runs: [], notes: expect.stringContaining('drive a browser') });
  });
});

it.each([
  ['moon ci', 'task runner'],
  ['npx eslint $FILES', 'has variables'],
  ['npx --yes shinylint', 'downloads its tool'],
  ['otherlint src', 'not known'],
])('names a check of CI that is not taken: %s', async (step, why) => {
  const { notes } = await detect({ ...npm({}), ...ci(step) });
  expect(notes).toContain(`Left out CI's \`${step}\``);
  expect(notes).toContain(why);
});

describe('a selection of tests', () => {
  it('is not taken if it is named for end-to-end tests', async () => {
    expect((await detect({ ...python(), ...ci('pytest -m e2e tests') })).runs).toEqual([`pytest ${goesOn}`]);
  });

  it('is not taken from a job with a cloud account', async () => {
    const files = { ...python(), ...ci({ uses: 'azure/login@v2' }, 'pytest -m nightly') };
    expect((await detect(files)).runs).toEqual([`pytest ${goesOn}`]);
  });

  it('gives way to a job that runs all of them with nothing beside it', async () => {
    const files = { ...python(), ...ci('pytest -m "not slow"', 'pytest --color yes') };
    expect((await detect(files)).runs).toEqual([`pytest ${goesOn}`]);
  });

  it('replaces a target that lacks it', async () => {
    const files = { ...python(), Makefile: 'test:\n\tpytest\n', ...ci('pytest -m "not slow"') };
    expect((await detect(files)).runs).toEqual([`pytest -m "not slow" ${goesOn}`]);
  });

  it.each([
    ['', 'not needs_network'],
    [`addopts = "-m 'not slow'"`, '(not slow) and not needs_network'],
    ['addopts = ["-m", "not slow"]', '(not slow) and not needs_network'],
  ])('leaves out a registered marker: %s', async (options, expected) => {
    const files = python(`markers = ["needs_network", "slow"]\n${options}`, '@pytest.mark.needs_network\n');
    expect((await detect(files)).runs).toEqual([`pytest -m "${expected}" ${goesOn}`]);
  });

  it('is a second suite with other build tags', async () => {
    const { runs } = await detect({ 'go.mod': 'module a', ...ci('go test ./...', 'go test -tags=extra ./...') });
    expect(runs).toEqual(expect.arrayContaining(['go test ./...', 'go test -tags=extra ./...']));
  });
});

it.each([
  [{ uses: 'someone/setup-shinydb@v1' }, true],
  ['docker run -d shinydb', true],
  ['./shinydb &', true],
  ['./prepare.sh', true],
  [{ uses: 'actions/setup-python@v5' }, false],
])('leaves out a test that names a local port if CI starts a server: %j', async (step, isLeftOut) => {
  const { runs } = await detect({
    ...python('', 'Client("127.0.0.1", 7001)'),
    'prepare.sh': 'docker run shinydb',
    ...ci(step, 'pytest'),
  });
  expect(runs).toEqual([`pytest ${isLeftOut ? '--ignore=tests/test_a.py ' : ''}${goesOn}`]);
});

it('leaves out a task that no package has', async () => {
  const files = {
    'package.json': { workspaces: ['a'], scripts: { test: 'turbo test' } },
    'a/package.json': { name: 'a' },
  };
  expect((await detect(files)).runs).toEqual([]);
});

it("follows a just recipe's prerequisite that has arguments", async () => {
  const justfile = 'all: (style "src")\n\nstyle folder:\n  npx eslint .\n';
  expect((await detect({ ...npm({}, { eslint: '9' }), justfile, ...ci('just all') })).runs).toEqual(['just all']);
});

it('does not take a script for one of the parts that it runs', async () => {
  const scripts = { lint: "concurrently 'npm:lint:*'", 'lint:code': 'eslint .', 'lint:css': 'stylelint a.css' };
  expect((await detect(npm(scripts))).runs).toEqual(['npm run lint:code', 'npm run lint:css']);
});

it('takes a shell file apart behind the runner of an environment', async () => {
  const files = { 'pyproject.toml': '', 'lint.sh': 'mypy app\nflake8 app\n', ...ci('uv run bash lint.sh') };
  expect((await detect(files)).runs).toEqual([
    expect.stringMatching(/flake8 app$/),
    expect.stringMatching(/mypy app$/),
  ]);
});

it('reads short flags that are written together', async () => {
  expect((await detect(npm({ 'format:check': 'prettier -cu .' }))).runs).toEqual(['npm run format:check']);
});

describe('files as people save them', () => {
  it('reads a shell file with the line ends of Windows and a continued line', async () => {
    const script = '#!/bin/sh\r\ntsc --noEmit\r\nvitest run \\\r\n  --dir src\r\n';
    const tools = npm({}, { typescript: '5', vitest: '3' });
    const { runs } = await detect({ ...ci('sh check.sh'), ...tools, 'check.sh': script });
    expect(runs).toEqual(['tsc --noEmit', 'vitest run --dir src']);
  });

  it('names a workflow that does not parse', async () => {
    const { notes } = await detect({ ...npm({ lint: 'eslint .' }), '.github/workflows/ci.yml': 'jobs:\n\ta: 1\n' });
    expect(notes).toMatch(/ci\.yml, which is not valid YAML: Tabs .* line 2/);
  });
});
