/** The ways in which a turn may have weakened a check, in words. An early run looks for them ahead of the stop. */
import type { Check } from '../config/config.ts';
import { shortHash } from '../platform/hash.ts';
import { pathsOf, type Trees } from '../snapshots/trees.ts';
import { type StoredValue, stores } from '../state/layout.ts';
import { openStore } from '../state/store.ts';
import type { Loop } from './memory.ts';

type Named = StoredValue<'earlyWeakenings'>['found'];

export interface TurnTrees {
  root: string;
  trees: Trees;
  checks: Check[];
  base?: string;
  loop?: Loop;
  now: string;
}

/** The tree at the last follow-up, if a check had failed on it. */
const repairStart = ({ loop }: TurnTrees): string | undefined => (loop?.failures ? loop.tree : undefined);

const digestOf = (turn: TurnTrees): string =>
  shortHash(JSON.stringify([turn.base, repairStart(turn), turn.now, turn.checks]));

async function find(turn: TurnTrees): Promise<Named> {
  const { trees, checks, base, now } = turn;
  const { describeWeakening, findWeakenings } = await import('./weakenings.ts');
  const failed = repairStart(turn);
  const inTurn = base ? await findWeakenings(trees, base, now, checks) : [];
  const inRepair = failed ? await findWeakenings(trees, failed, now, checks, { repair: true }) : [];
  // A repair that takes back what the turn did weakens nothing, even where that means deleting a test.
  const differs = new Set(base && pathsOf(trees.changes(base, now)));
  const ofRepair = inRepair.filter(({ kind, path }) => !base || (kind.startsWith('changed-') && differs.has(path)));
  return [...inTurn, ...ofRepair].map((weakening, at) => ({
    id: weakening.id,
    path: weakening.path,
    text: describeWeakening(weakening),
    inRepair: at >= inTurn.length,
  }));
}

export async function keepWeakenings(turn: TurnTrees): Promise<void> {
  openStore(stores.earlyWeakenings, turn).write({ digest: digestOf(turn), found: await find(turn) });
}

export async function weakeningsOfTurn(turn: TurnTrees): Promise<Named> {
  const stored = openStore(stores.earlyWeakenings, turn).read();
  return stored?.digest === digestOf(turn) ? stored.found : find(turn);
}
