/** Which content of each file the formatters last left, so that one write is formatted once. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { shortHash } from '../../platform/hash.ts';
import { readState, writeState } from '../../state/files.ts';
import { projectFolder } from '../../state/folders.ts';
import type { Task } from './edited-files.ts';

export interface Formatted {
  /** A digest of the file's content and of the commands for it. */
  digest: string;
  /** A formatter did not get through, and may do so once the turn has installed or repaired something. */
  retry?: boolean;
  /** For the person. Kept because the event that formats may be one that takes no answer. */
  troubles?: string[];
}

const maxFiles = 2000;

export const recordFile = (root: string): string => join(projectFolder(root), 'formatted.json');

export function digestOf(root: string, file: string, tasks: readonly Task[]): string {
  const commands = tasks.filter(({ files }) => files.includes(file)).map(({ command }) => command);
  try {
    return shortHash(`${commands.join('\0')}\0${readFileSync(join(root, file), 'latin1')}`);
  } catch {
    return '';
  }
}

export const readRecord = (root: string): Map<string, Formatted> =>
  new Map(readState<[string, Formatted][]>(recordFile(root)));

export function addToRecord(root: string, entries: Map<string, Formatted>): void {
  const others = [...readRecord(root)].filter(([file]) => !entries.has(file));
  writeState(recordFile(root), [...others, ...entries].slice(-maxFiles));
}
