/**
 * What a command does to databases, volumes, clouds and releases. The guard reads the same packs, one at a time;
 * this file loads them all, for code that has to decide whether turngate itself may start a command.
 */
import { cloud } from './packs/cloud.ts';
import { containers } from './packs/containers.ts';
import { databases } from './packs/databases.ts';
import { type Domain, type Invocation, type Operation, operationsIn, type Pack } from './packs/pack.ts';
import { publishing } from './packs/publishing.ts';
import { baseName } from './paths.ts';

export type { Operation } from './packs/pack.ts';

export const packs: Record<Domain, Pack> = { database: databases, containers, cloud, publishing };

const interpreter = /^(?:node|tsx|ts-node|vite-node|bun|deno|python[\d.]*|ruby|php|(?:ba|z)?sh)$/;
/** A script of the project's own, whose name says that it writes to a database. */
const databaseScript =
  /(?:^|[/._-])(?:migrate|seed|reset[-_]?db|db[-_/]?reset)(?:[-_.]db)?(?:\/index)?\.(?:[cm]?[jt]s|sh|py|rb)$/;

/**
 * `words` are a program and its arguments, without wrappers such as `npx`. The result is empty for a command that only
 * reads, plans or works on files. Any operation at all makes a command unfit to run as a check, unless it is `disposable`.
 */
export function operationsOf(
  [path = '', ...args]: readonly string[],
  more: Omit<Invocation, 'program' | 'args'> = {},
): Operation[] {
  const program = baseName(path);
  const found = Object.entries(packs).flatMap(([domain, pack]) =>
    operationsIn(domain as Domain, pack, { program, args, ...more }),
  );
  if (found.length > 0) return found;
  if (databaseScript.test(path)) return [{ domain: 'database', action: 'change', target: 'a database' }];
  // As in `python manage.py flush` and `php artisan migrate`.
  const script = interpreter.test(program) ? args.findIndex((arg) => arg[0] !== '-' && arg !== 'run') : -1;
  return script < 0 ? [] : operationsOf(args.slice(script), more);
}
