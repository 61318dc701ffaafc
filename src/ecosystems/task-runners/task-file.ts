/** What the files of all task runners have in common. */
import type { ScriptSource } from '../scripts.ts';

export type Read = ScriptSource['read'];
export type Variables = Map<string, string>;

/** Shell code of the task `name`. Its folder is relative to that in which the runner starts. */
export interface TaskLine {
  name: string;
  text: string;
  folder?: string;
}

export interface TaskFile {
  names: string[];
  /** What the runner starts for these words of its command line, in order. Without any, that is its default task. */
  linesOf(words: string[]): TaskLine[];
}

/** Paths are relative to the folder in which the runner starts. `given` are the `NAME=value` words of its command line. */
export type TaskFileReader = (file: string, read: Read, given: Variables) => TaskFile;

/** A runner's own folder, as the shell calls it. */
export const ownFolder = '$PWD';

/** Paths from the runner's folder can be relative, unless the line leaves that folder. */
export const withRelativePaths = (text: string): string =>
  /\bcd /.test(text) ? text : text.replace(/(?<=^|[ "']|PATH=)\$PWD(?=[/ "']|$)/g, '.');

/**
 * Stands for a value that only the runner can compute. Its variable keeps the line from being taken out of the runner,
 * and the commands that the value is computed from stay in sight.
 */
export const computedFrom = (values: string[]): string => `$(${['echo $COMPUTED', ...values].join(' ')})`;

export const isComputed = (value: string): boolean => /[$`]/.test(value);

/** A check always runs with these. */
export const knownEnvironment: Variables = new Map([['CI', 'true']]);
