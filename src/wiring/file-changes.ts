/** Carries out planned changes to files: atomically, and keeping links, modes and owners. */
import {
  chmodSync,
  chownSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';

export interface FileChange {
  file: string;
  /** Absent where there is no file, or is to be none. */
  before?: Buffer;
  after?: Buffer;
  /** A host's file, not one of turngate's own. Only such a file is written through a link. */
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

function replace(file: string, content: Buffer): void {
  const old = statSync(file, { throwIfNoEntry: false });
  const draft = `${file}.${process.pid}.tmp`;
  mkdirSync(dirname(file), { recursive: true });
  try {
    writeFileSync(draft, content, { flag: 'wx', mode: old?.mode });
    if (old && process.getuid?.() === 0) chownSync(draft, old.uid, old.gid);
    if (old) chmodSync(draft, old.mode);
    renameSync(draft, file);
  } finally {
    rmSync(draft, { force: true });
  }
}

export function applyChange({ file, before, after, isSettings, folders = [] }: FileChange): void {
  if (isSettings && !sameBytes(bytesOf(file), before))
    throw Object.assign(new Error(`${file} changed in the meantime, and was left alone. Try again.`), {
      code: 'ESTALE',
    });
  if (after) {
    replace(isSettings && before ? realpathSync(file) : file, after);
    return;
  }
  rmSync(file, { force: true });
  try {
    for (const folder of folders) rmdirSync(folder);
  } catch {
    // It holds something of someone else's.
  }
}
