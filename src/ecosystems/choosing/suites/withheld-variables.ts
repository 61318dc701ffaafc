/**
 * Reading cannot show that a test never gets to the person's database or accounts. So tests that no bare job runs do not
 * get the variables that lead there. Where an env file would bring one back it gets a made-up value, which loaders keep.
 */
import { posix } from 'node:path';
import { foldersAbove } from '../../../platform/paths.ts';
import type { ProjectFiles } from '../../project-files.ts';
import { nowhere } from '../../test-environment.ts';
import { manifestsOf, sharedTexts } from './databases.ts';
import { ownDatabase } from './own-database.ts';
import { isCredential, isForDatabase } from './secrets.ts';
import type { RunInCi } from './signs.ts';
import type { Suite } from './suite.ts';

/** The last that has a variable counts. */
const envFiles = ['.env', '.env.development', '.env.local'];
const examples = ['example', 'sample', 'template', 'dist'].map((end) => `.env.${end}`);
const loadsEnvFiles =
  /dotenv|env-cmd|--env-file|pydantic.settings|decouple|environs|@prisma\/client|@nestjs\/config|next\/jest|loadEnv|^bun /m;
const loadsByItself = /\bloadEnvFile\(/;
/** Few loaders look for `.env.test` unless they are told to. */
const loadsFileForTests =
  /\.env\.(?:test|\$?\{|["'] *\+)|dotenv-flow|dotenv .*-c\b|next\/jest|\bloadEnv(?:Config)?\(|^bun /m;
/** sqlx connects while it compiles, if it has an address. */
const compilesAgainstServer = /\bsqlx\b/;

const serverScheme =
  /^((?:postgres(?:ql)?|mysql|mariadb|mongodb|rediss?|amqps?|libsql|neo4j)(?:\+(?!srv)\w+)?)[\w+]*:\/\//;
const namesServerHost = /^(?:PG|(?:DB|DATABASE|POSTGRES|MYSQL|MONGO(?:DB)?|REDIS)_)(?:HOST(?:NAME)?|SERVER)$/;
const opensNothing = /TEST|^VITE_.*(?:KEY|TOKEN)|PUBLIC.*(?:KEY|TOKEN)|APP_SECRET/;

/** Of a real value, only the scheme is kept. Nothing for a variable that leads nowhere. */
function madeUpValue(name: string, value: string): string | undefined {
  const [, scheme] = serverScheme.exec(value) ?? [];
  if (opensNothing.test(name)) return undefined;
  if (scheme) return `${scheme}://${nowhere.address}/${scheme.startsWith('redis') ? 0 : 'none'}`;
  if (namesServerHost.test(name)) return nowhere.host;
  const isSecretAddress = name.endsWith('_URL') && value.includes('secrets.') && !isForDatabase(name);
  if (isSecretAddress || name.endsWith('SUPABASE_URL')) return `http://${nowhere.address}`;
  return isCredential(name) ? 'none' : undefined;
}

const settingsIn = (text: string): [string, string][] =>
  [...text.matchAll(/^(?:export )?(\w+) *= *["']?([^\s"']*)/gm)].map(([, name = '', value = '']) => [name, value]);

/** Code that gives a variable a value of the tests' own, but only if it has none. */
const fillsIn = (name: string): RegExp =>
  new RegExp(
    String.raw`(?:setdefault\(\s*["']|\bD:|!process\.env\.)${name}\b|\benv(?:iron)?\W+${name}["']?\]? *(?:(?:\|\||\?\?)=|=.*\b${name}\b)|["']${name}["'] not in `,
  );

/** A schema that a made-up value would not pass, after which no test could load. */
const demandsForm = (name: string): RegExp =>
  new RegExp(
    String.raw`\b${name}\b(?:.|\n\s*\.)*?(?:min(?:_?length)?\W+(?:[5-9]|\d\d)|length\W+\d\d|startsWith|regex|pattern|uuid)`,
    'i',
  );

const derivesTestDatabase = (name: string): RegExp => new RegExp(String.raw`\b${name}\b.*(?:\+.*["']|\})_test\b`, 'i');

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
  const around = [command.words.join(' '), manifests, ...shared].join('\n');
  const inSources = (sign: RegExp): boolean => files.matching(sign).length > 0;
  const loadsFiles = (loadsEnvFiles.test(around) || inSources(loadsByItself)) && !compilesAgainstServer.test(manifests);
  const own = new Map(settingsIn(read(envFiles)));
  const ofOthers = [
    ...settingsIn(loadsFiles ? read(examples) : ''),
    ...Object.entries(ofCi).map(([name, value]): [string, string] => [name, String(value)]),
  ];
  const hasFileForTests = loadsFileForTests.test(around) || inSources(loadsFileForTests);
  const forTests = settingsIn(hasFileForTests ? read(['.env.test', '.env.test.local', '.env.testing']) : '');
  // These tests take the server from the variables, and the name of their database from elsewhere.
  const needsServer = (name: string, value: string): boolean =>
    (signs.database?.own?.test(manifests) === true && value !== 'none') ||
    (namesServerHost.test(name) && ownDatabase(files, tests, shared) === 'named');
  const withheld = [...new Map([...ofOthers, ...(loadsFiles ? own : [])])].flatMap(([name, real]): Withheld[] => {
    const value = madeUpValue(name, real);
    if (!value || needsServer(name, value) || Object.hasOwn(command.variables ?? {}, name)) return [];
    // Without the shell's value, which may be the one for tests, a loader would take that of the file.
    if (!loadsFiles) return own.has(name) ? [] : [[name, undefined]];
    // Code may work with a fake for as long as it has no value. An address is withheld before there is a file for it.
    const isSet = Boolean(own.get(name)) || (own.size === 0 && value !== 'none');
    const getsOther = forTests.some(([each]) => each === name) || shared.some((text) => fillsIn(name).test(text));
    if (!isSet || getsOther) return [];
    const needsReal = inSources((value === 'none' ? demandsForm : derivesTestDatabase)(name));
    return needsReal ? [] : [[name, value]];
  });
  return withheld.sort(([a], [b]) => a.localeCompare(b));
}
