/**
 * Reading cannot show that a test never gets to the person's database or accounts. So tests that no bare job runs do not
 * get the variables that lead there. Where an env file would bring one back it gets a made-up value, which loaders keep.
 */
import { posix } from 'node:path';
import { foldersAbove } from '../../../platform/paths.ts';
import type { ProjectFiles } from '../../project-files.ts';
import { manifestsOf, sharedTexts } from './databases.ts';
import { ownDatabase } from './own-database.ts';
import { isCredential, isForDatabase } from './secrets.ts';
import type { RunInCi } from './signs.ts';
import type { Suite } from './suite.ts';

const envFiles = ['', '.local', '.development', '.example', '.sample', '.template', '.dist'].map((end) => `.env${end}`);
const loadsEnvFiles =
  /dotenv|env-cmd|--env-file|pydantic.settings|decouple|environs|@prisma\/client|@nestjs\/config|next\/jest|loadEnv|^bun /m;
/** sqlx connects while it compiles, if it has an address. */
const compilesAgainstServer = /\bsqlx\b/;

/** Nothing listens on this port, so a connection fails at once. */
const nowhere = '127.0.0.1:1';
const serverScheme =
  /^((?:postgres(?:ql)?|mysql|mariadb|mongodb|rediss?|amqps?|libsql|neo4j)(?:\+(?!srv)\w+)?)[\w+]*:\/\//;
const namesServerHost = /^(?:PG|(?:DB|DATABASE|POSTGRES|MYSQL|MONGO(?:DB)?|REDIS)_)(?:HOST(?:NAME)?|SERVER)$/;
const opensNothing = /TEST|^VITE_.*(?:KEY|TOKEN)|PUBLIC.*(?:KEY|TOKEN)|APP_SECRET/;

/** Of a real value, only the scheme is kept. Nothing for a variable that leads nowhere. */
function madeUpValue(name: string, value: string): string | undefined {
  const [, scheme] = serverScheme.exec(value) ?? [];
  if (opensNothing.test(name)) return undefined;
  if (scheme) return `${scheme}://${nowhere}/${scheme.startsWith('redis') ? 0 : 'none'}`;
  if (namesServerHost.test(name)) return 'none.invalid';
  const isSecretAddress = name.endsWith('_URL') && value.includes('secrets.') && !isForDatabase(name);
  if (isSecretAddress || name.endsWith('SUPABASE_URL')) return `http://${nowhere}`;
  return isCredential(name) ? 'none' : undefined;
}

const settingsIn = (text: string): [string, string][] =>
  [...text.matchAll(/^(?:export )?(\w+) *= *["']?(\S*)/gm)].map(([, name = '', value = '']) => [name, value]);

/** Code that gives a variable a value of the tests' own, but only if it has none. */
const fillsIn = (name: string): RegExp =>
  new RegExp(
    String.raw`(?:setdefault\(\s*["']|\bD:|!process\.env\.)${name}\b|\benv(?:iron)?\W+${name}["']?\]? *(?:(?:\|\||\?\?)=|=.*\b${name}\b)|["']${name}["'] not in `,
  );

/** A variable without a value is taken away. */
export type Withheld = [name: string, value: string | undefined];

/** `ofCi` are the variables of the step of CI that starts the same runner. */
export function withheldVariables(
  suite: Suite,
  ci: RunInCi,
  ofCi: Record<string, unknown>,
  root: ProjectFiles,
): Withheld[] {
  if (ci.runs.some(({ isBare }) => isBare)) return [];
  const { command, files, signs, tests } = suite;
  const read = (names: string[]): string =>
    root.read(...foldersAbove(command.folder).flatMap((folder) => names.map((name) => posix.join(folder, name))));
  const manifests = `${manifestsOf(suite)}\n${read(signs.manifests ?? signs.database?.manifests ?? [])}`;
  const shared = sharedTexts(suite);
  const loadsFiles =
    loadsEnvFiles.test([command.words.join(' '), manifests, ...shared].join('\n')) &&
    !compilesAgainstServer.test(manifests);
  const given = [
    ...(loadsFiles ? settingsIn(read(envFiles)) : []),
    ...Object.entries(ofCi).map(([name, value]): [string, string] => [name, String(value)]),
  ];
  const forTests = settingsIn(read(['.env.test', '.env.test.local', '.env.testing'])).map(([name]) => name);
  // These tests take the server from the variables, and the name of their database from elsewhere.
  const needsServer = (name: string, value: string): boolean =>
    (signs.database?.own?.test(manifests) === true && value !== 'none') ||
    (namesServerHost.test(name) && ownDatabase(files, tests, shared) === 'named');
  const withheld = given.flatMap(([name, real]): Withheld[] => {
    const value = madeUpValue(name, real);
    if (!value || needsServer(name, value) || Object.hasOwn(command.variables ?? {}, name)) return [];
    const isFilledIn = forTests.includes(name) || shared.some((text) => fillsIn(name).test(text));
    return [[name, loadsFiles && !isFilledIn ? value : undefined]];
  });
  return [...new Map(withheld)];
}
