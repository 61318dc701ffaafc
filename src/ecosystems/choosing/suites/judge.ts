/** Whether the tests that a command runs are fit for a check, and how to leave out those that are not. */
import { startsProcess } from '../source-files.ts';
import { type DatabaseUse, databaseUseOf, manifestsOf, sharedTexts } from './databases.ts';
import { type Evidence, evidenceFor } from './evidence.ts';
import { exclusionsOf, inFewPaths } from './exclusions.ts';
import type { Circumstances } from './judged-test.ts';
import { unplacedContainers } from './library-users.ts';
import { doubtAbout, hazardOf } from './needs.ts';
import { showsOwnDatabase } from './own-database.ts';
import { projectsBesideServer, withoutUnfit } from './projects.ts';
import { isForDatabase } from './secrets.ts';
import { liveFunctionsOf, localServerOf } from './service-use.ts';
import { storeCallsOf } from './shared-stores.ts';
import type { RunInCi, UnfitFunctions, Unfitness } from './signs.ts';
import type { Suite } from './suite.ts';
import { isNamedUnit, sharedFolderOf } from './test-names.ts';

/** What takes the whole command is the reason that counts. */
function reasonOf(first: Unfitness, second: Unfitness | undefined): string {
  if (!second || !first.narrow) return first.why;
  return second.narrow ? `${first.why}, and ${second.why}` : second.why;
}

/** A command that is unfit in two ways has to lose both parts. */
export const withBoth = (first: Unfitness, second: Unfitness | undefined): Unfitness => ({
  why: reasonOf(first, second),
  narrow(text) {
    const rest = second ? second.narrow?.(text) : text;
    return rest && first.narrow?.(rest);
  },
});

export const needsDatabase = 'gets a database server in CI, and has no sign of one of its own here';

export function judgeSuite(suite: Suite, ci: RunInCi): Unfitness | undefined {
  if (runsOnlyInContainer(suite, ci)) return { why: 'runs in CI only inside a container of the running application' };
  const { signs, command, tests, files } = suite;
  const spared =
    signs.sparing?.(command, ci.lines, tests.map((test) => files.code(test)).join('\n')) ??
    projectsBesideServer(suite, ci, judgeTests);
  return spared ? withBoth(spared, judgeTests(suite, ci)) : judgeTests(suite, ci);
}

/** Such a container has the application's variables and its servers. */
function runsOnlyInContainer({ command }: Suite, { runs, lines }: RunInCi): boolean {
  const naming = lines.filter((line) => line.split(/\s+/).includes(command.words[0] ?? '') && /test|spec/.test(line));
  const entersContainer = /\b(?:docker|podman)[ -]compose (?:.* )?exec /;
  return runs.length === 0 && naming.length > 0 && naming.every((line) => entersContainer.test(line));
}

function judgeTests(suite: Suite, ci: RunInCi): Unfitness | undefined {
  if (missesTestsOfCi(suite, ci)) return { why: 'finds none of the tests, which CI runs by their names' };
  const evidence = evidenceFor(suite, ci);
  const database = databaseUseOf(suite, ci, evidence);
  const { onServer } = database;
  if (onServer === 'all') return { why: whyServer(ci) };
  const unplaced = unplacedContainers(suite);
  const found = [
    ...unfitTests(suite, ci, evidence, database),
    ...(unplaced ? suite.tests.map((test) => ({ test, why: `may start containers (${unplaced})` })) : []),
  ];
  const shown = [...onServer, ...withHiddenDrivers(suite, found)];
  // That a test passes with nothing beside it says nothing about these, which the machines of CI have.
  const usesMachine = found.some(({ why }) =>
    /^(?:drive a browser|(?:may )?start containers|use a Kubernetes)/.test(why),
  );
  const near = withNeighbours(suite, shown, (test) => !usesMachine && evidence(test).isProven === true);
  const unfit = inFewPaths(withUnprovenRest(suite, near, evidence), suite.tests);
  const functions = unfitFunctions(suite, unfit, evidence);
  const deed = deedsIn(found) || (functions[0] && `use an outside service (${functions[0].test})`);
  const why = onServer.length > 0 ? whyServer(ci) : deed && `has tests that ${deed}`;
  return why ? { why, narrow: narrowing(suite, ci, unfit, functions) } : undefined;
}

/** The first two kinds of reason, each with a file that shows it. */
function deedsIn(found: { why: string }[]): string {
  const [first, ...others] = found.map(({ why }) => why);
  const second = others.find((why) => why.split(' (')[0] !== first?.split(' (')[0]);
  return [first, second].filter(Boolean).join(', and others that ');
}

function whyServer({ taskWithServer, runs }: RunInCi): string {
  if (taskWithServer) return `needs the database server that \`${taskWithServer}\` starts`;
  return runs.length > 0
    ? needsDatabase
    : 'may be among the tests that get a database server in CI, and has no sign of one of its own here';
}

function unfitTests(
  suite: Suite,
  ci: RunInCi,
  evidence: (test: string) => Evidence,
  database: DatabaseUse,
): { test: string; why: string }[] {
  const mayGetDatabase = ci.runs.some(({ hasDatabase }) => hasDatabase);
  const storeCalls = storeCallsOf(suite, manifestsOf(suite), sharedTexts(suite));
  const isNeeded = (secret: string): boolean => !(database.mayShare && database.isOwn && isForDatabase(secret));
  return suite.tests.flatMap((test) => {
    const inCi = evidence(test);
    const sharesDatabase = !database.isOwn && !suite.files.ask(showsOwnDatabase, test);
    const secrets = inCi.secrets.filter(isNeeded);
    const around: Circumstances = { ci: inCi, secrets, sharesDatabase, mayGetDatabase, storeCalls };
    const why =
      hazardOf(suite, test, around) ??
      (database.mayShare && !sharesDatabase ? undefined : localServerOf(suite, test, inCi, ci.usual.hasServer)) ??
      doubtAbout(suite, test, inCi) ??
      (!inCi.isProven && ci.runsApart(test) ? `CI runs by themselves, beside a server (${test})` : undefined);
    return why ? { test, why } : [];
  });
}

const unfitFunctions = (suite: Suite, unfit: string[], evidence: (test: string) => Evidence): UnfitFunctions[] =>
  suite.tests
    .filter((test) => suite.signs.functionsOf && !unfit.includes(test))
    .map((test) => ({ test, names: liveFunctionsOf(suite, test, evidence(test).secrets) }))
    .filter(({ names }) => names.length > 0);

/** Nothing if no test worth running is left, or if the others cannot be left out safely. */
function narrowing(suite: Suite, ci: RunInCi, unfit: string[], unfitFunctions: UnfitFunctions[]): Unfitness['narrow'] {
  const { signs, named, settings, files } = suite;
  const fit = suite.tests.filter((test) => !unfit.includes(test));
  // A shell or a glob would take any other name for something else, and the test would run.
  const canBeNamed = signs.namesAnyPath || exclusionsOf(unfit, fit).every((path) => /^[\w@+./-]+$/.test(path));
  const isWorthIt = fit.some((test) => !/^examples?\//.test(test)) || signs.compiles;
  if (!canBeNamed || !isWorthIt) return undefined;
  return (text) => withoutUnfit(suite, ci, text, { unfit, unfitFunctions, fit, named, settings, files });
}

/** A runner fails if it finds no test. */
const missesTestsOfCi = (suite: Suite, { runs }: RunInCi): boolean =>
  suite.tests.length === 0 &&
  suite.command.words.length === 1 &&
  runs.length > 0 &&
  runs.every(({ command }) => suite.under(command).tests.some((test) => command.words.includes(test)));

/** Where most tests drive a browser, so does the process that another one starts. */
function withHiddenDrivers(suite: Suite, found: { test: string; why: string }[]): string[] {
  const drivers = found.filter(({ why }) => why.startsWith('drive a browser'));
  const starters =
    drivers.length * 2 > suite.tests.length ? suite.tests.filter((test) => suite.has(startsProcess, test)) : [];
  return [...found.map(({ test }) => test), ...starters];
}

/** End-to-end tests share what they run against, though few of them name it. */
function withNeighbours(suite: Suite, unfit: string[], standsAlone: (test: string) => boolean): string[] {
  const folders = [...(suite.settings.endToEnd ?? []), ...unfit.flatMap((test) => sharedFolderOf(test) ?? [])];
  const spoiled = [...new Set(folders)].filter((folder) => unfit.some((test) => test.startsWith(`${folder}/`)));
  return suite.tests.filter(
    (test) => unfit.includes(test) || (!standsAlone(test) && spoiled.some((folder) => test.startsWith(`${folder}/`))),
  );
}

const nearlyAll = 0.85;

/** Where nearly all tests need more than the code, that the few others show nothing is no proof. */
function withUnprovenRest({ tests }: Suite, unfit: string[], evidence: (test: string) => Evidence): string[] {
  const isUnproven = (test: string): boolean =>
    evidence(test).run === 'yes' && evidence(test).hasServer && !isNamedUnit(test);
  return unfit.length < tests.length * nearlyAll
    ? unfit
    : tests.filter((test) => unfit.includes(test) || isUnproven(test));
}
