/** Pieces of which the ecosystems build their fingerprints. */
import { type Dirent, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileStamp } from '../platform/files.ts';

/** Sorted by name; none if the folder cannot be read. */
export function entriesIn(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  } catch {
    return [];
  }
}

export const namesIn = (folder: string): string[] => entriesIn(folder).map(({ name }) => name);

/** A line for each of the files that exists, which changes when the file does. */
export function stampsOf(folder: string, files: readonly string[]): string[] {
  return files.flatMap((file) => {
    const stamp = fileStamp(join(folder, file));
    return stamp ? [`${file} ${stamp}`] : [];
  });
}
