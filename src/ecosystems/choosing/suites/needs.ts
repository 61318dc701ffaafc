/** What one test needs besides the code: a browser, containers, a database, a server or a real service. */
import { operationsInFile } from '../../harm.ts';
import { startsProcess } from '../source-files.ts';
import { type Evidence, passesAlone } from './evidence.ts';
import { createsCloudResources, installsPackages, startsContainerTool, usesCluster } from './machine-use.ts';
import {
  callsLiveClient,
  isClientOfRunningApp,
  isMarkedLive,
  projectOfTests,
  readsCredential,
  replacesNetwork,
  usesLocalServer,
  usesRunningApp,
  usesService,
} from './outside-services.ts';
import { usesSecret } from './secrets.ts';
import type { Suite } from './suite.ts';
import { isInEndToEndFolder, isNamedForServices, isNamedUnit } from './test-names.ts';

/** What is known of a test besides its code. */
export interface Circumstances {
  ci: Evidence;
  /** The variables in which CI hands secrets to tests. */
  secrets: string[];
  /** Nothing shows that a database which it uses is its own. */
  sharesDatabase: boolean;
  /** Some job of CI gives its runner a database server. */
  mayGetDatabase: boolean;
}

const mocksModule =
  /\b(?:vi|jest)\.(?:do|unstable_)?[mM]ock(?:Module)?\(|mock\.module\(|\b(?:esmock|quibble|proxyquire|mockery|testdouble)\b/;
const mocksCalls = /mockDeep|sinon|sqlmock|\bpatch\(/;
const destructiveSql =
  /\b(?:query|execute|exec|raw|sql|text)\w*[(`][\s"'`]*[^\n]{0,30}\b(?:TRUNCATE|DELETE FROM|DROP (?:TABLE|SCHEMA|DATABASE))\b/i;
/** Any word that hints at a server. Only code without one is taken to need none. */
export const mentionsServer =
  /database|(?<![a-z])(?:db|pg|dsn|orm|pool)(?![a-z])|sql|postgres|mongo|redis|prisma|drizzle|knex|sequelize|typeorm|gorm|diesel|supabase|elastic|opensearch|clickhouse|kafka|amqp|rabbit|memcache|cassandra|neo4j|(?:localhost|127\.0\.0\.1):\d|supertest|test-utils\/e2e/i;

export function mayReachServer(suite: Suite, test: string): boolean {
  const { files, signs } = suite;
  const { support, program } = suite.filesOf(test);
  // Its authors say that it needs nothing, whatever the program that it loads could do.
  if (isNamedUnit(test)) return support.some((path) => suite.setup.includes(path) && suite.has(mentionsServer, path));
  const reached = signs.reach?.(test, files) ?? files.reachedFrom(support);
  // A test that loads none of the program, or starts a process, gets to it in a way that is not seen.
  const isHidden = !signs.reach && (program.length === 0 || support.some((path) => suite.has(startsProcess, path)));
  return isHidden || isNamedForServices(test) || reached.some((path) => suite.has(mentionsServer, path));
}

export function hazardOf(suite: Suite, test: string, around: Circumstances): string | undefined {
  const { ci, secrets, sharesDatabase, mayGetDatabase } = around;
  const { browser, containers, database } = suite.signs;
  const { support, program } = suite.filesOf(test);
  const has = suite.has.bind(suite);
  const mocks = (path: string): boolean => has(mocksModule, path) || has(mocksCalls, path);
  const loaded = support.some((path) => has(mocksModule, path)) ? support : [...support, ...program];
  // What one test mocks, a set-up file may still do for real.
  const unmocked = support.some(mocks) ? support.filter((path) => path !== test && !mocks(path)) : support;
  const context = suite.contextOf(test);
  const isAsked = !suite.waits(test);
  // A name is a weak sign, which counts for nothing if CI gets through these tests without a server.
  const needsNoDatabase = ci.run === 'yes' && !ci.hasDatabase && secrets.length === 0 && !mentionsServer.test(context);
  const isSetup = (path: string): boolean => suite.setup.includes(path);
  const running = (paths: string[]): string[] => (isAsked ? paths : paths.filter(isSetup));
  // A unit test that passes with nothing beside it takes only harmless parts from its helpers.
  const direct =
    isNamedUnit(test) && passesAlone(ci) ? unmocked.filter((path) => path === test || isSetup(path)) : unmocked;
  const online = isAsked && !replacesNetwork.test(context) ? unmocked.filter((path) => !mocks(path)) : [];
  const callsOut = (path: string): boolean =>
    (path === test &&
      isMarkedLive(path, suite.files.code(path), suite.command.words[0] === 'pytest' ? suite.settings.text : '')) ||
    (/test|spec|e2e/i.test(path) && usesService(suite.files.code(path), context));
  const allLoaded = (): string[] => suite.files.reachedFrom(support).map((path) => suite.files.code(path));
  const callsApp = (path: string): boolean =>
    usesRunningApp(suite.files.code(path), context + suite.settings.text) ||
    (path === test && projectOfTests.test(suite.command.folder) && isClientOfRunningApp(allLoaded().join('\n')));
  const getsSecret = (path: string): boolean => secrets.some((name) => usesSecret(suite.files.code(path), name));
  const withSecrets = (): string[] =>
    isNamedUnit(test) ? direct : [...online, ...program, ...suite.files.reachedFrom(program)];
  const migrates = (path: string): boolean => path !== test && startsMigration(suite, path);
  const writes = (path: string): boolean =>
    (database?.writes && has(database.writes, path)) ||
    has(destructiveSql, path) ||
    (path === test && isNamedForServices(path) && isAsked && !needsNoDatabase) ||
    migrates(path);
  // What a test mocks says nothing about the client that its helper has logged in.
  const helpers = support.filter(
    (path) => isAsked && path !== test && !isSetup(path) && !mocks(path) && !has(replacesNetwork, path),
  );
  const signs: [string, string[], (path: string) => boolean][] = [
    ['drive a browser', loaded, (path) => has(browser, path) || suite.files.startsBrowserScript(path)],
    ['start containers', running(loaded), (path) => containers !== undefined && has(containers, path)],
    ['start containers', running(support), (path) => has(startsContainerTool, path)],
    ['use a Kubernetes cluster', running(support), (path) => has(usesCluster, path)],
    ['create resources in a cloud', running(support), (path) => has(createsCloudResources, path)],
    ['install packages', running(unmocked), (path) => has(installsPackages, path)],
    ['use a database, and no sign of one of their own', sharesDatabase ? direct : [], writes],
    ['migrate a database', mayGetDatabase ? running(direct) : [], migrates],
    ['use an outside service', online, callsOut],
    ['use an outside service', helpers, (path) => readsCredential(suite.files.code(path), context)],
    [
      'use an outside service',
      online.includes(test) ? program : [],
      (path) => callsLiveClient(suite.files.code(path), context),
    ],
    ['send requests to an application that they do not start', online, callsApp],
    ['get a credential in CI', secrets.length > 0 && online.includes(test) ? withSecrets() : [], getsSecret],
  ];
  for (const [deed, files, shows] of signs) {
    const file = files.find(shows);
    if (file) return `${deed} (${file})`;
  }
  return undefined;
}

export function localServerOf(suite: Suite, test: string, ci: Evidence): string | undefined {
  const { support } = suite.filesOf(test);
  const context = suite.contextOf(test);
  if (suite.waits(test) || [replacesNetwork, mocksModule, mocksCalls].some((sign) => sign.test(context)))
    return undefined;
  const file = support.find(
    (path) =>
      usesLocalServer(suite.files.code(path), context, ci) ||
      (ci.hasServer && suite.signs.startsApplication?.test(suite.files.code(path))),
  );
  return file && `use a server that they do not start (${file})`;
}

/** A test that is named for more than the code stays only if CI shows that it needs no more. */
export function doubtAbout(suite: Suite, test: string, ci: Evidence): string | undefined {
  if (!isNamedForServices(test) || suite.waits(test)) return undefined;
  if (ci.run === 'only others' || (ci.run === 'unknown' && isInEndToEndFolder(test)))
    return `are named as integration or end-to-end tests, and that CI does not run with the others (${test})`;
  // Whether a database is the tests' own is a question of its own.
  const isBesideServer = ci.run === 'yes' && ci.hasServer && !ci.hasDatabase;
  return isBesideServer ? `CI runs only beside a server (${test})` : undefined;
}

function startsMigration(suite: Suite, path: string): boolean {
  return operationsInFile(path, suite.command.folder, suite.reader).some(({ disposable }) => !disposable);
}
