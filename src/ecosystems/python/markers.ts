/** Which markers pytest's settings deselect, and those that it should, because they say that a test needs more than the code. */
import { posix } from 'node:path';
import { foldersAbove } from '../../platform/paths.ts';
import type { HazardInSettings } from '../choosing/catalog.ts';
import { namesOutside } from '../choosing/suites/selections.ts';
import type { ProjectFiles } from '../project-files.ts';
import { type Command, valuesOfFlag } from '../scripts.ts';
import { tableAt, tomlTable } from '../tables.ts';
import { iniSections } from './ini.ts';

const describesOutside =
  /(?<!\b(?:not|no|never) )\b(?:requir|need|hit|call)\w* (?:(?!no\b|mock)[\w-]+ ){0,3}(?:network|internet|credentials|api keys?|(?:live|real|external|running) (?:\w+ )?(?:api|serv|database))/i;
const blamesNetwork = /\b(?:due to|because of|depends? on) (?:the )?(?:network|internet)/i;

/** A marker's description often says how to deselect it, which deselects nothing. */
const markerList = /^markers *= *(\[[\s\S]*?\] *$|.*(?:\n[ \t]+.*)*)/m;

export function outsideMarkers(settings: string): string[] {
  const list = markerList.exec(settings)?.[1] ?? '';
  const entries = list.startsWith('[') ? (list.match(/"[^"\n]*"|'[^'\n]*'/g) ?? []) : list.split('\n');
  return entries.flatMap((entry) => {
    const name = /\w+/.exec(entry)?.[0];
    return name && (namesOutside(name) || describesOutside.test(entry) || blamesNetwork.test(entry)) ? name : [];
  });
}

/** In the order in which pytest looks for them. It reads only one. */
const settingsNames = [
  'pytest.toml',
  '.pytest.toml',
  'pytest.ini',
  '.pytest.ini',
  'pyproject.toml',
  'tox.ini',
  'setup.cfg',
];
const section = /^\[(?:tool[.:])?pytest(?:\.ini_options)?\](.*(?:\r?\n(?!\[[\w[]).*)*)/m;

/** pytest starts at the folder that its paths have in common, and goes up from there. */
function settingsFileOf({ words, folder }: Command, read: (name: string) => string): string | undefined {
  const [named] = valuesOfFlag(words, /^(?:-c|--config-file)$/);
  if (named) return named;
  const paths = words.filter(
    (word, at) => at > 0 && /^\w[\w./-]*$/.test(word) && !/^-[mkopn]$/.test(words[at - 1] ?? ''),
  );
  const shared = foldersAbove(posix.join(paths[0] ?? '.', 'file'))
    .filter((each) => paths.every((path) => `${path}/`.startsWith(`${each}/`)))
    .sort((a, b) => b.length - a.length);
  const above = folder === '.' ? [] : folder.split('/').map((_, at) => '../'.repeat(at + 1));
  return [...shared, '.', ...above]
    .flatMap((each) => settingsNames.map((name) => posix.join(each, name)))
    .find((path) => (/pytest\.\w+$/.test(path) ? read(path) !== '' : section.test(read(path))));
}

const shellWords = (text: string): string[] =>
  (text.match(/(?:"[^"]*"|'[^']*'|[^\s"'])+/g) ?? []).map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));

function addedOptions(path: string, text: string): string[] {
  if (!path.endsWith('.toml'))
    return shellWords(iniSections(text)[path.endsWith('.cfg') ? 'tool:pytest' : 'pytest']?.addopts ?? '');
  const all = tomlTable(text);
  const tables = [tableAt(all, 'tool', 'pytest', 'ini_options'), tableAt(all, 'tool', 'pytest'), tableAt(all.pytest)];
  // The text may have lost its comments in a way that leaves no valid TOML.
  const value = tables.find(({ addopts }) => addopts)?.addopts ?? /^addopts *= *(["'])(.*)\1/m.exec(text)?.[2] ?? '';
  return Array.isArray(value) ? value.map(String) : shellWords(String(value));
}

interface PytestSettings {
  /** The section for pytest. */
  text: string;
  /** The folder of its file, from that of the command. */
  folder: string;
  /** Those of the settings, and then the command's words. */
  options: string[];
  /** The `-m` that counts. */
  selection?: string;
}

export function pytestSettings(command: Command, read: (name: string) => string): PytestSettings {
  const path = settingsFileOf(command, read) ?? '';
  const whole = path && read(path);
  const own = valuesOfFlag(command.words, /^(?:-o|--override-ini)$/).findLast((each) => each.startsWith('addopts='));
  const options = [
    ...(own ? shellWords(own.slice('addopts='.length)) : addedOptions(path, whole)),
    ...shellWords(command.variables?.PYTEST_ADDOPTS ?? ''),
    ...command.words,
  ].map((word) => word.replace(/^-[qvxs]*m$/, '-m').replace(/^-[qvxs]*m=?(?=.)/, '-m='));
  return {
    text: section.exec(whole)?.[1] ?? '',
    folder: posix.dirname(path),
    options,
    selection: valuesOfFlag(options, /^-m$/).at(-1)?.replace(/\s+/g, ' ').trim(),
  };
}

/** The markers after a `not`, alone or in brackets. */
export const deselectedBy = (selection = ''): string[] =>
  [...selection.matchAll(/\bnot\b *(\w+|\(\w+(?: or \w+)*\))/g)].flatMap(([, names = '']) =>
    names.replace(/[()]/g, '').split(' or '),
  );

/** CI may have hundreds of commands for the same tests. */
const knownMarks = new WeakMap<ProjectFiles, Map<string, string[]>>();

function marksIn(path: string, files: ProjectFiles): string[] {
  const known = knownMarks.get(files) ?? new Map<string, string[]>();
  const marks = known.get(path) ?? [...new Set(files.read(path).match(/(?<=\bmark\.)\w+/g))];
  knownMarks.set(files, known.set(path, marks));
  return marks;
}

export const runsMarkedTests: HazardInSettings = (command, files) => {
  if (command.words[0] !== 'pytest') return undefined;
  const { text: settings, selection } = pytestSettings(command, (name) => files.read(name));
  const marked = outsideMarkers(settings).filter((name) => !new RegExp(`\\b${name}\\b`).test(selection ?? ''));
  if (marked.length === 0) return undefined;
  const named = command.words.slice(1).filter((_, at) => !/^-(?:-cov|-ignore|c$)/.test(command.words[at] ?? ''));
  const roots = named.map((word) => posix.join(word.replace(/::.*/, ''), '/'));
  const all = files.paths().filter((path) => /test.*\.py$/.test(path));
  const chosen = all.filter((path) => roots.some((root) => `${path}/`.startsWith(root)));
  // A conftest.py may mark the tests below it.
  const marking = all.filter(
    (path) => path.endsWith('conftest.py') && chosen[0]?.startsWith(path.replace(/[^/]*$/, '')),
  );
  const isNarrowed = chosen.length > 0 && !roots.some((root) => /^\.\/$|\*/.test(root));
  const present = new Set((isNarrowed ? [...chosen, ...marking] : all).flatMap((path) => marksIn(path, files)));
  const used = marked.filter((name) => present.has(name));
  if (used.length === 0) return undefined;
  // The last -m counts, so the new one has to repeat what was chosen before.
  const wanted = [...(selection ? [`(${selection})`] : []), ...used.map((name) => `not ${name}`)].join(' and ');
  return { why: `has tests that are marked ${used.join(' or ')}`, narrow: (text) => `${text} -m "${wanted}"` };
};
