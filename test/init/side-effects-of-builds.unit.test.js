// What a build of the JVM or of .NET does beside checking, and what keeps its checks from passing.
import { describe, expect, test } from 'vitest';
import { ci, detect, runsOf, workflow } from './detect.js';

const hook = (entry) => ({
  '.pre-commit-config.yaml': JSON.stringify({
    repos: [{ repo: 'local', hooks: [{ id: 'a', name: 'a', entry, language: 'system', pass_filenames: false }] }],
  }),
});
const plugin = (name, goal, settings = '', phase = '') =>
  `<build><plugins><plugin><artifactId>${name}-maven-plugin</artifactId><configuration>${settings}</configuration>
  <executions><execution>${phase && `<phase>${phase}</phase>`}<goals><goal>${goal}</goal></goals></execution></executions>
  </plugin></plugins></build>`;
const pom = (...parts) => ({ 'pom.xml': `<project>${parts.join('')}</project>` });
const mavenTest = 'mvn -B -ntp test';
const gradleCheck = 'gradle check --continue --console=plain';

describe('goals and tasks that may write', () => {
  const sorts = '<verifyFail>sort</verifyFail>';
  const formats = pom(plugin('fmt', 'format'));
  test.each([
    [
      'sortpom is told to stop',
      { ...pom(), ...hook('mvn sortpom:verify') },
      ['mvn sortpom:verify -Dsort.verifyFail=stop', mavenTest],
    ],
    [
      'sortpom goes if the POM has it sort',
      { ...pom(plugin('sortpom', 'verify', sorts)), ...hook('mvn sortpom:verify') },
      ['mvn -B -ntp -Dsort.skip=true test'],
    ],
    ['sortpom is off in the tests', pom(plugin('sortpom', 'verify')), ['mvn -B -ntp -Dsort.skip=true test']],
    ['sortpom stays where it stops', pom(plugin('sortpom', 'verify', '<verifyFail>Stop</verifyFail>')), [mavenTest]],
    ['known goals stay', { ...pom(), ...hook('mvn compile pmd:check') }, ['mvn compile pmd:check', mavenTest]],
    ['an unknown goal goes', { ...pom(), ...hook('mvn tidy:pom checkstyle:check') }, [mavenTest]],
    [
      'a phase that formats goes',
      { ...formats, ...hook('mvn compile pmd:check') },
      ['mvn -B -ntp -Dfmt.skip=true test'],
    ],
    ['an unknown task goes', { 'build.gradle': '', ...hook('gradle sortDependencies ktlintCheck') }, [gradleCheck]],
    ['a baseline goes', { 'build.gradle': '', ...hook('gradle detektBaseline') }, [gradleCheck]],
    ["a module's formatter goes", { 'build.gradle': '', ...hook('gradle :app:spotlessApply lint') }, [gradleCheck]],
    [
      'a detekt that corrects goes',
      { 'build.gradle': 'detekt {\n  autoCorrect = true\n}', ...hook('gradle detekt') },
      [`${gradleCheck} -x detekt`],
    ],
    [
      'another task may correct',
      { 'build.gradle': "detekt { }\ntasks.register('tidy', Detekt) { autoCorrect = true }" },
      [gradleCheck],
    ],
    [
      "a build that sets the user's git goes",
      { 'build.gradle': "exec { commandLine 'git', 'config', '--global', 'pull.rebase', 'true' }" },
      [],
    ],
    [
      'one that reads it stays',
      { 'build.gradle': "exec { commandLine 'git', 'config', '--global', 'user.name' }" },
      [gradleCheck],
    ],
  ])('%s', async (_, files, runs) => {
    expect((await runsOf(files)).runs).toEqual(runs);
  });

  test.each([
    [{ 'build.gradle': "exec { commandLine 'git', 'config', 'core.hooksPath', 'hooks' }" }, true],
    [{ 'build.gradle': 'compileJava.dependsOn installGitHooks' }, true],
    [{ 'build.gradle': "tasks.register('installGitHooks')" }, false],
    [pom(plugin('git-build-hook', 'configure')), true],
  ])('a note says whether %j installs git hooks', async (files, isTold) => {
    expect((await runsOf(files)).notes.includes('git hooks')).toBe(isTold);
  });
});

describe('a coverage gate', () => {
  const plain = { 'src/test/java/SumTest.java': 'class SumTest {}' };
  const mixed = { ...plain, 'src/test/java/DbTest.java': 'import org.testcontainers.Db;\nclass DbTest {}' };
  const gradle = { 'build.gradle': 'test { finalizedBy jacocoTestCoverageVerification }' };
  test.each([
    ['goes with a part of the tests in Gradle', { ...gradle, ...mixed }, /-I \.gradle\/no-coverage-gate\.gradle$/],
    ['stays with all of them', { ...gradle, ...plain }, /^gradle check --continue --console=plain$/],
    ['goes in Maven', { ...pom(plugin('jacoco', 'check', '', 'test')), ...mixed }, / -Djacoco\.skip=true$/],
    ['is not reached in a later phase', { ...pom(plugin('jacoco', 'check')), ...mixed }, /SpecifiedTests=false$/],
  ])('%s', async (name, files, run) => {
    const { runs, notes } = await runsOf(files);
    expect(runs).toEqual([expect.stringMatching(run)]);
    expect(notes.includes('coverage gate')).toBe(name.startsWith('goes'));
  });
});

test.each([
  ['jdbc:h2:mem:shop', /^mvn -B -ntp test$/],
  ['jdbc:tc:postgresql:///shop', /!AppTest/],
])('offline, a container library that nothing imports is judged by the address %s', async (address, run) => {
  const files = {
    ...pom('<dependencies><dependency><artifactId>testcontainers</artifactId></dependency></dependencies>'),
    'src/test/java/SumTest.java': 'class SumTest {}',
    'src/test/java/AppTest.java':
      'import org.springframework.boot.test.context.SpringBootTest;\n@SpringBootTest class AppTest {}',
    'src/test/resources/application.properties': `spring.datasource.url=${address}`,
  };
  expect((await detect(files, true)).checks).toMatchObject([{ run: expect.stringMatching(run), offline: true }]);
});

describe('a wrapper', () => {
  const jar = 'gradle/wrapper/gradle-wrapper.jar';
  const gradle = { 'build.gradle': '', gradlew: `java -jar "$HERE/${jar}"` };
  const byWrapper = ['sh gradlew check --continue --console=plain'];
  test.each([
    ['with its jar is used', { ...gradle, [jar]: '' }, byWrapper],
    ['that downloads its jar is used', { ...gradle, gradlew: `curl -o ${jar} "$FROM"` }, byWrapper],
    ['without its jar gives no check', gradle, []],
    ['gives way to the Gradle of CI', { ...gradle, ...ci('gradle check') }, [gradleCheck]],
    [
      'without its settings gives way to Maven',
      { ...pom(), mvnw: '. .mvn/wrapper/maven-wrapper.properties' },
      [mavenTest],
    ],
  ])('%s', async (_, files, runs) => {
    expect((await runsOf(files)).runs).toEqual(runs);
  });
});

describe('.NET', () => {
  const project = (items) => `<Project><ItemGroup>${items}</ItemGroup></Project>`;
  const withKit = (code, more) => ({
    'A.Tests/A.Tests.csproj': project('<ProjectReference Include="../TestKit/TestKit.csproj"/>'),
    'A.Tests/ATests.cs': `class ATests { [Fact] void A() { ${code} } }`,
    'TestKit/TestKit.csproj': project('<PackageReference Include="Respawn"/>'),
    'TestKit/Cleaner.cs': 'using Respawn;\nclass Cleaner {}',
    'TestKit/Site.cs': 'class Site : WebApplicationFactory<Program> {}',
    'TestKit/Paths.cs': '/// Not for Cleaner.\nclass Paths {}',
    ...ci('dotnet test A.Tests'),
    ...more,
  });
  test.each([
    ['a plain helper', withKit('new Paths();'), true],
    ['the helper that empties a database', withKit('new Cleaner();'), false],
    ['the helper that starts the application', withKit('new Site();'), false],
    ['helpers that a global import hides', withKit('', { 'TestKit/Usings.cs': 'global using Respawn;' }), false],
    ['steps that a framework finds', withKit('', { 'TestKit/Steps.cs': '[Binding] class Steps {}' }), false],
  ])('judges tests with %s', async (_, files, isTaken) => {
    expect((await runsOf(files)).runs.some((run) => run.startsWith('dotnet test'))).toBe(isTaken);
  });

  const compare = 'dotnet ef migrations has-pending-model-changes';
  const job = {
    strategy: { matrix: { context: ['Orders', 'Stock'] } },
    steps: ['dotnet build -c Release', `${compare} -c \${{ matrix.context }} --verbose`],
  };
  const comparisons = async (main) =>
    (await detect({ 'Shop.csproj': project(''), ...workflow({ main }) })).checks.filter(({ run }) =>
      run.startsWith(compare),
    );

  test('compares each model with its migrations, after the build', async () => {
    expect(await comparisons(job)).toMatchObject(
      ['Orders', 'Stock'].map((name) => ({
        run: `${compare} -c ${name} --configuration Release --no-build`,
        after: ['build'],
        offline: 'if-possible',
      })),
    );
  });

  test('but not if CI does so beside a database', async () => {
    expect(await comparisons({ ...job, services: { db: { image: 'postgres' } } })).toEqual([]);
  });
});
