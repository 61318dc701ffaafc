/** Whether one run of a tool finds all that another would. */
import { valuesOfFlag } from '../scripts.ts';
import type { Tool, ToolUse } from './catalog.ts';
import { pathWithin } from './project-folders.ts';

/** The same tool with the same settings, over at least the same paths, and with every flag that makes `other` stricter. */
export function covers(use: ToolUse, other: ToolUse): boolean {
  const reaches = (target: string): boolean => use.targets.some((own) => pathWithin(own, target) !== undefined);
  return (
    use.name === other.name &&
    use.folder === other.folder &&
    use.settings === other.settings &&
    (use.part === other.part || (use.part === undefined && use.role === 'test')) &&
    other.targets.every(reaches) &&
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

/** With these, any linter or type checker fails on more. */
export const failsOnMore = / --(?:(?:fail|error)-on-warn\w*|deny-warnings|warnings-as-errors|strict)(?= |$)/;

/** The files and folders that a command names, from its folder. */
export function targetsOf(words: string[], exists: (path: string) => boolean): string[] {
  const named = words
    .filter((word, at) => at > 0 && !word.startsWith('-') && !takesPath.test(words[at - 1] ?? ''))
    .map((word) => word.replace(/^\.\/|::.*/g, '').replace(/\/?[^/]*(?:[*{]|\.{3}).*|\/$/, '') || '.')
    .filter((path) => path === '.' || exists(path));
  return named.length > 0 ? named : ['.'];
}

const takesPath = /^(?:-[cp]|--(?:config|project|tsconfig|cov|rootdir|require|import|\S*(?:ignore|exclude)\S*))$/;

const testFile = /(?:^|\/)test_[^/]*\.py$|[._](?:test|spec)\.\w+$/;

/** It runs some test files by name, not a suite. */
export const picksTests = ({ role, targets }: ToolUse): boolean =>
  role === 'test' && targets.every((path) => testFile.test(path));
