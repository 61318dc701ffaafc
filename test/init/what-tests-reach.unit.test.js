import { describe, expect, it } from 'vitest';
import { ci, runsOf, withScripts, workflow } from './detect.js';

const vitest = (files, dependencies) =>
  withScripts(
    { test: 'vitest run' },
    { 'src/plain.test.ts': "import './plain';", 'src/plain.ts': '', ...files },
    { dependencies },
  );
const testsOf = async (files) => (await runsOf(files)).runs.filter((run) => /test/.test(run));
const beside = (image, ...steps) => ({ services: { server: { image } }, steps });
const withoutA = ['vitest run --exclude src/a.test.ts'];

describe('a test is left out', () => {
  const store = { 'src/a.test.ts': "new Store('redis://localhost');" };
  it.each([
    ['an init script', ci('sudo /etc/init.d/redis start', 'npm test')],
    ['a step that cannot be followed', ci('sudo systemctl start redis', 'npm test -- $SHARD')],
    ['one of two jobs', workflow({ bare: ['npm test'], full: beside('redis', 'npm test') })],
  ])('if its server is started in %s', async (_, files) => {
    expect(await testsOf(vitest({ ...store, ...files }, { ioredis: '5' }))).toEqual(withoutA);
  });

  it.each([
    'const browser = await launch();',
    "await new S3Client({}).send(new GetObjectCommand({ Bucket: 'b' }));",
    "import { notify } from './mail';\nnotify();",
  ])('for %s', async (code) => {
    const mail = 'export function notify() { transport.sendMail({}); }';
    expect(await testsOf(vitest({ 'src/a.test.ts': code, 'src/mail.ts': mail }))).toEqual(withoutA);
  });

  it('if CI runs it only inside the running application', async () => {
    const { runs, notes } = await runsOf({
      'requirements.txt': 'pytest',
      'tests/test_a.py': '',
      ...ci('docker compose exec api pytest'),
    });
    expect(runs.join()).not.toContain('pytest');
    expect(notes).toContain('only inside a container');
  });

  it('if CI starts only a script of the composed application', async () => {
    const files = {
      'requirements.txt': 'pytest',
      'tests/test_a.py': '',
      ...ci('docker compose run app /opt/run-tests.sh'),
    };
    expect(await testsOf({ ...files, 'compose.yml': 'services:\n  db:\n    image: postgres' })).toEqual([]);
    expect(await testsOf({ ...files, 'compose.yml': 'services:\n  app:\n    image: python' })).toHaveLength(1);
  });

  const report = (call) =>
    `const HOST = 'https://shop.net';\nexport function sendReport() {\n  const url = \`$\{HOST}/a\`;\n  ${call};\n}\n`;
  const queue = (folder) =>
    `const QUEUE = join(homedir(), '${folder}');\nexport function sendReport() {\n  const file = join(QUEUE, 'a');\n  appendFileSync(file, a);\n}\n`;
  it.each([
    ['posts to a public address', report("fetch(url, { method: 'POST' })"), '', withoutA],
    ['deletes there', report('axios.delete(url)'), '', withoutA],
    ['but not if it reads', report('fetch(url)'), '', ['npm run test']],
    ['or gets a stand-in', report('axios.post(url)'), "vi.spyOn(axios, 'post');", ['npm run test']],
    ['writes in the home folder', queue('.shop'), '', withoutA],
    ['but not to a cache', queue('.cache'), '', ['npm run test']],
    ['or in another home', queue('.shop'), 'process.env.HOME = other;', ['npm run test']],
  ])('in a bare job, if it calls code that %s', async (_, program, before, runs) => {
    const test = `import { sendReport } from './report';\n${before}\nsendReport();`;
    expect(await testsOf(vitest({ 'src/a.test.ts': test, 'src/report.ts': program, ...ci('npm test') }))).toEqual(runs);
  });

  it.each([
    ['.shop', []],
    ['.cache', ['npm run test']],
  ])('if it is started as a program, and calls code that writes to ~/%s', async (folder, runs) => {
    const files = {
      'test/report.js': "import { sendReport } from '../src/report.js';\nsendReport();\nassert.ok(true);",
      'src/report.js': queue(folder),
      ...ci('npm test'),
    };
    expect(await testsOf(withScripts({ test: 'node test/report.js' }, files))).toEqual(runs);
  });

  const go = (job) => ({
    'go.mod': 'module a\ngo 1.22',
    'a_test.go': 'package a\n\nfunc TestA(t *testing.T) {\n}\n',
    'tests/integration_test.go': 'package tests\n\nfunc TestB(t *testing.T) {\n}\n',
    'tests/boot_test.go': 'package tests\n\nfunc TestC(t *testing.T) {\n}\n',
    ...workflow({ main: job }),
  });
  it.each([
    ['has a machine of its own', { 'runs-on': ['self-hosted', 'linux'], steps: ['go test ./...'] }, true],
    ['installs a hypervisor', ['sudo apt-get install qemu-kvm', 'go test ./...'], true],
    ['fetches an image', ['tart pull a', 'go test ./...'], true],
    ['does more than rent a machine', { 'runs-on': 'depot-ubuntu-24.04', steps: ['go test ./...'] }, false],
  ])('with its package of tests, if it is named for integration and the job %s', async (_, job, isLeftOut) => {
    const [run] = await testsOf(go(job));
    expect([run === 'go test ./...', run.includes('TestB') && !run.includes('TestC')]).toEqual([!isLeftOut, false]);
  });

  const jest = (folder, files, dependencies) => ({
    'package.json': { workspaces: [folder] },
    [`${folder}/package.json`]: { name: 'a', scripts: { test: 'jest' }, dependencies },
    [`${folder}/a.test.js`]: '',
    ...files,
  });
  const starting = (path) => ({
    'packages/a/jest.config.js': `module.exports = { globalSetup: ${path} };`,
    'packages/a/start.js': "require('testcontainers');",
  });
  it.each([
    [
      'a computed path leads to a set-up with containers',
      'packages/a',
      starting(`\`<rootDir>/packages/$\{name}/start.js\``),
      0,
    ],
    ['one from the top does', 'packages/a', starting("'<rootDir>/packages/a/start.js'"), 0],
    [
      'a helper elsewhere may use their library',
      'packages/a',
      { 'packages/a/a.test.js': "require('../../test/db');" },
      0,
    ],
    ['but not if that is only declared', 'packages/a', {}, 1],
    ['its package holds integration tests that CI does not run', 'test/integration', {}, 0],
  ])('if %s', async (_, folder, files, count) => {
    expect(await testsOf(jest(folder, files, { testcontainers: '10' }))).toHaveLength(count);
  });

  it('by the -short that CI gives', async () => {
    const files = {
      'go.mod': 'module a.b/c\ngo 1.22',
      'a_test.go': 'if testing.Short() {}',
      Makefile: 'test:\n\tgo test ./...\n',
    };
    const step = 'if [ -n "$TOKEN" ]; then\n  go test ./...\nelse\n  go test -short ./...\nfi';
    expect(await testsOf({ ...files, ...ci({ run: step, env: { TOKEN: `$\{{ secrets.IT }}` } }) })).toEqual([
      expect.stringContaining(' -short'),
    ]);
  });
});

describe('a test stays beside the database of CI', () => {
  const program = { 'src/db.ts': "import pg from 'pg';", 'src/users.ts': "import './db';" };
  it.each([
    ["import './users';\nvi.mock('./db');", ['npm run test']],
    ["import './users';\nvi.mock('pg'); // db", ['npm run test']],
    ["import './db';\nvi.mock('./plain');", withoutA],
  ])('only if it replaces the way there: %s', async (code, expected) => {
    const files = {
      ...program,
      'src/a.test.ts': code,
      'src/b.test.ts': "import './db';\nvi.mock('./db');",
      ...workflow({ main: beside('postgres', 'npm test') }),
    };
    expect(await testsOf(vitest(files, { pg: '8' }))).toEqual(expected);
  });

  it('if CI migrates the database only afterwards', async () => {
    const files = workflow({ main: beside('postgres', 'npm test', 'npx prisma migrate deploy') });
    expect(await testsOf(vitest(files, { pg: '8' }))).toEqual(['npm run test']);
  });
});

describe('the tests of a command', () => {
  const byHand = "import { db } from '../src/db';\n(async () => {\n  await db.connect();\n})();";
  const ignoring = (path) =>
    `jest "--testPathIgnorePatterns=/node_modules/" "--testPathIgnorePatterns=<rootDir>/${path}"`;
  it.each([
    [String.raw`testRegex: '(/test/.*|\\.spec)\\.ts$'`, byHand, ignoring('test/by-hand.ts')],
    [String.raw`testRegex: [/test\/.*\.ts$/]`, byHand, ignoring('test/by-hand.ts')],
    ["testMatch: ['<rootDir>/test/**']", byHand, ignoring('test/by-hand.ts')],
    [String.raw`testRegex: '\\.spec\\.ts$'`, byHand, 'npm run test'],
    ["testRegex: '/test/'", "it('joins', () => node.connect(other));", 'npm run test'],
  ])('are those that Jest finds by %s', async (setting, code, run) => {
    const files = {
      'jest.config.js': `module.exports = {\n  ${setting},\n};`,
      'test/a.spec.ts': '',
      'test/by-hand.ts': code,
    };
    expect(await testsOf(withScripts({ test: 'jest' }, files))).toEqual([run]);
  });

  it('are not in a folder whose name only starts like the one that it names', async () => {
    const files = { 'test/a.test.js': '', 'test-e2e/b.test.js': "import 'puppeteer';" };
    expect(await testsOf(withScripts({ test: 'jest test/' }, files))).toEqual(['npm run test']);
  });

  it('all go if only a file of the program with such a name would be left', async () => {
    const { runs } = await runsOf({
      Gemfile: "gem 'rspec'",
      '.rspec': '',
      'spec/spec_helper.rb': "Shop.key = ENV['SHOP_API_KEY']",
      'spec/a_spec.rb': "describe 'a' do\nend",
      'lib/shop/order_spec.rb': "class OrderSpec\n  NOTE = %(it's one)\nend",
    });
    expect(runs.join()).not.toContain('rspec');
  });
});

describe("on a machine of the project's own", () => {
  it.each([
    ['src/a.test.ts', "import './plain';\nconst form = { url: 'http://localhost:8080' };", true],
    ['src/a.test.ts', "import 'sdk';\nconst form = { url: 'http://localhost:8080' };", false],
    ['src/integration.test.ts', 'const shop = fakeShop();', true],
    ['src/integration.test.ts', 'const shop = openShop();', false],
  ])('%s with %s stays: %s', async (path, code, stays) => {
    const files = { [path]: code, ...workflow({ main: { 'runs-on': 'self-hosted', steps: ['npm test'] } }) };
    expect(await testsOf(vitest(files))).toEqual([stays ? 'npm run test' : `vitest run --exclude ${path}`]);
  });
});

it.each([
  [['postgres', 'sqlite'], 'DB_ENGINE', ['DB_ENGINE=sqlite npm run test']],
  [['postgres', 'sqlite'], 'OTHER', withoutA],
  [['postgres', 'mysql'], 'DB_ENGINE', withoutA],
])('takes the leg with SQLite of a matrix of %s, if the code reads %s', async (db, name, runs) => {
  const job = beside('postgres', { run: 'npm test', env: { DB_ENGINE: `$\{{ matrix.db }}` } });
  const files = {
    'src/db.ts': `import pg from 'pg';\nconst engine = process.env.${name};`,
    'src/a.test.ts': "import './db';",
    ...workflow({ main: { ...job, strategy: { matrix: { db } } } }),
  };
  expect(await testsOf(vitest(files, { pg: '8' }))).toEqual(runs);
});
