/** The person's pause. There is one for all projects and hosts, and it ends by the clock alone. */
import { stores } from './layout.ts';
import { openStore } from './store.ts';

export interface Nap {
  /** Everything is paused, not only self-protection. */
  all: boolean;
  /** Epoch milliseconds. */
  until: number;
}

export const maxNapMinutes = 240;

export function activeNap(): Nap | undefined {
  const nap = openStore(stores.nap).read();
  if (!nap) return undefined;
  const left = nap.until - Date.now();
  // More time than a nap can have means that the clock was set back, or that someone else wrote the file.
  return left > 0 && left <= (maxNapMinutes + 1) * 60_000 ? { all: nap.all, until: nap.until } : undefined;
}

/** Replaces any other nap. Reports whether it could be stored. */
export function startNap(nap: Nap): boolean {
  return openStore(stores.nap).write(nap);
}

export function endNap(): void {
  openStore(stores.nap).remove();
}
