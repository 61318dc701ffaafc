import { describe, expect, it } from 'vitest';
import { checksOf, ci, goTestWithout, withScripts, workflow } from './detect.js';

const table = (rows) =>
  it.each(rows)('%s', async (_, files, run) => {
    expect((await checksOf(files)).test?.replace(' --continue-on-collection-errors', '')).toBe(run);
  });
const node = (test, files, devDependencies) =>
  withScripts({ test }, { 'a.test.ts': '', ...files }, { devDependencies });
const vitest = (files, dependencies) => node('vitest', files, dependencies);
const python = (files) => ({ 'requirements.txt': 'pytest', 'test_a.py': '', ...files });
const go = (files) => ({ 'go.mod': 'module a.b/c\ngo 1.22', 'a/a_test.go': 'func TestA(t *testing.T) {}', ...files });
const beside = (image, run) => ({ services: { it: { image } }, steps: [run] });
const [whole, withoutB] = ['npm run test', 'vitest --exclude b.test.ts'];
const browser = "import { chromium } from 'playwright';";

describe('a library for browsers or containers', () => {
  const far = { 'c.ts': "import './d';", 'd.ts': "import './e';", 'e.ts': browser };
  const dockertest = 'import "github.com/ory/dockertest"';
  const plugin = { 'tests/parts/db.py': 'import testcontainers' };
  table([
    ['counts at any depth', vitest({ ...far, 'b.test.ts': "import './c';" }), withoutB],
    ['and beside a mock', vitest({ ...far, 'b.test.ts': "import './c';\nvi.mock('fs');" }), withoutB],
    ['but not behind one', vitest({ ...far, 'b.test.ts': "import './c';\nvi.mock('./d');" }), whole],
    [
      'counts in the same Go package',
      go({ 'b/b_test.go': '', 'b/start.go': dockertest }),
      goTestWithout('b', './a/...', 'a.b/c'),
    ],
    [
      'and in a helper that is named like a test',
      go({ 'b/b_test.go': 'TestDB(t)', 'b/c_test.go': `${dockertest}\nfunc TestDB(t testing.TB) *DB {` }),
      goTestWithout('b', './a/...', 'a.b/c'),
    ],
    [
      'counts in a plug-in that a string names',
      python({ ...plugin, 'b/test_b.py': 'pytest_plugins = ["tests.parts.db"]' }),
      'pytest --ignore=b/test_b.py',
    ],
    ['takes the suite if nothing names its user', python(plugin), undefined],
    ['but not if it has none', vitest({}, { testcontainers: '11' }), whole],
  ]);
});

describe('an import', () => {
  table(
    [
      ['in a template', `write(\`\n${browser}\n\`);`, whole],
      ['in a string', `write("require('puppeteer')");`, whole],
      ['in a comment', `/*\n${browser}\n*/`, whole],
      ['or a marker of pytest', "write('@pytest.mark.network');", whole],
      ['after a quote in a regular expression', `split(/\`/);\n${browser}\nlog(\`a\`);`, withoutB],
      ['in an interpolation', `log(\`$\{await import('puppeteer')}\`);`, withoutB],
      ['for an interpreter', `import 'node:child_process';\nspawn('node', ['-e', "require('puppeteer')"]);`, withoutB],
    ].map(([name, code, run]) => [name, vitest({ 'b.test.ts': code }), run]),
  );
  table([['in a docstring', python({ 'test_b.py': '"""\nimport selenium\n"""' }), 'pytest']]);
});

describe('what CI keeps from its bare job', () => {
  const jest = (flag) =>
    node('jest', { 'db/b.test.ts': '', ...workflow({ fast: [`jest ${flag}`], slow: beside('consul', 'jest db') }) });
  const withoutDb = 'jest "--testPathIgnorePatterns=/node_modules/" "--testPathIgnorePatterns=<rootDir>/db/b.test.ts"';
  const keyed = { env: { LOGIN: `$\{{ secrets.IT }}` }, steps: ['npm test'] };
  table([
    ["by Jest's flag", jest("--testPathIgnorePatterns 'old|db/'"), withoutDb],
    ['an e2e folder', vitest({ 'e2e/b.test.ts': '', ...workflow({ keyed }) }), 'vitest --exclude "e2e/**"'],
  ]);

  it('by grep', async () => {
    const files = go({
      'b/b_test.go': 'import "github.com/ory/dockertest"',
      ...ci('go test $(go list ./... | grep -v /b)'),
    });
    expect((await checksOf(files)).test).toMatch(/grep -v \/b|test \.\/a\/\.\.\./);
  });
});

describe('a service of any kind', () => {
  const project = (code) =>
    vitest({ 'b.test.ts': code, ...workflow({ bare: ['npm test'], full: beside('consul', 'npm test') }) });
  const own = {
    'b.test.ts': "import './test/agent';\napp.listen(0);",
    'test/agent.ts': "new Client('localhost:8500');",
  };
  table([
    ["counts beside a server of the test's own", { ...project(''), ...own }, withoutB],
    ['but not for an address that is only parsed', project("parse('127.0.0.1:8000');"), whole],
  ]);
});

describe('a mock in another test of the file', () => {
  const client = {
    'shop/__init__.py': 'import aiohttp\nfrom .const import API\ndef update():\n  session.post(API)',
    'shop/const.py': 'API = "https://api.shop.net"',
  };
  const project = (more) =>
    python({ ...client, 'test_b.py': `import shop\ndef test_a(monkeypatch):\n  shop.update()\n\n${more}` });
  const fixture = '@pytest.fixture\ndef offline(monkeypatch):\n  pass\n\n';
  const inJs = "it('a', () => {\n  nock(a);\n});\nit('b', () => {\n  fetch('https://shop.net');\n});";
  const nested = `import nock from 'nock';\ndescribe('c', () => {\n  afterEach(() => nock.cleanAll());\n${inJs.replace(/^/gm, '  ')}\n});`;
  table([
    ['does not count', project('def test_b():\n  shop.update()'), 'pytest --deselect=test_b.py::test_b'],
    ['nor in JavaScript', vitest({ 'b.test.ts': inJs }), withoutB],
    ['nor does its import or what tidies up after it', vitest({ 'b.test.ts': nested }), withoutB],
    ['unlike one in a fixture', project(`${fixture}def test_b(offline):\n  shop.update()`), 'pytest'],
    ['or in a hook', vitest({ 'b.test.ts': `beforeEach(() => nock(a));\n${inJs}` }), whole],
  ]);
});

describe('a command that a test holds', () => {
  const project = (call) =>
    python({ 'test_b.py': `import subprocess\nHINT = "pip install shop"\nsubprocess.run(${call})` });
  table([
    ['counts if the test may start it', project('HINT'), 'pytest --ignore=test_b.py'],
    ['but not if it starts only git', project('["git", "ls-files"]'), 'pytest'],
  ]);
});

describe('tests stay', () => {
  const project = (name) =>
    `{ test: { name: '${name}', include: ['${name}/*.test.ts'], setupFiles: ['${name}/up.ts'] } }`;
  const projects = {
    'vitest.config.ts': `test: { projects: [${project('fast')}, ${project('slow')}] }`,
    'fast/a.test.ts': '',
    'slow/b.test.ts': '',
    'slow/up.ts': browser,
  };
  const marked = python({
    'requirements.txt': 'pytest\nredis',
    'pytest.ini': '[pytest]\nmarkers =\n  network: deselect with -m "not network"',
    'conftest.py': '@pytest.fixture\ndef store():\n  redis.Redis()\n\ndef pytest_sessionfinish():\n  pass',
    'test_a.py': 'def test_a():\n  pass',
    'test_b.py': 'import redis\n@pytest.mark.network\ndef test_b():\n  pass',
    'test_c.py': 'def test_c(store):\n  pass',
    ...workflow({ main: beside('redis', 'pytest') }),
  });
  table([
    ['in the project that is asked for', node('vitest --project fast', projects), whole],
    ['unless that one is unfit', node('vitest --project slow', projects), undefined],
    ['beside the marked users of a server', marked, 'pytest --ignore=test_b.py --ignore=test_c.py -m "not network"'],
    [
      'if they only name the kind of server',
      vitest({ 'b.test.ts': "quote('clickhouse');", ...workflow({ main: beside('clickhouse', 'npm test') }) }),
      whole,
    ],
  ]);
});

describe("Vite+'s tests are Vitest's", () => {
  const inBrowser = 'test: { browser: { enabled: true } }';
  const listed = {
    'vite.config.ts': "test: { projects: ['ui'] }",
    'ui/vite.config.ts': inBrowser,
    'ui/package.json': { name: 'ui' },
  };
  table([
    ['in browser mode', node('vp test', { 'vite.config.ts': inBrowser }), undefined],
    ['with only such a project', node('vp test', listed), undefined],
  ]);
});
