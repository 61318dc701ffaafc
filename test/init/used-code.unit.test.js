import { describe, expect, it } from 'vitest';
import { checksOf, ci, withScripts, workflow } from './detect.js';

const table = (rows) =>
  it.each(rows)('%s', async (_, files, run) => {
    expect((await checksOf(files)).test?.replace(/ --continue-on-collection-errors| --no-fail-fast/, '')).toBe(run);
  });
const vitest = (files, dependencies) =>
  withScripts({ test: 'vitest' }, { 'a.test.ts': '', ...files }, { dependencies });
const python = (files) => ({ 'requirements.txt': 'pytest', 'test_a.py': 'def test_a():\n  pass\n', ...files });
const beside = (run) => ({ services: { it: { image: 'postgres' } }, steps: [run] });
const [whole, withoutB] = ['npm run test', 'vitest --exclude b.test.ts'];

describe('a browser in a file that a test loads', () => {
  const program = {
    'index.ts': "export * from './pdf';\nexport { default as shoot } from './shot';",
    'shot.ts': "import { print } from './pdf';\nexport default () => print();",
    'app.ts':
      "import { print } from './pdf';\nexport const app = express();\napp.get('/', () => print());\nexport const port = 1;",
    'pdf.ts': [
      "import puppeteer, { Page } from 'puppeteer';",
      'export const title = (page: Page) => page.name;',
      'export function print() {\n  return puppeteer.launch();\n}',
      'export class Report {\n  name() {\n    return 1;\n  }\n  save() {\n    return print();\n  }\n}',
    ].join('\n'),
  };
  table(
    [
      ['counts for nothing beside the function in use', "import { title } from './index';\ntitle();", whole],
      ['counts through a file that hands it on', "import { print } from './index';\nprint();", withoutB],
      ['under another name', "import { print as p } from './index';\np();", withoutB],
      ['as a default', "import { shoot } from './index';\nshoot();", withoutB],
      ['in a module that is taken whole', "import * as all from './pdf';\nregister(all);", withoutB],
      ['in a method that is called', "import { Report } from './pdf';\nnew Report().save();", withoutB],
      ['but not in another', "import { Report } from './pdf';\nnew Report().name();", whole],
      ["in an application's handler", "import { app } from './app';\nrequest(app);", withoutB],
      ['but not beside the application', "import { port } from './app';\ncheck(port);", whole],
    ].map(([name, code, run]) => [name, vitest({ ...program, 'b.test.ts': code }), run]),
  );
});

describe("pytest's functions", () => {
  const scraper = {
    'shop.py': 'from selenium import webdriver\ndef start():\n  webdriver.Chrome()\ndef scrape():\n  start()\n',
  };
  const project = (code, files) => python({ ...scraper, 'test_b.py': `import shop\n${code}`, ...files });
  const two = 'def test_plain():\n  pass\nclass TestPage:\n  def test_real(self):\n    shop.scrape()\n';
  const settings = { 'pytest.ini': '[pytest]\naddopts = -m "not ui"' };
  table([
    [
      'are told from those whose names start alike',
      project('def test_save():\n  shop.scrape()\ndef test_save_format():\n  pass\n'),
      'pytest -k "not (test_b.py and test_save and not test_save_)"',
    ],
    ['are deselected one by one', project(two), 'pytest --deselect=test_b.py::TestPage::test_real'],
    [
      'get a fixture only by asking for it',
      project('def test_b(shot):\n  pass\n', {
        'conftest.py':
          'import shop\n@pytest.fixture\ndef shot():\n  shop.start()\ndef pytest_configure():\n  shot = seen["shot"]\n',
      }),
      'pytest --ignore=test_b.py',
    ],
    ['unless a class inherits them', project(`${two}class TestMore(TestPage):\n  pass\n`), 'pytest --ignore=test_b.py'],
    ['or all share the need', project(`shop.start()\n${two}`), 'pytest --ignore=test_b.py'],
    [
      'stay if they patch the way there',
      project('def test_b():\n  with patch("shop.start"):\n    shop.scrape()\n'),
      'pytest',
    ],
    ['or if their marker is deselected', project(two.replace('class', '@pytest.mark.ui\nclass'), settings), 'pytest'],
    [
      'which says nothing of the others in the file',
      project(`@pytest.mark.ui\n${two}`, settings),
      'pytest --ignore=test_b.py',
    ],
  ]);
});

describe('a test that a bare job runs', () => {
  const bare = (code, files) => vitest({ 'b.test.ts': code, ...ci('npm test'), ...files }, { pg: '8' });
  const read = "fetch('https://shop.net');";
  const crate = {
    'Cargo.toml': '[package]',
    'src/lib.rs': '#[test]\nfn loads() {\n  reqwest::get("https://shop.net");\n}\n',
  };
  const setup = { 'vitest.config.ts': "test: { setupFiles: ['up.ts'] }", 'up.ts': 'await db.user.deleteMany();' };
  table([
    ['may read a public address', bare(read), whole],
    ['also in a crate', { ...crate, ...ci('cargo test') }, 'cargo test'],
    ['but not take a key', bare('new Client(process.env.SHOP_API_KEY);'), withoutB],
    ['or wake up with one from the settings', bare("it.skipIf(!settings.apiKey)('a');"), withoutB],
    ['or empty the configured database in its set-up', bare('', setup), undefined],
    [
      'or run against a service',
      bare('', { 'e2e/c.test.ts': "new Client('wss://shop.net');" }),
      'vitest --exclude "e2e/**"',
    ],
    ['or look up Docker', bare("import 'execa';\nconst tool = which('docker');\nrun([tool, 'build']);"), withoutB],
    [
      'waits for no server if it skips for a file',
      bare("it.skipIf(!existsSync(a))('a');\nfetch('http://localhost:3000');"),
      whole,
    ],
  ]);
});

describe('beside the database of CI', () => {
  const store = "import pg from 'pg';\nexport const pool = new pg.Pool();\nexport const slug = (a) => a;";
  const project = (code, files, more) =>
    vitest(
      {
        'store.ts': store,
        'a.test.ts': "import { slug } from './store';\nslug();",
        'b.test.ts': "import { pool } from './store';\npool.query();",
        'c.test.ts': `import { slug } from './store';\n${code}`,
        ...workflow({ main: beside('npm test') }),
        ...files,
      },
      { pg: '8', ...more },
    );
  const sibling = { '@shop/core': 'workspace:*' };
  const own = "new pg.Pool(process.env.TEST_DB_URL ?? 'postgres://localhost/shop');";
  const go = (code) => ({
    'go.mod': 'module a.b/c\ngo 1.22\nrequire github.com/lib/pq v1',
    'store.go': 'import "database/sql"\nfunc Open() {\n\tsql.Open("postgres", url)\n}\nfunc Count(db *sql.DB) {\n}',
    'a_test.go': `func TestA(t *testing.T) {\n\t${code}\n}`,
    'b_test.go': 'func TestB(t *testing.T) {\n\tdb := Open()\n}',
    ...workflow({ main: beside('go test ./...') }),
  });
  table([
    ['a test stays that uses only a pure function', project('slug();'), withoutB],
    ['also in a workspace', project('slug();', {}, sibling), withoutB],
    [
      'but not with a package that is not read',
      project("import { save } from '@shop/core';\nsave();", {}, sibling),
      'vitest --exclude b.test.ts --exclude c.test.ts',
    ],
    ['one with its own database on that server goes', project('', { 'b.test.ts': own }), withoutB],
    ['a Go test stays that opens nothing', go('Count(nil)'), 'go test ./... -skip "^(TestB)\\b"'],
  ]);
});

describe('a file named for set-up', () => {
  const key = 'export const key = process.env.SHOP_API_KEY;';
  const test = { 'b.test.ts': "import { key } from './cli/setup';\nuse(key);", 'cli/setup.ts': key };
  table([
    ['is a helper', vitest(test), withoutB],
    ['unless the program loads it', vitest({ ...test, 'main.ts': "import './cli/setup';" }), whole],
    [
      'is judged where it makes the tests itself',
      { 'requirements.txt': 'pytest', 'conftest.py': 'subprocess.run(["docker", "compose", "up"])', ...ci('pytest') },
      undefined,
    ],
  ]);
});
