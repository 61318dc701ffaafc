import { describe, expect, it } from 'vitest';
import { checksOf, ci, runsOf, workflow } from './detect.js';

const testsOf = async (files) => (await checksOf(files)).test;

describe('PHP', () => {
  const suite = (name) => `<testsuite name="${name}"><directory>./tests/${name}</directory></testsuite>`;
  const project = (packages, files) => ({
    'composer.json': { 'require-dev': Object.fromEntries(packages.map((name) => [name, '*'])) },
    'phpunit.xml': `<phpunit cacheResult="false"><testsuites>${suite('Unit')}${suite('Web')}</testsuites></phpunit>`,
    'tests/Unit/ATest.php': '<?php\nnamespace App\\Unit;\nclass ATest {}',
    ...files,
  });

  it('filters out the class that gets a browser from its parent', async () => {
    const files = project(['phpunit/phpunit', 'symfony/panther'], {
      'tests/Base.php': 'abstract class Base extends PantherTestCase {}',
      'tests/Middle.php': 'abstract class Middle extends Base {}',
      'tests/Web/BTest.php': '<?php\nnamespace App\\Web;\nfinal class BTest extends Middle {}',
    });
    expect(await testsOf(files)).toBe('php vendor/bin/phpunit --filter "/^(?!(P.)?(App.Web.BTest)\\W)/i"');
  });

  it("does not load the tests for Pest's browser", async () => {
    const files = project(['pestphp/pest', 'pestphp/pest-plugin-browser'], { 'tests/Web/BTest.php': "visit('/');" });
    expect(await testsOf(files)).toBe('php vendor/bin/pest --exclude-testsuite Web');
  });

  it("leaves out Pest's folder for the browser, whose pages a helper opens", async () => {
    const files = project(['pestphp/pest', 'pestphp/pest-plugin-browser'], {
      'phpunit.xml': `<phpunit>${suite('Unit')}${suite('Browser')}</phpunit>`,
      'tests/Pest.php': "function home() { return visit('/'); }",
      'tests/Browser/BTest.php': 'home();',
    });
    expect(await testsOf(files)).toBe('php vendor/bin/pest --exclude-testsuite Browser');
  });

  it('takes the coverage of types beside the tests', async () => {
    const files = project(['pestphp/pest'], ci('vendor/bin/pest --type-coverage --min=90', 'vendor/bin/pest'));
    expect((await runsOf(files)).runs).toEqual(['vendor/bin/pest --type-coverage --min=90', 'php vendor/bin/pest']);
  });
});

describe('RSpec', () => {
  const gem = { Gemfile: 'gem "rspec"', 'spec/a_spec.rb': '', 'spec/b_spec.rb': 'Ferrum::Browser.new' };

  it.each([
    [{}, 'spec/b_spec.rb'],
    [{ '.rspec': '--exclude-pattern "spec/old/*_spec.rb"' }, 'spec/old/*_spec.rb,spec/b_spec.rb'],
  ])('leaves out one file beside %j', async (files, pattern) => {
    expect(await testsOf({ ...gem, ...files })).toBe(`bundle exec rspec --exclude-pattern "${pattern}"`);
  });

  it("keeps an application's other specs where its system specs drive a browser", async () => {
    const files = {
      Gemfile: 'gem "rspec-rails"',
      'config/application.rb': 'Rails::Application',
      'config/database.yml': 'development:\n  database: a\ntest:\n  database: b',
      'spec/a_spec.rb': '',
      'spec/system/b_spec.rb': 'Ferrum::Browser.new',
    };
    expect(await testsOf(files)).toMatch(/rspec --exclude-pattern "spec\/\{system\}\/\*\*\/\*_spec.rb"$/);
  });
});

describe('.NET', () => {
  const test = (name, code = '') => `namespace App;\n${code}\npublic class ${name} { [Fact] void A() {} }`;
  const project = (library, fixture, files, name = 'App.Tests') => ({
    [`${name}.csproj`]: `<Project><ItemGroup><PackageReference Include="${library}" /></ItemGroup></Project>`,
    'Fixture.cs': `[CollectionDefinition("shared")]\nclass Fixture { ${fixture} }`,
    'ATests.cs': test('ATests'),
    'BTests.cs': test('BTests', '[Collection("shared")]'),
    ...files,
  });
  const run = 'dotnet test App.Tests.csproj --no-build';
  const withoutB = `${run} --filter "FullyQualifiedName!~App.BTests" (after build)`;
  const resets = 'db.Database.EnsureDeleted();';

  it.each([
    ['a fixture starts a container', project('Testcontainers', 'ContainerBuilder a;'), withoutB],
    ['one empties a database', project('Npgsql', resets), withoutB],
    ['that database is in memory', project('Npgsql', `UseInMemoryDatabase(); ${resets}`), `${run} (after build)`],
    ['the fixture is for all', project('Testcontainers', '[SetUpFixture] ContainerBuilder a;'), undefined],
    [
      'CI has a filter',
      project('Testcontainers', 'ContainerBuilder a;', ci('dotnet test --filter "A=1|A=2"')),
      `${run} --filter "(A=1|A=2)&FullyQualifiedName!~App.BTests" (after build)`,
    ],
  ])('chooses the classes where %s', async (_, files, expected) => {
    expect(await testsOf(files)).toBe(expected);
  });

  it.each([
    [{}, false],
    [ci('dotnet test'), true],
    [{ ...ci('dotnet test'), 'appsettings.json': '"Server=(localdb)"' }, false],
  ])('judges integration tests by their name unless %j shows more', async (files, isTaken) => {
    expect((await testsOf(project('Npgsql', '', files, 'App.IntegrationTests'))) !== undefined).toBe(isTaken);
  });
});

describe('the JVM', () => {
  const quarkus = (settings) => ({
    'pom.xml': '<project><artifactId>quarkus-jdbc-postgresql</artifactId></project>',
    'src/main/resources/application.properties': settings,
    'src/test/java/ATest.java': '@QuarkusTest class ATest {}',
  });

  it.each([
    [
      '%prod.quarkus.datasource.jdbc.url=jdbc:postgresql://a',
      'test -DexcludedGroups=io.quarkus.test.junit.QuarkusTest',
    ],
    ['%test.quarkus.datasource.jdbc.url=jdbc:h2:mem:a', 'test'],
    ['quarkus.datasource.jdbc.url=jdbc:postgresql://localhost/a', 'test-compile'],
  ])('keeps Quarkus from containers and shared databases with %s', async (settings, goals) => {
    expect((await runsOf(quarkus(settings))).runs).toEqual([`mvn -B -ntp ${goals}`]);
  });

  it.each([
    ['client/api', 0],
    ['target/api', 1],
  ])('builds only if git has nothing in %s, where a generator writes', async (folder, count) => {
    const execution = `<goals><goal>generate</goal></goals><configuration><output>$\{basedir}/${folder}</output></configuration>`;
    const plugin = `<plugin><artifactId>a-plugin</artifactId><executions><execution>${execution}</execution></executions></plugin>`;
    const files = {
      'pom.xml': `<project><build><plugins>${plugin}</plugins></build></project>`,
      'client/api/a.ts': '',
    };
    expect((await runsOf(files)).runs).toHaveLength(count);
  });

  it('compiles the module that CI names', async () => {
    expect(await testsOf({ 'build.gradle': '', ...ci('gradle check :desktop:classes') })).toContain(':desktop:classes');
  });
});

describe("Symfony's tests", () => {
  const application = (address, base = 'KernelTestCase') => ({
    'composer.json': { require: { 'doctrine/doctrine-bundle': '*', 'phpunit/phpunit': '*' } },
    'config/packages/doctrine.yaml': 'doctrine:',
    'phpunit.xml': '<phpunit/>',
    '.env.test': `DATABASE_URL="${address}"`,
    'tests/ATest.php': `class ATest extends ${base} {}`,
  });
  const onServer = workflow({ main: { services: { db: { image: 'postgres' } }, steps: ['vendor/bin/phpunit'] } });
  const local = 'postgresql://me@localhost/shop_test';

  it.each([
    ['a database of their own', application(local), true],
    ['a server in CI', { ...application(local), ...onServer }, false],
    ['a server in CI and SQLite here', { ...application('sqlite:///:memory:'), ...onServer }, true],
    ['a server in CI and no kernel', { ...application(local, 'TestCase'), ...onServer }, true],
    ["a container's name", application('postgresql://me:secret@database:5432/shop_test'), false],
  ])("with %s never get the shell's address", async (_, files, areTaken) => {
    const { runs, notes } = await runsOf(files);
    expect(runs).toEqual(areTaken ? ['env -u DATABASE_URL php vendor/bin/phpunit'] : []);
    expect(notes.includes('The tests are left out')).toBe(!areTaken);
  });

  const plain = { 'tests/Domain/BTest.php': 'use PHPUnit\\Framework\\TestCase;\nclass BTest extends TestCase {}' };

  it.each([
    [{}, ['env -u DATABASE_URL php vendor/bin/phpunit tests/Domain']],
    [{ 'tests/bootstrap.php': "passthru('bin/console doctrine:schema:drop');" }, []],
  ])('keep those without the kernel, beside %j', async (more, runs) => {
    expect((await runsOf({ ...application(local), ...onServer, ...plain, ...more })).runs).toEqual(runs);
  });
});

it("runs the tests that CI has in a React Native app's Android folder, with its build", async () => {
  const inApp = (run) => [{ run, 'working-directory': 'android' }];
  const { runs } = await runsOf({
    'android/settings.gradle': 'plugins { id("com.facebook.react.settings") } // react-native',
    'android/app/build.gradle': 'apply plugin: "com.android.application"',
    ...workflow({ a: inApp('gradle assembleDebug'), b: inApp('gradle :player:testDebugUnitTest') }),
  });
  expect(runs).toEqual(['gradle assembleDebug :player:testDebugUnitTest --continue --console=plain']);
});
