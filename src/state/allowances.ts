/** The person's leave for one tool call. It belongs to the call's digest, so no other call can use it. */
import { minute, stores } from './layout.ts';
import { openStore } from './store.ts';

export const allowanceMinutes = 60;

/** The hooks that receive one event all run within this time. */
const sameEventMs = 30_000;

/** Reports whether it could be stored. */
export function grantAllowance(digest: string): boolean {
  return openStore(stores.allowedCalls, {}, digest).write({
    until: Date.now() + allowanceMinutes * minute,
    usedBy: [],
  });
}

/**
 * Uses the allowance up, and reports whether there was one. Several hooks may judge one occurrence of the call, and
 * each must let it pass. Some hosts stamp repeated calls alike, so no hook may use it twice.
 */
export async function useAllowance(digest: string, occurrence: string, hook: string): Promise<boolean> {
  const store = openStore(stores.allowedCalls, {}, digest);
  if (!store.read()) return false;
  return store.locked(() => {
    const { until = 0, usedAt = occurrence, usedBy = [] } = store.read() ?? {};
    if (until < Date.now() || usedAt !== occurrence || usedBy.includes(hook)) return false;
    return store.write({
      until: Math.min(until, Date.now() + sameEventMs),
      usedAt: occurrence,
      usedBy: [...usedBy, hook],
    });
  });
}
