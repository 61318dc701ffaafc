/**
 * The test functions of a workspace that need more than the code. They lie among the others, and their helpers may be in any
 * crate, so functions are followed by their names.
 */
import { posix } from 'node:path';
import { type SourceFiles, supportsTests } from '../choosing/source-files.ts';
import { calls, sendersIn, standIn } from '../choosing/suites/live-clients.ts';
import { deedOfCommands } from '../choosing/suites/machine-use.ts';
import type { Need } from '../choosing/suites/needs.ts';
import { address } from '../choosing/suites/outside-services.ts';
import { reachesPublicHost } from '../choosing/suites/public-hosts.ts';
import { isRoot, manifestOf } from './targets.ts';

/** A function, a static value or a macro. */
interface Item {
  name: string;
  /** With its attributes. */
  code: string;
  /** The type of which it is a method. */
  owner?: string;
  /** A trait's method may be called without its name. */
  isOfTrait: boolean;
  isTest: boolean;
  /** It follows `#[cfg(test)]`. */
  isForTests: boolean;
  /** Its file has loaded the library for containers by then. */
  seesContainers: boolean;
}

const item =
  /^([ \t]*)((?:#\[.*(?:[\r\n]+\1[ \t)\]].*)*[\r\n]+\1)*(?:#\[[\w:]+\] )?)(?:pub(?:\(\w+\))? )?(?:(?:(?:const|async|unsafe) )*fn|static(?: ref)?|macro_rules!) (\w+)(?:.*[};][ \t\r]*$|[\s\S]*?^\1(?:\}|[)\]]+;))/gm;
const implementation = /^([ \t]*)impl\b(?:<[^{]*?>)? ([^{]*\bfor )?(?:\w+::)*(\w+)[^{]*\{\r?\n[\s\S]*?^\1\}/gm;
export const marksTest = /#\[(?:\w+::)*\w*test\w*[\](]/;
/** What its `core` has only describes a container. */
const containerLibrary = /^[ \t]*(?:pub )?use testcontainers(?![\w:]*::core::)[^;]*/gm;

function itemsIn(code: string): Item[] {
  const types = [...code.matchAll(implementation)];
  const follows = (sign: RegExp, at: number): boolean => code.slice(0, at).search(sign) >= 0;
  const [hasTests, hasLibrary] = [code.includes('#[cfg(test)]'), code.includes('testcontainers')];
  return [...code.matchAll(item)].map(({ 0: whole, 2: attributes = '', 3: name = '', index }) => {
    const type = types.find((each) => each.index < index && index < each.index + each[0].length);
    return {
      name,
      code: whole,
      owner: type?.[3],
      isOfTrait: type?.[2] !== undefined,
      isTest: marksTest.test(attributes) && !attributes.includes('#[ignore'),
      isForTests: hasTests && follows(/#\[cfg\(test\)\]\s*(?:pub )?mod \w+ \{/, index),
      seesContainers: hasLibrary && follows(containerLibrary, index + whole.length),
    };
  });
}

/** The items that name what their file takes from the library, or else all that see it. */
function containerUsersIn(code: string, items: Item[]): Item[] {
  if (!code.includes('testcontainers')) return [];
  const names = (code.match(containerLibrary) ?? []).flatMap((line) => line.match(/\b[A-Z]\w+/g) ?? []);
  // Only the library's older client has `run`.
  const verbs = /\b(?:clients|Cli)\b/.test(code) ? 'start|run' : 'start';
  const sign = new RegExp([`\\.(?:${verbs})\\(`, ...names.map((name) => `\\b${name}\\b`)].join('|'));
  const seeing = items.filter(({ seesContainers }) => seesContainers);
  const naming = seeing.filter((each) => sign.test(each.code));
  return [
    ...(naming.length > 0 ? naming : seeing),
    ...items.filter((each) => /\btestcontainers\w*::(?![\w:]*\bcore::)/.test(each.code)),
  ];
}

/** A builder's commands, as the calls that other languages start them with. */
const commandsIn = (code: string): string =>
  code
    .split(/\bCommand::new(?=\()|\bcmd!(?=\()/)
    .slice(1)
    .map((rest) =>
      rest.match(/^\([^)]*|\.args?\([^)]*/g)?.flatMap((call) => call.match(/(?<=")[^",][^"]*(?=")/g) ?? []),
    )
    .map((words = []) => `exec("${words.join(' ').replace(/^(?:ba)?sh -c |^-m /, '')}")`)
    .join('\n');

const startsCommand = /\bCommand::new\(|\bcmd!\(/;
const mayNeedMore = new RegExp(`${startsCommand.source}|testcontainers`);

const movesModule = /#\[path/;
const wordsIn = (code: string): Set<string> => new Set(code.match(/\w+/g));

type Needs = Map<Item, Need>;
const known = new WeakMap<string[], Needs>();

/** The program's functions have many branches, so that only their callers in the same file and in test code count. */
function needsOfItems(files: SourceFiles): Needs {
  const itemsOf = (path: string): Item[] => files.ask(itemsIn, path);
  const [needs, places]: [Needs, Map<Item, string>] = [new Map(), new Map()];
  const add = (each: Item, path: string, need: Need): void => {
    if (!needs.has(each)) needs.set(each, need);
    places.set(each, path);
  };
  for (const file of files.matching(mayNeedMore)) {
    for (const each of containerUsersIn(files.code(file), itemsOf(file))) add(each, file, { kind: 'containers', file });
    for (const each of itemsOf(file)) {
      const kind = deedOfCommands(commandsIn(each.code));
      if (kind) add(each, file, { kind, file });
    }
  }
  for (const [used, need] of needs) {
    if (used.isTest) continue;
    const home = places.get(used) ?? '';
    const name = (used.isOfTrait && used.owner) || used.name;
    // A fixture is asked for as a parameter.
    const use = new RegExp(`\\b${name}${/^[A-Z]/.test(name) ? '\\b' : '[(!:]'}`);
    // A crate's sources cannot call what its integration tests define.
    const isOfTestTarget = /^(?!(?:.*\/)?src\/)(?:.*\/)?tests\//.test(home);
    const naming = files.sources.filter(
      (path) =>
        files.ask(wordsIn, path).has(name) &&
        !(isOfTestTarget && /(?:^|\/)src\//.test(path) && !files.has(movesModule, path)),
    );
    const defining = naming.filter((path) => itemsOf(path).some((each) => each.name === name && each !== used));
    const isMeant = (caller: Item, path: string): boolean => {
      if (used.isOfTrait || (defining.length === 0 && name.includes('_'))) return true;
      if (used.owner) return caller.owner === used.owner || new RegExp(`\\b${used.owner}\\b`).test(caller.code);
      return path === home || (!defining.includes(path) && loadsModule(path, home, files));
    };
    for (const path of naming)
      for (const caller of itemsOf(path)) {
        const counts = path === home || caller.isTest || caller.isForTests || supportsTests.test(path);
        if (counts && use.test(caller.code) && isMeant(caller, path)) add(caller, path, need);
      }
  }
  return needs;
}

/** Whether a file names the module of another, or its crate if that is another. */
function loadsModule(path: string, other: string, files: SourceFiles): boolean {
  const manifest = manifestOf(other);
  const crate = /^name *= *"([\w-]+)"/m.exec(files.code(manifest))?.[1]?.replaceAll('-', '_');
  const own = `(?:crate|super|${posix.basename(files.moduleOf(other)).replace(/\W/g, '.')})::|`;
  return new RegExp(`\\b(?:${manifestOf(path) === manifest ? own : ''}${crate}::)`).test(files.code(path));
}

const httpClient = /\b(?:reqwest|ureq|hyper|isahc|surf|attohttpc)\b/;
const sends = /\.await\b|\.(?:send|call)\(\)|blocking::get\(/;
const sendsRequest = /\.(?:send|call)\(\)|\b(?:blocking|reqwest)::get\(/;
const sendersOf = (code: string): string[] => sendersIn(code, sendsRequest);

/** An address in these is what a test expects, or a part of a document that it parses. */
const inertText = /\br(#+)"[\s\S]*?"\1|\bassert\w*!\((?:(?!\.await|\.send\(|\.call\(|::get\()[^;])*;/g;

/** Whether a test function of a file sends a request to a public address. */
function isLive({ code: whole, name }: Item, path: string, files: SourceFiles): boolean {
  const body = whole.slice(whole.indexOf(`fn ${name}`) + `fn ${name}`.length);
  if (standIn.test(body) || /server/i.test(body)) return false;
  const requests = (): boolean =>
    (files.has(httpClient, path) && sends.test(body)) ||
    files.matching(httpClient).some((each) => files.ask(sendersOf, each).some((sender) => calls(body, sender)));
  return (files.ask(publicTargetIn, path).test(body.replace(inertText, '')) && requests()) || reachesPublicHost(body);
}

function publicTargetIn(code: string): RegExp {
  const constants = [...code.matchAll(new RegExp(`\\b(?:const|static) (\\w+):[^=]*=\\s*${address}`, 'g'))];
  return new RegExp([address, ...constants.map(([, name]) => `\\b${name}\\b`)].join('|'));
}

/** A macro may make tests, a module from elsewhere may have some unless it is for helpers, and what runs as the program starts does so for all. */
export const hidesTests = /^[\w:]+! ?[({]|#\[(?:ctor|path(?!.*\b(?:support|common|helpers?|utils?)(?:\/mod)?\.rs))\b/m;

/**
 * The need of the tests in these files, with their names unless some cannot be told. What CI reads from a public address at
 * every push, with no secret, does no harm here either.
 */
export function unfitFunctionsIn(
  paths: string[],
  files: SourceFiles,
  isRunBare: boolean,
): (Need & { names?: string[] }) | undefined {
  const needs = known.get(files.sources) ?? needsOfItems(files);
  known.set(files.sources, needs);
  const found = paths.flatMap((path) =>
    (needs.size > 0 || (!isRunBare && files.has(marksTest, path)) ? files.ask(itemsIn, path) : []).flatMap((each) => {
      const isOnline = !isRunBare && each.isTest && isLive(each, path, files);
      const need: Need | undefined = needs.get(each) ?? (isOnline ? { kind: 'service', file: path } : undefined);
      const isTestCode = each.isForTests || supportsTests.test(path);
      const isHidden = needs.has(each) && isTestCode && files.has(hidesTests, path);
      // A test without Cargo's harness is a program.
      const runsAll = isHidden || (each.name === 'main' && /(?:^|\/)tests\//.test(path));
      return need && (each.isTest || runsAll) ? { need, name: each.name, runsAll } : [];
    }),
  );
  // Its tests may be written in a way that is not seen.
  const [file = ''] = paths;
  if (!found[0] && !isRoot(file) && files.code(file).search(containerLibrary) >= 0 && !files.has(marksTest, file))
    return { kind: 'containers', file };
  const names = found.some(({ runsAll }) => runsAll) ? undefined : [...new Set(found.map(({ name }) => name))];
  return found[0] && { ...found[0].need, names };
}
