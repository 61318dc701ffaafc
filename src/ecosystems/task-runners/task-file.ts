/** What the files of all task runners have in common. */
import type { ScriptSource } from '../scripts.ts';

export type Read = ScriptSource['read'];
export type Variables = Map<string, string>;

/** Shell code of the task `name`. Its folder is relative to that in which the runner starts. */
export interface TaskLine {
  name: string;
  text: string;
  folder?: string;
  /** The variables that the runner exports to it. */
  environment?: Variables;
  /** The runner goes on, and succeeds, if it fails. */
  mayFail?: boolean;
  /** The runner may take its task to be up to date: at any time, or only if this path exists. */
  skipped?: true | { ifThere: string };
  /** The runner first wants an answer or a value from its caller. */
  needsInput?: boolean;
}

export interface TaskFile {
  /** The tasks that can be asked for. */
  names: string[];
  /** Why the runner would refuse the whole file. */
  fault?: string;
  /** Whether forcing these tasks would also remake files that are up to date. */
  remakesFiles?(words: string[]): boolean;
  /** What the runner starts for these words of its command line, in order. Without any, that is its default task. */
  linesOf(words: string[]): TaskLine[];
}

/** Paths are relative to the folder in which the runner starts. `given` are the `NAME=value` words of its command line. */
export type TaskFileReader = (file: string, read: Read, given: Variables) => TaskFile;

/** A runner's own folder, as the shell calls it. */
export const ownFolder = '$PWD';

/** Paths from the runner's folder can be relative, unless the line leaves that folder. */
export const withRelativePaths = (text: string): string =>
  /\bcd /.test(text)
    ? text.replace(/^(cd "?)\$PWD\//, '$1')
    : text.replace(/(?<=^|[ "']|PATH=)\$PWD(?=[/ "']|$)/g, '.');

/**
 * Stands for a value that only the runner can compute, also in notes. It keeps the line from being taken out of the
 * runner, and the commands that the value is computed from stay in sight.
 */
export const computedFrom = (values: string[]): string =>
  `$(${['…', ...new Set(values.map((value) => value.replace(/^\$\(…(.*)\)$/s, '$1').trim()))].join(' ').trim()})`;

export const isComputed = (value: string): boolean => /[$`]/.test(value);

/** A check always runs with these. */
export const knownEnvironment: Variables = new Map([['CI', 'true']]);

/** By the names of the usual runners of tests, and of their subcommands. */
export const runsTests = (text: string): boolean =>
  /(?:^|[ /])(?:(?:py\.?|vi|unit|nex|c)?test|jest|mocha|rspec|phpunit|gotestsum|ginkgo|bats)(?: |$)/.test(text);

/** Bash expands `{a,b}` in a word outside quotes. The shell of a check may not. */
export const withBracesExpanded = (text: string): string =>
  text.replace(
    /"[^"]*"|'[^']*'|(?<= )([\w./*=-]*)\{([\w./*-]*(?:,[\w./*-]*)+)\}([\w./*-]*)(?= |$)/g,
    (whole, start, list: string | undefined, end) =>
      list
        ?.split(',')
        .map((each) => start + each + end)
        .join(' ') ?? whole,
  );
