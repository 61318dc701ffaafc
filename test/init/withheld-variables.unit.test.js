import { describe, expect, it } from 'vitest';
import { ci, runsOf, withScripts, workflow } from './detect.js';

const real = 'DATABASE_URL=postgres://me:hunter2@localhost/shop\nSTRIPE_SECRET_KEY=sk_live_1\nPORT=3000\n';
const project = (files, dependencies = { dotenv: '17' }) =>
  withScripts({ test: 'node --test' }, { 'a.test.js': '', '.env': real, ...files }, { dependencies });
const testOf = async (files) => (await runsOf(files)).runs.find((run) => /test/.test(run));
const dead = 'DATABASE_URL=postgres://127.0.0.1:1/none';
const withSecret = { run: 'npm test', env: { PAY_API_KEY: `\${{ secrets.PAY }}`, PAY_URL: `\${{ secrets.URL }}` } };

describe('tests that no bare job runs', () => {
  it.each([
    ['get made-up values for what an env file holds', project(), `${dead} STRIPE_SECRET_KEY=none npm run test`],
    [
      'get them before the person has such a file',
      project({ '.env': '', '.env.example': 'DB_HOST=localhost\nMONGO=mongodb+srv://a.example\nA_TEST_TOKEN=\n' }),
      'DB_HOST=none.invalid MONGO=mongodb://127.0.0.1:1/none npm run test',
    ],
    [
      'get them though their helper reads one',
      project({
        'a.test.js': "import './test/setup.js';",
        'test/setup.js': 'const DATABASE_URL = process.env.DATABASE_URL;',
      }),
      `${dead} STRIPE_SECRET_KEY=none npm run test`,
    ],
    [
      'get them if nothing loads .env.test',
      project({ '.env.test': 'DATABASE_URL=postgres://localhost/shop_test' }),
      `${dead} STRIPE_SECRET_KEY=none npm run test`,
    ],
    [
      "get them where Node's own call loads the file",
      project({ 'env.js': 'process.loadEnvFile();' }, {}),
      `${dead} STRIPE_SECRET_KEY=none npm run test`,
    ],
    [
      'keep a key that has to have a form',
      project({ 'env.js': "z.object({ STRIPE_SECRET_KEY: z.string()\n  .startsWith('sk_') })" }),
      `${dead} npm run test`,
    ],
    [
      'keep the address from which they derive their own',
      project({ 'env.js': "process.env.DATABASE_URL + (isTest ? '_test' : '')" }),
      'STRIPE_SECRET_KEY=none npm run test',
    ],
    [
      "keep the person's SQLite, whatever the example has",
      project({ '.env': 'DATABASE_URL=file:dev.db', '.env.example': 'DATABASE_URL=postgres://localhost/a' }),
      'npm run test',
    ],
    [
      'get none for a key that the person has left empty',
      project({ '.env': 'PAY_API_KEY=""\nPORT=1', '.env.example': real }),
      'npm run test',
    ],
    [
      "keep the shell's value if a file that is not seen to be loaded has one too",
      project({ '.env': 'PAY_API_KEY=a', ...ci(withSecret) }, {}),
      'env -u PAY_URL npm run test',
    ],
    ['get none if nothing loads the file', project({}, {}), 'npm run test'],
    [
      "lose CI's secrets, which a shell may export",
      project(ci(withSecret), {}),
      'env -u PAY_API_KEY -u PAY_URL npm run test',
    ],
    [
      'keep the value in .env.test',
      project({
        '.env.test': 'DATABASE_URL=postgres://localhost/shop_test',
        'env.js': "config({ path: '.env.test' });",
      }),
      'STRIPE_SECRET_KEY=none npm run test',
    ],
    [
      'keep the value that their helper fills in',
      project({ 'a.test.js': "import './test/setup.js';", 'test/setup.js': "process.env.STRIPE_SECRET_KEY ??= 'a';" }),
      `${dead} npm run test`,
    ],
  ])('%s', async (_, files, run) => {
    expect(await testOf(files)).toBe(run);
  });

  it('get them through Turborepo, which would filter them out', async () => {
    const files = {
      'package.json': { workspaces: ['a'], scripts: { test: 'turbo run test' }, devDependencies: { dotenv: '17' } },
      'turbo.json': { tasks: { test: {} } },
      'a/package.json': { name: 'a', scripts: { test: 'node --test' } },
      'a/a.test.js': '',
      '.env': real,
    };
    expect(await testOf(files)).toMatch(/^TURBO_ENV_MODE=loose DATABASE_URL=/);
  });

  it("keep the server on which Django makes the tests' own database", async () => {
    const files = {
      'requirements.txt': 'django\npsycopg\npython-dotenv',
      'manage.py': '',
      'a/tests.py': 'import unittest',
      '.env': real,
    };
    expect(await testOf(files)).toMatch(/^STRIPE_SECRET_KEY=none python/);
  });

  it('are named in a note, without a real value', async () => {
    const { runs, notes } = await runsOf(project());
    expect(notes).toContain('The tests run without your DATABASE_URL, STRIPE_SECRET_KEY');
    expect(runs + notes).not.toMatch(/hunter2|sk_live/);
  });
});

it('tests that a bare job runs get the variables that they get there', async () => {
  expect(await testOf(project(workflow({ main: ['npm test'] })))).toBe('npm run test');
});

it('tests keep the temporary folder of a target that gives way to the usual command', async () => {
  const files = {
    'pyproject.toml': '[project]\nname = "a"\ndependencies = ["pytest"]',
    'tests/test_a.py': 'os.environ["DATA_DIR"]',
    Makefile: 'test:\n\td=$$(mktemp -d); shiny; DATA_DIR=$$d pytest\n',
  };
  expect(await testOf(files)).toMatch(/^DATA_DIR=\S*\$\(mktemp -d\)\S* pytest/);
});

describe('a project with a driver', () => {
  const url = 'process.env.DATABASE_URL';
  const shop = (files, test = 'node --test', loader = { dotenv: '17' }) =>
    withScripts(
      { test },
      { 'a.test.js': '', 'db.js': `connect(${url});`, '.env': 'DATABASE_URL=postgres://localhost/shop', ...files },
      { dependencies: { pg: '8', 'env-cmd': loader.dotenv && '11', ...loader } },
    );
  const exported = (files) => shop({ '.env': '', ...files }, undefined, {});
  const bare = workflow({ main: ['npm test'] });
  const byMode = {
    '.env.test': 'DATABASE_URL=postgres://localhost/shop_test',
    'env.js': "config({ path: process.env.NODE_ENV === 'test' ? '.env.test' : '.env' });",
  };
  const derived = { 'db.js': `connect(${url} + (process.env.NODE_ENV === 'test' ? '_test' : ''));` };
  const overriding = { 'env.js': "import dotenv from 'dotenv';\ndotenv.config({ path: find(), override: true });" };
  const skipping = { 'b.test.js': `test('b', { skip: !${url} });` };
  const schema = { 'db.js': 'z.object({\n  DATABASE_URL: z.url() });' };
  const [plain, unset] = ['npm run test', 'env -u DATABASE_URL npm run test'];
  const onWindows = process.platform === 'win32';
  it.each([
    ['.env.test under a mode that nothing sets', shop(byMode), `${dead} ${plain}`],
    ['under one that the script sets', shop(byMode, 'NODE_ENV=test node --test'), plain],
    ['under one that the runner sets', shop(byMode, 'vitest run'), plain],
    ['an address that is derived under a mode that nothing sets', shop(derived), `${dead} ${plain}`],
    [
      'a Makefile that includes .env',
      shop({ Makefile: 'include .env\nexport\ntest:\n\tnode --test\n' }),
      `${dead} MAKEFLAGS="${dead}" make test`,
    ],
    ['a script that reads it', shop({}, 'set -a; . ./.env; node --test'), `${dead} node --test`],
    ['a launcher that overrides', shop({}, 'env-cmd node --test'), `${dead} env-cmd --no-override node --test`],
    ['one that is told to', shop({}, 'dotenv -o -- node --test'), `${dead} dotenv -- node --test`],
    ['code that overrides', shop(overriding), undefined],
    ['such code in a script for people', shop({ 'scripts/a.js': overriding['env.js'] }), `${dead} ${plain}`],
    ['such code where a bare job runs the tests', shop({ ...overriding, ...bare }), plain],
    ['an address that only the shell has', exported(), unset],
    [
      'one with a default',
      exported({ 'db.js': `connect(${url} ?? 'postgres://localhost/shop');` }),
      `${dead} ${plain}`,
    ],
    ['one with a default for tests', exported({ 'db.js': `connect(${url} ?? 'postgres://localhost/test');` }), unset],
    ['a bare job and no loader', exported(bare), unset],
    ['a bare job and a loader', shop(bare), `${onWindows ? dead : 'DATABASE_URL='} ${plain}`],
    ['with a test that skips', shop({ ...bare, ...skipping }), onWindows ? plain : `DATABASE_URL= ${plain}`],
    ['with a schema', shop({ ...bare, ...schema }), `${dead} ${plain}`],
    ['with a schema and a mode without a server', shop({ ...bare, ...schema, 'c.js': `${url} ? a : b` }), plain],
    ['with a schema and a test that skips', shop({ ...bare, ...schema, ...skipping }), plain],
    [
      'with SQLite to fall back on',
      shop({ ...bare, 'db.js': `connect(${url} ?? 'sqlite://a.db');` }),
      `DATABASE_URL=sqlite://a.db ${plain}`,
    ],
  ])('%s', async (_, files, run) => {
    expect(await testOf(files)).toBe(run);
  });
});

describe('tests that CI gives the address of a database of their own', () => {
  const beside = workflow({ main: { services: { db: { image: 'postgres' } }, steps: ['go test ./...'] } });
  const module = (code) => ({
    'go.mod': 'module a.b/c\ngo 1.22\nrequire github.com/lib/pq v1.0.0',
    'a_test.go': 'func TestA(t *testing.T) {}',
    'b_test.go': `func TestB(t *testing.T) {\n\turl := os.Getenv("TEST_DATABASE_URL")\n\t${code}\n\tsql.Open("postgres", url)\n}`,
    ...beside,
  });
  const withoutB = 'go test ./... -skip "^(TestB)\\b"';
  it.each([
    ['stay if they skip without it', module('if url == "" { t.Skip() }'), 'env -u TEST_DATABASE_URL go test ./...'],
    ['go if they do not', module(''), withoutB],
    [
      'or if they know another',
      module('if url == "" { t.Skip() }\n\tos.Getenv("DATABASE_URL")'),
      `env -u DATABASE_URL -u TEST_DATABASE_URL ${withoutB}`,
    ],
  ])('%s', async (_, files, run) => {
    expect(await testOf(files)).toBe(run);
  });
});
