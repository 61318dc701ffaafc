/** Keeps the state folder from growing without bound, by the retention in layout.ts. What is not declared there stays. */
import { utimesSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { stateFolder } from '../platform/folders.ts';
import { shrinkStore } from '../snapshots/shrink-store.ts';
import { day, hour, minute, type Store, stores } from './layout.ts';
import { folderOf, type Owner, pathOf } from './store.ts';
import { estimateBytes, type FileInfo, hasLiveWriter, infoAt, isRunning, Sweep, textOf, youngest } from './sweep.ts';

/** The answer waits for this. What is left over is taken up five minutes later. */
const sweepMs = { afterTurn: 500, midTurn: 100 };
/** Cutting back a snapshot store is rare, and git gets nowhere in less time than it takes to walk the kept trees. */
const gitMs = 5000;

const storesIn = (scope: Store['scope']): Store[] => Object.values(stores).filter((store) => store.scope === scope);

/** Whether a name in a scope's folder is this store's folder, or one of its files. */
export function belongsTo({ path }: Store, name: string): boolean {
  if (dirname(path) !== '.') return name === dirname(path);
  const [prefix = path, suffix] = path.split('*');
  return suffix === undefined ? name === path : name.startsWith(prefix) && name.endsWith(suffix);
}

function entriesOf(sweep: Sweep, store: Store, scopeFolder: string): FileInfo[] {
  const folder = dirname(store.path);
  const entries = sweep.list(join(scopeFolder, folder));
  if (folder === '.') return entries.filter(({ path }) => belongsTo(store, basename(path)));
  if (store.keep.kind !== 'newest') return entries;
  // A folder is as young as its youngest file.
  return entries.map((entry) =>
    entry.isFolder ? { ...entry, age: youngest([entry, ...sweep.list(entry.path)]) } : entry,
  );
}

const isOrphan = ({ path, age }: FileInfo, maxAge: number): boolean =>
  age > maxAge || !isRunning(Number.parseInt(basename(path), 10));

function showsWork({ keep }: Store, entries: FileInfo[]): boolean {
  if (keep.kind === 'process') return entries.some((entry) => !isOrphan(entry, keep.age));
  // A held lock is touched every few seconds.
  if (keep.kind === 'locks') return youngest(entries) < minute;
  return keep.kind === 'whole' && entries.some(hasLiveWriter);
}

const commitFields = /"(?:head|commits?)":(?:"\w+"|\[[^\]]*\])/g;

/**
 * The trees that the conversations' stores name. With `neededOnly`, not those of a store that is at rest: its turn is
 * over, and it names one tree at most, so it carries no work.
 */
function treesInUse(sweep: Sweep, conversations: FileInfo[], neededOnly: boolean): string[] {
  return conversations
    .flatMap(({ path }) => sweep.list(path))
    .flatMap((file) => {
      const text = textOf(file);
      const trees = new Set(text.replace(commitFields, '').match(/\b[0-9a-f]{40}(?:[0-9a-f]{24})?\b/g));
      const atRest = file.age > 3 * hour && trees.size < 2 && !text.includes('"open":true');
      return neededOnly && atRest ? [] : [...trees];
    });
}

/** Starts at half the size, which leaves room for what is added until the next sweep. */
function shrinkSnapshots(sweep: Sweep, folder: string, bytes: number, conversations: FileInfo[]): void {
  for (const neededOnly of [false, true])
    if (Date.now() < sweep.gitDeadline && estimateBytes(folder) > bytes / 2)
      shrinkStore(folder, treesInUse(sweep, conversations, neededOnly), sweep.gitDeadline);
}

/** Gives the milliseconds since the project was last used. */
function pruneProject(sweep: Sweep, folder: string): number {
  const contents = new Map(storesIn('project').map((store) => [store, entriesOf(sweep, store, folder)]));
  const ageOf = (...kinds: Store['keep']['kind'][]): number =>
    youngest([...contents].flatMap(([{ keep }, entries]) => (kinds.includes(keep.kind) ? entries : [])));
  const busy = [...contents].some(([store, entries]) => showsWork(store, entries));
  const idle = ageOf('newest', 'whole');

  for (const [{ keep, path }, entries] of contents) {
    if (keep.kind === 'process') for (const entry of entries) if (isOrphan(entry, keep.age)) sweep.remove(entry);
    if (!busy && (keep.kind === 'newest' || keep.kind === 'locks')) sweep.trim(entries, keep);
    if (keep.kind !== 'whole') continue;
    const whole = infoAt(join(folder, dirname(path)));
    if (!whole?.isFolder) continue;
    if (!busy && Math.min(idle, whole.age) > keep.age) sweep.remove(whole);
    else shrinkSnapshots(sweep, whole.path, keep.bytes, contents.get(stores.conversations) ?? []);
  }
  return busy ? 0 : Math.min(idle, ageOf('scope'));
}

function pruneProjects(sweep: Sweep): void {
  const visited: FileInfo[] = [];
  // In a random order, so that sweeps that run out of time do not all stop at the same place.
  const projects = sweep
    .list(folderOf(stores.projects))
    .filter((entry) => entry.isFolder)
    .map((entry) => ({ entry, order: Math.random() }));
  for (const { entry } of projects.sort((a, b) => a.order - b.order)) {
    if (sweep.timeIsUp) break;
    const idle = pruneProject(sweep, entry.path);
    // Without a file in it, a folder may be just in the making.
    visited.push({ ...entry, age: Number.isFinite(idle) ? idle : entry.age });
  }
  const { age, count } = stores.projects.keep;
  for (const [index, project] of visited.sort((a, b) => a.age - b.age).entries()) {
    if (project.age <= (index < count ? age : day)) continue;
    const parts = sweep.list(project.path);
    const known = parts.filter(({ path }) => storesIn('project').some((store) => belongsTo(store, basename(path))));
    for (const entry of known.length === parts.length ? [project] : known) sweep.remove(entry);
  }
}

/** Sweeps at most once an hour, and not past `deadline` (epoch milliseconds). `ended` has just finished a turn. */
export function pruneIfDue(deadline: number, ended?: Owner): void {
  const mark = pathOf(stores.lastPruned);
  // A mark from the future means that the clock was set back.
  if (Math.abs(infoAt(mark)?.age ?? Infinity) < hour) return;
  try {
    writeFileSync(mark, '', { mode: 0o600 });
  } catch (error) {
    // On a full disk, removing things is all the more welcome; in a read-only home there is no point.
    const { code } = error as NodeJS.ErrnoException;
    if (code !== 'ENOSPC' && code !== 'EDQUOT') return;
  }
  const sweep = new Sweep(
    Math.min(deadline, Date.now() + (ended ? sweepMs.afterTurn : sweepMs.midTurn)),
    Math.min(deadline, Date.now() + (ended ? gitMs : sweepMs.midTurn)),
  );
  sweep.emptyTrash();
  for (const store of storesIn('user')) {
    if (store === stores.projects) continue;
    // Listing also removes the temporary files of killed writers.
    const entries = entriesOf(sweep, store, stateFolder());
    if (store.keep.kind === 'newest') sweep.trim(entries, store.keep);
  }
  pruneProjects(sweep);
  sweep.emptyTrash();
  const dueSoon = new Date(Date.now() - 55 * minute);
  if (sweep.timeIsUp) utimesSync(mark, dueSoon, dueSoon);
}
