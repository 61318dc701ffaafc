export interface Nap {
  /** Everything is paused, not only self-protection. */
  all: boolean;
  /** Epoch milliseconds. */
  until: number;
}

export function activeNap(): Nap | undefined {
  return undefined;
}
