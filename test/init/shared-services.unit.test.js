import { describe, expect, it } from 'vitest';
import { ci, runsOf, withScripts, workflow } from './detect.js';

const testRun = async (files) => (await runsOf(files)).runs.find((run) => /test|rspec/.test(run));
const pytest = 'pytest --continue-on-collection-errors';
const ignoring = (path) => `pytest --ignore=${path} --continue-on-collection-errors`;
const besidePostgres = (run) => workflow({ main: { services: { db: { image: 'postgres' } }, steps: [run] } });

describe('caches and queues', () => {
  const django = (backend, test) => ({
    'requirements.txt': 'pytest\ndjango\nredis',
    'pytest.ini': '[pytest]\nDJANGO_SETTINGS_MODULE = shop.settings\n',
    'shop/settings.py': `CACHES = {"default": {"BACKEND": "django.core.cache.backends.${backend}"}}`,
    'tests/test_a.py': test,
    'tests/test_b.py': '',
  });
  it.each([
    ['redis.RedisCache', 'cache.clear()', ignoring('tests/test_a.py')],
    ['redis.RedisCache', 'override_settings(CACHES=LocMemCache)\ncache.clear()', pytest],
    ['locmem.LocMemCache', 'cache.clear()', pytest],
  ])('Django with %s and %j', async (backend, test, run) => {
    expect(await testRun(django(backend, test))).toBe(run);
  });

  it('does not let a test database speak for Redis', async () => {
    const files = {
      '.env.test': 'DATABASE_URL=postgres://localhost/shop_test',
      'a.test.ts': 'await redis.flushall();',
      'b.test.ts': '',
    };
    const project = withScripts({ test: 'vitest run' }, files, { dependencies: { pg: '8', ioredis: '5' } });
    expect(await testRun(project)).toBe('vitest run --exclude a.test.ts');
  });
});

describe('databases', () => {
  it('leaves out tests whose server only a task starts', async () => {
    const { runs, notes } = await runsOf({
      'requirements.txt': 'pytest\npsycopg2',
      Makefile: 'test:\n\tdocker run -d -p 5433:5432 postgres:15\n\tpytest\n',
      '.env.test': 'DATABASE_URL=postgresql://localhost:5433/shop_test',
      'tests/test_a.py': 'import sqlalchemy',
      ...besidePostgres('pytest'),
    });
    expect(runs.join()).not.toContain('pytest');
    expect(notes).toContain('the database server that `make test` starts');
  });

  it('keeps a test whose program only has the name of a database in a type', async () => {
    const files = {
      'a.test.ts': "import { db } from './db.js';",
      'db.ts': "import pg from 'pg';",
      'b.test.ts': "import { id } from './ids.js';",
      'ids.ts': "import type { User } from '@prisma/client';\nexport const id = (prismaId) => prismaId;",
      ...besidePostgres('npm test'),
    };
    const project = withScripts({ test: 'vitest run' }, files, { dependencies: { pg: '8' } });
    expect(await testRun(project)).toBe('vitest run --exclude a.test.ts');
  });
});

describe('outside services', () => {
  it('skips the Go function that reads a secret of CI, whatever its file mocks', async () => {
    const run = await testRun({
      'go.mod': 'module example.com/a\ngo 1.22',
      'a_test.go':
        'func TestLive(t *testing.T) {\n\tNew(os.Getenv("SHOP_API_KEY"))\n}\nfunc TestMocked(t *testing.T) {\n\thttptest.NewServer(nil)\n}\n',
      ...ci({ run: 'go test ./...', env: { SHOP_API_KEY: `$\{{ secrets.KEY }}` } }),
    });
    expect(run).toBe('env -u SHOP_API_KEY go test ./... -skip "^(TestLive)\\b"');
  });

  it('skips the Rust function that hands a public address to a function that sends it', async () => {
    const run = await testRun({
      'Cargo.toml': '[package]\nname = "a"',
      'src/lib.rs': 'pub fn from_url(u: &str) { download(u) }\nfn download(u: &str) { reqwest::blocking::get(u); }',
      'tests/a.rs':
        '#[test]\nfn live() {\n    from_url("https://lwn.net/rss");\n}\n#[test]\nfn parses() {\n    parse("https://lwn.net/rss");\n}\n',
    });
    expect(run).toMatch(/ -- --skip live$/);
  });
});

describe('the home folder', () => {
  const removes = "const dir = join(os.homedir(), '.shop');\nfs.rmSync(dir);";
  it.each([
    [removes, 'vitest run --exclude a.test.ts'],
    [`process.env.HOME = tmp;\n${removes}`, 'npm run test'],
    ['expect(folder()).toBe(os.homedir());', 'npm run test'],
  ])('%j', async (test, run) => {
    expect(await testRun(withScripts({ test: 'vitest run' }, { 'a.test.ts': test, 'b.test.ts': '' }))).toBe(run);
  });

  const rspec = (code) => ({ Gemfile: 'gem "rspec"', 'spec/a_spec.rb': code, 'spec/b_spec.rb': '' });
  const phpunit = (code) => ({
    'composer.json': { 'require-dev': { 'phpunit/phpunit': '11' } },
    'phpunit.xml': '',
    'tests/ATest.php': code,
    'tests/BTest.php': '',
  });
  it.each([
    [rspec('File.write(File.join(Dir.home, ".shop"), "x")'), true],
    [rspec('FileUtils.rm_rf "#{ENV["HOME"]}/.shop"'), true],
    [rspec('File.open(File.expand_path("~/.shop"), "w")'), true],
    [rspec('File.open(File.expand_path("~/.shop"), "r")'), false],
    [rspec('ENV["HOME"] = tmp\nFile.write(File.join(Dir.home, ".shop"), "x")'), false],
    [rspec('Client.new(ENV.fetch("OPENAI_API_KEY"))'), true],
    [rspec('ask(ENV.fetch("OPENAI_API_KEY")) if $PROGRAM_NAME == __FILE__'), false],
    [phpunit('file_put_contents(getenv("HOME") . "/.shop", "x");'), true],
    [phpunit('$file = $_SERVER["HOME"] . "/.shop";\nunlink($file);'), true],
    [phpunit('putenv("HOME=$tmp");\nunlink(getenv("HOME") . "/.shop");'), false],
  ])('%j', async (files, isLeftOut) => {
    expect(/--exclude-pattern|--filter/.test(await testRun(files))).toBe(isLeftOut);
  });
});

describe('what only a closer look shows', () => {
  const compose = { 'compose.yaml': 'services:\n  db:\n    image: postgres:16\n' };
  const maven = (...steps) => ({
    'pom.xml':
      '<project><dependencies><dependency><artifactId>postgresql</artifactId></dependency></dependencies></project>',
    'src/test/java/StoreTest.java': 'import java.sql.Connection;',
    ...compose,
    ...ci(...steps),
  });
  const rspec = (helper) => ({
    Gemfile: "gem 'rspec'",
    '.rspec': '--require boot',
    'spec/boot.rb': "Dir['./spec/support/*.rb'].each { |file| require file }",
    'spec/support/pages.rb': helper,
    'spec/a_spec.rb': '',
  });
  const pixi = (needs) => ({
    'pyproject.toml': `[tool.pixi.tasks]\nget = "npm install"\nstyle = "ruff check"\ncheck = { cmd = "mypy .", depends-on = ${needs} }`,
    'a.py': '',
    ...ci('pixi run check'),
  });
  const inCompose = {
    'requirements.txt': 'pytest\npsycopg2',
    'tests/test_a.py': 'import sqlalchemy',
    'suite.sh': 'docker compose \\\n  run --rm app everything',
    ...compose,
    ...ci({ name: 'Tests', run: './suite.sh' }),
  };
  const madeFixture = {
    'requirements.txt': 'pytest\npsycopg2',
    'tests/conftest.py': 'from .tools import db_fixture\ndb = db_fixture()\n@pytest.fixture\ndef other(): pass',
    'tests/tools.py': 'from sqlalchemy_utils import drop_database\ndef db_fixture():\n    drop_database(url)',
    'tests/test_a.py': '',
  };
  const besideSecret = (run) =>
    withScripts(
      { test: 'vitest run' },
      {
        'a.test.ts': "import './shop';",
        'shop.ts': 'fetch(url, { key: process.env.SHOP_API_KEY });',
        ...ci({ name: 'Data for tests', run, env: { SHOP_API_KEY: `\${{ secrets.KEY }}` } }, 'npm test'),
      },
    );
  const byVersion = {
    'requirements.txt': 'pytest',
    'tests/test_a.py': '',
    'tox.ini':
      '[tox]\nenvlist = a\n[testenv]\ncommands =\n  a: pytest\n  b: pytest --block-network --html=out/{env_name}.html\n[gh]\npython =\n  3.12 = b\n',
    ...ci('pip install tox tox-gh', 'tox'),
  };
  const generating = (name) =>
    withScripts(
      { generate: 'node gen.js', test: 'vitest run' },
      {
        'gen.js': `const put = (part, name) => writeFileSync(join('libs', part, 'src', name + '.ts'), '');\nput('ui', '${name}');`,
        'libs/ui/src/list.ts': '',
        'a.test.ts': '',
        ...ci('npm run generate', 'npm test'),
      },
    );
  it.each([
    ['a Pixi task that needs an install', pixi('[{ task = "get" }]'), /pixi run.* check$/, false],
    ['one that names it in a plain text', pixi('"get"'), /pixi run.* check$/, false],
    ['a helper that starts a browser', rspec('PAGE = Site::Browsers::Watir.new :chrome'), /rspec/, false],
    ['a helper that only offers one', rspec('def page\n  Watir::Browser.new\nend'), /rspec/, true],
    ['Maven beside a database', maven('docker compose up -d', 'mvn test'), /mvn.* test$/, false],
    ['Maven without one', maven('mvn test'), /mvn.* test$/, true],
    ['pytest that a script runs in a container', inCompose, /pytest/, false],
    ['a made fixture that drops a database', madeFixture, /pytest/, false],
    ['a secret of another step', besideSecret('node prepare.js'), /run test$/, true],
    ['one with which that step logs in', besideSecret('node shop.js login'), /run test$/, false],
    ['the flags of the environment that tox-gh picks', byVersion, /--block-network/, true],
    ['a generator of a tracked file', generating('list'), /gen.* \[isolated\]$/, true],
    ['a generator of another file', generating('fresh'), /generate$/, true],
  ])('%s', async (_, files, command, isChosen) => {
    expect((await runsOf(files)).runs.some((run) => command.test(run))).toBe(isChosen);
  });
});
