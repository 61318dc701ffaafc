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
