/** State files: written atomically, private to the user, and stamped with their format version. */
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

const formatVersion = 1;

export function makePrivateFolder(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
}

/** Throws when the file cannot be written; the old content then stays. */
export function writeAtomically(file: string, content: string | Uint8Array): void {
  const draft = `${file}.${process.pid}.tmp`;
  makePrivateFolder(dirname(file));
  try {
    writeFileSync(draft, content, { mode: 0o600 });
    renameSync(draft, file);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

/** A missing or damaged file, or one of another format version, reads as nothing. */
export function readState<Value>(file: string): Value | undefined {
  try {
    const stored = JSON.parse(readFileSync(file, 'utf8'));
    return stored.v === formatVersion ? stored.data : undefined;
  } catch {
    return undefined;
  }
}

/** Reports whether it worked. A full disk or a read-only home must not change a verdict, so this never throws. */
export function writeState(file: string, data: unknown): boolean {
  try {
    writeAtomically(file, JSON.stringify({ v: formatVersion, data }));
    return true;
  } catch {
    return false;
  }
}
