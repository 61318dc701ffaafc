import { describe, expect, it } from 'vitest';
import { ci, runsOf, withScripts, workflow } from './detect.js';

const testsOf = async (files) =>
  (await runsOf(files)).runs
    .filter((run) => /test|jest/.test(run))
    .map((run) => run.replace(' --continue-on-collection-errors', ''));
const table = (rows) => it.each(rows)('%s', async (_, files, ...runs) => expect(await testsOf(files)).toEqual(runs));
const vitest = (files, dependencies) =>
  withScripts({ test: 'vitest run' }, { 'src/plain.test.ts': '', ...files }, { dependencies });
const python = (files) => ({ 'requirements.txt': 'pytest', ...files });
const onPostgres = (...steps) => ({ services: { db: { image: 'postgres' } }, steps });
const [whole, withoutA] = ['npm run test', 'vitest run --exclude src/a.test.ts'];

describe('a project of a test runner', () => {
  const project = (name, more = '') =>
    `{ test: { name: { label: '${name}' }, include: ['${name}/*.test.ts'], ${more} } }`;
  const settings = (...projects) => ({ 'vitest.config.ts': `export default { test: { projects: [${projects}] } }` });
  const [src, api, ui] = [
    project('src'),
    project('api', "setupFiles: ['./api/setup.ts']"),
    project('ui', 'browser: { enabled: true }'),
  ];
  const store = { 'api/a.test.ts': '', 'api/setup.ts': "import 'pg';" };
  const apart = (run) => workflow({ bare: [`${run} src`], served: onPostgres(`${run} api`) });
  const inCi = apart('npx vitest run --project');
  it.each([
    ['that CI runs beside a server', [src, api], inCi, '"--project=src"'],
    ['beside one with a browser', [src, api, ui], inCi, '"--project=src"'],
    ['that is listed by its path', ["'src'", "'api'"], inCi, '"--project=!api"'],
    ['whose set-up is unfit', [src, api], { 'api/setup.ts': "import 'testcontainers';" }, '"--project=!api"'],
    ['and with a browser', [src, api, ui], { 'api/setup.ts': "import 'testcontainers';" }, '"--project=src"'],
  ])('is left out: %s', async (_, projects, files, flags) => {
    const [run] = await testsOf(vitest({ ...settings(...projects), ...store, ...files }, { pg: '8', vitest: '4' }));
    expect(run).toBe(`vitest run ${flags}`);
  });

  it('is left out under Jest', async () => {
    const files = { 'src/plain.test.ts': '', 'api/a.test.ts': "import 'pg';", ...apart('npx jest --selectProjects') };
    const runs = await testsOf(withScripts({ test: 'jest' }, files, { dependencies: { pg: '8', jest: '29' } }));
    expect(runs[0]).toContain('"--ignoreProjects=api"');
  });
});

describe("Vitest's lists of files", () => {
  const having = (list) =>
    vitest({ 'src/a.test.ts': "import 'puppeteer';", 'src/b.check.ts': '', 'vitest.config.ts': list });
  table([
    ['may be in backticks', having('exclude: [`src/a.*`]'), whole],
    ['may add to its own', having("include: [...configDefaults.include, 'src/*.check.ts']"), withoutA],
  ]);
});

describe("pytest's own choice of markers", () => {
  const tests = { 'tests/test_a.py': '@pytest.mark.live\ndef test_a(): pass', 'tests/test_b.py': '' };
  const toml = (addopts, name = 'tool.pytest.ini_options') => `[${name}]\naddopts = ${addopts}\nmarkers = ["live"]\n`;
  const ini = (addopts, name = 'pytest') => `[${name}]\nmarkers =\n  live\naddopts = ${addopts}\n`;
  it.each([
    ['pyproject.toml', toml('"""\\\n  -v \\\n  -m "not a \\\n  and not b"\\\n"""')],
    ['pyproject.toml', toml('[\n"-m",\n"not a and not b",\n]', 'tool.pytest')],
    ['pyproject.toml', toml('["-m not a and not b"]')],
    ['pyproject.toml', toml('"-m c -m \\"not a and not b\\""')],
    ['pytest.toml', toml('["-m=not a and not b"]', 'pytest')],
    ['.pytest.ini', ini('\n  -v\n  -m "not a and not b"')],
    ['tox.ini', ini("-qm 'not a and not b'")],
    ['setup.cfg', ini('-m"not a and not b"', 'tool:pytest')],
  ])('is kept from %s: %s', async (name, text) => {
    expect(await testsOf(python({ ...tests, [name]: text }))).toEqual(['pytest -m "(not a and not b) and not live"']);
  });

  it('leaves nothing out where the command has another', async () => {
    const files = { 'tests/test_a.py': 'import selenium\n@pytest.mark.ui', 'tests/test_b.py': '' };
    const settings = { 'pytest.ini': '[pytest]\naddopts = -m "not ui"', Makefile: 'test:\n\tpytest -m "not slow"\n' };
    expect(await testsOf(python({ ...files, ...settings }))).toEqual(['pytest -m "not slow" --ignore=tests/test_a.py']);
  });
});

describe("a helper that pytest's set-up imports", () => {
  const files = (test) =>
    python({
      'tests/conftest.py':
        'from tests.shots import save\n@pytest.fixture\ndef shot(page):\n    save(page)\ndef pytest_configure(): pass\n',
      'tests/shots.py': 'from playwright.sync_api import Page\ndef save(page: Page):\n    pass\n',
      'tests/test_a.py': 'def test_a(shot):\n    pass\n',
      'tests/test_b.py': test,
      '.tools/tests/test_c.py': '',
    });
  table([
    ['counts for the tests that ask for it', files('def test_b():\n    pass\n'), 'pytest --ignore=tests/test_a.py'],
    ['and leaves no check if all do', files('def test_b(shot):\n    pass\n')],
  ]);
});

describe('a test that starts', () => {
  const starting = (code, program) =>
    vitest({ 'src/a.test.ts': `import 'node:child_process';\n${code}`, 'tools/make.js': program, 'src/list.ts': '' });
  const writer = "writeFileSync('src/list.ts', text);";
  const isolated = `${whole} [isolated]`;
  const container = 'const container = new Container();\nawait container.start();';
  table([
    ['a program that writes a tracked file', starting("execSync('node tools/make.js');", writer), isolated],
    ['one that writes elsewhere', starting("execSync('node tools/make.js');", "writeFileSync('out/a', text);"), whole],
    ['one in a temporary folder', starting("execSync('node tools/make.js', { cwd: tmp });", writer), whole],
    ['a container of a client library', vitest({ 'src/a.test.ts': container }), withoutA],
    ["the project's own container", vitest({ 'src/a.test.ts': container, 'src/c.ts': 'class Container {}' }), whole],
    [
      'a program that keeps a tracked record of its runs',
      python({
        'test_a.py': 'import subprocess\nsubprocess.run([sys.executable, ROOT / "tools" / "run.py"])',
        'test_b.py': '',
        'tools/run.py': 'import store',
        'store.py': 'INDEX = ROOT / "latest.json"\npath.write_text(text)',
        'latest.json': '{}',
      }),
      'pytest [isolated]',
    ],
    ['a task of the project', starting("execFileSync('make', ['client']);", ''), isolated],
    ['a task in a folder of its own', starting("execSync('npm run build', { cwd: tmp });", ''), whole],
  ]);
});

describe('a test that calls code which writes a tracked file', () => {
  const docs =
    'OUT = Path(__file__).parent / "docs" / "a.md"\n\ndef update(text):\n    OUT.write_text(text)\n\ndef render():\n    pass\n';
  const calling = (name) =>
    python({
      'test_a.py': `from pages import ${name}\n\ndef test_a():\n    ${name}()\n`,
      'pages.py': docs,
      'docs/a.md': '',
    });
  const go = {
    'go.mod': 'module a',
    'gen/a.go': 'package gen\n\nfunc Update() {\n\tos.WriteFile("../docs/a.md", text, 0o644)\n}\n',
    'gen/a_test.go': 'package gen\n\nfunc TestA(t *testing.T) {\n\tUpdate()\n}\n',
    'docs/a.md': '',
  };
  table([
    ['runs in a copy', calling('update'), 'pytest [isolated]'],
    ['also in Go', go, 'go test ./... [isolated]'],
    ['but not for another function of that file', calling('render'), 'pytest'],
  ]);
});

describe('the other tests stay', () => {
  const fixtures =
    'import psycopg\nURL = "postgresql://localhost/shop"\n\n@pytest.fixture\ndef rows():\n    return psycopg.connect(URL)\n';
  const keyed = 'def test_a():\n    os.environ["SHOP_API_KEY"]\n';
  const twoFiles = (a, line) =>
    python({ 'tests/test_a.py': a, 'tests/test_b.py': 'def test_b():\n    pass\n', ...ci(line) });
  const many = Array.from({ length: 95 }, (_, at) => [`src/${at}.db.test.ts`, '']);
  table([
    [
      'beside a database that only a fixture hands out',
      {
        'requirements.txt': 'pytest\npsycopg',
        'conftest.py': fixtures,
        'test_a.py': 'def test_a(rows):\n    pass\n',
        'test_b.py': 'def test_b():\n    assert "database"\n',
        'test_c.py': 'from shop import start\n\ndef test_c():\n    start()\n',
        'test_d.py': '',
        'shop.py': 'import psycopg\n\ndef start():\n    psycopg.connect()\n',
        ...workflow({ main: onPostgres('pytest') }),
      },
      'pytest --ignore=test_a.py --ignore=test_c.py',
    ],
    [
      'beside one that loads a data set, which only the machine of CI has',
      {
        ...twoFiles('from datasets import load_dataset\n\ndef test_a():\n    load_dataset("a")\n', ''),
        ...workflow({ main: { 'runs-on': 'lab', steps: ['pytest'] } }),
      },
      'pytest --ignore=tests/test_a.py',
    ],
    ['of those that a glob finds', twoFiles(keyed, 'pytest tests/test_*.py'), 'pytest tests --ignore=tests/test_a.py'],
    [
      'of those that are named with their functions',
      {
        ...twoFiles(keyed, 'make test'),
        Makefile: 'test:\n\tpytest tests/test_a.py::test_a tests/test_b.py::test_b\n',
      },
      'pytest tests/test_b.py::test_b --ignore=tests/test_a.py',
    ],
    [
      'and so does one that inspects variables',
      twoFiles('def test_a():\n    assert env["SHOP_API_KEY"]\n', 'pytest'),
      'pytest',
    ],
    [
      'among the many of a project that goes by its name',
      vitest({
        ...Object.fromEntries(many),
        'start.ts': "import 'testcontainers';",
        'vitest.config.ts':
          "export default { test: { projects: [{ test: { name: 'a', include: ['src/plain.test.ts'] } }, { test: { name: 'db', include: ['src/*.db.test.ts'], globalSetup: ['start.ts'] } }] } }",
      }),
      'vitest run "--project=!db"',
    ],
  ]);
});

describe('what CI gives the tests', () => {
  const given = (name) =>
    vitest({
      'src/a.test.ts': "import './settings';",
      'src/settings.ts': `process.env.${name}`,
      ...workflow({ main: { env: { [name]: `$\{{ secrets.IT }}` }, steps: ['npm test'] } }),
    });
  const served = (code) =>
    vitest(
      { 'src/a.test.ts': code, 'src/b.test.ts': "import 'pg';", ...workflow({ main: onPostgres('npm test') }) },
      { pg: '8' },
    );
  table([
    ['an address is no credential', given('AUTH_ISSUER'), whole],
    ['nor is a public value', given('NEXT_PUBLIC_API_PREFIX'), whole],
    ['but an address with a password may be', given('SLACK_WEBHOOK_URL'), `env -u SLACK_WEBHOOK_URL ${withoutA}`],
    [
      'a database that a test demands',
      served('assert.ok(process.env.TEST_DATABASE_URL);'),
      `${withoutA} --exclude src/b.test.ts`,
    ],
  ]);

  it('is not needed by a test with a database in memory', async () => {
    const runs = await testsOf({
      'go.mod': 'module a.b/c\ngo 1.22\nrequire github.com/lib/pq v1',
      'store/a_test.go': 'func TestA(t *testing.T) {\n\tsql.Open("sqlite3", ":memory:")\n}',
      ...workflow({ main: onPostgres('go test ./...') }),
    });
    expect(runs).toEqual(['go test ./...']);
  });

  it("is not needed where Bun's preload replaces it", async () => {
    const files = {
      'bunfig.toml': '[test]\npreload = ["./before.ts"]',
      'before.ts': "import Redis from 'ioredis-mock';",
      'a.test.ts': 'await queue.obliterate();',
      ...ci('npm test'),
    };
    expect(await testsOf(withScripts({ test: 'bun test' }, files, { dependencies: { ioredis: '5' } }))).toHaveLength(1);
  });
});
