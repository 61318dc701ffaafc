/** Makes a turn's entry. */
import { posix } from 'node:path';
import { listed, plural } from '../platform/wording.ts';
import type { Trees } from '../snapshots/trees.ts';
import { type Entry, listEntries, readEntry, removeEntry, writeEntry } from './entries.ts';
import { isSameVersion, toBytePath, toTextPath } from './file-version.ts';
import { lostWork } from './lost-work.ts';
import { turnChanges } from './turn-changes.ts';
import { headCommit, type TurnStart } from './turn-start.ts';

function entryOf(root: string, trees: Trees, start: TurnStart): Entry {
  const head = headCommit(trees);
  return {
    id: start.id,
    kind: 'turn',
    time: Date.now(),
    conversation: start.conversation,
    head: head === start.head ? undefined : { from: start.head, to: head },
    changes: turnChanges(root, trees.store, start, trees.latest()),
  };
}

/** A repair can take back all that an earlier stop of the turn recorded. */
function store(root: string, entry: Entry): Entry | undefined {
  if (entry.changes.length === 0) return void removeEntry(root, entry.id);
  writeEntry(root, entry);
  return entry;
}

/** Marks what an undo has left as it is now and, with `turnsToo`, what another conversation's turn has. */
function markOthers(root: string, entry: Entry, since: number, turnsToo: boolean): void {
  const byPath = new Map(entry.changes.map((change) => [change.path, change]));
  for (const { id, kind, time, conversation, unfinished } of listEntries(root)) {
    if (time < since) break;
    const otherTurn = turnsToo && kind === 'turn' && !unfinished && conversation !== entry.conversation;
    for (const { path, after, byOthers } of (kind === 'undo' || otherTurn ? readEntry(root, id)?.changes : []) ?? []) {
      const change = byPath.get(path);
      if (!byOthers && after && change?.after && isSameVersion(after, change.after)) change.byOthers = true;
    }
  }
}

/** A turn that has had no last stop, up to this moment. */
export function unfinishedTurn(root: string, trees: Trees, start: TurnStart): Entry {
  const entry = { ...entryOf(root, trees, start), unfinished: true };
  markOthers(root, entry, start.time, true);
  return entry;
}

export const recordUnfinished = (root: string, trees: Trees, start: TurnStart): Entry | undefined =>
  store(root, unfinishedTurn(root, trees, start));

export function recordStop(
  root: string,
  trees: Trees,
  start: TurnStart,
  { stop, othersFiles }: { stop?: string; othersFiles?: readonly string[] },
): Entry | undefined {
  const entry = { ...entryOf(root, trees, start), stop };
  const others = new Set(othersFiles?.map((path) => toBytePath(posix.join(trees.prefix, path))));
  for (const change of entry.changes) if (others.has(change.path)) change.byOthers = true;
  markOthers(root, entry, start.time, othersFiles === undefined);
  return store(root, entry);
}

export function noteOnLostWork(root: string, trees: Trees, start: TurnStart, entry: Entry): string | undefined {
  const lost = lostWork(root, trees, start, entry).map((path) => trees.fromTop(toTextPath(path)));
  if (lost.length === 0) return undefined;
  return `This turn discarded uncommitted work that was not its own, in ${plural(lost.length, 'file')}: ${listed(lost)}. \`turngate undo ${entry.id}\` takes the turn back, and shows a list first.`;
}
