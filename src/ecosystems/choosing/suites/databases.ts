/** Whether a suite needs a database server, whose it is, and which of the tests may get to it. */
import { posix } from 'node:path';
import { foldersAbove, foldersOf } from '../../../platform/paths.ts';
import { supportsTests } from '../source-files.ts';
import { awaitedBy, skipsWithout } from './address-variables.ts';
import { type Evidence, passesAlone } from './evidence.ts';
import { mocksCalls, mocksModule } from './judged-test.ts';
import { inMemory, ownDatabase, testVariable } from './own-database.ts';
import { replacesServer } from './replaced-servers.ts';
import {
  isMarkedForServer,
  leadsOutside,
  mayReachServer,
  mayUseServer,
  mentionsServer,
  plainlyUsesServer,
  serverAddress,
} from './server-hints.ts';
import type { RunInCi } from './signs.ts';
import type { Suite } from './suite.ts';
import { isNamedForServices } from './test-names.ts';

type EvidenceOf = (test: string) => Evidence;

export interface DatabaseUse {
  /** The project has a driver, and no framework that gives tests their own database. */
  mayShare: boolean;
  /** Something shows that the database of all the tests is their own. */
  isOwn: boolean;
  /** The tests that may get to a server which is not theirs, or `all` where that cannot be told. */
  onServer: string[] | 'all';
}

const fewIsOneIn = 10;
const namesServer = /\b(?:postgres(?:ql)?|mysql|mariadb|mongodb|redis|amqp|kafka|elasticsearch|clickhouse)\b/i;
/** Ruby's helpers load a whole folder with `Dir["spec/support/*.rb"]`. */
const loadsSupportFolder = /\bDir(?:\.glob)?[[(].*support/;

/** A manifest in JSON may only give a name to its folder. */
const declaresAny = /^\s*[^\s{]|ependencies"|"require/;

const manifestsOfTests = new WeakMap<string[], string>();

/**
 * In a workspace, the driver is a dependency of the package whose tests run. A folder that declares none, such as a project of
 * Nx, has those of the nearest manifest above. A list of requirements may take in others.
 */
export function manifestsOf({ tests, signs, files, command }: Suite): string {
  const known = manifestsOfTests.get(tests);
  if (known !== undefined) return known;
  const names = signs.manifests ?? signs.database?.manifests ?? [];
  const namesIn = (folder: string): string[] => names.map((name) => posix.join(folder, name));
  const nearest = foldersAbove(command.folder)
    .map((folder) => posix.relative(`/${command.folder}`, `/${folder}`))
    .find((folder) => namesIn(folder).some((path) => declaresAny.test(files.whole.code(path))));
  const paths = new Set([...foldersOf(tests).add(nearest || '.')].flatMap(namesIn));
  for (const path of paths)
    for (const other of files.whole.code(path).match(/(?<=^-r +)\w[\w./-]*/gm) ?? [])
      paths.add(posix.join(path, '..', other));
  const text = [...paths].map((path) => files.whole.code(path)).join('\n');
  manifestsOfTests.set(tests, text);
  return text;
}

/** The texts that apply to all the tests: the runner's settings and variables, set-up files and helpers. */
export function sharedTexts(suite: Suite): string[] {
  const { tests, files, command, settings } = suite;
  const support = [...new Set(tests.flatMap((test) => suite.filesOf(test).support.slice(1)))];
  const loadsFolder = support.some((path) => suite.has(loadsSupportFolder, path));
  const inFolder = loadsFolder ? files.sources.filter((path) => /^(?:spec|test)\/support\//.test(path)) : [];
  const variables = Object.entries(command.variables ?? {}).map(([name, value]) => `${name}="${value}"`);
  return [settings.text, ...variables, ...[...support, ...inFolder].map((path) => files.code(path))];
}

function mayShareDatabase(suite: Suite, manifests: string, evidence: EvidenceOf): boolean {
  const { database } = suite.signs;
  if (!database || database.own?.test(manifests)) return false;
  // No list of drivers is complete, so a test that loads or addresses the kind of server shows one too.
  const showsDriver = (test: string): boolean =>
    evidence(test).hasDatabase &&
    evidence(test).run === 'yes' &&
    suite
      .contextOf(test)
      .split('\n')
      .some((line) => namesServer.test(line) && (!suite.signs.importsAll || leadsOutside.test(line)));
  return database.driver.test(manifests) || suite.tests.some(showsDriver);
}

/** Whether CI's server seems to be there for something else: it has no tables yet, or is a cache that few tests name. */
function isServerIdle(suite: Suite, { runs }: RunInCi, manifests: string): boolean {
  if (runs.length === 0) return false;
  if (runs.every(({ precedesMigration }) => precedesMigration)) return true;
  const hasOnlyCache = !suite.signs.database?.driver.test(manifests.replace(/redis/gi, '')) && /redis/i.test(manifests);
  const naming = suite.tests.filter((test) => suite.shows(namesServer, test));
  return hasOnlyCache && suite.tests.length >= fewIsOneIn * Math.max(naming.length, 1);
}

/** Where the authors mark the tests that name a server, any other counts only if its own code or its fixtures hint at one. */
function markedUsers(suite: Suite, given: string[]): string[] | undefined {
  const isMarked = (test: string): boolean => !!suite.signs.isMarked?.(suite.files.code(test), suite.settings.text);
  const naming = given.filter((test) => suite.has(mentionsServer, test));
  if (naming.filter(isMarked).length * 2 <= naming.length) return undefined;
  const asksForOne = (test: string): boolean =>
    suite.shows(mentionsServer, test) && (suite.usedBy(test) ?? suite).shows(mentionsServer, test);
  return given.filter((test) => naming.includes(test) || isNamedForServices(test) || asksForOne(test));
}

/** The packages of the same workspace, which may lead to a server unseen. */
const unreadPackages = ({ signs }: Suite, manifests: string): string[] =>
  ((signs.siblingPackages && manifests.match(signs.siblingPackages)) || []).filter(
    (name) => !/\b(?:types|ui|icons|i18n|(?:ts)?config)$/.test(name),
  );

const withoutGuesses = (suite: Suite, tests: string[]): string[] =>
  suite.isOffline ? tests.filter((test) => plainlyUsesServer(suite, test)) : tests;

/** Those of the tests that may get to a server with the code that they use, and do not replace it. */
export function usingServer(suite: Suite, tests: string[]): string[] {
  const unread = unreadPackages(suite, manifestsOf(suite));
  const mayReach = (test: string): boolean =>
    unread.length > 0 || (mayReachServer(suite, test) && !replacesServer(suite, test));
  const users = withoutGuesses(suite, tests).filter((test) => mayReach(test) && mayUseServer(suite, test, unread));
  if (!suite.isOffline) return users;
  const insisting = users.filter((test) => skipsWithout(suite, test).length === 0);
  // Where most of them skip without the server, one that does not needs it only if it loads a client.
  const { connects = /^/ } = suite.signs;
  return insisting.length * 2 < users.length ? insisting.filter((test) => suite.shows(connects, test)) : insisting;
}

/** Which of the tests that are given a server may get to it. */
function usersOfServer(suite: Suite, ci: RunInCi, given: string[], manifests: string): string[] | 'all' {
  if (given.length === 0) return [];
  const hints = (test: string): boolean => suite.shows(mentionsServer, test);
  const marked = markedUsers(suite, given);
  if (marked) return withoutGuesses(suite, marked);
  if (suite.isOffline) return usingServer(suite, given);
  const isIdle = isServerIdle(suite, ci, manifests);
  if (suite.signs.hidesImports?.test(manifests) || (isIdle && unreadPackages(suite, manifests).length > 0))
    return isIdle
      ? given.filter((test) => isNamedForServices(test) || (hints(test) && !suite.has(/mock|stub/i, test)))
      : 'all';
  const users = given.filter((test) => mayReachServer(suite, test));
  // Unless some tests show what the server is for, any of them may use it.
  return isIdle || users.some(hints) ? usingServer(suite, given) : 'all';
}

/** A job without the server proves nothing about a test that has its address and cannot skip, if another job starts one. */
function insistsOnServer(suite: Suite, { runs }: RunInCi, test: string): boolean {
  const isStarted = runs.some(({ isSame, hasDatabase }) => isSame && hasDatabase);
  return isStarted && suite.shows(serverAddress, test) && !/skip|mock/i.test(suite.contextOf(test));
}

/** The runner may find tests where `init` finds none. */
const hasUnseenTests = ({ tests, files }: Suite): boolean =>
  tests.length === 0 && files.sources.some((path) => supportsTests.test(path));

/** The program's code is not read, so where most tests hint at CI's server, the others may well get to it too. */
function usersThroughClient(suite: Suite, manifests: string, evidence: EvidenceOf): string[] | 'all' {
  const { databaseClient, startsApplication } = suite.signs;
  if (!databaseClient?.test(manifests)) return [];
  const users = suite.tests.filter(
    (test) =>
      evidence(test).hasDatabase &&
      [evidence(test).run === 'yes' && mentionsServer, startsApplication].some(
        (sign) => sign && suite.shows(sign, test),
      ),
  );
  return users.length * 2 > suite.tests.length ? 'all' : users;
}

const addressVariable = /\b(?:(?:DB|DATABASE|POSTGRES|PG|MYSQL|MONGO(?:DB)?)_(?:UR[LI]|HOST)|PGHOST|\w*_DSN)\b/;
const readsOtherAddress = new RegExp(
  String.raw`(?:["']|(?:env|settings|config)\.)(?!\w*TEST)${addressVariable.source}`,
);

/** Whether a test or its helpers look for a database themselves, and the test replaces nothing. */
function turnsToDatabase(suite: Suite, test: string): boolean {
  const { connects, database } = suite.signs;
  const isReal = ![mocksModule, mocksCalls].some((sign) => suite.has(sign, test));
  // One that knows no other address skips, since the check does not give it that one.
  const signs =
    awaitedBy(suite, test).length > 0
      ? [readsOtherAddress, serverAddress]
      : [addressVariable, testVariable, serverAddress, connects, database?.writes];
  return isReal && signs.some((sign) => sign && suite.shows(sign, test));
}

/** The authors' own marks count whatever the code shows, unless a framework sees to the database. */
export function databaseUseOf(suite: Suite, ci: RunInCi, evidence: EvidenceOf): DatabaseUse {
  const manifests = manifestsOf(suite);
  const use = useShownByCode(suite, ci, evidence, manifests);
  if (use.onServer === 'all' || suite.signs.database?.own?.test(manifests)) return use;
  const isMarked = (test: string): boolean =>
    evidence(test).hasDatabase && isMarkedForServer(suite, test) && !suite.shows(inMemory, test);
  return { ...use, onServer: [...new Set([...use.onServer, ...suite.tests.filter(isMarked)])] };
}

function useShownByCode(suite: Suite, ci: RunInCi, evidence: EvidenceOf, manifests: string): DatabaseUse {
  // A framework makes a database for its tests, but does that on the server.
  if (ci.isTiedToServer && suite.signs.database?.own?.test(manifests))
    return { mayShare: false, isOwn: true, onServer: 'all' };
  if (!mayShareDatabase(suite, manifests, evidence))
    return { mayShare: false, isOwn: true, onServer: usersThroughClient(suite, manifests, evidence) };
  const own = ownDatabase(suite, sharedTexts(suite));
  const use = { mayShare: true, isOwn: own !== undefined };
  if (own === 'named' && !ci.taskWithServer) {
    // A database of their own is still on a server that nothing here starts, and the sign of one may be wrong.
    const given = suite.tests.filter((test) => evidence(test).hasDatabase && turnsToDatabase(suite, test));
    return { ...use, onServer: usingServer(suite, given) };
  }
  if (own !== 'named' && ci.usual.hasDatabase && hasUnseenTests(suite)) return { ...use, onServer: 'all' };
  // CI would not start a server for tests that all keep their data in memory. And a container of their own is not there without its task.
  const isGiven = (test: string): boolean =>
    ci.taskWithServer ? !passesAlone(evidence(test)) : evidence(test).hasDatabase || insistsOnServer(suite, ci, test);
  return { ...use, onServer: usersOfServer(suite, ci, suite.tests.filter(isGiven), manifests) };
}
