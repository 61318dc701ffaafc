/** What one test needs besides the code: a browser, containers, a database, a server or a real service. */

import { startsProcess } from '../source-files.ts';
import { functionUsesCloud, takesAccount, usesCloudAccount } from './cloud-clients.ts';
import { type Evidence, passesAlone } from './evidence.ts';
import { type Circumstances, JudgedTest, mocksCalls, mocksModule } from './judged-test.ts';
import { mayCallBrowser, userReachedBy } from './library-users.ts';
import { callsLiveClient, sendsAnything, standIn } from './live-clients.ts';
import {
  changesHomeFolder,
  createsCloudResources,
  downloadsServer,
  holdsBrowserCommand,
  holdsContainerCommand,
  holdsInstallCommand,
  installsPackages,
  namesHomeFolder,
  opensPage,
  pathsWrittenBy,
  replacesProcesses,
  startsCluster,
  startsContainerTool,
  usesCluster,
} from './machine-use.ts';
import {
  isClientOfRunningApp,
  isMarkedLive,
  looksForService,
  mayDoWithoutServer,
  mayRequestLocalAddress,
  namesCredential,
  namesLocalHost,
  namesPublicAddress,
  opensPort,
  projectOfTests,
  readsCredential,
  readsOneOf,
  replacesNetwork,
  requestsLocalAddress,
  requestsPublicAddress,
  sendsBuiltRequest,
  startsServer,
  usesLocalServer,
  usesService,
} from './outside-services.ts';
import { connectsToPublicHost } from './public-hosts.ts';
import { usesSecret } from './secrets.ts';
import { mentionsServer } from './server-hints.ts';
import { replacesStore } from './shared-stores.ts';
import type { Suite } from './suite.ts';
import { maySkip, maySkipInCi } from './switches.ts';
import { isInEndToEndFolder, isNamedForServices, isNamedUnit } from './test-names.ts';

/** Answers with the file that shows it. */
type Question = (test: JudgedTest) => string | undefined;

const destructiveSql =
  /\b(?:query|execute|exec|raw|sql|text)\w*[(`][\s"'`]*[^\n]{0,30}\b(?:TRUNCATE|DELETE FROM|DROP (?:TABLE|SCHEMA|DATABASE))\b/i;

/** A unit test that passes with nothing beside it takes only harmless parts from its helpers. */
function directFiles(test: JudgedTest): string[] {
  const isAlone = isNamedUnit(test.path) && passesAlone(test.around.ci);
  return test.unmocked.filter((file) => !isAlone || file === test.path || test.isSetup(file));
}

const startsMigration = ({ suite, path }: JudgedTest, file: string): boolean =>
  file !== path && suite.files.changesLasting(file);

/** The test code that starts processes for real. */
const starters = (test: JudgedTest): string[] =>
  test
    .running(test.support)
    .filter((file) => test.suite.has(startsProcess, file) && !test.suite.has(replacesProcesses, file));

const drivesBrowser: Question = (test) =>
  userReachedBy(test, test.suite.signs.browser, (user) => mayCallBrowser(test, user)) ??
  test.where(holdsBrowserCommand, starters(test))[0] ??
  test.loaded.find((file) => test.suite.files.startsBrowserScript(file));

/** Of a test that waits for a switch, only the set-up runs. */
const reaches = (test: JudgedTest, library: RegExp | undefined): string | undefined =>
  test.isAsked ? userReachedBy(test, library) : test.firstWith(library, test.running(test.support));

const visitsPages: Question = (test) => {
  const file = test.firstWith(opensPage, test.running(test.support));
  return file && !/mock|fake|stub|\b(?:vi|jest)\.fn\b/i.test(test.context) ? file : undefined;
};

const fetchesServer: Question = (test) => reaches(test, downloadsServer);

/** Where single functions can be left out, they are asked one by one. */
const callsCloud: Question = (test) =>
  test.suite.signs.functionsOf
    ? undefined
    : test.online.find((file) => test.suite.has(takesAccount, file) && usesCloudAccount(test.code(file), test.context));

const startsContainers: Question = (test) =>
  reaches(test, test.suite.signs.containers) ??
  test.firstInUse(startsContainerTool, test.running(test.support)) ??
  test.firstInUse(holdsContainerCommand, starters(test));

const reachesCluster: Question = (test) =>
  reaches(test, startsCluster) ?? test.firstWith(usesCluster, test.running(test.support));

const reachesCloud: Question = (test) => test.firstWith(createsCloudResources, test.running(test.support));

const installs: Question = (test) =>
  test.firstWith(installsPackages, test.running(test.unmocked)) ?? test.firstInUse(holdsInstallCommand, starters(test));

const changesTracked: Question = (test) => {
  const { files } = test.suite;
  const isTracked = (path: string): boolean => files.all.some((each) => `/${each}`.endsWith(`/${path}`));
  return test.running(test.support).find((file) => files.ask(pathsWrittenBy, file).some(isTracked));
};

const changesHome: Question = (test) =>
  test
    .running(test.unmocked)
    .find(
      (file) =>
        test.suite.has(namesHomeFolder, file) &&
        changesHomeFolder(test.code(file), test.context + test.suite.settings.text),
    );

const writesToDatabase: Question = (test) => {
  const files = test.around.sharesDatabase ? directFiles(test) : [];
  return (
    test.firstWith(test.suite.signs.database?.writes, files) ??
    test.firstWith(destructiveSql, files) ??
    files.find((file) => startsMigration(test, file))
  );
};

const drivesApplication = /["']supertest["']|\.inject\(\{/;

/** A test that sends requests through the whole application uses the database that the application connects to. */
const usesDatabaseOfApplication: Question = (test) => {
  const { ci, sharesDatabase } = test.around;
  if (!sharesDatabase || ci.run === 'yes' || !test.isAsked || !test.shows(drivesApplication) || test.shows(mocksCalls))
    return undefined;
  return test.firstWith(
    test.suite.signs.database?.writes,
    test.loaded.filter((file) => !test.support.includes(file)),
  );
};

/** A name is a weak sign. It counts for nothing if CI gets through the test without a server, and not by skipping it. */
const isNamedForDatabase: Question = (test) => {
  const { ci, secrets, sharesDatabase } = test.around;
  if (
    ci.isProven ||
    !sharesDatabase ||
    !test.isAsked ||
    !isNamedForServices(test.path) ||
    !test.unmocked.includes(test.path)
  )
    return undefined;
  const skippers = test.support.filter((file) => !test.isSetup(file) || /skip/i.test(test.code(file)));
  const needsNone = ci.run === 'yes' && !ci.hasDatabase && secrets.length === 0;
  return needsNone && !test.firstWith(mentionsServer, skippers) ? undefined : test.path;
};

const migrates: Question = (test) =>
  test.around.mayGetDatabase ? test.running(directFiles(test)).find((file) => startsMigration(test, file)) : undefined;

const usesSharedStore: Question = (test) =>
  !test.around.storeCalls || test.shows(replacesStore)
    ? undefined
    : test.firstWith(test.around.storeCalls, test.running(test.support));

const hasLiveMark: Question = (test) => {
  const { command, settings } = test.suite;
  const registered = command.words[0] === 'pytest' ? settings.text : '';
  return test.isOnline && isMarkedLive(test.path, test.code(test.path), registered) ? test.path : undefined;
};

const mayUseService = (code: string): boolean => namesCredential(code) || requestsPublicAddress(code);

const callsService: Question = (test) =>
  test
    .where(mayUseService, test.online)
    .find((file) => /test|spec|e2e/i.test(file) && usesService(test.code(file), test.context)) ??
  test
    .where(mayUseService, test.around.ci.isProven ? [] : test.realHelpers)
    .find((file) => readsCredential(test.code(file), test.context));

/** A test that skips without a key, without the network or in CI does its real work on a developer's machine, whatever others mock. */
const wakesUpHere: Question = (test) => {
  const { suite, path, isAsked } = test;
  if (!isAsked || suite.signs.functionsOf || !suite.files.ask(maySkip, path)) return undefined;
  const code = test.code(path);
  const isUnseen = maySkipInCi(code) && namesPublicAddress.test(code) && !suite.has(standIn, path);
  return isUnseen || connectsToPublicHost(code) || readsCredential(code, test.context) ? path : undefined;
};

const clientsOf = ({ suite, program }: JudgedTest): string[] =>
  program.filter((file) => suite.has(sendsAnything, file));

const callsServiceThroughProgram: Question = (test) =>
  test.isOnline && !test.shows(standIn)
    ? clientsOf(test).find((file) => callsLiveClient(test.suite.files, file, test.context))
    : undefined;

/** A mock in one test does nothing for the next. One that expects an error may never get as far as the request. */
const callsServiceBesideMocks: Question = (test) => {
  const { files, settings } = test.suite;
  if (!test.isAsked || !test.shows(standIn) || /disable.socket|block.network/.test(settings.text)) return undefined;
  const clients = clientsOf(test).filter((file) => callsLiveClient(files, file, test.code(test.path)));
  if (clients.length === 0 && !files.ask(mayUseService, test.path)) return undefined;
  const real = test.suite
    .testsIn(test.path)
    .filter(({ code, context }) => !standIn.test(context) && !/raises|throw|rejects|skip/i.test(code))
    .map(({ code }) => code)
    .join('\n');
  return usesService(real, test.context) || clients.some((file) => callsLiveClient(files, file, real))
    ? test.path
    : undefined;
};

const callsRunningApp: Question = (test) =>
  test
    .where(requestsLocalAddress, test.around.ci.isProven ? [] : test.online)
    .find(() => !test.shows(startsServer) && !startsServer.test(test.suite.settings.text));

/** A test that skips where nothing answers has not started what it asks. */
const probesRunningApp: Question = (test) => {
  const [file] = test.isOnline ? test.where(mayRequestLocalAddress, test.where(maySkip, [test.path])) : [];
  return file &&
    !test.shows(opensPort) &&
    !test.shows(startsProcess) &&
    /reachable|running|available/i.test(test.code(file))
    ? file
    : undefined;
};

const testsNeighbouringApp: Question = ({ suite, path, support, isOnline, around }) => {
  if (!isOnline || around.ci.isProven || !projectOfTests.test(suite.command.folder)) return undefined;
  const loaded = suite.files.reachedFrom(support).map((file) => suite.files.code(file));
  return isClientOfRunningApp(loaded.join('\n')) ? path : undefined;
};

/** CI would not hand over a secret that only goes to a mock, so one that the test reads outweighs its mocks. */
const readsSecret: Question = (test) => {
  if (!test.around.secrets.some((name) => test.code(test.path).includes(name))) return undefined;
  const shared = test.suite.signs.functionsOf?.(test.code(test.path)).rest ?? test.code(test.path);
  return test.isAsked && readsOneOf(test.around.secrets, shared, test.context) ? test.path : undefined;
};

/** A set-up file may load the whole application for a fixture that this test never asks for. */
function programInUse(test: JudgedTest): string[] {
  const { suite, path, support, program } = test;
  const isUsed = (file: string): boolean =>
    !test.isSetup(file) || !suite.signs.onlyOffers?.(test.code(file), test.code(path));
  return support.every(isUsed) ? program : support.filter(isUsed).flatMap((file) => suite.files.importsOf(file));
}

const loadsUserOfSecret: Question = (test) => {
  const { suite, path, around } = test;
  if (around.secrets.length === 0 || !test.isOnline) return undefined;
  const files = isNamedUnit(path)
    ? directFiles(test)
    : [...test.online, ...suite.files.reachedFrom(programInUse(test))];
  return files.find((file) => around.secrets.some((name) => usesSecret(test.code(file), name)));
};

/** What tests would do, in words that follow "tests that", with the questions that show it. */
const hazards: [string, ...Question[]][] = [
  ['drive a browser', drivesBrowser, visitsPages],
  ['download a database server', fetchesServer],
  ['start containers', startsContainers],
  ['use a Kubernetes cluster', reachesCluster],
  ['create resources in a cloud', reachesCloud],
  ['install packages', installs],
  ['change files that git tracks', changesTracked],
  ['change files in your home folder', changesHome],
  ['use a database, and no sign of one of their own', writesToDatabase, usesDatabaseOfApplication],
  ['migrate a database', migrates],
  ['use a cache or a queue, and no sign of one of their own', usesSharedStore],
  [
    'use an outside service',
    hasLiveMark,
    callsService,
    wakesUpHere,
    callsServiceThroughProgram,
    callsServiceBesideMocks,
    callsCloud,
  ],
  ['send requests to an application that they do not start', callsRunningApp, probesRunningApp, testsNeighbouringApp],
  ['get a credential in CI', readsSecret, loadsUserOfSecret],
  ['are named as integration or end-to-end tests, and may use a database or a service', isNamedForDatabase],
];

export function hazardOf(suite: Suite, path: string, around: Circumstances): string | undefined {
  const test = new JudgedTest(suite, path, around);
  for (const [deed, ...questions] of hazards)
    for (const question of questions) {
      const file = question(test);
      if (file) return `${deed} (${file})`;
    }
  return undefined;
}

/** The functions of an otherwise fit test file that reach a service. A mock in another function does not speak for them. */
export function liveFunctionsOf(suite: Suite, path: string, secrets: string[]): string[] {
  const mayUseCloud = suite.shows(takesAccount, path);
  if (
    !mayUseCloud &&
    !secrets.some((name) => suite.files.code(path).includes(name)) &&
    !suite.files.ask(mayUseService, path) &&
    !suite.has(namesPublicAddress, path)
  )
    return [];
  const context = suite.contextOf(path);
  const isLive = (code: string): boolean =>
    readsOneOf(secrets, code, context) ||
    (mayUseCloud && functionUsesCloud(code, context)) ||
    ((usesService(code, context) || sendsBuiltRequest(code) || (maySkipInCi(code) && namesPublicAddress.test(code))) &&
      !replacesNetwork.test(code) &&
      !/mock|fake|stub|server/i.test(code));
  const tests = suite.waits(path) ? [] : (suite.signs.functionsOf?.(suite.files.code(path)).tests ?? []);
  return tests.filter(({ code }) => isLive(code)).map(({ name }) => name);
}

/** A test that CI also runs without the server may pass there by skipping, and still use one wherever it answers. */
export function localServerOf(suite: Suite, test: string, own: Evidence, mayGetServer: boolean): string | undefined {
  const { support } = suite.filesOf(test);
  const { startsApplication } = suite.signs;
  if (own.isProven && !own.meetsServer) return undefined;
  if (suite.waits(test) || ![namesLocalHost, startsApplication].some((sign) => sign && suite.shows(sign, test)))
    return undefined;
  const context = suite.contextOf(test);
  const ci = { ...own, hasServer: mayGetServer && (!passesAlone(own) || mayDoWithoutServer(context)) };
  const isReal = ![replacesNetwork, mocksModule, mocksCalls].some((sign) => suite.shows(sign, test));
  const uses = (code: string): boolean =>
    (ci.hasServer && looksForService(code)) ||
    (isReal &&
      !own.isProven &&
      ((!suite.shows(opensPort, test) && usesLocalServer(code, ci)) ||
        (mayGetServer && !!startsApplication?.test(code))));
  const file = support.find(
    (path) => (startsApplication || suite.has(namesLocalHost, path)) && uses(suite.files.code(path)),
  );
  return file && `use a server that they do not start (${file})`;
}

/** A test that is named for more than the code stays only if CI shows that it needs no more. */
export function doubtAbout(suite: Suite, test: string, ci: Evidence): string | undefined {
  if (suite.waits(test)) return undefined;
  if (ci.isExcluded) return `CI leaves out where it has only the code (${test})`;
  const isEndToEnd = isInEndToEndFolder(`${suite.command.folder}/${test}`);
  if (!isEndToEnd && !isNamedForServices(test)) return undefined;
  if (isEndToEnd && ci.run === 'yes' && !ci.isBare)
    return `are end-to-end tests, and that CI runs only with a server, a browser or a secret (${test})`;
  if (ci.run === 'only others' || (ci.run === 'unknown' && isEndToEnd))
    return `are named as integration or end-to-end tests, and that CI does not run with the others (${test})`;
  // Whether a database is the tests' own is a question of its own.
  const isBesideServer = ci.run === 'yes' && ci.hasServer && !ci.hasDatabase;
  return isBesideServer ? `CI runs only beside a server (${test})` : undefined;
}
