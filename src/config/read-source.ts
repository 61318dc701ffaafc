import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { readText } from '../platform/text.ts';
import { configFilesIn } from './locate.ts';

export interface SourceText {
  /** Absent when the folder has no config. */
  file?: string;
  text: string;
  /** Why the file could not be read. */
  fault?: string;
}

const maxBytes = 1024 * 1024;

export function readSource(folder: string): SourceText {
  const [file, second] = configFilesIn(folder);
  if (!file) return { text: '' };
  const failed = (fault: string): SourceText => ({ file, text: '', fault });
  if (second) return failed(`${basename(second)} is here too. Keep one of the two.`);
  try {
    const stats = statSync(file);
    if (!stats.isFile()) return failed('is not a regular file.');
    return stats.size > maxBytes ? failed('is larger than 1 MB.') : { file, text: readText(file) };
  } catch (error) {
    return failed(`cannot be read (${(error as Error).message}).`);
  }
}
