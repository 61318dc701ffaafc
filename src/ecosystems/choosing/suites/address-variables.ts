/** The variables from which code takes the address of a database, and what it does where one has no value. */
import { supportsTests } from '../source-files.ts';
import { envFiles, loadsEnvFiles, settingsOf } from './env-files.ts';
import type { Suite } from './suite.ts';
import { maySkip } from './switches.ts';

const readsAddress =
  /(?:[eE]nv|environ|ENV)(?:\.|(?:\.get|::var)?[[(]\s*["'])((?:[A-Z]+_)*(?:DATABASE|DB|POSTGRES(?:QL)?|PG|MYSQL|MONGO(?:DB)?)_(?:UR[LI]|DSN))\b/g;
const addressesReadIn = (code: string): string[] => [...code.matchAll(readsAddress)].map(([, name = '']) => name);

export const addressVariablesOf = ({ files }: Suite): string[] =>
  files.sources.flatMap((path) => files.ask(addressesReadIn, path));

const readsUrl = /(?<=(?:[eE]nv|environ|ENV)(?:\.|(?:\.get|::var)?[[(]\s*["']))[A-Z_]+_(?:UR[LI]|DSN)\b/g;
const urlsReadIn = (code: string): string[] => code.match(readsUrl) ?? [];

/** Those for a cache or a queue. */
export const storeVariablesOf = ({ files }: Suite): string[] =>
  files.sources
    .flatMap((path) => files.ask(urlsReadIn, path))
    .filter((name) => /REDIS|VALKEY|AMQP|RABBIT|BROKER/.test(name));

export interface Lack {
  /** A test may skip for it or expects it, or the program does without a server then. */
  isExpected: boolean;
  /** An empty value is as good as none: there is no default, no schema and no error. */
  canBeEmpty: boolean;
  /** The start of an address on which it falls back, unless that is named for tests. */
  server?: string;
  sqlite?: string;
}

const closing = String.raw`["')\]]*`;
const orElse = String.raw`(?:,|\s*(?:\?\?|\|\|| or))\s*`;
/** What stands between a variable's name and its default: in an expression, a class of settings, or Go's next lines. */
const beforeDefault = String.raw`${closing}(?:${orElse}|: .*?=\s*|\s*if .*== "" \{\s*\w+ = )(?:Field\(\s*)?(?:default=)?f?["'\x60]`;

export function lackOf({ files }: Suite, name: string): Lack {
  const naming = (pattern: string): RegExp => new RegExp(pattern.replaceAll('NAME', String.raw`\b${name}\b`), 'im');
  const readers = files.matching(naming('NAME'));
  const program = readers.filter((path) => !supportsTests.test(path));
  const ofTests = readers.filter((path) => supportsTests.test(path));
  const find = (pattern: string, paths: string[]): RegExpExecArray | null | undefined =>
    paths.map((path) => naming(pattern).exec(files.code(path))).find(Boolean);
  const defaultOf = (value: string, paths: string[]): string | undefined =>
    find(String.raw`(?<!(?:set|stub)_?env\(["'])NAME${beforeDefault}(${value})`, paths)?.[1];

  const server = defaultOf(String.raw`(?:postgres|mysql|mariadb|mongodb)[\w+]*:\/\/(?![^"'\s]*test)`, readers);
  const expectsNone = find(`NAME${closing}(?:.toBeUndefined| not in )`, ofTests);
  const asksForOne = find(
    String.raw`NAME${closing} (?:!= ""|\? )|\bif \(?[\w.]+(?:\(["'])?NAME${closing}(?::| \{)`,
    program,
  );
  const needsValue = find(
    String.raw`NAME${closing}${orElse}(?!["']{2}|None|null|undefined)\S|^\s*NAME\??: |NAME.*\s*(?:throw|raise)\b|environ\[["']NAME`,
    program,
  );
  return {
    isExpected: !!expectsNone || !!asksForOne || ofTests.some((path) => files.ask(maySkip, path)),
    // A library reads what the code does not name. Windows has no empty variables.
    canBeEmpty: readers.length > 0 && !server && !needsValue && !expectsNone && process.platform !== 'win32',
    server,
    sqlite: defaultOf(String.raw`sqlite[\w+]*:[\w./:-]+(?=["'])`, program),
  };
}

const sqliteFile = /["'\x60](?:file|sqlite[\w+]*):[\w./{}$-]+\.(?:db|sqlite3?)["'\x60]/;

/** The default may be a constant that is far from the variable, so any address of such a file in the program counts. */
export const sqliteDefaultsOf = ({ files }: Suite): string[] =>
  files.matching(sqliteFile).filter((path) => !supportsTests.test(path));

/** Whether a test skips unless it is given the address that the application uses too. */
export const awaitsUsualAddress = (code: string): boolean =>
  maySkip(code) && addressesReadIn(code).some((name) => !name.includes('TEST'));

const namedForTests =
  /(?<=["'.])(?=[A-Z_]*TEST)(?=[A-Z_]*(?:DB|DATABASE|MONGO|POSTGRES|PG|MYSQL))[A-Z_]+_(?:UR[LI]|DSN)\b/g;

/** The constant that code keeps a value in, or else the value's own name. */
function holderOf(name: string, code: string): string {
  const lines = code.split('\n').filter((line) => line.includes(name));
  return new RegExp(String.raw`\b(\w+)(?:: .*?)? :?= .*\b${name}\b`).exec(lines.join('\n'))?.[1] ?? name;
}

/** The variables with the address of the tests' own database that code has no default for and skips without, or has SQLite for. */
function awaitedIn(code: string): string[] {
  return [...new Set(code.match(namedForTests))].filter((name) => {
    if (new RegExp(String.raw`\b${name}${beforeDefault}sqlite`).test(code)) return true;
    const holder = holderOf(name, code);
    const skips = String.raw`\b${name}\b.*(?:\n.*){0,2}skip|(?:skip|ignore:|runIf).*\b(?:${name}|${holder})\b|\b${holder} \? \w+ : \w+\.skip|not set.*skip`;
    return new RegExp(skips, 'i').test(code) && !new RegExp(String.raw`\b${name}${beforeDefault}\w`).test(code);
  });
}

/** Those that a test or its helpers wait for. */
export const awaitedBy = (suite: Suite, test: string): string[] =>
  suite.filesOf(test).support.flatMap((path) => suite.files.ask(awaitedIn, path));

/** The addresses without which a test skips, though it may ask a constant of a helper. None that a default or an env file would fill. */
export function skipsWithout(suite: Suite, test: string): string[] {
  const { files, signs } = suite;
  if (!files.has(/skip|runIf/i, test)) return [];
  const [context, conditions] = [
    suite.contextOf(test),
    files
      .code(test)
      .match(/^.*(?:skip|runIf).*/gim)
      ?.join('\n') ?? '',
  ];
  const around = [
    context,
    suite.command.words.join(' '),
    suite.settings.text,
    ...(signs.database?.manifests ?? []).map((name) => files.code(name)),
  ];
  const isAskedFor = (name: string): boolean => {
    const holder = holderOf(name, context);
    return new RegExp(String.raw`\b(?:${name}|${holder}|${holderOf(holder, context)})\b`).test(conditions);
  };
  return [...new Set(urlsReadIn(context))].filter(
    (name) =>
      isAskedFor(name) &&
      !settingsOf(suite, envFiles).has(name) &&
      !loadsEnvFiles.test(around.join('\n')) &&
      !files.sources.some((path) => files.ask(withDefaultsIn, path).includes(name)),
  );
}

const hasDefault = new RegExp(String.raw`\b[A-Z_]+_(?:UR[LI]|DSN)(?=${beforeDefault}\w+[+:])`, 'g');
const withDefaultsIn = (code: string): string[] => code.match(hasDefault) ?? [];
