/** Whether the tests that a command runs are fit for a check, and how to leave out those that are not. */
import { posix } from 'node:path';
import { foldersOf } from '../../../platform/paths.ts';
import { evidenceFor } from './evidence.ts';
import { coverOf, inFewPaths } from './exclusions.ts';
import { doubtAbout, hazardOf, localServerOf, mayReachServer, mentionsServer } from './needs.ts';
import { ownDatabase, showsOwnDatabase } from './own-database.ts';
import { isForDatabase } from './secrets.ts';
import type { RunInCi, Unfitness } from './signs.ts';
import type { Suite } from './suite.ts';
import { sharedFolderOf } from './test-names.ts';

/** A command that is unfit in two ways has to lose both parts. */
export const withBoth = (first: Unfitness, second: Unfitness | undefined): Unfitness => ({
  why: first.why,
  narrow(text) {
    const rest = second ? second.narrow?.(text) : text;
    return rest && first.narrow?.(rest);
  },
});

export const needsDatabase = 'gets a database server in CI, and has no sign of one of its own here';

const namesServer = /\b(?:postgres(?:ql)?|mysql|mariadb|mongodb|redis|amqp|kafka|elasticsearch|clickhouse)\b/i;

export function judgeSuite(suite: Suite, ci: RunInCi): Unfitness | undefined {
  const { tests, named, signs } = suite;
  const { database } = signs;
  if (missesTestsOfCi(suite, ci)) return { why: 'finds none of the tests, which CI runs by their names' };
  // In a workspace, the driver is a dependency of the package whose tests run.
  const manifests = [...foldersOf(tests).add('.')]
    .flatMap((folder) => database?.manifests.map((name) => suite.files.code(posix.join(folder, name))) ?? [])
    .join('\n');
  const evidence = evidenceFor(suite, ci);
  const besideDatabase = tests.filter((test) => evidence(test).hasDatabase);
  // No list of drivers is complete, so a test that names the kind of server shows one too.
  const hasDriver =
    database?.driver.test(manifests) ||
    besideDatabase.some((test) => evidence(test).run === 'yes' && namesServer.test(suite.contextOf(test)));
  const mayShare = database !== undefined && hasDriver && !database.own?.test(manifests);
  const own = mayShare ? ownDatabase(suite.files, tests, sharedTexts(suite, tests)) : 'named';
  // CI would not start a server for tests that all keep their data in memory.
  const needsServer = own !== 'named' && (besideDatabase.length > 0 || (tests.length === 0 && ci.usual.hasDatabase));
  if (needsServer && signs.hidesImports?.test(manifests)) return { why: needsDatabase };
  const onServer = needsServer ? besideDatabase.filter((test) => mayReachServer(suite, test)) : [];
  // Unless some tests show what the server is for, any of them may use it.
  const isShown = onServer.some((test) => suite.filesOf(test).support.some((path) => suite.has(mentionsServer, path)));
  if (needsServer && !isShown) return { why: needsDatabase };
  const hasOwn = (test: string): boolean => own !== undefined || showsOwnDatabase(suite.files.code(test));
  const mayGetDatabase = ci.runs.some(({ hasDatabase }) => hasDatabase);
  const found = tests.flatMap((test) => {
    const inCi = evidence(test);
    const secrets = inCi.secrets.filter((name) => !(mayShare && own && isForDatabase(name)));
    // A test may pass alone by skipping, and still use its server wherever one answers.
    const atMost = { ...inCi, hasServer: ci.usual.hasServer };
    const why =
      hazardOf(suite, test, { ci: inCi, secrets, sharesDatabase: !hasOwn(test), mayGetDatabase }) ??
      (hasOwn(test) && mayShare ? undefined : localServerOf(suite, test, atMost)) ??
      doubtAbout(suite, test, inCi);
    return why ? { test, why } : [];
  });
  const why = needsServer ? needsDatabase : found[0] && `has tests that ${found[0].why}`;
  if (!why) return undefined;
  const unfit = inFewPaths(withNeighbours(suite, [...onServer, ...found.map(({ test }) => test)], tests), tests);
  const parts = {
    unfit,
    fit: tests.filter((test) => !unfit.includes(test)),
    named,
    settings: suite.settings,
    files: suite.files,
  };
  // A shell or a glob would take any other name for something else, and the test would run.
  const canBeNamed = coverOf(unfit, parts.fit).every((path) => /^[\w@+./-]+$/.test(path));
  const canNarrow = canBeNamed && (parts.fit.some((test) => !/^examples?\//.test(test)) || signs.compiles);
  return {
    why,
    narrow: (text) => (canNarrow ? suite.signs.without?.(text, suite.command, parts) : undefined),
  };
}

/** A runner fails if it finds no test. */
const missesTestsOfCi = (suite: Suite, { runs }: RunInCi): boolean =>
  suite.tests.length === 0 &&
  suite.command.words.length === 1 &&
  runs.length > 0 &&
  runs.every(({ command }) => suite.testsOf(command).some((test) => command.words.includes(test)));

/** End-to-end tests share what they run against, though few of them name it. */
function withNeighbours(suite: Suite, unfit: string[], tests: string[]): string[] {
  const folders = [...(suite.settings.endToEnd ?? []), ...unfit.flatMap((test) => sharedFolderOf(test) ?? [])];
  const spoiled = [...new Set(folders)].filter((folder) => unfit.some((test) => test.startsWith(`${folder}/`)));
  return tests.filter((test) => unfit.includes(test) || spoiled.some((folder) => test.startsWith(`${folder}/`)));
}

function sharedTexts(suite: Suite, tests: string[]): string[] {
  const support = new Set(tests.flatMap((test) => suite.filesOf(test).support.slice(1)));
  const variables = Object.entries(suite.command.variables ?? {}).map(([name, value]) => `${name}="${value}"`);
  return [suite.settings.text, ...variables, ...[...support].map((path) => suite.files.code(path))];
}
