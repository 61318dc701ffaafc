import { describe, expect, it } from 'vitest';
import { ci, runsOf, workflow } from './detect.js';

describe("Laravel's tests", () => {
  const settings = (entries) => `<phpunit><php>${entries}</php></phpunit>`;
  const inMemory = '<env name="DB_DATABASE" value=":memory:"/>';
  const onServer = '<env name="DB_DATABASE" value="shop_test"/>';
  const manifest = { 'require-dev': { 'phpunit/phpunit': '*' } };
  const app = {
    'composer.json': manifest,
    artisan: '',
    '.env': 'DB_CONNECTION=mysql\nDB_DATABASE=shop\nQUEUE_CONNECTION=redis',
    'phpunit.xml': settings(inMemory),
  };
  const besideServer = workflow({ main: { services: { db: { image: 'mysql:8' } }, steps: ['vendor/bin/phpunit'] } });

  it.each([
    ['the queue of .env', {}, 'QUEUE_CONNECTION=sync '],
    [
      'nothing that their settings switch off',
      { 'phpunit.xml': settings(`${inMemory}<env name="QUEUE_CONNECTION" value="null"/>`) },
      '',
    ],
    [
      'the search server that CI switches off',
      {
        '.env.testing': 'SCOUT_DRIVER=meilisearch',
        '.env.ci': 'SCOUT_DRIVER=null',
        ...ci('cp .env.ci .env.testing', 'vendor/bin/phpunit'),
      },
      'SCOUT_DRIVER=null ',
    ],
    ['a mail server', { '.env.testing': 'MAIL_MAILER=smtp\nCACHE_STORE=file' }, 'MAIL_MAILER=array '],
    ['only the queue, with SQLite here and a server in CI', besideServer, 'QUEUE_CONNECTION=sync '],
  ])('lose %s', async (_, files, variables) => {
    const { runs } = await runsOf({ ...app, ...files });
    expect(runs.map((run) => run.split('none.php ')[1])).toEqual([`${variables}php vendor/bin/phpunit`]);
  });

  it.each([
    ['CI gives them a database server', { 'phpunit.xml': settings(onServer), ...besideServer }, 'CI starts a database'],
    [
      'their settings insist on a server',
      { 'phpunit.xml': settings(`${inMemory}<server name="CACHE_STORE" value="redis"/>`) },
      'sets CACHE_STORE to redis',
    ],
    [
      'their script has other settings, without a database',
      { 'composer.json': { ...manifest, scripts: { test: 'phpunit -c all.xml' } }, 'all.xml': settings('') },
      'Set DB_DATABASE for them in all.xml',
    ],
  ])('are left out if %s', async (_, files, note) => {
    expect(await runsOf({ ...app, ...files })).toEqual({ runs: [], notes: expect.stringContaining(note) });
  });
});

describe('a Gradle build', () => {
  const flags = '--continue --console=plain';
  const modules = {
    'settings.gradle': "include 'api', 'core', 'web'",
    'api/src/main/resources/application.properties': 'spring.datasource.url=jdbc:postgresql://localhost/shop',
    'api/src/test/java/ApiTest.java': '@SpringBootTest class ApiTest {}',
    'core/src/test/java/SumTest.java': 'class SumTest {}',
  };
  const withoutApi = 'check :api:testClasses -x :api:test';

  it.each([
    ['one module whose tests use its database', modules, withoutApi],
    [
      'a module that depends on that one',
      {
        ...modules,
        'web/build.gradle': "dependencies { implementation project(':api') }",
        'web/src/test/java/WebTest.java': '@SpringBootTest class WebTest {}',
      },
      `${withoutApi} :web:testClasses -x :web:test`,
    ],
    [
      'a test that brings a database in memory',
      {
        ...modules,
        'api/src/test/java/ApiTest.java':
          '@SpringBootTest(properties = "spring.datasource.url=jdbc:h2:mem:a") class ApiTest {}',
      },
      'check',
    ],
    ['a module whose path cannot be told', { ...modules, 'settings.gradle': 'include(names)' }, 'testClasses'],
    [
      'an Android app that CI builds',
      { 'build.gradle': "plugins { id 'com.android.application' }", ...ci('gradle build') },
      'lint assembleDebug test',
    ],
  ])('with %s', async (_, files, tasks) => {
    expect((await runsOf(files)).runs).toEqual([`gradle ${tasks} ${flags}`]);
  });
});

it.each([
  ['excludes', 'exclude = ["side"]', ''],
  ['does not list', '', '[workspace]'],
])("CI's tests of a crate that the workspace %s are a check", async (_, exclusion, own) => {
  const { runs } = await runsOf({
    'Cargo.toml': `[workspace]\nmembers = ["core"]\n${exclusion}`,
    'core/Cargo.toml': '[package]\nname = "core"',
    'core/src/lib.rs': '#[test] fn a() {}',
    'side/Cargo.toml': `[package]\nname = "side"\n${own}`,
    'side/src/lib.rs': '#[test] fn b() {}',
    ...ci('cargo test --workspace', { run: 'cargo test --locked', 'working-directory': 'side' }),
  });
  expect(runs).toContain('cargo test --locked --no-fail-fast');
});

it.each([
  ['in an evaluated Gemfile', {}, ['bundle exec rubocop']],
  ['with a lock file of old offences', { '.rubocop_gradual.lock': '{}' }, ['bundle exec rubocop-gradual --check']],
])('RuboCop is found %s', async (_, files, runs) => {
  const gems = { Gemfile: 'eval_gemfile "gems/style.gemfile"', 'gems/style.gemfile': 'gem "rubocop-gradual"' };
  expect((await runsOf({ ...gems, '.rubocop.yml': '', ...files })).runs).toEqual(runs);
});

it.each([
  ['[TestClass] public class StoreTests', ['--filter "FullyQualifiedName!~StoreTests"']],
  ['public struct StoreTests', []],
])('a .NET test that starts a container is left out in %s', async (head, filters) => {
  const { runs } = await runsOf({
    'Shop.Tests.csproj': '<Project><ItemGroup><PackageReference Include="Testcontainers"/></ItemGroup></Project>',
    'SumTests.cs': 'public class SumTests { [TestMethod] void A() {} }',
    'StoreTests.cs': `${head} { [TestMethod] void A() { new ContainerBuilder(); } }`,
  });
  expect(runs.slice(1)).toEqual(filters.map((filter) => `dotnet test Shop.Tests.csproj --no-build ${filter}`));
});
