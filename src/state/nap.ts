/** The person's pause. There is one for all projects and hosts, and it ends by the clock alone. */
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { stateFolder } from '../platform/folders.ts';
import { readState, writeState } from './files.ts';

export interface Nap {
  /** Everything is paused, not only self-protection. */
  all: boolean;
  /** Epoch milliseconds. */
  until: number;
}

export const maxNapMinutes = 240;

const napFile = (): string => join(stateFolder(), 'nap.json');

export function activeNap(): Nap | undefined {
  const file = napFile();
  // Nearly every call finds no file, and asking is cheaper than a failed read.
  const nap = existsSync(file) ? readState<Partial<Nap> | null>(file) : undefined;
  if (typeof nap?.until !== 'number') return undefined;
  const left = nap.until - Date.now();
  // More time than a nap can have means that the clock was set back, or that someone else wrote the file.
  return left > 0 && left <= (maxNapMinutes + 1) * 60_000 ? { all: nap.all === true, until: nap.until } : undefined;
}

/** Replaces any other nap. Reports whether it could be stored. */
export function startNap(nap: Nap): boolean {
  return writeState(napFile(), nap);
}

export function endNap(): void {
  rmSync(napFile(), { force: true });
}
