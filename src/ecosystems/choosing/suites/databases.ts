/** Whether a suite needs a database server, whose it is, and which of the tests may get to it. */
import { posix } from 'node:path';
import { foldersOf } from '../../../platform/paths.ts';
import { supportsTests } from '../source-files.ts';
import { type Evidence, passesAlone } from './evidence.ts';
import { ownDatabase } from './own-database.ts';
import { mayReachServer, mentionsServer } from './server-hints.ts';
import type { RunInCi } from './signs.ts';
import type { Suite } from './suite.ts';

type EvidenceOf = (test: string) => Evidence;

export interface DatabaseUse {
  /** The project has a driver, and no framework that gives tests their own database. */
  mayShare: boolean;
  /** Something shows that the database of all the tests is their own. */
  isOwn: boolean;
  /** The tests that may get to a server which is not theirs, or `all` where that cannot be told. */
  onServer: string[] | 'all';
}

const namesServer = /\b(?:postgres(?:ql)?|mysql|mariadb|mongodb|redis|amqp|kafka|elasticsearch|clickhouse)\b/i;
/** Ruby's helpers load a whole folder with `Dir["spec/support/*.rb"]`. */
const loadsSupportFolder = /\bDir(?:\.glob)?[[(].*support/;

/** In a workspace, the driver is a dependency of the package whose tests run. */
export const manifestsOf = ({ tests, signs, files }: Suite): string =>
  [...foldersOf(tests).add('.')]
    .flatMap((folder) => signs.database?.manifests.map((name) => files.code(posix.join(folder, name))) ?? [])
    .join('\n');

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
  // No list of drivers is complete, so a test that names the kind of server shows one too.
  const showsDriver = (test: string): boolean =>
    evidence(test).hasDatabase && evidence(test).run === 'yes' && namesServer.test(suite.contextOf(test));
  return database.driver.test(manifests) || suite.tests.some(showsDriver);
}

/** Which of the tests that are given a server may get to it. */
function usersOfServer(suite: Suite, given: string[], manifests: string): string[] | 'all' {
  if (given.length === 0) return [];
  if (suite.signs.hidesImports?.test(manifests)) return 'all';
  const users = given.filter((test) => mayReachServer(suite, test));
  // Unless some tests show what the server is for, any of them may use it.
  return users.some((test) => mentionsServer.test(suite.contextOf(test))) ? users : 'all';
}

/** The runner may find tests where `init` finds none. */
const hasUnseenTests = ({ tests, files }: Suite): boolean =>
  tests.length === 0 && files.sources.some((path) => supportsTests.test(path));

export function databaseUseOf(suite: Suite, ci: RunInCi, evidence: EvidenceOf): DatabaseUse {
  const manifests = manifestsOf(suite);
  if (!mayShareDatabase(suite, manifests, evidence)) return { mayShare: false, isOwn: true, onServer: [] };
  const own = ownDatabase(suite.files, suite.tests, sharedTexts(suite));
  const use = { mayShare: true, isOwn: own !== undefined };
  if (own !== 'named' && ci.usual.hasDatabase && hasUnseenTests(suite)) return { ...use, onServer: 'all' };
  // CI would not start a server for tests that all keep their data in memory. And a container of their own is not there without its task.
  const isGiven = (test: string): boolean =>
    ci.taskWithServer ? !passesAlone(evidence(test)) : own !== 'named' && evidence(test).hasDatabase;
  return { ...use, onServer: usersOfServer(suite, suite.tests.filter(isGiven), manifests) };
}
