import { describe, expect, it } from 'vitest';
import { checksOf, ci, runsOf, workflow } from './detect.js';

const runs = async (files) => (await runsOf(files)).runs;

describe('Gradle', () => {
  const gradle = (tasks) => `gradle ${tasks} --continue --console=plain`;
  const targets = (code) => `plugins { kotlin("multiplatform") }\nkotlin { ${code} }`;
  const suite = 'tasks.check { dependsOn(functionalTest) }';
  it.each([
    [
      'all targets but those in a browser or a simulator',
      targets('js(IR) { nodejs() }\nwasmJs { browser() }\niosX64()'),
      'build',
      'check -x wasmJsBrowserTest -x iosX64Test',
    ],
    ['the named tasks that run anywhere', targets('jvm()'), 'jsNodeTest macosX64Test mingwX64Test', 'jsNodeTest'],
    ['the JVM where a browser has no plain target', targets('jvm("desktop")\nweb.browser()'), 'check', 'desktopTest'],
    ['a suite that needs nothing', suite, 'build', 'check functionalTest'],
    ['no suite that starts containers', `${suite}\nimplementation(libs.testcontainers)`, 'build', 'test'],
    ["an Android variant's tests", 'id("com.android.library")', 'testDemoDebug', 'testDemoDebug'],
  ])('takes %s', async (_name, code, inCi, tasks) => {
    expect(await runs({ 'build.gradle.kts': code, ...ci(`gradle ${inCi}`) })).toEqual([gradle(tasks)]);
  });

  it('excludes the unfit tests of any task, though no others are left', async () => {
    const tests = { 'src/jvmTest/kotlin/DbTest.kt': 'import org.testcontainers.X\nclass StoreTest' };
    const [run] = await runs({ 'build.gradle.kts': targets('jvm()'), ...tests, ...ci('gradle allTests') });
    expect(run).toContain("['StoreTest*'].each { filter.excludeTestsMatching(it) }");
  });

  it('leaves out a suite that CI runs beside a server', async () => {
    const job = { services: { mail: { image: 'greenmail' } }, steps: ['gradle build'] };
    expect(await runs({ 'build.gradle.kts': suite, ...workflow({ job }) })).toEqual([gradle('test')]);
  });

  it.each([
    ['implementation(files("libs/core.aar"))', 'libs/core.aar, which does not exist'],
    ['id("com.android.application")', 'CI does not check it'],
  ])('leaves out a build below the root with %s', async (code, note) => {
    expect(await runsOf({ 'mobile/build.gradle.kts': code })).toEqual({
      runs: [],
      notes: expect.stringContaining(note),
    });
  });
});

it('reads a call of Maven for a POM below the root as a run in that folder', async () => {
  expect(await runs({ 'api/pom.xml': '<project/>', ...ci('mvn -f api/pom.xml checkstyle:check verify') })).toEqual([
    'mvn -B -ntp checkstyle:check',
    'mvn -B -ntp test',
  ]);
});

describe('.NET', () => {
  const solution = { 'A.slnx': '<Solution><Project Path="a/A.csproj"/></Solution>', 'a/A.csproj': '<Project/>' };
  it('runs the tests that CI runs, though no project shows any', async () => {
    expect(await runs({ ...solution, ...ci('dotnet test') })).toEqual([
      'dotnet build A.slnx',
      'dotnet test A.slnx --no-build',
    ]);
  });

  it("keeps to CI's solution filter", async () => {
    const filter = JSON.stringify({ solution: { path: 'A.slnx', projects: ['a\\A.csproj'] } });
    expect(await runs({ ...solution, 'A.slnf': filter, ...ci('dotnet build A.slnf') })).toEqual([
      'dotnet build A.slnf',
    ]);
  });
});

describe('Rake', () => {
  const gem = { Gemfile: 'gem "rspec"', 'spec/a_spec.rb': '', ...ci('bundle exec rake') };
  it('follows the default task through lists, classes and shell lines', async () => {
    const Rakefile = [
      'Reek::Rake::Task.new(:smells)',
      'task :types do\n  sh "rbs validate"\nend',
      'task ci: [:smells,\n  :types, :spec, "standard:fix"]',
      'task :default => :ci',
    ].join('\n');
    expect(await runs({ ...gem, Rakefile })).toEqual([
      'bundle exec reek',
      'bundle exec rbs validate',
      'bundle exec rspec',
    ]);
  });

  it('compiles a native extension before the specs', async () => {
    expect(await checksOf({ ...gem, Rakefile: 'Rake::ExtensionTask.new("a")' })).toEqual({
      build: 'bundle exec rake compile',
      test: 'bundle exec rspec (after build)',
    });
  });
});

it('takes a PHP linter from a folder of tools, if CI names that', async () => {
  const files = {
    'composer.json': {},
    'tools/ecs/composer.json': { require: { 'symplify/easy-coding-standard': '*' } },
    'tools/ecs/ecs.php': '',
  };
  expect(await runs(files)).toEqual([]);
  expect(await runsOf({ ...files, ...ci({ uses: 'a/b@v1', with: { folder: 'tools/ecs' } }) })).toEqual({
    runs: ['php tools/ecs/vendor/bin/ecs check --no-progress-bar --config=tools/ecs/ecs.php'],
    notes: expect.stringContaining('--working-dir=tools/ecs'),
  });
});

it.each([
  ["find src -name '*.php' | xargs -n1 php -l", true],
  ["find src -name '*.php' -exec php -l {} \\;", false],
])("takes PHP's syntax check only where it can fail: %s", async (step, isTaken) => {
  expect(await runs({ 'composer.json': {}, ...ci(step) })).toEqual(isTaken ? [step] : []);
});

describe('Deno', () => {
  it("follows CI into Drake's tasks, without a manifest", async () => {
    const tasks = 'task("style", [], async function () {\n  await sh(`deno fmt --check`);\n});';
    const files = { 'mod.ts': '', 'Drakefile.ts': tasks, ...ci({ uses: 'denoland/setup-deno@v1' }, 'drake style') };
    expect(await runs(files)).toEqual(['deno fmt --check']);
  });

  it('leaves out a dry run of publishing', async () => {
    expect((await runs({ 'deno.json': {}, ...ci('deno publish --dry-run') })).join()).not.toContain('publish');
  });
});
