/** Whether one run of a tool finds all that another would. */
import { posix } from 'node:path';
import { isManifest } from '../index.ts';
import { type Command, valuesOfFlag } from '../scripts.ts';
import type { Tool, ToolUse } from './catalog.ts';
import { pathWithin } from './project-folders.ts';

/** The same tool with the same settings, over at least the same paths, with no further limit, and as strict as `other`. */
export function covers(use: ToolUse, other: ToolUse): boolean {
  const reaches = (target: string): boolean => use.targets.some((own) => pathWithin(own, target) !== undefined);
  return (
    use.name === other.name &&
    use.folder === other.folder &&
    use.settings === other.settings &&
    (use.part === other.part || (use.part === undefined && use.role === 'test')) &&
    other.targets.every(reaches) &&
    use.limits.every((limit) => other.limits.includes(limit)) &&
    other.strictness.every((flag) => use.strictness.includes(flag))
  );
}

/** The named project of a test runner or a builder: `vitest --project dom`, `nest build worker`. `words` start at the last of its name. */
export function partOf({ role }: Tool, words: string[], exists: (path: string) => boolean): string | undefined {
  if (role === 'test')
    return (
      valuesOfFlag(words, /^--(?:project|selectProjects)$/)
        .filter((name) => !name.startsWith('!'))
        .join() || undefined
    );
  const [subcommand, name = ''] = words;
  return role === 'build' && subcommand === 'build' && /^\w[\w-]*$/.test(name) && !exists(name) ? name : undefined;
}

/** Whether it runs the same tests as `whole`, but for those that it deselects. */
export const isSelectionOf = (use: ToolUse, whole: ToolUse): boolean =>
  covers({ ...use, limits: use.limits.filter((limit) => !limit.startsWith('not ')) }, whole) &&
  (use.limits.length === 0 || whole.limits.length === 0 || covers(whole, { ...use, strictness: whole.strictness }));

const narrowingFlag = /^(?:--(?:select|only|pyargs|grep|testNamePattern)|-k|-run)$/;

/** Each condition of `-m "a and not b"`. A run with fewer of them has more tests. */
const markersIn = (words: string[]): string[] =>
  valuesOfFlag(words, /^-m$/).flatMap((expression) =>
    / or /.test(expression) ? expression : expression.replace(/[()]/g, '').split(' and '),
  );

const subcommand = /^(?:run|check|ci|lint|analy[sz]e|test|format|fmt|discover)$/;

/** What holds a run to less than its paths suggest: chosen rules or tests, kinds of files, and operands that are no paths. */
export function limitsOf({ role }: Tool, words: string[], exists: (path: string) => boolean): string[] {
  const operands = words.filter((word, at) => at > 0 && !word.startsWith('-') && !words[at - 1]?.startsWith('-'));
  const unplaced = operands.filter((word) => /^\w+$/.test(word) && !subcommand.test(word) && !exists(word));
  const endings = words.flatMap((word, at) =>
    takesPath.test(words[at - 1] ?? '') ? [] : (/^[^!-].*\*(\.\S+)$|^\*(\.\S+)$/.exec(word)?.slice(1).join('') ?? []),
  );
  const readsFiles = role === 'lint' || role === 'format' || role === 'types';
  return [
    ...valuesOfFlag(words, narrowingFlag),
    ...(role === 'test' ? [...markersIn(words), ...operands.filter((word) => testModule.test(word))] : []),
    ...(readsFiles ? [...unplaced, ...(endings.length > 0 ? [endings.sort().join()] : [])] : []),
  ];
}

/** The settings of a linter, if the command names rules, or a file that the tool would not find by itself. */
export function otherSettingsOf(
  { role }: Tool,
  words: string[],
  exists: (path: string) => boolean,
): string | undefined {
  if (role !== 'lint') return undefined;
  const [program = ''] = words;
  const isUsual = (path: string): boolean =>
    isManifest(path) ||
    /^(?:-ci|-lint|-cli2?)?(?:rc|\.config)?(?:\.\w+)?(?:\.dist)?$/.test(
      path.replace(/^\./, '').replace(program.replace(/-(?:lint|cli2?)$/, ''), ''),
    );
  const named = valuesOfFlag(words, /^(?:-c|--(?:config(?:-file|uration)?|rcfile))$/);
  const file = named
    .map((path) => posix.normalize(path))
    .find((path) => /\.\w+$/.test(path) && exists(path) && !isUsual(path));
  const rules = valuesOfFlag(words, /^--rule$/).join();
  return file ?? (rules || undefined);
}

/** With these, any linter or type checker fails on more. */
export const failsOnMore = / --(?:(?:fail|error)-on-warn\w*|deny-warnings|warnings-as-errors|strict)(?= |$)/;

/** The files and folders that a command names, from its folder. The packages that are to be formatted count as such. */
export function targetsOf(words: string[], exists: (path: string) => boolean): string[] {
  const packages = words[0] === 'fmt' ? valuesOfFlag(words, /^(?:-p|--package)$/) : [];
  if (packages.length > 0) return packages;
  const named = words
    .filter((word, at) => at > 0 && !word.startsWith('-') && !takesPath.test(words[at - 1] ?? ''))
    .map((word) => word.replace(/^\.\/|::.*/g, '').replace(/\/?[^/]*(?:[*{]|\.{3}).*|\/$/, '') || '.')
    .filter((path) => path === '.' || exists(path));
  return named.length > 0 ? named : ['.'];
}

const takesPath =
  /^(?:-[cp]|--(?:config|project|tsconfig|cov|rootdir|require|import|[^\s=]*(?:ignore|exclude)[^\s=]*))$/;

const testModule = /^(?:\w+\.)+test_\w+(?:\.(?!py$)\w+)*$/;
const testFile = /(?:^|\/)test_[^/]*\.py$|[._](?:test|spec)\.\w+$/;

export const namesModule = ({ words }: Command): boolean => words.some((word) => testModule.test(word));

/** It runs some test files by name, not a suite. */
export const picksTests = ({ role, targets, limits }: ToolUse): boolean =>
  role === 'test' && (targets.every((path) => testFile.test(path)) || limits.some((name) => testModule.test(name)));
