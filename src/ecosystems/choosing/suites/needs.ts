/** What one test needs besides the code: a browser, containers, a database, a server or a real service. */
import { operationsInFile } from '../../harm.ts';
import { startsProcess } from '../source-files.ts';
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
  waitsForRequest,
} from './outside-services.ts';
import type { RunInCi } from './signs.ts';
import type { Suite } from './suite.ts';

const mocksModule =
  /\b(?:vi|jest)\.(?:do|unstable_)?[mM]ock(?:Module)?\(|mock\.module\(|\b(?:esmock|quibble|proxyquire|mockery|testdouble)\b/;
const mocksCalls = /mockDeep|sinon|sqlmock|\bpatch\(/;
const startsContainerTool =
  /\b(?:exec\w*|spawn\w*|Command\w*|run|check_call|Popen)\((?:\w+, )?\[?["'`](?:docker|podman|kubectl|kind|helm)[ "'`-]/;
const destructiveSql =
  /\b(?:query|execute|exec|raw|sql|text)\w*[(`][\s"'`]*[^\n]{0,30}\b(?:TRUNCATE|DELETE FROM|DROP (?:TABLE|SCHEMA|DATABASE))\b/i;
/** Any word that hints at a server. Only code without one is taken to need none. */
export const mentionsServer =
  /database|(?<![a-z])(?:db|pg|dsn|orm|pool)(?![a-z])|sql|postgres|mongo|redis|prisma|drizzle|knex|sequelize|typeorm|gorm|diesel|supabase|elastic|opensearch|clickhouse|kafka|amqp|rabbit|memcache|cassandra|neo4j|(?:localhost|127\.0\.0\.1):\d|supertest|test-utils\/e2e/i;
/** A folder of integrations is a part of the program. */
const namedForServices = /integration(?!s\/)|e2e/;

export function mayReachServer(suite: Suite, test: string): boolean {
  const { files, signs } = suite;
  const { support, program } = suite.filesOf(test);
  const reached = signs.reach?.(test, files) ?? files.reachedFrom(support);
  // A test that loads none of the program, or starts a process, gets to it in a way that is not seen.
  const isHidden = !signs.reach && (program.length === 0 || support.some((path) => suite.has(startsProcess, path)));
  return isHidden || namedForServices.test(test) || reached.some((path) => suite.has(mentionsServer, path));
}

/** False for a test that waits for a switch which the command does not set. */
function isSwitchedOn(suite: Suite, test: string): boolean {
  return !waitsForRequest(suite.files.code(test), JSON.stringify([suite.command, suite.settings.text]));
}

export function hazardOf(suite: Suite, test: string, sharesDatabase: boolean, ci: RunInCi): string | undefined {
  const { browser, containers, database } = suite.signs;
  const { support, program } = suite.filesOf(test);
  const has = suite.has.bind(suite);
  const mocks = (path: string): boolean => has(mocksModule, path) || has(mocksCalls, path);
  const loaded = support.some((path) => has(mocksModule, path)) ? support : [...support, ...program];
  // What one test mocks, a set-up file may still do for real.
  const unmocked = support.some(mocks) ? support.filter((path) => path !== test && !mocks(path)) : support;
  const context = suite.contextOf(test);
  const isAsked = isSwitchedOn(suite, test);
  // A name is a weak sign, which counts for nothing if CI gets through these tests without a server.
  const passesAlone = ci.isSeen && !ci.hasDatabase && ci.secrets.length === 0 && !mentionsServer.test(context);
  const online = isAsked && !replacesNetwork.test(context) ? unmocked.filter((path) => !mocks(path)) : [];
  const callsOut = (path: string): boolean =>
    (path === test &&
      isMarkedLive(path, suite.files.code(path), suite.command.words[0] === 'pytest' ? suite.settings.text : '')) ||
    (/test|spec|e2e/i.test(path) && usesService(suite.files.code(path), context));
  const allLoaded = (): string[] => suite.files.reachedFrom(support).map((path) => suite.files.code(path));
  const callsApp = (path: string): boolean =>
    usesRunningApp(suite.files.code(path), context + suite.settings.text) ||
    (path === test && projectOfTests.test(suite.command.folder) && isClientOfRunningApp(allLoaded().join('\n')));
  const getsSecret = (path: string): boolean => ci.secrets.some((name) => suite.files.code(path).includes(name));
  const writes = (path: string): boolean =>
    (database?.writes && has(database.writes, path)) ||
    has(destructiveSql, path) ||
    (path === test && namedForServices.test(path) && isAsked && !passesAlone) ||
    (path !== test && startsMigration(suite, path));
  // What a test mocks says nothing about the client that its helper has logged in.
  const helpers = support.filter(
    (path) => isAsked && path !== test && !suite.setup.includes(path) && !mocks(path) && !has(replacesNetwork, path),
  );
  const signs: [string, string[], (path: string) => boolean][] = [
    ['drive a browser', loaded, (path) => has(browser, path) || suite.files.startsBrowserScript(path)],
    ['start containers', loaded, (path) => containers !== undefined && has(containers, path)],
    ['start containers', support, (path) => has(startsContainerTool, path)],
    ['use a database, and no sign of one of their own', sharesDatabase ? unmocked : [], writes],
    ['use an outside service', online, callsOut],
    ['use an outside service', helpers, (path) => readsCredential(suite.files.code(path), context)],
    [
      'use an outside service',
      online.includes(test) ? program : [],
      (path) => callsLiveClient(suite.files.code(path), context),
    ],
    ['send requests to an application that they do not start', online, callsApp],
    ['get a credential in CI', online.includes(test) ? [...online, ...program] : [], getsSecret],
  ];
  for (const [deed, files, shows] of signs) {
    const file = files.find(shows);
    if (file) return `${deed} (${file})`;
  }
  return undefined;
}

export function localServerOf(suite: Suite, test: string, ci: RunInCi): string | undefined {
  const { support } = suite.filesOf(test);
  const context = suite.contextOf(test);
  if (!isSwitchedOn(suite, test) || [replacesNetwork, mocksModule, mocksCalls].some((sign) => sign.test(context)))
    return undefined;
  const file = support.find(
    (path) =>
      usesLocalServer(suite.files.code(path), context, ci) ||
      (ci.hasServer && suite.signs.startsApplication?.test(suite.files.code(path))),
  );
  return file && `use a server that they do not start (${file})`;
}

function startsMigration(suite: Suite, path: string): boolean {
  return operationsInFile(path, suite.command.folder, suite.reader).some(({ disposable }) => !disposable);
}
