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

it("spells out Bash's braces", async () => {
  expect((await runsOf({ ...withScripts({}), ...ci('stylelint src/{a,b}.css') })).runs).toEqual([
    'stylelint src/a.css src/b.css',
  ]);
});
