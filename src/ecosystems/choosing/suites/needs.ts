/** What one test needs besides the code: a browser, containers, a database, a server or a real service. */
import {
  demandsDatabaseOfCi,
  isNamedForDatabase,
  migrates,
  usesDatabaseOfApplication,
  usesSharedStore,
  writesToDatabase,
} from './database-use.ts';
import type { Evidence } from './evidence.ts';
import { type Circumstances, JudgedTest, type Question } from './judged-test.ts';
import {
  changesHome,
  changesTracked,
  drivesBrowser,
  fetchesServer,
  installs,
  reachesCloud,
  reachesCluster,
  startsContainers,
  visitsPages,
} from './machine-use.ts';
import {
  callsCloud,
  callsRunningApp,
  callsService,
  callsServiceBesideMocks,
  callsServiceThroughProgram,
  hasLiveMark,
  loadsUserOfSecret,
  probesRunningApp,
  readsSecret,
  testsNeighbouringApp,
  wakesUpHere,
} from './service-use.ts';
import type { Suite } from './suite.ts';
import { isInEndToEndFolder, isNamedForServices } from './test-names.ts';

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
  ['need the database that CI gives them', demandsDatabaseOfCi],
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
