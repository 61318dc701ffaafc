/** Whether a test may get to the server that its suite is given. */
import { startsProcess } from '../source-files.ts';
import { inMemory } from './own-database.ts';
import { loadsOriginal, mockedBy } from './replaced-servers.ts';
import type { Suite } from './suite.ts';
import { isNamedForServices, isNamedUnit } from './test-names.ts';

/** Any word that hints at a server. Only code without one is taken to need none. */
export const mentionsServer =
  /database|(?<![a-z])(?:db|pg|dsn|orm|pool)(?![a-z])|sql|postgres|psycopg|asyncpg|mongo|redis|prisma|drizzle|knex|sequelize|typeorm|gorm|diesel|supabase|elastic|opensearch|clickhouse|kafka|amqp|rabbit|memcache|cassandra|neo4j|arango|couch(?:db|base)|surrealdb|rethinkdb|ravendb|influx|oracledb|cx_oracle|pyodbc|planetscale|valkey|meilisearch|typesense|qdrant|weaviate|milvus|(?:localhost|127\.0\.0\.1):\d|supertest|test-utils\/e2e/i;

/** The address of a server on this machine, or on a host that a variable names. */
export const serverAddress =
  /\b(?:postgres(?:ql)?|mysql|mongodb|redis)[\w+]*:\/\/(?:\S*@)?(?:localhost|127\.0\.0\.1|\$?\{)/;

/** A line that loads a module, reads a variable, names an address or starts a process. */
export const leadsOutside =
  /\b(?:import|require|global\w*|localhost|127\.0\.0\.1)\b|\bfrom ["']|^\t(?:[\w.]+ )?"[^" ]+"$|env|exec|spawn|:\/\//i;
const loadsOnlyTypes = /^(?:import|export) type /;

/** Where code has to import all that it uses, a word such as `prismaId` in any other line is only a name. */
function programHints(suite: Suite, path: string): boolean {
  if (!suite.has(mentionsServer, path)) return false;
  if (!suite.signs.importsAll || suite.has(startsProcess, path)) return true;
  const lines = suite.files.code(path).split(/\r?\n/);
  return lines.some((line) => leadsOutside.test(line) && !loadsOnlyTypes.test(line) && mentionsServer.test(line));
}

/** A request's method is no patch. What is forced into a type is made by the test. */
const replacesSomething = /mock|(?<![."']|dis)patch|fake|stub|\bas unknown as\b/i;

/** Where a fixture hands out the database, a test that does not ask for it has to open one by other means. */
function opensDespiteFixtures(suite: Suite, test: string): boolean | undefined {
  const { writes, opensItself } = suite.signs.database ?? {};
  const { support } = suite.filesOf(test);
  const handsOut = (path: string): boolean => [/^@.*fixture/m, writes].every((sign) => sign && suite.has(sign, path));
  const used = opensItself && !isNamedForServices(test) && suite.setup.some(handsOut) && suite.usedBy(test);
  if (!used) return undefined;
  const opens = (path: string): boolean => [opensItself, writes].some((sign) => sign && used.has(sign, path));
  return support.some((path) => used.has(startsProcess, path)) || suite.files.reachedFrom(support).some(opens);
}

export function mayReachServer(suite: Suite, test: string, hints = hintsOfFiles(suite, test)): boolean {
  const { files, signs } = suite;
  const { support, program } = suite.filesOf(test);
  // The name speaks for the program that it loads, but not for test code that turns to a server and replaces nothing.
  if (isNamedUnit(test))
    return support.some((path) => (suite.setup.includes(path) || !suite.shows(replacesSomething, test)) && hints(path));
  // A test that loads none of the program, or starts a process, gets to it in a way that is not seen.
  const isHidden =
    !signs.reach &&
    ((program.length === 0 && (!signs.importsAll || suite.shows(leadsOutside, test))) ||
      support.some((path) => suite.has(startsProcess, path)));
  return isHidden || isNamedForServices(test) || (signs.reach?.(test, files) ?? files.reachedFrom(support)).some(hints);
}

const hintsOfFiles =
  (suite: Suite, test: string) =>
  (path: string): boolean =>
    suite.filesOf(test).support.includes(path) ? suite.has(mentionsServer, path) : programHints(suite, path);

/** To set a variable or a mock, or to take Prisma's types and constants, reaches nothing. */
const staysInside =
  /^\s*(?:process\.env\.\w+ *(?:\?\?|\|\|)?=[^=]|(?:vi|jest)\.mock\()|^import \{(?![^}]*PrismaClient)[^}]*\} from ["']@prisma\/client/;

/** Whether the code that a test uses may get to a server. `unread` are the packages that may lead to one unseen. */
export function mayUseServer(suite: Suite, test: string, unread: string[]): boolean {
  if (opensDespiteFixtures(suite, test) === false) return false;
  const isPlain =
    !isNamedUnit(test) && (isNamedForServices(test) || (!suite.signs.importsAll && suite.has(mentionsServer, test)));
  const used = isPlain ? undefined : suite.usedBy(test);
  if (!used) return true;
  const { files, signs } = used;
  const opens = signs.database?.opens;
  if (opens) return mayReachServer(used, test, (path) => used.has(opens, path));
  if (!signs.importsAll) return mayReachServer(used, test);
  const { support } = suite.filesOf(test);
  const { names, replaced } = mockedBy(suite, suite.shows(loadsOriginal, test) ? [] : support);
  const real = new Set(files.reachedFrom(support, replaced));
  const leadsThere = (line: string, path: string): boolean =>
    leadsOutside.test(line) &&
    !loadsOnlyTypes.test(line) &&
    !staysInside.test(line) &&
    !names.some((name) => line.includes(`'${name}'`) || line.includes(`"${name}"`)) &&
    (mentionsServer.test(line) || unread.some((name) => line.includes(name))) &&
    // The project's own files are read themselves.
    (!/^(?:import|export) /.test(line) || files.resolve(line, path).length === 0);
  return mayReachServer(
    used,
    test,
    (path) =>
      real.has(path) &&
      ((used.has(startsProcess, path) && used.has(mentionsServer, path)) ||
        files.ask(linesIn, path).some((line) => leadsThere(line, path))),
  );
}

const replacesWayThere = new RegExp(
  String.raw`(?:[mM]ock\w*|patch\w*|setattr|stub|overrides|useValue)[(.[:][^\n]*(?:${mentionsServer.source}|[sS]ession|[rR]epo)`,
  'i',
);

/** A set-up file that waits for a program whose client it does not replace. */
function startsProgram(suite: Suite, path: string, waits: RegExp): boolean {
  const { files, signs, setup } = suite;
  if (!setup.includes(path) || !suite.has(waits, path)) return false;
  const { replaced, withoutMocked } = mockedBy(suite, setup);
  return files.reachedFrom([path], replaced).some((each) => signs.connects?.test(withoutMocked(files.code(each))));
}

export const isMarkedForServer = (suite: Suite, test: string): boolean =>
  !!suite.signs.marksServer && suite.has(suite.signs.marksServer, test);

/** Whether a test that may get to a server could hardly pass without one. */
export function plainlyUsesServer(suite: Suite, test: string): boolean {
  const { writes, opens, opensItself, queries, mayQuery = /^/ } = suite.signs.database ?? {};
  // Where a language's queries are not known, no test can be cleared.
  if (!writes || isMarkedForServer(suite, test)) return true;
  if (suite.shows(inMemory, test)) return false;
  if (queries && suite.filesOf(test).support.some((path) => startsProgram(suite, path, mayQuery))) return true;
  if (!suite.shows(replacesWayThere, test)) {
    if (isNamedForServices(test) && suite.has(mayQuery, test)) return true;
    const signs = [writes, opens, opensItself, queries].flatMap((sign) =>
      sign && suite.shows(sign, test) ? sign : [],
    );
    const used = signs.length > 0 ? (suite.usedBy(test) ?? suite) : undefined;
    if (signs.some((sign) => used?.shows(sign, test))) return true;
  }
  return !isNamedUnit(test) && suite.has(mayQuery, test) && !suite.shows(replacesSomething, test);
}

/** An import counts as one line. */
const linesIn = (code: string): string[] =>
  code.replace(/^import [^'"]*/gm, (start) => start.replaceAll('\n', ' ')).split('\n');
