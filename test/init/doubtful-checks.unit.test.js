import { describe, expect, it } from 'vitest';
import { detectProject } from '../../src/ecosystems/detection.ts';
import { scratch } from '../support/scratch.js';

const detect = (files, git = false) => detectProject(scratch({ files, git }).root, { PATH: '' });
const runsOf = async (files, git) => (await detect(files, git)).checks.map(({ run }) => run);
const notesOf = async (files) => (await detect(files)).notes.join('\n');
const ci = (...lines) => ({
  '.github/workflows/ci.yml': JSON.stringify({ on: 'push', jobs: { ci: { steps: lines.map((run) => ({ run })) } } }),
});
const python = (files) => ({ 'requirements.txt': 'pytest', ...files });
const pytest = 'pytest --continue-on-collection-errors';
const posts = "import requests\nURL = os.getenv('URL', 'http://localhost:8000')\nrequests.post(URL)";
const client = { 'api.py': "URL = 'https://quotes.org/'\ndef search(q):\n  requests.get(q)\ndef parse(q):\n  pass" };

describe('tests that reach beyond the code', () => {
  it.each([
    ['a running application', python({ 'test_a.py': posts }), /do not start/],
    [
      'a running application, from a project of tests',
      {
        'qa/requirements.txt': 'pytest',
        'qa/test_a.py': 'import client',
        'qa/client.py': "import httpx\nAPP = 'http://localhost:81'",
      },
      /do not start/,
    ],
    ['a client that needs no key', python({ ...client, 'test_a.py': 'import api\napi.search(1)' }), /service \(api/],
    [
      "a credential in Django's settings for tests",
      python({
        'pytest.ini': '[pytest]\nDJANGO_SETTINGS_MODULE = tests.settings\n',
        'tests/settings.py': "KEY = os.environ['AWS_SECRET_ACCESS_KEY']",
        'tests/test_a.py': '',
      }),
      /service \(tests\/settings/,
    ],
    [
      'a browser behind a script in another language',
      {
        Gemfile: "gem 'rspec'",
        'spec/a_spec.rb': "require 'pdf'",
        'lib/pdf.rb': "Open3.popen3('node', 'js/print.cjs')",
        'lib/js/print.cjs': "require('puppeteer');",
      },
      /browser \(lib\/pdf/,
    ],
  ])('are left out for %s', async (_, files, note) => {
    expect(await runsOf(files)).toEqual([]);
    expect(await notesOf(files)).toMatch(note);
  });

  it.each([
    ['start their server', { 'test_a.py': `import uvicorn\n${posts}` }],
    ['call only what sends nothing', { ...client, 'test_a.py': 'import api\napi.parse(1)' }],
  ])('stay if they %s', async (_, files) => {
    expect(await runsOf(python(files))).toEqual([pytest]);
  });

  it('leave no other step behind under their name', async () => {
    const files = python({ 'test_a.py': posts, Makefile: 'test:\n\tflake8 app\n\tsphinx-build docs out\n\tpytest\n' });
    expect(await runsOf(files)).toEqual(['flake8 app']);
  });

  it("do not count where Go's -run passes them over", async () => {
    const files = {
      'go.mod': 'module a',
      Makefile: 'test:\n\tgo test -run Unit ./...\n',
      'a_test.go': 'func TestParseUnit(t *testing.T) {}',
      'b_test.go': 'func TestLive(t *testing.T) { os.Getenv("API_KEY") }',
    };
    expect(await runsOf(files)).toContain('make test');
    const method = 'func (s *Suite) TestLive() { os.Getenv("API_KEY") }';
    expect(await runsOf({ ...files, 'b_test.go': method })).not.toContain('make test');
  });

  it('are no second suite where -run names them as integration tests, and CI starts a server', async () => {
    const files = { 'go.mod': 'module a', 'a/a_test.go': '', 'b/b_test.go': '', Makefile: 'test:\n\tgo test ./a\n' };
    const runs = await runsOf({ ...files, ...ci('./server &', 'go test ./b -run TestIntegration') });
    expect(runs.filter((run) => run.includes('test'))).toEqual(['make test']);
  });
});

describe('a build that CI does not run', () => {
  it('is left out if its shell file waits for something', async () => {
    const files = {
      'package.json': { scripts: { build: 'bash types.sh && vite build' } },
      'types.sh': 'sleep 5\nvelite\n',
    };
    expect(await runsOf(files)).toEqual([]);
    expect(await runsOf({ ...files, ...ci('npm run build') })).toEqual(['npm run build']);
  });

  it('is left out if it writes beside the sources what git does not ignore', async () => {
    const files = { 'package.json': { scripts: { build: 'tsc' } }, 'tsconfig.json': {}, 'a.ts': '' };
    expect(await runsOf(files, true)).not.toContain('npm run build');
    expect(await runsOf({ ...files, '.gitignore': '*.js' }, true)).toContain('npm run build');
  });
});

describe('the choice of checks', () => {
  it('keeps the features that CI names for Cargo', async () => {
    const manifest = '[package]\nname = "a"\n[features]\njson = []\nxml = []\n';
    expect(await runsOf({ 'Cargo.toml': manifest, ...ci('cargo test --features json,xml') })).toContain(
      'cargo test --features json,xml --no-fail-fast',
    );
  });

  it('passes over a task runner that is not installed, unless CI uses it', async () => {
    const files = { 'go.mod': 'module a', 'Taskfile.yml': 'tasks:\n  test:\n    cmds:\n      - go test ./...\n' };
    expect(await runsOf({ ...files, ...ci('go test ./...') })).toContain('go test ./...');
    expect(await runsOf({ ...files, ...ci('task test') })).toContain('task test');
  });

  it('names two runs of a tool after what tells them apart', async () => {
    const files = { 'package.json': { scripts: { lint: 'eslint app && eslint lib' } }, 'app/a.js': '', 'lib/a.js': '' };
    expect((await detect(files)).checks.map(({ name }) => name)).toEqual(['eslint-app', 'eslint-lib']);
  });

  it('says that only pre-commit has Prettier', async () => {
    const files = { 'package.json': {}, '.pre-commit-config.yaml': 'repos:\n  - hooks:\n      - id: prettier\n' };
    expect(await notesOf(files)).toMatch(/only pre-commit has it/);
  });
});
