/** The journal as a person sees it: the stored entries, and the turns that have had no last stop. */
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { treesOf } from '../checks/snapshot.ts';
import { GitError } from '../snapshots/git.ts';
import type { Trees } from '../snapshots/trees.ts';
import { stores } from '../state/layout.ts';
import { folderOf, readStoreFile } from '../state/store.ts';
import { type Entry, listEntries, readEntry, type Summary, summaryOf, writeEntry } from './entries.ts';
import { unfinishedTurn } from './record-turn.ts';
import { startingHere, startMemory, type TurnStart } from './turn-start.ts';

function openTurns(root: string): TurnStart[] {
  const folder = folderOf(stores.conversations, { root });
  return (existsSync(folder) ? readdirSync(folder) : [])
    .flatMap(
      (name) => readStoreFile(stores.journalTurn, join(folder, name, stores.journalTurn.path.replace('*', ''))) ?? [],
    )
    .filter(({ open, time }) => open && Date.now() - time < stores.journal.keep.age);
}

export class History {
  private readonly root: string;
  private readonly open: Map<string, TurnStart>;
  private readonly stored: Summary[];
  private readonly worked = new Map<string, Entry | undefined>();
  /** Only a trusted hook opens a turn, so git runs in no folder in which a hook has not run it. */
  private readonly trees?: Trees;

  constructor(root: string) {
    this.root = root;
    this.open = new Map(openTurns(root).map((start) => [start.id, start]));
    this.stored = listEntries(root);
    this.trees = this.open.size > 0 ? treesOf(root, Infinity) : undefined;
  }

  /** The newest first. An open turn is compared with the working tree only when it is reached. */
  *summaries(): Generator<Summary> {
    const storedIds = new Set(this.stored.map(({ id }) => id));
    const all = [...this.stored, ...[...this.open.values()].filter(({ id }) => !storedIds.has(id))];
    for (const each of all.sort((a, b) => b.time - a.time)) {
      const entry = this.open.has(each.id) ? this.read(each.id) : undefined;
      const summary = entry ? { ...summaryOf(entry), time: each.time } : 'kind' in each ? each : undefined;
      if (summary && summary.files > 0) yield summary;
    }
  }

  /** A checkpoint within a turn is meant only when it is named. */
  latest(): Entry | undefined {
    for (const { id, kind, of } of this.summaries()) if (kind !== 'checkpoint' || !of) return this.read(id);
    return undefined;
  }

  /** The entries whose own id, or whose stop's, starts like this. */
  idsStartingWith(start: string): string[] {
    const stored = this.stored.filter(({ id, stop }) => id.startsWith(start) || stop?.startsWith(start));
    return [...new Set([...stored.map(({ id }) => id), ...[...this.open.keys()].filter((id) => id.startsWith(start))])];
  }

  read(id: string): Entry | undefined {
    if (!this.worked.has(id)) this.worked.set(id, this.readOpen(id) ?? readEntry(this.root, id));
    return this.worked.get(id);
  }

  /** Runs `undo`. An open turn ends first, so that neither the undo nor the person's later work becomes part of it. */
  closing<Result>(entry: Entry, undo: () => Result): Result {
    const start = this.open.get(entry.id);
    if (!start || !this.trees) return undo();
    const memory = startMemory(this.root, start.conversation);
    writeEntry(this.root, entry);
    memory.remove();
    const result = undo();
    // The agent may still be at work, and its stop then records what it does from here on.
    this.trees.take();
    memory.write(startingHere(this.trees, start.conversation));
    return result;
  }

  private readOpen(id: string): Entry | undefined {
    const start = this.open.get(id);
    try {
      return start && this.trees && { ...unfinishedTurn(this.root, this.trees, start), time: start.time };
    } catch (error) {
      // Its start tree is gone; what a stop recorded may still be there.
      if (error instanceof GitError) return undefined;
      throw error;
    }
  }
}
