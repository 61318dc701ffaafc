// What a suite needs may show only in the program's code or in the build's settings.
import { describe, expect, test } from 'vitest';
import { ci, detect, runOf, withScripts, workflow } from './detect.js';

const python = (dependencies = '', settings = '') => ({
  'pyproject.toml': `[project]\nname = "shop"\ndependencies = ["pytest", ${dependencies}]\n[tool.pytest.ini_options]\n${settings}`,
});
const sum = { 'tests/test_sum.py': 'def test_sum():\n    assert 1 + 1 == 2\n' };
const runsWith = async (word, files) =>
  (await detect(files, true)).checks.map(runOf).filter((run) => run.includes(word));

describe('a browser without a library', () => {
  test.each([
    ['sudo apt-get install -y jq chromium-browser', 0],
    ['sudo apt install -y \\\n  firefox', 0],
    ['sudo apt-get install -y jq\necho no chromium', 1],
  ])('after `%s`, %i suites are taken', async (step, count) => {
    expect(
      await runsWith('pytest', { ...python(), ...sum, ...ci(step, 'pytest -s -vv --disable-warnings .') }),
    ).toHaveLength(count);
  });

  test.each([
    ['chromium', true],
    ['soffice', false],
  ])('a test of code that starts %s headless is left out: %s', async (program, isLeftOut) => {
    const [run] = await runsWith('pytest', {
      ...python(),
      ...sum,
      'shop/camera.py': `import subprocess\n\ndef shoot(url):\n    subprocess.run(["${program}", "--headless", url])\n`,
      'tests/test_camera.py': 'from shop.camera import shoot\n\ndef test_shoot():\n    shoot("about:blank")\n',
    });
    expect(run.includes('--ignore=tests/test_camera.py')).toBe(isLeftOut);
  });
});

test.each([
  ['os.getenv("JOURNAL") or "data/journal.jsonl"', true],
  ['os.getenv("UPLOAD_DIR", "uploads")', true],
  ['request.get("data")', false],
])('tests of an application that writes to %s are isolated: %s', async (place, isIsolated) => {
  const [run] = await runsWith('pytest', {
    ...python(),
    'shop/journal.py': `def note(request):\n    path = Path(${place})\n    with path.open("a") as file:\n        file.write("x")\n`,
    'shop/main.py': 'from shop import journal\napp = build(journal)\n',
    'tests/test_orders.py': 'from shop.main import app\n\ndef test_order():\n    TestClient(app).post("/orders")\n',
  });
  expect(run.endsWith('[isolated]')).toBe(isIsolated);
});

describe('ArangoDB', () => {
  test('is a database server in Python', async () => {
    const [run] = await runsWith('pytest', {
      ...python('"python-arango"'),
      ...sum,
      'tests/test_graph.py': 'from arango import ArangoClient\n\ndef test_graph():\n    ArangoClient(hosts=URL).db()\n',
    });
    expect(run).toContain('--ignore=tests/test_graph.py');
  });

  test('is one in JavaScript', async () => {
    const tests = {
      'sum.test.js': 'test("sum", () => {});',
      'graph.test.js': 'import { Database } from "arangojs";\ntest("graph", () => new Database({ url }).query("x"));',
    };
    const files = withScripts({ test: 'vitest run' }, tests, { dependencies: { arangojs: '9', vitest: '3' } });
    expect(await runsWith('--exclude graph.test.js', files)).toHaveLength(1);
  });
});

test.each([
  ['postgresql', 0],
  ['sqlite3', 1],
])("of pytest's database tests on Django's %s engine, %i suites are taken offline", async (engine, count) => {
  const files = {
    ...python('"django", "pytest-django", "psycopg"', 'DJANGO_SETTINGS_MODULE = "shop.settings"'),
    'shop/settings.py': 'from shop.storage import main\nDATABASES = {"default": main()}\n',
    'shop/storage.py': `def main():\n    return {"ENGINE": "django.db.backends.${engine}"}\n`,
    'tests/test_orders.py': 'import pytest\n\n@pytest.mark.django_db\ndef test_orders():\n    pass\n',
    ...ci('python manage.py migrate', 'pytest'),
  };
  expect(await runsWith('pytest', files)).toHaveLength(count);
});

test("the steps of an action start at the root, whatever the job's default folder is", async () => {
  const { checks } = await detect({
    'api/package.json': { scripts: { verify: 'eslint .' } },
    '.github/actions/verify/action.yml': 'runs:\n  steps:\n    - run: cd api && npm run verify\n',
    ...workflow({
      main: { defaults: { run: { 'working-directory': 'api' } }, steps: [{ uses: './.github/actions/verify' }] },
    }),
  });
  expect(checks).toMatchObject([{ cwd: 'api', run: 'npm run verify' }]);
});

describe("where Gradle's own filter keeps integration tests out", () => {
  const source = (name, code) => ({ [`src/test/java/shop/${name}.java`]: `package shop;\n${code}\n` });
  const build = (rule) => ({
    'build.gradle': `plugins { id 'java' }\ndependencies { testImplementation 'org.testcontainers:kafka' }\ntest {\n  ${rule}\n}\ntasks.register('integrationTest', Test)\ncheck.dependsOn 'integrationTest'\n`,
  });
  const filter = "filter { excludeTestsMatching '*IntegrationTest' }";
  const containers = 'import org.testcontainers.Testcontainers;';
  const shop = {
    ...build(filter),
    ...source('Base', `${containers}\nabstract class Base {}`),
    ...source('OrderIntegrationTest', 'class OrderIntegrationTest extends Base {}'),
    ...source('LinkTest', 'import org.springframework.hateoas.Link;\nclass LinkTest {}'),
    ...source('SumTest', 'class SumTest {}'),
    ...ci('gradle test'),
  };
  test.each([
    ['only those use containers', {}, false],
    ['another test has their base class', source('CartTest', 'class CartTest extends Base {}'), true],
    ['Spring may find a container', source('Servers', `${containers}\n@Configuration\nclass Servers {}`), true],
    ['a setting starts one', { 'src/test/resources/application.properties': 'url=jdbc:tc:mysql:///a' }, true],
    ['the filter has a condition', build(`if (quick) ${filter}`), true],
  ])('and %s', async (_, files, isListed) => {
    const [run] = await runsWith('gradle', { ...shop, ...files });
    expect(run.includes('plain-tests')).toBe(isListed);
  });
});
