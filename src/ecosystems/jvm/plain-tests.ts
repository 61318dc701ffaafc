/**
 * A framework can get to a database or start a container in more ways than reading finds. So where tests keep the network
 * and the build has the means, only those run that are shown to use nothing but plain code.
 */
import { posix } from 'node:path';
import { type SourceFiles, withoutComments } from '../choosing/source-files.ts';
import { maxExclusions } from '../choosing/suites/exclusions.ts';
import type { RunInCi, SuiteSigns } from '../choosing/suites/signs.ts';
import { type ProjectFiles, readMatching } from '../project-files.ts';
import { buildCode, filteredEndings } from './gradle-scripts.ts';
import { withOnlyGradleTests } from './gradle-tests.ts';
import { withOnlyMavenTests } from './maven-tests.ts';

export const databaseClient =
  /mongo|postgres|mysql|mariadb|mssql|ojdbc|r2dbc|redis(?!t)|jedis|lettuce|cassandra|neo4j|arangodb|couchbase|influxdb|(?:elastic|open)search|clickhouse/i;
const containerLibrary = /testcontainers|docker-?java|docker-compose-(?:rule|junit)|micronaut.test.resources/i;

/** The libraries that a plain test may use, by the starts of their names. */
const plainLibraries = [
  'java.(?!sql.Driver|net.(?:\\w*Socket|http))',
  '(?:javax|jakarta).(?:annotation|crypto|inject|persistence.\\w+Exception|servlet|validation|ws.rs.core|xml)',
  '(?:kotlin|kotlinx|groovy(?!.sql)|lombok|spock.lang|android|androidx|reactor.(?:core|test)|io.reactivex).',
  'org.(?:junit.(?!platform.suite|runners.Suite)|testng.|assertj.core|hamcrest|mockito|easymock|awaitility|skyscreamer)',
  'org.(?:slf4j|w3c|xml|junitpioneer|apache.logging|apache.hc.core5.http.(?:HttpStatus|HttpHeaders|ContentType)|json|jetbrains.annotations|jspecify|joda|mapstruct|instancio|bson|apache.commons.(?:lang|io|codec|collections))',
  '(?:io.mockk|io.kotest.(?!extensions)|app.cash.turbine|net.jqwik.api|net.datafaker|nl.jqno|io.jsonwebtoken|ch.qos.logback)',
  '(?:(?:com.fasterxml|tools).jackson|com.google.(?:common|gson|protobuf)|com.tngtech.archunit|io.micrometer.core|mu.K)',
  'org.springframework.(?:core|dao|data.domain|http|mock|ui|util|validation|web.(?!client|reactive.function.client|context.support))',
  'org.springframework.(?:test.util|test.web.servlet|context.ApplicationEvent|security.(?:access|authentication|core|crypto|oauth2.jwt))',
];
const isPlainLibrary = new RegExp(`^(?:${plainLibraries.join('|').replaceAll('.', '\\.')})`);

const startsSomething =
  /\b(?:SpringApplication(?:Builder)?|runApplication|Micronaut\.(?:run|build)|ApplicationContext\.run)\b|\b[A-Z]\w*ApplicationContext\(|["'](?:jdbc:tc:|docker[ "'])/;
/** The program's code may name entities and repositories, which do nothing until one of these gives them a connection. */
const connects =
  /\b(?:DriverManager|DataSourceBuilder|createEntityManagerFactory|buildSessionFactory|SqlSessionFactoryBuilder|Database\.connect|Jdbi\.create|Flyway\.configure)\b|\b[A-Z]\w*(?:DataSource|ConnectionFactory)\(|["'](?:jdbc:(?!h2:mem)|r2dbc:)/;
/** Where CI shows that only containers are in doubt, a test may use any library but these. */
const mayStartContainers =
  /^(?:org\.(?:springframework|jboss|junit|testng)|io\.(?:quarkus|micronaut|helidon|cucumber|kotest))\.|container|docker/i;
const connectingLibrary = /hikari|dbcp|c3p0|druid|ebean/;

const qualifiedName =
  /(?<=^import +(?:static +)?)\w+\.[\w.*]+|(?<![\w."])(?:org|com|io|net|javax?|jakarta)(?:\.[a-z]\w*)+\.[A-Z]\w*/gm;
const declaration =
  /^(?:@?\w+ )*(?:class|interface|enum|record|object|trait|typealias|(?:fun|va[lr])(?: <.*?>)?) (?:\w+(?:<.*?>)?\??\.)*(\w+)/gm;

interface Source {
  path: string;
  code: string;
  pack: string;
  /** What it declares at its top level. */
  names: string[];
}

/** Every command that runs a folder's tests asks for them. */
const known = new WeakMap<string[], Source[]>();

function sourcesOf({ project: files, all }: SourceFiles): Source[] {
  const sources =
    known.get(all) ??
    files
      .paths()
      .filter((path) => /(?:^|\/)src\/.*\.(?:java|kt|groovy|scala)$/.test(path))
      .map((path) => {
        const code = withoutComments(files.read(path));
        const pack = /^package ([\w.]+)/m.exec(code)?.[1] ?? '';
        const declared = [...code.matchAll(declaration)].map(([, name = '']) => name);
        return { path, code, pack, names: [...new Set([posix.parse(path).name, ...declared])] };
      });
  known.set(all, sources);
  return sources;
}

/** Those that are not plain themselves, and all that use one of them, however deep. */
function unclearAmong(sources: Source[], isForTests: (path: string) => boolean, isProven: boolean): Set<Source> {
  const packages = new Set(sources.map(({ pack }) => pack));
  const isOwn = (name: string): boolean =>
    [/\.[A-Z*].*/, /\.\w+$/].some((member) => packages.has(name.replace(member, '')));
  const isUnclear = (name: string, path: string): boolean => {
    if (isForTests(path)) return !isPlainLibrary.test(name) && (!isProven || mayStartContainers.test(name));
    const isClient = databaseClient.test(name) && !name.startsWith('org.springframework.data.');
    return containerLibrary.test(name) || (!isProven && (isClient || connectingLibrary.test(name)));
  };
  const unclear = new Set(
    sources.filter(
      ({ path, code }) =>
        startsSomething.test(code) ||
        (!isProven && connects.test(code)) ||
        code.match(qualifiedName)?.some((name) => !isOwn(name) && isUnclear(name, path)),
    ),
  );
  return withUsers(unclear, sources);
}

function withUsers(used: Set<Source>, sources: Source[]): Set<Source> {
  const users = new Map(sources.flatMap(({ names }) => names.map((name): [string, Source[]] => [name, []])));
  for (const source of sources) for (const word of new Set(source.code.match(/\w+/g))) users.get(word)?.push(source);
  const sees = (user: Source, pack: string, name: string): boolean =>
    user.pack === pack ||
    (user.code.includes(pack) && [name, '*', '_', '{'].some((end) => user.code.includes(`${pack}.${end}`)));
  for (const { pack, names } of used)
    for (const name of names)
      for (const user of users.get(name) ?? []) if (!used.has(user) && sees(user, pack, name)) used.add(user);
  return used;
}

/** The settings and libraries with which a framework starts containers that no code names. */
const startsUnasked = /:tc:|testcontainers|quarkus|micronaut|playtika|zonky|spring.boot.docker|docker\W+compose/i;
const isFoundByFramework = /@(?:\w*Configuration|\w*Component|Service|Bean|AutoScan)\b|ProjectConfig\b/;

/** Whether only tests that Gradle's own filter leaves out can get to a container, by themselves or through a base class. */
function filtersContainers(project: ProjectFiles, sources: Source[], build: string): boolean {
  const endings = filteredEndings(project);
  const settings = readMatching(project, /(?:^|\/)src\/.*(?:\.(?:properties|ya?ml|factories)$|META-INF\/)/);
  if (endings.length === 0 || startsUnasked.test(settings + build.replace(/testcontainers/gi, ''))) return false;
  const starts = ({ code }: Source): boolean => containerLibrary.test(code) || /:tc:|["']docker[ "']/.test(code);
  const users = [...withUsers(new Set(sources.filter(starts)), sources)];
  const isKeptOut = ({ path, code, names }: Source): boolean =>
    path.startsWith('src/test/') &&
    !isFoundByFramework.test(code) &&
    names.every((name) => endings.some((end) => name.endsWith(end)) || code.includes(`abstract class ${name}`));
  return users.length > 0 && users.every(isKeptOut);
}

/** Patterns such as `SumTest*` and `shop/prices/*`, which match none of the `others`. A package goes whole only to keep the list short. */
function patternsFor(tests: Source[], others: Source[]): string[] {
  const taken = others.flatMap(({ names }) => names);
  const isFree = (pack: string): boolean => !others.some((other) => `.${other.pack}.`.includes(`.${pack}.`));
  const patterns = tests.flatMap(({ path, pack }) => {
    const { name } = posix.parse(path);
    if (tests.length > maxExclusions && pack && isFree(pack)) return `${pack.replaceAll('.', '/')}/*`;
    // The star is for nested classes.
    return /^\w+$/.test(name) && !taken.some((other) => other.startsWith(name)) ? `${name}*` : [];
  });
  // Windows takes a command of about 8,000 characters.
  const isPackage = (pattern: string): number => Number(pattern.includes('/'));
  return [...new Set(patterns)].sort((a, b) => isPackage(b) - isPackage(a)).slice(0, 3 * maxExclusions);
}

const picksTests =
  / (?:(?:-x|--exclude-task) (?:\S*test|check)\b|-pl|--(?:tests|projects)|-[DP]\S*(?:skip|test|groups))/i;

/** Whether CI's settings may give tests another database than the one that they have here. */
export const changesSettings = (files: ProjectFiles): boolean =>
  /\b(?:spring|quarkus)[._]|datasource|application[\w-]*\.(?:prop|ya?ml)/i.test(files.automation());

const runsAllTests = (line: string): boolean =>
  / (?:test|check|build|package|verify|install)(?: |$)/.test(line) && !picksTests.test(line);

const isRunWholeAndBare = ({ runs }: RunInCi): boolean =>
  runs.some(({ isBare, isSame, command }) => isBare && (isSame || runsAllTests(command.words.join(' '))));

export const onlyPlainTests: SuiteSigns['sparing'] = (suite, ci) => {
  if ('isOffline' in suite && suite.isOffline) return undefined;
  const { command, files, tests } = suite;
  const { project } = files;
  const isMaven = command.words[0] === 'mvn';
  const build = isMaven
    ? readMatching(project, /(?:^|\/)pom\.xml$/).replace(/<!--[\s\S]*?-->/g, '')
    : `${buildCode(project)}\n${withoutComments(readMatching(project, /\.versions\.toml$/))}`;
  // The machines of CI have Docker, so a bare job says nothing about containers.
  const hasContainers = containerLibrary.test(build);
  const isProven = isRunWholeAndBare(ci) && !changesSettings(project);
  if (!hasContainers && (isProven || !databaseClient.test(build))) return undefined;

  const sources = sourcesOf(files);
  const runsOnlyTest = !isMaven && !command.words.some((word) => /(?:check|build|\wTests?)$/.test(word));
  if (isProven && runsOnlyTest && filtersContainers(project, sources, build)) return undefined;
  const forTests = new Set([...files.sources, ...tests]);
  const isForTests = (path: string): boolean => forTests.has(path) || /(?:^|\/)src\/test\//.test(path);
  const unclear = unclearAmong(sources, isForTests, isProven);
  const others = [...unclear].filter(({ path }) => isForTests(path));
  if (others.length === 0) return undefined;
  // A runner starts these by itself, whichever tests it is given.
  const registered = readMatching(project, /\/META-INF\/services\/.*(?:junit|testng|spock)/);
  const runsAnyway =
    /\buseTestNG\b[^}]*\bsuite/.test(build) ||
    [...unclear].some(
      ({ code, pack, names }) =>
        /\b(?:AbstractProjectConfig|AutoScan)\b/.test(code) || registered.includes(`${pack}.${names[0]}`),
    );
  // A test that is commented out shows nothing of what it would use.
  const isPlain = (source: Source): boolean =>
    tests.includes(source.path) && !unclear.has(source) && /\bclass /.test(source.code);
  const plain = runsAnyway ? [] : sources.filter(isPlain);
  const forLaterPhase = sources.filter(({ path }) => /(?:IT|ITCase)\.\w+$/.test(path) && !tests.includes(path));
  const patterns = patternsFor(plain, [...others, ...forLaterPhase]);
  const means = [
    hasContainers && 'start containers',
    !isProven && databaseClient.test(build) && 'get to a database server',
  ]
    .filter(Boolean)
    .join(' or ');
  const [example] = [...others.filter(({ path }) => tests.includes(path)), ...others];
  const isListed = patterns.length > 0 && !command.words.includes('verify');
  const rest = isListed
    ? ', so it names the plain ones, to which you have to add new ones'
    : ', so they are only compiled';
  return {
    why: `has tests that may ${means} (${example?.path})${rest}`,
    narrow: (text) =>
      isMaven
        ? withOnlyMavenTests(
            text,
            patterns,
            others.map(({ path }) => path),
          )
        : withOnlyGradleTests(text, patterns),
  };
};
