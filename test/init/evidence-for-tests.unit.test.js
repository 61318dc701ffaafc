import { describe, expect, it } from 'vitest';
import { checksOf, ci, withScripts, workflow } from './detect.js';

const secret = `$\{{ secrets.IT }}`;
const vitest = (files, dependencies) =>
  withScripts({ test: 'vitest' }, { 'src/a.test.ts': '', ...files }, { dependencies });
const python = (files) => ({ 'requirements.txt': 'pytest', ...files });
const beside = (image, run = 'npm test') => workflow({ main: { services: { it: { image } }, steps: [run] } });
const given = (name, run = 'npm test') => workflow({ main: { env: { [name]: secret }, steps: [run] } });
const [whole, withoutB] = ['npm run test', 'vitest --exclude b.test.ts'];
const table = (rows) =>
  it.each(rows)('%s', async (_, files, run) => {
    expect((await checksOf(files)).test?.replace(' --continue-on-collection-errors', '')).toBe(run);
  });

describe('how CI runs a test', () => {
  const named = { 'integration/b.test.ts': '' };
  const onServer = { 'db/b.test.ts': "connect('amqp://localhost')" };
  const loadsDatabase = { 'unit/c.test.ts': "import '../store.js';", 'store.ts': "import 'pg';" };
  table([
    ['with nothing beside it', vitest({ 'e2e/b.test.ts': '', ...ci('npm test') }), whole],
    ['not at all, in an e2e folder', vitest({ 'e2e/b.test.ts': '' }), 'vitest --exclude "e2e/**"'],
    ['beside a mail server', vitest({ ...named, ...beside('greenmail') }), 'vitest --exclude "integration/**"'],
    [
      'beside a server whose driver is not known',
      vitest({ ...onServer, ...loadsDatabase, ...beside('rabbitmq') }),
      'vitest --exclude "db/**" --exclude "src/**"',
    ],
  ]);
});

describe('a secret in CI', () => {
  const reads = (name) => vitest({ 'b.test.ts': `use(process.env.${name});`, ...given(name) });
  table([
    ['counts under any name', reads('LOGIN'), withoutB],
    ['but not for signing', reads('NEXTAUTH_SECRET'), whole],
    ['is read by its vendor', vitest({ 'b.test.ts': "import 'openai';", ...given('OPENAI_API_KEY') }), withoutB],
    [
      'reaches a file that pytest runs only by name',
      python({ 'tests/test.py': 'os.environ["LOGIN"]', ...given('LOGIN', 'pytest tests/test.py') }),
      undefined,
    ],
  ]);
});

describe("what a test would use of a developer's machine", () => {
  table(
    [
      ['a kubeconfig', 'config.loadFromDefault();', withoutB],
      ['a package manager', "execSync('npm install left-pad');", withoutB],
      ['a socket to a public host', "tls.connect('shop.net:443');", withoutB],
      ['an address that is only parsed', "parse('8.8.8.8');", whole],
      ['an echo service', "client.get('https://httpbin.org/get');", withoutB],
      ['nothing of a file whose types it takes', "import type { Page } from './test/page.js';", whole],
    ].map(([name, code, run]) => [name, vitest({ 'b.test.ts': code, 'test/page.ts': "import 'puppeteer';" }), run]),
  );
});

describe("pytest's fixtures", () => {
  const project = (options) =>
    python({
      'conftest.py': `import testcontainers\n@pytest.fixture${options}\ndef server():\n  pass`,
      'test_a.py': 'def test_a(): pass',
      'test_b.py': 'def test_b(server): pass',
    });
  table([
    ['count for the tests that ask for them', project(''), 'pytest --ignore=test_b.py'],
    ['or for all, if they run unasked', project('(autouse=True)'), undefined],
  ]);
});

describe('the tests of a Go package', () => {
  const cluster = 'env := &envtest.Environment{}';
  const project = (b, a = '') => ({ 'go.mod': 'go 1.22', 'a_test.go': `func TestA() {${a}}`, 'b_test.go': b });
  const waiting =
    'import "github.com/ory/dockertest"\nfunc TestB() {\nif os.Getenv("INTEGRATION_TESTS") == "" { t.Skip() }';
  table([
    ['are skipped by name', project(`func TestB() {${cluster}}`), 'go test ./... -skip "^(TestB)\\b"'],
    [
      "leave a list that stays within CI's",
      {
        'go.mod': '',
        'x/a/a_test.go': '',
        'x/b/b_test.go': '',
        'y/c_test.go': cluster,
        ...ci('go test ./x/a/... ./y'),
      },
      'go test ./x/a/...',
    ],
    ['share their TestMain', project(`func TestMain() {${cluster}}`), undefined],
    ["share each other's helpers", project(`func start() {${cluster}}`, 'start()'), undefined],
    ['stay if they wait for a switch', project(waiting), 'go test ./...'],
    ['but not if it only turns them off', project(waiting.replace('""', '"0"')), 'go test ./... -skip "^(TestB)\\b"'],
  ]);
});

it('takes no Vitest run whose other projects have no tests', async () => {
  const projects = "{ test: { name: 'ui', browser: { enabled: true } } }, { test: { name: 'b', include: ['b/**'] } }";
  expect(await checksOf(vitest({ 'vitest.config.ts': `test: { projects: [${projects}] }` }))).toEqual({});
});
