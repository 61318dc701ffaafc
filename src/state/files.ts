/** State files: written atomically, private to the user, and stamped with their format version. */
import { readFileSync } from 'node:fs';
import { writeAtomically } from '../platform/files.ts';

const formatVersion = 1;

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
