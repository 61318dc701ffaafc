// Tests on the JVM run offline, or else only where they are shown to be plain.
import { describe, expect, test } from 'vitest';
import { ci, detect, workflow } from './detect.js';

const pom = (library, more = '') =>
  `<project><dependencies><dependency><artifactId>${library}</artifactId></dependency></dependencies>${more}</project>`;
const source = (set, name, code = '', pack = 'shop') => ({
  [`src/${set}/java/${pack}/${name}.java`]: `package ${pack};\n${code.includes('class ') ? code : `${code}\nclass ${name} {}`}\n`,
});
const sum = source('test', 'SumTest', 'import static org.junit.jupiter.api.Assertions.assertEquals;');
const slice = 'import org.springframework.boot.test.autoconfigure.orm.jpa.DataJpaTest;';
const shop = { 'pom.xml': pom('mysql-connector-j'), ...sum, ...source('test', 'OrderTest', slice) };
const only = (names) => `mvn -B -ntp test "-Dtest=${names}" -Dsurefire.failIfNoSpecifiedTests=false`;
const checkOf = async (files, canRunOffline) => (await detect(files, canRunOffline)).checks.at(-1);

describe('on a machine that can run offline', () => {
  test.each([
    ['that may get to a database', {}, true],
    ['that a bare job runs', ci('mvn test'), 'if-possible'],
  ])("Maven's tests %s are all taken", async (_, files, offline) => {
    expect(await checkOf({ ...shop, ...files }, true)).toMatchObject({ run: 'mvn -B -ntp test', offline });
  });

  test.each([
    ['in its own process', '<properties><forkCount>0</forkCount></properties>'],
    ['as another property says', `<properties><forkCount>\${forks}</forkCount></properties>`],
    ['with another Java', '<build><plugins><plugin><jvm>java</jvm></plugin></plugins></build>'],
    [
      'with a toolchain',
      '<build><plugins><plugin><artifactId>maven-toolchains-plugin</artifactId></plugin></plugins></build>',
    ],
  ])('only the plain ones are taken if Maven runs them %s', async (_, settings) => {
    const files = {
      ...shop,
      'pom.xml': pom('postgresql', '<modules><module>api</module></modules>'),
      'api/pom.xml': pom('a', settings),
    };
    expect(await checkOf(files, true)).toMatchObject({
      run: expect.stringContaining('"-Dtest=SumTest*"'),
      offline: undefined,
    });
  });
});

describe('with the network', () => {
  const opens = 'class Db { Object open() { return DriverManager.getConnection(url); } }';
  test.each([
    ['a base class', { ...source('test', 'Base', slice), ...source('test', 'ATest', 'class ATest extends Base {}') }],
    [
      'an annotation',
      { ...source('test', 'Stored', slice, 'kit'), ...source('test', 'ATest', 'import kit.*;\n@Stored') },
    ],
    ['a library that is not known', source('test', 'ATest', 'import com.acme.testing.Fixture;')],
    ['a name that is spelled out', source('test', 'ATest', '@io.quarkus.test.junit.QuarkusTest')],
    [
      'the program',
      {
        ...source('main', 'Db', opens),
        ...source('main', 'Orders', 'class Orders { Db db; }'),
        ...source('test', 'ATest', 'class ATest { Orders orders; }'),
      },
    ],
    [
      "a function of Kotlin's",
      {
        'src/main/kotlin/Tools.kt': 'package shop\nfun <T> List<T>.stored() = HikariDataSource(settings)\n',
        'src/test/kotlin/ATest.kt': 'package shop\nclass ATest { val all = items.stored() }\n',
      },
    ],
    ['a name that starts as that of another', { ...source('test', 'ATest'), ...source('test', 'ATestOnDisk', slice) }],
    ['an integration test of that name', { ...source('test', 'ATest'), ...source('test', 'ATestIT') }],
    ['code that is commented out', { 'src/test/java/shop/ATest.java': '// class ATest {}\n' }],
  ])('a test is not plain through %s', async (_, files) => {
    expect((await checkOf({ ...shop, ...files })).run).toBe(only('SumTest*'));
  });

  test.each([
    [
      'mocks a repository',
      {
        ...source('main', 'Orders', 'import org.springframework.data.mongodb.repository.MongoRepository;'),
        ...source('test', 'ATest', 'import org.mockito.Mock;\nclass ATest { @Mock Orders orders; }'),
      },
    ],
    [
      'uses a name that another package has too',
      { ...source('main', 'Db', opens, 'store'), ...source('test', 'ATest', 'class ATest { Db db; }') },
    ],
  ])('a test is plain that %s', async (_, files) => {
    expect((await checkOf({ ...shop, ...files })).run).toBe(only('ATest*,SumTest*'));
  });

  const many = Array.from({ length: 31 }, (_, at) => source('test', `Price${at}Test`, '', 'prices'));
  const withServer = { services: { db: { image: 'redis' } }, steps: ['mvn test'] };
  const listener = {
    'src/test/resources/META-INF/services/org.junit.platform.launcher.TestExecutionListener': 'shop.OrderTest\n',
  };
  test.each([
    ['the build has no driver', { 'pom.xml': pom('h2') }, 'mvn -B -ntp test'],
    ['all tests are plain', source('test', 'OrderTest'), 'mvn -B -ntp test'],
    ['a bare job runs the tests', ci('mvn verify'), 'mvn -B -ntp test'],
    ['a bare job skips them', ci('mvn verify -DskipTests'), only('SumTest*')],
    ['their job has a server', workflow({ test: withServer }), only('SumTest*')],
    ['a bare job may start containers', { ...ci('mvn test'), 'pom.xml': pom('testcontainers') }, only('SumTest*')],
    ['many are plain', Object.assign({}, ...many), only('prices/*,SumTest*')],
    ['none is plain', source('test', 'SumTest', slice), 'mvn -B -ntp test-compile'],
    ['the runner starts a class that is not plain', listener, 'mvn -B -ntp test-compile'],
  ])('where %s', async (_, files, run) => {
    expect((await checkOf({ ...shop, ...files })).run).toBe(run);
  });

  const { 'pom.xml': _, ...sources } = shop;
  const inGradle = { ...sources, 'build.gradle': "dependencies { runtimeOnly 'org.postgresql:postgresql' }" };
  const gradleWith = (code) =>
    `mkdir -p .gradle && echo "allprojects { tasks.withType(Test).configureEach { ${code} } }" > .gradle/plain-tests.gradle && gradle check --continue --console=plain -I .gradle/plain-tests.gradle`;
  const onlySum = gradleWith("exclude { it.directory ? false : it.path.matches('(.*/)?(SumTest)[^/]*') == false }");
  test.each([
    ['there is no CI', {}, onlySum],
    ['a bare job runs other tasks', ci('gradle help'), onlySum],
    ['a bare job runs the tests', ci('gradle build'), 'gradle check --continue --console=plain'],
    ['none is plain', source('test', 'SumTest', slice), gradleWith('onlyIf { false }')],
  ])('Gradle stays online on any machine, where %s', async (_, files, run) => {
    expect(await checkOf({ ...inGradle, ...files }, true)).toMatchObject({ run, offline: undefined });
  });

  test('a note names a test that is left out', async () => {
    expect((await detect(shop)).notes.join()).toContain(
      'may get to a database server (src/test/java/shop/OrderTest.java), so it names the plain ones',
    );
  });
});
