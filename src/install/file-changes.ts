/** Carries out planned changes to files: atomically, and keeping links, modes and owners. */
import { readFileSync, realpathSync, rmdirSync, rmSync, statSync } from 'node:fs';
import { writeAtomically } from '../platform/files.ts';

export interface FileChange {
  file: string;
  /** Absent where there is no file, or is to be none. */
  before?: Buffer;
  after?: Buffer;
  /** A file that people edit, not one in .turngate/. Only such a file is written through a link. */
  isSettings: boolean;
  /** Removed with the file if that leaves them empty, the innermost first. */
  folders?: string[];
}

export function bytesOf(file: string): Buffer | undefined {
  try {
    return statSync(file).isFile() ? readFileSync(file) : undefined;
  } catch {
    return undefined;
  }
}

export const sameBytes = (a?: Buffer, b?: Buffer): boolean => (a && b ? a.equals(b) : a === b);

export function applyChange({ file, before, after, isSettings, folders = [] }: FileChange): void {
  if (isSettings && !sameBytes(bytesOf(file), before))
    throw Object.assign(new Error(`${file} changed in the meantime, and was left alone. Try again.`), {
      code: 'ESTALE',
    });
  if (after) {
    writeAtomically(isSettings && before ? realpathSync(file) : file, after, 'shared');
    return;
  }
  rmSync(file, { force: true });
  try {
    for (const folder of folders) rmdirSync(folder);
  } catch {
    // It holds something of someone else's.
  }
}
