import { expect, it } from 'vitest';
import { ci, runsOf, withScripts, workflow } from './detect.js';

const python = {
  'pyproject.toml': '[project]\nname = "a"\n',
  'tests/test_a.py': 'import os\nmode = os.environ["APP_MODE"], os.environ["RUN_LIVE"], os.environ["API_URL"]\n',
};
const root = '$'.concat('{{ github.workspace }}');
const testsOf = async (files) => (await runsOf(files)).runs.find((run) => run.includes('pytest')).replace(/ --.*/, '');

it.each([
  [['export PYTHONPATH=$PYTHONPATH:$(pwd)/src\npytest'], 'PYTHONPATH=./src pytest'],
  [[{ run: 'pytest', env: { PYTHONPATH: `${root}/src` } }], 'PYTHONPATH=./src pytest'],
  [['echo "PYTHONPATH=$PWD/src" >> $GITHUB_ENV', 'pytest'], 'PYTHONPATH=./src pytest'],
  [['export APP_MODE=other', 'pytest'], 'pytest'],
  [['export APP_MODE=a\ncd tests\npytest'], 'APP_MODE=a pytest'],
  [[{ run: 'pytest', env: { APP_MODE: 'test', UNREAD: 'a', RUN_LIVE: 1, API_URL: 'a.b' } }], 'APP_MODE=test pytest'],
])("gives the tests CI's variables: %j", async (steps, run) => {
  expect(await testsOf({ ...python, ...ci(...steps) })).toBe(run);
});

it("gives them only a runtime's variables where CI has a server", async () => {
  const job = { services: { a: { image: 'nginx' } }, env: { APP_MODE: 'served', TZ: 'UTC' }, steps: ['pytest'] };
  expect(await testsOf({ ...python, ...workflow({ job }) })).toBe('TZ=UTC pytest');
});

it('gives them to a script, unless that sets them itself', async () => {
  const files = { 'a.test.js': 'process.env.APP_MODE', ...ci({ run: 'npm test', env: { TZ: 'UTC', APP_MODE: 'a' } }) };
  expect((await runsOf(withScripts({ test: 'TZ=CET jest' }, files))).runs).toEqual(['APP_MODE=a npm run test']);
});

it('lets a runner go on after a failure', async () => {
  const files = { 'go.mod': 'module a\n', 'a_test.go': 'package a\n', ...ci('go test -failfast -tags a ./...') };
  expect((await runsOf(files)).runs).toContain('go test -tags a ./...');
});

it.each([
  ['vitest run --shard=SHARD/2', ['vitest run']],
  ['vitest run --shard=1/2', ['vitest run']],
  ['vitest run --dir part-SHARD', []],
])('takes no shard for the whole suite: %s', async (step, runs) => {
  const job = {
    strategy: { matrix: { shard: [1, 2] } },
    steps: [step.replace('SHARD', '$'.concat('{{ matrix.shard }}'))],
  };
  expect((await runsOf({ ...withScripts({}, { 'a.test.js': '' }), ...workflow({ job }) })).runs).toEqual(runs);
});

it('takes the linters of a job for the documentation, and not its build', async () => {
  const files = withScripts({ site: 'vite build', spell: 'cspell .' });
  expect((await runsOf({ ...files, ...workflow({ docs: ['npm run spell', 'npm run site'] }) })).runs).toEqual([
    'npm run spell',
  ]);
});

it('takes the build of a folder that CI tests, whatever its name', async () => {
  const files = {
    'website/package.json': { scripts: { test: 'jest', build: 'tsc -b && vite build' } },
    'website/a.test.js': '',
    'go.mod': 'module a\n',
  };
  const steps = ['npm --prefix website run test', 'npm --prefix website run build'];
  expect((await runsOf({ ...files, ...ci(...steps) })).runs).toContain('vite build');
});

it.each([
  ['npm run stability', { stability: 'compare-api' }, "Left out CI's `npm run stability`: it runs `compare-api`"],
  [
    'npm run verify:all',
    { 'verify:all': 'eslint . && prisma migrate deploy' },
    "Left out a part of CI's `npm run verify:all`",
  ],
])('says that it left out %s', async (step, scripts, note) => {
  expect((await runsOf({ ...withScripts(scripts), ...ci(step) })).notes).toContain(note);
});

it('takes a shell file that activates a virtual environment', async () => {
  const files = {
    '.venv/bin/activate': 'cygpath a',
    'check.sh': 'set -e\nsource .venv/bin/activate\nexport A=1\npytest\n',
  };
  expect((await runsOf({ ...python, ...files, ...ci('bash check.sh') })).runs).toEqual(['bash check.sh']);
});

it("spells out Bash's braces", async () => {
  expect((await runsOf({ ...withScripts({}), ...ci('stylelint src/{a,b}.css') })).runs).toEqual([
    'stylelint src/a.css src/b.css',
  ]);
});
