/** Whether a test may get to the server that its suite is given. */
import { startsProcess } from '../source-files.ts';
import type { Suite } from './suite.ts';
import { isNamedForServices, isNamedUnit } from './test-names.ts';

/** Any word that hints at a server. Only code without one is taken to need none. */
export const mentionsServer =
  /database|(?<![a-z])(?:db|pg|dsn|orm|pool)(?![a-z])|sql|postgres|mongo|redis|prisma|drizzle|knex|sequelize|typeorm|gorm|diesel|supabase|elastic|opensearch|clickhouse|kafka|amqp|rabbit|memcache|cassandra|neo4j|(?:localhost|127\.0\.0\.1):\d|supertest|test-utils\/e2e/i;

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

export function mayReachServer(suite: Suite, test: string): boolean {
  const { files, signs } = suite;
  const { support, program } = suite.filesOf(test);
  // Its authors say that it needs nothing, whatever the program that it loads could do.
  if (isNamedUnit(test)) return support.some((path) => suite.setup.includes(path) && suite.has(mentionsServer, path));
  const reached = signs.reach?.(test, files) ?? files.reachedFrom(support);
  // A test that loads none of the program, or starts a process, gets to it in a way that is not seen.
  const isHidden = !signs.reach && (program.length === 0 || support.some((path) => suite.has(startsProcess, path)));
  const hints = (path: string): boolean =>
    support.includes(path) ? suite.has(mentionsServer, path) : programHints(suite, path);
  return isHidden || isNamedForServices(test) || reached.some(hints);
}
