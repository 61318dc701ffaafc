/** Whether the tests that a command runs are fit for a check, and how to leave out those that are not. */
import { posix } from 'node:path';
import { valuesOfFlag } from '../../scripts.ts';
import { namesDatabaseImage } from '../automation/services.ts';
import { startsProcess, supportsTests } from '../source-files.ts';
import { awaitsUsualAddress } from './address-variables.ts';
import { type DatabaseUse, databaseUseOf, manifestsOf, sharedTexts, usingServer } from './databases.ts';
import { canBeTakenApart } from './definitions.ts';
import { type Evidence, evidenceFor, within } from './evidence.ts';
import { exclusionsOf, inFewPaths, maxExclusions } from './exclusions.ts';
import { unplacedContainers } from './library-users.ts';
import { describeNeed, doubtAbout, type Need, needOf } from './needs.ts';
import { replacesNetwork } from './outside-services.ts';
import { showsOwnDatabase, withSqliteChosen } from './own-database.ts';
import { lostProjects, projectsBesideServer, withoutUnfit } from './projects.ts';
import { isForDatabase } from './secrets.ts';
import { plainlyUsesServer } from './server-hints.ts';
import { besideMocks, mayHideService } from './service-use.ts';
import { storeCallsOf } from './shared-stores.ts';
import type { RunInCi, UnfitFunctions, Unfitness } from './signs.ts';
import type { Suite } from './suite.ts';
import {
  holdsTest,
  isInEndToEndFolder,
  isNamedForServer,
  isNamedForServices,
  isNamedUnit,
  sharedFolderOf,
} from './test-names.ts';
import { overridesAddress } from './withheld-variables.ts';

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

export function judgeSuite(suite: Suite, given: RunInCi): Unfitness | undefined {
  const ci = withSqliteChosen(suite, given);
  if (runsOnlyInContainer(suite, ci)) return { why: 'runs in CI only inside a container of the running application' };
  const forDatabase = isOnlyForDatabase(suite, ci);
  if (forDatabase) return forDatabase;
  const spared = suite.signs.sparing?.(suite, ci) ?? projectsBesideServer(suite, ci, judgeTests);
  const inTests = spared ? withBoth(spared, judgeTests(suite, ci)) : judgeTests(suite, ci);
  const overridden = suite.isOffline ? undefined : overridesAddress(suite, ci);
  return inTests ? withBoth(inTests, overridden) : (overridden ?? plainerBrowserRun(suite, ci));
}

/** Tests for which CI installs a browser need it just as much without CI's flags. */
function plainerBrowserRun(suite: Suite, { runs }: RunInCi): Unfitness | undefined {
  const { settings, signs, files } = suite;
  // Where the settings set some tests apart, the browser may be for those, and they are left out on their own.
  const isMarked = (test: string): boolean => signs.isMarked?.(files.code(test), settings.text) === true;
  const isDivided = (): boolean => Boolean(settings.projects?.length) || suite.tests.some(isMarked);
  const isFuller = ({ command }: RunInCi['runs'][number]): boolean =>
    suite.command.words.every((word) => command.words.includes(word)) &&
    suite.under(command).tests.every((test) => suite.tests.includes(test));
  const isForBrowser = runs.every(({ hasBrowser }) => hasBrowser) && runs.some(isFuller);
  return isForBrowser && !isDivided() ? { why: 'gets a browser in CI' } : undefined;
}

/** Reading is not trusted to clear a suite that CI keeps apart for a database. Whatever prepares one shows that there is one. */
function isOnlyForDatabase({ command, named, tests }: Suite, { runs }: RunInCi): Unfitness | undefined {
  const same = runs.filter(({ isSame }) => isSame);
  if (same.length === 0 || !same.every((run) => run.hasDatabase || (run.followsMigration && !run.sqlite)))
    return undefined;
  const picked = named.length > 0 ? named : valuesOfFlag(command.words, /^(?:-c|--config)$/);
  if (picked.length > 0 && picked.every(isNamedForServer))
    return { why: 'is named for integration or a database, and CI runs it only with one' };
  const isOneOfSeveral = picked.length > 0 && runs.length > same.length;
  return tests.length === 0 && isOneOfSeveral
    ? { why: 'gets a database in CI, and has tests that init cannot find' }
    : undefined;
}

/** Such a container has the application's variables and its servers. */
function runsOnlyInContainer({ command, reader }: Suite, { runs, lines }: RunInCi): boolean {
  if (runs.length > 0) return false;
  const testing = lines.filter((line) => /test|spec/.test(line) && !/^\s*(?:#|echo )/.test(line));
  const naming = testing.filter((line) => line.split(/\s+/).includes(command.words[0] ?? ''));
  if (naming.length > 0) return naming.every((line) => /\b(?:docker|podman)[ -]compose (?:.* )?exec /.test(line));
  // A script of the image may start any runner, but hardly that of a project further down.
  const startsScript = /\b(?:docker|podman)[ -]compose (?:.* )?(?:exec|run) .*test[\w-]*\.sh\b/;
  const composed = ['docker-compose.yml', 'docker-compose.yaml', 'compose.yml', 'compose.yaml'].map((name) =>
    reader.read(name),
  );
  return (
    command.folder === '.' &&
    testing.length > 0 &&
    testing.every((line) => startsScript.test(line)) &&
    namesDatabaseImage(composed.join('\n'))
  );
}

function judgeTests(suite: Suite, ci: RunInCi): Unfitness | undefined {
  if (missesTestsOfCi(suite, ci)) return { why: 'finds none of the tests, which CI runs by their names' };
  const evidence = evidenceFor(suite, ci);
  const database = databaseUseOf(suite, ci, evidence);
  const { onServer } = database;
  if (onServer === 'all') return { why: whyServer(ci) };
  const unplaced = unplacedContainers(suite);
  const mayGetThem = suite.tests.filter((test) => suite.shows(suite.signs.startsApplication ?? /^/, test));
  const needs = [
    ...unfitTests(suite, ci, evidence, database),
    // One function that waits to be asked for does not hold back the others of its file.
    ...[...suite.tests, ...suite.resting].flatMap((test): Finding | [] => {
      const isBare = suite.resting.includes(test) ? ci.runs.some((run) => run.isBare) : evidence(test).isBare;
      const need = suite.signs.unfitFunctionsOf?.(test, suite, isBare === true);
      return need ? { test, ...need } : [];
    }),
    ...(unplaced ? mayGetThem.map((test): Finding => ({ test, kind: 'hiddenContainers', file: unplaced })) : []),
  ];
  needs.push(...unvouchedUsers(suite, evidence, database, needs));
  const found = needs.filter(({ names }) => !names);
  // Once a test is seen to share the server, nothing shows that the others have one of their own.
  const sharing = found.some(({ kind }) => onServers.includes(kind))
    ? usingServer(
        suite,
        suite.tests.filter((test) => evidence(test).hasDatabase && !found.some((each) => each.test === test)),
      )
    : [];
  const onDatabase = new Set([
    ...onServer,
    ...found.flatMap(({ kind, test }) => (onDatabases.includes(kind) ? test : [])),
  ]);
  // Nothing speaks for a test that CI does not run, where others of its suite need a server.
  const isMost = onDatabase.size > Math.max(few, suite.tests.length / 2);
  const notRun = suite.tests.filter((test) =>
    evidence(test).run === 'only others' ? isMost || onServer.length > 0 : isMost && evidence(test).run === 'unknown',
  );
  const shown = [...onServer, ...sharing, ...notRun, ...withHiddenDrivers(suite, found)];
  // That a test passes with nothing beside it says nothing about these, which the machines of CI have.
  const sharesMachine = (test: string): boolean =>
    (isInEndToEndFolder(test) || !canBeTakenApart(test)) &&
    found.some((each) => onMachines.includes(each.kind) && sharedFolderOf(each.test) === sharedFolderOf(test));
  const isReplayed = (test: string): boolean =>
    evidence(test).standing === 'may skip' && suite.has(replacesNetwork, test);
  const isFree = (test: string): boolean =>
    evidence(test).standing === 'proven' ||
    (suite.isOffline && !isInEndToEndFolder(test) && (isReplayed(test) || !plainlyUsesServer(suite, test)));
  const keepsToItself = (test: string): boolean =>
    suite.isOffline && found.some((each) => each.test === test && byItself.includes(each.kind));
  const telling = shown.filter((test) => !keepsToItself(test));
  const near = [
    ...new Set([...withNeighbours(suite, telling, (test) => isFree(test) && !sharesMachine(test)), ...shown]),
  ];
  const all = withUnprovenRest(suite, near, evidence);
  const { gone } = lostProjects(suite, all);
  const needsPath = (test: string): boolean => !gone.includes(test);
  const unfit = [...gone, ...inFewPaths(all.filter(needsPath), suite.tests.filter(needsPath))];
  const functions = needs.flatMap(({ test, names }) => (names && !unfit.includes(test) ? { test, names } : []));
  const deed = deedsIn(needs);
  const why = onServer.length > 0 ? whyServer(ci) : deed && `has tests that ${deed}`;
  return why ? { why, narrow: narrowing(suite, ci, unfit, functions) } : undefined;
}

/** A test that CI does not run, or runs with a secret for a database, has to show that it cannot get to the person's. */
function unvouchedUsers(
  suite: Suite,
  evidence: (test: string) => Evidence,
  { isOwn, onServer }: DatabaseUse,
  known: Finding[],
): Finding[] {
  if (isOwn) return [];
  const isOpen = (test: string): boolean =>
    (evidence(test).run === 'yes' ? evidence(test).secrets.some(isForDatabase) : !evidence(test).hasDatabase) &&
    !onServer.includes(test) &&
    !known.some((each) => each.test === test && !each.names) &&
    !suite.waits(test) &&
    !suite.files.ask(showsOwnDatabase, test);
  return usingServer(suite, suite.tests.filter(isOpen)).map((test) => ({
    test,
    kind: 'mayUseDatabase',
    file: test,
  }));
}

interface Finding extends Need {
  test: string;
  /** The functions that have the need, if the others of the file can stay. */
  names?: string[];
}

const few = 5;
const onDatabases: Need['kind'][] = ['database', 'mayUseDatabase', 'namedForDatabase'];
const onServers: Need['kind'][] = ['database', 'store'];
/** These say nothing about the tests beside one. */
const byItself: Need['kind'][] = ['install', 'processes', 'home'];
const onMachines: Need['kind'][] = ['browser', 'containers', 'hiddenContainers', 'cluster'];

/** The first two kinds of reason, each with a file that shows it. */
function deedsIn([first, ...others]: Need[]): string {
  const second = others.find(({ kind }) => kind !== first?.kind);
  return [first, second].flatMap((need) => (need ? describeNeed(need) : [])).join(', and others that ');
}

function whyServer({ taskWithServer, runs }: RunInCi): string {
  if (taskWithServer) return `needs the database server that \`${taskWithServer}\` starts`;
  return runs.length > 0
    ? needsDatabase
    : 'may be among the tests that get a database server in CI, and has no sign of one of its own here';
}

/** A sign in the files that a test loads counts only if it is in the code that the test uses. */
function unfitTests(suite: Suite, ci: RunInCi, evidence: (test: string) => Evidence, database: DatabaseUse): Finding[] {
  const mayGetDatabase = ci.runs.some(({ hasDatabase }) => hasDatabase);
  const storeCalls = storeCallsOf(suite, manifestsOf(suite), sharedTexts(suite));
  const isNeeded = (secret: string): boolean => !(database.mayShare && database.isOwn && isForDatabase(secret));
  const ask = (used: Suite, test: string): Need | undefined => {
    const inCi = within(used, test, evidence(test));
    // That other tests have a database of their own says nothing about one that asks for the application's.
    const mayShare =
      !database.isOwn ||
      (database.mayShare && inCi.standing === 'may skip' && suite.files.ask(awaitsUsualAddress, test));
    const sharesDatabase = mayShare && !suite.files.ask(showsOwnDatabase, test);
    return needOf(used, test, {
      ci: inCi,
      secrets: inCi.secrets.filter(isNeeded),
      sharesDatabase,
      hasOwnDatabase: database.mayShare && !sharesDatabase,
      mayGetDatabase,
      mayGetServer: ci.usual.hasServer,
      storeCalls,
    });
  };
  const isOnServer = (test: string): boolean => database.onServer.includes(test);
  // A set-up file may make tests of other files.
  if (suite.tests.length === 0)
    return suite.setup.flatMap((test) => {
      const need = ask(suite, test);
      return need && onMachines.includes(need.kind) ? { test, ...need } : [];
    });
  const found = suite.tests.map((test) => {
    const inCi = evidence(test);
    const doubt =
      doubtAbout(suite, test, inCi) ?? (inCi.standing !== 'proven' && ci.runsApart(test) ? 'apart' : undefined);
    const sign = ask(suite, test);
    if (doubt || isOnServer(test))
      return { test, need: sign ?? (doubt && { kind: doubt, file: test }), isSettled: true };
    // Nothing but the lack of a sign would speak for a test that is named for services, or that CI passes over.
    const isSettled =
      sign !== undefined && inCi.standing === 'unproven' && (isNamedForServices(test) || inCi.run === 'only others');
    const used = sign && !isSettled ? suite.usedBy(test) : undefined;
    return { test, need: used ? ask(used, test) : sign, isSettled };
  });
  const areFew = found.filter(({ need, isSettled }) => need && !isSettled).length <= maxExclusions;
  return found.flatMap(({ test, need, isSettled }): Finding | [] => {
    const isOpen = need ? areFew : evidence(test).standing !== 'proven' && mayHideService(suite, test);
    const unmocked = isOpen && !need && besideMocks(suite, test);
    const hidden = unmocked ? ask(unmocked, test) : undefined;
    if (hidden?.kind === 'service') return { test, ...hidden };
    return (isOpen && !isSettled && byFunction(suite, test, ask)) || (need ? { test, ...need } : []);
  });
}

/** The need of those functions of a file that have one. Nothing if the runner cannot tell them apart. */
function byFunction(
  suite: Suite,
  test: string,
  ask: (used: Suite, test: string) => Need | undefined,
): Finding | [] | undefined {
  const all = suite.functionsOf(test);
  if (all.length === 0) return undefined;
  const needWith = (names: string[]): Need | undefined => ask(suite.usedBy(test, names) ?? suite, test);
  const shared = needWith([]);
  if (shared) return { test, ...shared };
  const unfit = all.flatMap((name) => {
    const need = needWith([name]);
    return need ? { name, need } : [];
  });
  if (!unfit[0]) return [];
  const canBeListed = unfit.length < all.length && unfit.length <= maxExclusions;
  return { test, ...unfit[0].need, names: canBeListed ? unfit.map(({ name }) => name) : undefined };
}

/** Nothing if no test worth running is left, or if the others cannot be left out safely. */
function narrowing(suite: Suite, ci: RunInCi, unfit: string[], unfitFunctions: UnfitFunctions[]): Unfitness['narrow'] {
  const { signs, named, settings, files } = suite;
  const fit = suite.tests.filter((test) => !unfit.includes(test));
  // A shell or a glob would take any other name for something else, and the test would run.
  const canBeNamed = signs.namesAnyPath || exclusionsOf(unfit, fit).every((path) => /^[\w@+./-]+$/.test(path));
  // A file of the program may have a name such as `api_spec.rb`.
  const isReal = (test: string): boolean =>
    /(?:^|\/)(?!test)[^/]*_test\.py$/.test(test)
      ? suite.has(/\bdef test/, test)
      : !/_(?:spec|test)\.(?!go$)\w+$/.test(test) ||
        supportsTests.test(posix.dirname(test)) ||
        suite.has(holdsTest, test);
  const isWorthIt = fit.some((test) => !/^examples?\//.test(test) && isReal(test)) || signs.compiles;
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
function withHiddenDrivers(suite: Suite, found: Finding[]): string[] {
  const drivers = found.filter(({ kind }) => kind === 'browser');
  const starters =
    drivers.length * 2 > suite.tests.length ? suite.tests.filter((test) => suite.has(startsProcess, test)) : [];
  return [...found.map(({ test }) => test), ...starters];
}

/** End-to-end tests share what they run against, though few of them name it. */
function withNeighbours(suite: Suite, unfit: string[], standsAlone: (test: string) => boolean): string[] {
  // So do those of a Go package that has no code of its own.
  const packageOf = (test: string): string | [] =>
    suite.signs.reach &&
    isNamedForServices(test) &&
    suite.files.inFolderOf(test).every((path) => path.endsWith('_test.go'))
      ? posix.dirname(test)
      : [];
  const folders = [
    ...(suite.settings.endToEnd ?? []),
    ...unfit.flatMap((test) => sharedFolderOf(test) ?? packageOf(test)),
  ];
  const spoiled = [...new Set(folders)].filter((folder) => unfit.some((test) => test.startsWith(`${folder}/`)));
  return suite.tests.filter(
    (test) => unfit.includes(test) || (spoiled.some((folder) => test.startsWith(`${folder}/`)) && !standsAlone(test)),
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
