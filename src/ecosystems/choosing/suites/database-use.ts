/** Whether one test would use a database, a cache or a queue that is not its own. */
import type { JudgedTest, Question } from './judged-test.ts';
import { mentionsServer, serverAddress } from './server-hints.ts';
import { replacesStore } from './shared-stores.ts';
import { isNamedForServices } from './test-names.ts';

const destructiveSql =
  /\b(?:query|execute|exec|raw|sql|text)\w*[(`][\s"'`]*[^\n]{0,30}\b(?:TRUNCATE|DELETE FROM|DROP (?:TABLE|SCHEMA|DATABASE))\b/i;

const startsMigration = ({ suite, path }: JudgedTest, file: string): boolean =>
  file !== path && suite.files.changesLasting(file);

export const writesToDatabase: Question = (test) => {
  const files = test.around.sharesDatabase ? test.filesForDatabase : [];
  return (
    test.firstWith(test.suite.signs.database?.writes, files) ??
    test.firstWith(destructiveSql, files) ??
    files.find((file) => startsMigration(test, file))
  );
};

const choosesPlace = /tmp|\btemp|environ\[[^\]]*\] =|\benv\.\w+ =|setenv|stubEnv/i;

/** Where CI has no settings, the application may fall back on a file. Here it has the person's database. */
export const wipesConfiguredDatabase: Question = (test) => {
  const setup = test.around.sharesDatabase && !test.shows(choosesPlace) ? test.support : [];
  return test.firstWith(
    test.suite.signs.database?.writes,
    setup.filter((file) => test.isSetup(file)),
  );
};

/** A name is a weak sign. It counts for nothing if CI gets through the test without a server, and not by skipping it. */
export const isNamedForDatabase: Question = (test) => {
  const { ci, secrets, sharesDatabase } = test.around;
  if (!sharesDatabase || !test.isAsked || !isNamedForServices(test.path) || !test.unmocked.includes(test.path))
    return undefined;
  const skippers = test.support.filter((file) => !test.isSetup(file) || /skip/i.test(test.code(file)));
  const needsNone = ci.run === 'yes' && !ci.hasDatabase && secrets.length === 0;
  return needsNone && (ci.hasSqlite || !test.firstWith(mentionsServer, skippers)) ? undefined : test.path;
};

export const migrates: Question = (test) =>
  test.around.mayGetDatabase ? test.running(test.directFiles).find((file) => startsMigration(test, file)) : undefined;

export const usesSharedStore: Question = (test) =>
  !test.around.storeCalls || test.shows(replacesStore)
    ? undefined
    : test.firstWith(test.around.storeCalls, test.running(test.support));

/** A database of their own is still on a server that nothing here starts, at an address where another may answer. */
export const usesDatabaseOfCi: Question = (test) => {
  const { suite, around } = test;
  if (!around.hasOwnDatabase || !around.mayGetDatabase) return undefined;
  if (!test.firstWith(serverAddress, [...test.support, '.env.test'])) return undefined;
  const files = test.running(test.directFiles);
  return [suite.signs.database?.writes, destructiveSql].map((sign) => test.firstWith(sign, files)).find(Boolean);
};
