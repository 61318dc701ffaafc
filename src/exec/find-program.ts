import { resolve } from 'node:path';
import which from 'which';

/** Given a whole path, `which` neither searches this process's PATH nor, on Windows, its current folder. */
const programAt = (...path: string[]): string | undefined =>
  which.sync(resolve(...path), { nothrow: true }) ?? undefined;

export const isProgram = (file: string): boolean => programAt(file) !== undefined;

/** The file that a shell would run for this name, given the folders of its PATH. */
export function findProgram(name: string, folders: readonly string[]): string | undefined {
  for (const folder of folders) {
    const found = programAt(folder, name);
    if (found) return found;
  }
  return undefined;
}
