/** What one test needs besides the code: a browser, containers, a database, a server or a real service. */
import { startsProcess } from '../source-files.ts';
import { skipsWithout } from './address-variables.ts';
import {
  isNamedForDatabase,
  migrates,
  usesDatabaseOfCi,
  usesSharedStore,
  wipesConfiguredDatabase,
  writesToDatabase,
} from './database-use.ts';
import type { Evidence, Standing } from './evidence.ts';
import { type Circumstances, JudgedTest, type Question } from './judged-test.ts';
import {
  changesHome,
  drivesBrowser,
  endsProcesses,
  fetchesServer,
  installs,
  reachesCloud,
  reachesCluster,
  startsContainers,
  visitsPages,
} from './machine-use.ts';
import { opensPort } from './outside-services.ts';
import { inMemory } from './own-database.ts';
import { plainlyUsesServer } from './server-hints.ts';
import {
  callsCloud,
  callsPublicAddress,
  callsRunningApp,
  callsServiceThroughProgram,
  changesService,
  hasLiveMark,
  isProgram,
  loadsUserOfSecret,
  probesRunningApp,
  readsSecret,
  runsAgainstService,
  sendsMail,
  testsNeighbouringApp,
  usesKey,
  usesServerHere,
  wakesUpHere,
} from './service-use.ts';
import type { Suite } from './suite.ts';
import { holdsIntegrationTests, isInEndToEndFolder, isNamedForServices } from './test-names.ts';
import { changesTracked } from './tracked-writes.ts';

/** What tests would do, in words that follow "tests that". */
const deeds = {
  browser: 'drive a browser',
  download: 'download a database server',
  containers: 'start containers',
  hiddenContainers: 'may start containers',
  cluster: 'use a Kubernetes cluster',
  cloud: 'create resources in a cloud',
  install: 'install packages',
  processes: 'end processes by their name or their port',
  tracked: 'change files that git tracks',
  home: 'change files in your home folder',
  database: 'use a database, and no sign of one of their own',
  migration: 'migrate a database',
  store: 'use a cache or a queue, and no sign of one of their own',
  mayUseDatabase: 'may use a database, and that CI is not seen to run without one',
  databaseOfCi: 'need the database that CI gives them',
  service: 'use an outside service',
  application: 'send requests to an application that they do not start',
  program: 'are programs with no test in them, and connect to something as they load',
  secret: 'get a credential in CI',
  server: 'use a server that they do not start',
  namedForDatabase: 'are named as integration or end-to-end tests, and may use a database or a service',
  excluded: 'CI leaves out where it has only the code',
  endToEnd: 'are end-to-end tests, and that CI runs only with a server, a browser or a secret',
  passedOver: 'are named as integration or end-to-end tests, and that CI does not run with the others',
  besideServer: 'CI runs only beside a server',
  ownMachine: "are named as integration or end-to-end tests, and that CI runs only on a machine of the project's own",
  apart: 'CI runs by themselves, beside a server',
};

export interface Need {
  kind: keyof typeof deeds;
  /** The file that shows it. */
  file: string;
}

/** That the program can do a thing does not show that a test has it do so. */
export function describeNeed({ kind, file }: Need): string {
  const isOfProgram = (kind === 'browser' || kind === 'containers') && !/test|spec|e2e|fixture|setup/i.test(file);
  return `${isOfProgram ? 'load code which can ' : ''}${deeds[kind]} (${file})`;
}

type Questions = [Need['kind'], ...Question[]][];

/** What the machines of CI have too, and what a test may do without there but take from the person's settings. */
const ofAnyTest: Questions = [
  ['browser', drivesBrowser, visitsPages],
  ['download', fetchesServer],
  ['containers', startsContainers],
  ['cluster', reachesCluster],
  ['cloud', reachesCloud],
  ['install', installs],
  ['processes', endsProcesses],
  ['tracked', changesTracked],
  ['home', changesHome],
  ['database', wipesConfiguredDatabase],
  ['service', usesKey, sendsMail, changesService, runsAgainstService],
  ['server', usesServerHere],
];

/** What a test that skips in CI may find on a developer's machine. */
const ofTestThatWakes: Questions = [
  ['database', writesToDatabase],
  ['databaseOfCi', usesDatabaseOfCi],
  ['migration', migrates],
  ['store', usesSharedStore],
  ['service', hasLiveMark, wakesUpHere, callsCloud],
  ['application', callsRunningApp, probesRunningApp, testsNeighbouringApp],
  ['program', isProgram],
  ['secret', readsSecret, loadsUserOfSecret],
  ['namedForDatabase', isNamedForDatabase],
];

/** What a test may need without any sign that it could do without. */
const ofUnprovenTest: Questions = [['service', callsPublicAddress, callsServiceThroughProgram]];

const inOrder = (...lists: Questions[]): Questions =>
  lists.flat().sort(([a], [b]) => Object.keys(deeds).indexOf(a) - Object.keys(deeds).indexOf(b));

const questionsFor: Record<Standing, Questions> = {
  proven: ofAnyTest,
  'may skip': inOrder(ofAnyTest, ofTestThatWakes),
  unproven: inOrder(ofAnyTest, ofTestThatWakes, ofUnprovenTest),
};

const bringsStandIn = /mock|fake|stub/i;
const spies = /\b(?:vi|jest)\.fn\(/;

/** A test that passes in CI with nothing beside it mostly has a stand-in for the service, and some questions look far from the test. */
function isGuess(question: Question, kind: Need['kind'], { suite, path, around }: JudgedTest): boolean {
  if (around.ci.standing === 'proven' && (kind === 'service' || kind === 'server')) return true;
  if (
    /^(?:database|migration|store|namedForDatabase)/.test(kind) &&
    around.ci.hasDatabase &&
    skipsWithout(suite, path).length > 0
  )
    return true;
  if (question === usesKey) return suite.has(bringsStandIn, path);
  // A test that opens a port has a server of its own. To one that waits for no answer, an address is only data.
  if (question === usesServerHere)
    return (
      [bringsStandIn, spies].some((sign) => suite.has(sign, path)) ||
      suite.shows(opensPort, path) ||
      !suite.shows(suite.signs.waitsForAnswer ?? /^/, path)
    );
  if (question === usesDatabaseOfCi) return around.ci.standing === 'may skip' && suite.shows(inMemory, path);
  if (question === isNamedForDatabase) return !plainlyUsesServer(suite, path);
  return question === loadsUserOfSecret || question === callsServiceThroughProgram;
}

export function needOf(suite: Suite, path: string, around: Circumstances): Need | undefined {
  const test = new JudgedTest(suite, path, around);
  for (const [kind, ...questions] of questionsFor[around.ci.standing])
    for (const question of questions) {
      const file = question(test);
      if (file && !(suite.isOffline && isGuess(question, kind, test))) return { kind, file };
    }
  return undefined;
}

/** A test that is named for more than the code stays only if CI shows that it needs no more. */
export function doubtAbout(suite: Suite, test: string, ci: Evidence): Need['kind'] | undefined {
  if (suite.waits(test)) return undefined;
  if (ci.isExcluded) return 'excluded';
  if (ci.standing === 'unproven' && holdsIntegrationTests(suite.command.folder))
    return ci.run === 'yes' ? 'besideServer' : 'passedOver';
  const isEndToEnd = isInEndToEndFolder(`${suite.command.folder}/${test}`);
  if (!isEndToEnd && !isNamedForServices(test)) return undefined;
  if (isEndToEnd && ci.run === 'yes' && !ci.isBare) return 'endToEnd';
  if (ci.run === 'only others' || (ci.run === 'unknown' && isEndToEnd)) return 'passedOver';
  // Whether a database is the tests' own is a question of its own.
  if (ci.run !== 'yes' || !ci.hasServer || ci.hasDatabase || ci.hasSqlite) return undefined;
  if (!ci.hasOnlyOwnMachine) return suite.signs.doWithoutServers?.(suite.files.project) ? undefined : 'besideServer';
  return suite.has(bringsStandIn, test) && !suite.shows(startsProcess, test) ? undefined : 'ownMachine';
}
