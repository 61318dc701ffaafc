/** What the journal remembers of a turn until its end. */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { newDecisionId } from '../audit/write.ts';
import type { Trees } from '../snapshots/trees.ts';
import { type StoredValue, stores } from '../state/layout.ts';
import { type Memory, openStore } from '../state/store.ts';

export type TurnStart = StoredValue<'journalTurn'>;

export const startMemory = (root: string, conversation = ''): Memory<TurnStart> =>
  openStore(stores.journalTurn, { root, conversation });

/** Nothing before the first commit. Git is started only for a branch that has no file of its own. */
export function headCommit(trees: Trees): string | undefined {
  const { gitDir, commonDir } = trees.store.repository;
  try {
    const head = readFileSync(join(gitDir, 'HEAD'), 'utf8').trim();
    if (!head.startsWith('ref: ')) return head;
    const branch = join(commonDir, head.slice(5));
    const text = existsSync(branch) ? readFileSync(branch, 'utf8').trim() : '';
    return /^[0-9a-f]+$/.test(text) ? text : trees.ask('rev-parse', '--verify', 'HEAD');
  } catch {
    return undefined;
  }
}

/** The working tree as this process last saw it. It is not `open`: only a prompt shows that a turn has begun. */
export function startingHere(trees: Trees, conversation = ''): TurnStart {
  const { tree, permissions } = trees.latest();
  return {
    open: false,
    id: newDecisionId(),
    conversation,
    time: Date.now(),
    tree,
    permissions,
    head: headCommit(trees),
  };
}
