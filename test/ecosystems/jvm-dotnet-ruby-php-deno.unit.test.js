import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { faultsIn } from '../../src/ecosystems/faults.ts';
import { projectFiles } from '../../src/ecosystems/project-files.ts';
import { ecosystems } from '../../src/ecosystems/registry.ts';
import { loadScriptReader, onlyAnalyses } from '../../src/ecosystems/scripts.ts';

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'turngate-'));
afterAll(() => fs.rmSync(scratch, { recursive: true }));

async function propose(id, files) {
  const root = fs.mkdtempSync(path.join(scratch, 'project-'));
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    const text = typeof content === 'string' ? content : JSON.stringify(content);
    fs.writeFileSync(path.join(root, name), text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
  }
  const { detect } = await ecosystems.find((each) => each.id === id).detection.load();
  const { checks = [], notes = [] } = (await detect(projectFiles(root, {}))) ?? {};
  return { runs: checks.map(({ run }) => run), notes: notes.join('\n') };
}

const pom = (plugin, goal, phase = '') =>
  `<project><build><plugins><plugin><artifactId>${plugin}-maven-plugin</artifactId><executions><execution>${phase && `<phase>${phase}</phase>`}<goals><goal>${goal}</goal></goals></execution></executions></plugin></plugins></build></project>`;
const csproj = (...packages) =>
  `<Project><ItemGroup>${packages.map((name) => `<PackageReference Include="${name}" />`).join('')}</ItemGroup></Project>`;
const sln = (...paths) => paths.map((each) => `Project("{F}") = "P", "${each}", "{A}"\r\nEndProject`).join('\r\n');
const rails = (database, more) => ({
  Gemfile: 'gem "rails"',
  'config/application.rb': '',
  'test/a_test.rb': '',
  'config/database.yml': database,
  ...more,
});
const ownDatabases =
  'default: &default\n  pool: <%= ENV.fetch("THREADS") { 5 } %>\ndevelopment:\n  <<: *default\n  database: shop\ntest:\n  <<: *default\n  database: shop_test';
const laravel = (settings, more) => ({
  'composer.json': { 'require-dev': { 'phpunit/phpunit': '*' } },
  artisan: '',
  '.env': 'DB_CONNECTION=mysql\nDB_DATABASE=shop',
  'phpunit.xml': `<phpunit><php>${settings}</php></phpunit>`,
  ...more,
});
const inMemory = '<env name="DB_DATABASE" value=":memory:"/>';
const laravelTest =
  'env -u DB_CONNECTION -u DB_DATABASE -u DB_URL -u DATABASE_URL APP_ENV=testing APP_CONFIG_CACHE=bootstrap/cache/none.php php vendor/bin/phpunit';
const gradleFlags = '--continue --console=plain';

describe.skipIf(process.platform === 'win32')('the checks that init proposes', () => {
  test.each([
    ['jvm', 'with a wrapper', { 'pom.xml': '<project/>', mvnw: '#!/bin/sh' }, ['./mvnw -B -ntp test']],
    ['jvm', "with Maven's wrapper, not executable", { 'pom.xml': '<project/>', mvnw: '' }, ['sh ./mvnw -B -ntp test']],
    [
      'jvm',
      'with a wrapper that is not executable',
      { 'build.gradle': '', gradlew: '' },
      [`sh gradlew check ${gradleFlags}`],
    ],
    [
      'jvm',
      'with a linter',
      { 'pom.xml': pom('spotless', 'check') },
      ['mvn -B -ntp spotless:check', 'mvn -B -ntp test'],
    ],
    [
      'jvm',
      'with a plugin in a comment',
      { 'pom.xml': `<project><!-- ${pom('spotless', 'check')} --></project>` },
      ['mvn -B -ntp test'],
    ],
    ['jvm', 'with a formatter in the build', { 'pom.xml': pom('fmt', 'format') }, ['mvn -B -ntp -Dfmt.skip=true test']],
    [
      'jvm',
      'that migrates before compiling',
      {
        'pom.xml': '<project><modules><module>db</module></modules></project>',
        'db/pom.xml': pom('flyway', 'migrate', 'generate-sources'),
      },
      [],
      /flyway:migrate/,
    ],
    ['jvm', 'that migrates only after the tests', { 'pom.xml': pom('flyway', 'migrate') }, ['mvn -B -ntp test']],
    [
      'jvm',
      'whose tests need a migration',
      { 'build.gradle': 'test {\n  dependsOn flywayMigrate\n}' },
      [],
      /flywayMigrate/,
    ],
    [
      'jvm',
      'with that in a comment',
      { 'build.gradle': '// test.dependsOn flywayMigrate' },
      [`gradle check ${gradleFlags}`],
    ],
    [
      'jvm',
      'that formats as it compiles',
      { 'build.gradle.kts': 'tasks.compileJava { dependsOn("spotlessApply") }\ndevelocity {}' },
      [`gradle check ${gradleFlags} --no-scan -x spotlessApply`],
    ],
    [
      'jvm',
      "whose tests use the application's database",
      {
        'pom.xml': '<project/>',
        'src/main/resources/application.properties': 'spring.datasource.url=jdbc:postgresql://localhost/shop',
        'src/test/java/AppTest.java': '@SpringBootTest class AppTest {}',
      },
      ['mvn -B -ntp test-compile'],
      /application\.properties/,
    ],

    [
      'dotnet',
      'with tests',
      { 'App.sln': sln('t\\T.csproj'), 'App.Extra.sln': '', 't/T.csproj': csproj('xunit') },
      ['dotnet build App.sln', 'dotnet test App.sln --no-build'],
    ],
    [
      'dotnet',
      'with browser tests',
      {
        'App.slnx': '<Solution><Folder><Project Path="a/A.csproj"/><Project Path="b/B.csproj"/></Folder></Solution>',
        'a/A.csproj': csproj('NUnit'),
        'b/B.csproj': csproj('NUnit', 'Microsoft.Playwright'),
      },
      ['dotnet build App.slnx', 'dotnet test a/A.csproj --no-build'],
      /b\/B\.csproj/,
    ],
    [
      'dotnet',
      'whose build migrates',
      {
        'App.csproj':
          '<Project><Target AfterTargets="Build"><Exec Command="dotnet ef database update" /></Target></Project>',
      },
      [],
      /database update/,
    ],

    [
      'ruby',
      'that is a gem',
      {
        Gemfile: 'gemspec\n# gem "standard"',
        'a.gemspec': 's.add_development_dependency "rubocop"\ns.add_development_dependency("rspec")',
        '.rubocop.yml': '',
        'spec/a_spec.rb': '',
      },
      ['bundle exec rubocop', 'bundle exec rspec'],
    ],
    ['ruby', 'that only pins CocoaPods', { Gemfile: 'gem "cocoapods"' }, []],
    [
      'ruby',
      'with a test database',
      rails(ownDatabases),
      ['env -u DATABASE_URL RAILS_ENV=test bundle exec rails test'],
    ],
    ['ruby', 'with one database', rails(ownDatabases.replace('shop_test', 'shop')), [], /none of their own/],
    [
      'ruby',
      'with a computed database',
      rails('test:\n  database: <%= ENV.fetch("DB_NAME") { "shop_test" } %>'),
      [],
      /none of their own/,
    ],
    [
      'ruby',
      'with a URL in .env',
      rails(ownDatabases, { '.env': 'DATABASE_URL=postgres://localhost/shop' }),
      [],
      /\.env\.test/,
    ],
    [
      'ruby',
      'with system specs',
      rails(ownDatabases, { Gemfile: 'gem "rspec-rails"', 'spec/system/a_spec.rb': '' }),
      ['env -u DATABASE_URL RAILS_ENV=test bundle exec rspec --exclude-pattern "spec/{system}/**/*_spec.rb"'],
      /browser/,
    ],

    [
      'php',
      'with scripts',
      {
        'composer.json': {
          'require-dev': { 'phpstan/phpstan': '*', 'laravel/pint': '*' },
          scripts: {
            lint: 'pint',
            types: '@php vendor/bin/phpstan analyse -l 8 src',
            base: 'phpstan --generate-baseline',
          },
        },
      },
      ['php vendor/bin/pint --test', 'composer run-script types'],
    ],
    ['php', 'with a test database', laravel(inMemory), [laravelTest]],
    ['php', 'with that in a comment', laravel(`<!-- ${inMemory} -->`), [], /DB_DATABASE/],
    ['php', 'with test settings', laravel('', { '.env.testing': 'DB_DATABASE=shop_test' }), [laravelTest]],
    [
      'php',
      'with a copy of .env as test settings',
      laravel('', { '.env.testing': 'DB_DATABASE=shop' }),
      [],
      /DB_DATABASE/,
    ],
    [
      'php',
      'with a URL under a name of its own',
      laravel(inMemory, { 'config/database.php': "'url' => env('SHOP_URL'), 'url' => env('REDIS_URL')" }),
      [laravelTest.replace(' APP_ENV', ' -u SHOP_URL APP_ENV')],
    ],
    ['php', 'with a URL in .env', laravel(inMemory, { '.env': 'DB_URL=mysql://localhost/shop' }), [], /DB_URL/],

    [
      'deno',
      'with a chain',
      {
        'deno.jsonc':
          '// tasks\n{ "tasks": { "ok": "deno fmt --check && deno check main.ts && deno task db:reset", "lint": "deno lint --fix", "test": "deno test -A" } }',
      },
      ['deno fmt --check', 'deno lint', 'deno check main.ts', 'deno task test'],
    ],
    [
      'deno',
      'whose tests watch',
      { 'deno.json': { tasks: { test: 'deno test --watch --allow-read' } }, 'a_test.ts': '' },
      ['deno lint', 'deno check .', 'deno test --allow-read'],
    ],
    ['deno', 'that is a Node package', { 'deno.json': {}, 'package.json': {} }, []],
  ])('for a %s project %s', async (id, _, files, runs, notes = /^$/) => {
    expect(await propose(id, files)).toEqual({ runs, notes: expect.stringMatching(notes) });
  });

  test.each([
    ['jvm', 'pom.xml', '<project>\n<build></project>', /pom\.xml:2: is not valid XML/],
    ['php', 'composer.json', '{', /composer\.json: is not valid JSON/],
    ['deno', 'deno.json', '{', /deno\.json: is not valid JSON/],
  ])('for %s, names a broken %s', async (id, name, text, message) => {
    await expect(propose(id, { [name]: text })).rejects.toThrow(message);
  });
});

describe('what a command comes down to', () => {
  const files = {
    'api/composer.json': JSON.stringify({
      scripts: { lint: 'phpcs', ci: ['Composer\\Config::disableProcessTimeout', '@lint', '@php artisan migrate'] },
    }),
    'deno.jsonc': '{ "tasks": { "lint": "deno lint", "ci": { "command": "deno test", "dependencies": ["lint"] }, } }',
    gradlew: '#!/bin/sh\nuname\nexec java -jar wrapper.jar "$@"',
  };
  test.each([
    ['bundle exec rubocop', ['rubocop'], true],
    ['./gradlew spotlessCheck --continue', ['gradle spotlessCheck --continue'], true],
    ['sh mvnw -B spotless:check test', ['mvn -B spotless:check test'], false],
    ['php -d memory_limit=-1 vendor/bin/phpstan analyse', ['phpstan analyse'], true],
    ['composer -d api run lint -- -s', ['phpcs -s'], true],
    ['cd api && composer ci', ['phpcs', 'php artisan migrate'], false],
    ['cd src && deno task ci', ['deno lint', 'deno test'], false],
  ])('%s', async (text, commands, analyses) => {
    const expansion = (await loadScriptReader({ read: (name) => files[name], workspace: { packages: [] } })).expand(
      text,
      '.',
    );
    expect(expansion.commands.map(({ words }) => words.join(' '))).toEqual(commands);
    expect(onlyAnalyses(expansion)).toBe(analyses);
  });
});

test.each([
  ['[ERROR] Fatal error compiling: error: release version 25 not supported', 'jvm runtime'],
  ['A compatible .NET SDK was not found.', 'dotnet runtime'],
  ["Could not find gem 'rack (~> 3.0)' in locally installed gems.", 'ruby module rack'],
  ['Could not find rack-test-2.1.0, puma-6.4.2 in locally installed gems', 'ruby module rack-test'],
  ["PHP Fatal error:  Uncaught Error: Failed opening required '/app/vendor/autoload.php'", 'php module vendor'],
  ['Could not open input file: vendor/bin/phpunit', 'php module vendor'],
  [
    'Error: request to https://binaries.example.com/a.gz failed, reason: self-signed certificate in certificate chain',
    'node network binaries.example.com',
  ],
  ['Task not found: check', 'deno script check'],
])('a fault of the machine: %s', (output, fault) => {
  const found = faultsIn({ output, exitCode: 1, findings: [] });
  expect(found.map(({ ecosystem, kind, name }) => [ecosystem, kind, name].filter(Boolean).join(' '))).toEqual([fault]);
});
