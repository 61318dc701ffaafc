/** Keeps the state folder from growing without bound. It removes only what it knows, and what turngate can rebuild. */
import { utimesSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { stateFolder } from '../platform/folders.ts';
import { fileNameFor } from '../platform/hash.ts';
import { projectFolder } from './folders.ts';
import { day, type Entry, entryAt, hour, megabyte, minute, Sweep } from './prune-files.ts';
import { pruneProject } from './prune-project.ts';

/** The answer waits for this. What is left over is taken up five minutes later. */
const sweepMs = { afterTurn: 500, midTurn: 100 };
const projects = { unused: 60 * day, count: 100 };
/** All that hooks make in a project's folder; one that holds anything else is not removed whole. */
const projectParts =
  /^(?:fired|conversations|results|logs|locks|scratch|snapshots|(?:distrust-notice|formatted)\.json)$/;

/** A conversation whose turn has just ended. */
export interface Resting {
  root: string;
  conversation?: string;
}

function pruneProjects(sweep: Sweep, resting?: Resting): void {
  const own = resting && projectFolder(resting.root);
  const visited: Entry[] = [];
  // In a random order, so that sweeps that run out of time do not all stop at the same place.
  const waiting = sweep.list(join(stateFolder(), 'projects')).filter((entry) => entry.isFolder);
  while (waiting.length > 0 && !sweep.timeIsUp) {
    const [entry] = waiting.splice(Math.floor(Math.random() * waiting.length), 1) as [Entry];
    const conversation =
      entry.path === own ? join(own, 'conversations', fileNameFor(resting?.conversation ?? '')) : undefined;
    const idle = pruneProject(sweep, entry.path, conversation);
    // Without a file in it, a folder may be just in the making.
    visited.push({ ...entry, age: Number.isFinite(idle) ? idle : entry.age });
  }
  for (const [index, project] of visited.sort((a, b) => a.age - b.age).entries()) {
    if (project.age <= (index < projects.count ? projects.unused : day)) continue;
    const parts = sweep.list(project.path);
    const known = parts.filter(({ path }) => projectParts.test(basename(path)));
    for (const entry of known.length === parts.length ? [project] : known) sweep.remove(entry);
  }
}

/** Sweeps at most once an hour, and not past `deadline` (epoch milliseconds). */
export function pruneIfDue(deadline: number, resting?: Resting): void {
  const state = stateFolder();
  const mark = join(state, 'last-pruned');
  // A mark from the future means that the clock was set back.
  if (Math.abs(entryAt(mark)?.age ?? Infinity) < hour) return;
  try {
    writeFileSync(mark, '', { mode: 0o600 });
  } catch (error) {
    // On a full disk, removing things is all the more welcome; in a read-only home there is no point.
    if (!['ENOSPC', 'EDQUOT'].includes((error as NodeJS.ErrnoException).code ?? '')) return;
  }
  const sweep = new Sweep(Math.min(deadline, Date.now() + (resting ? sweepMs.afterTurn : sweepMs.midTurn)));
  sweep.emptyTrash();
  const debugLogs = sweep.list(state).filter(({ path }) => /^debug\.log(\.1)?$/.test(basename(path)));
  sweep.trim(debugLogs, { age: 14 * day });
  // Listing removes the stray drafts; all else in these two stays.
  for (const part of ['fired', 'trust']) sweep.list(join(state, part));
  sweep.trim(sweep.list(join(state, 'claims')), { age: hour });
  sweep.trim(sweep.list(join(state, 'code-cache')), { age: 30 * day, count: 100, bytes: 64 * megabyte });
  pruneProjects(sweep, resting);
  sweep.emptyTrash();
  const dueSoon = new Date(Date.now() - 55 * minute);
  if (sweep.timeIsUp) utimesSync(mark, dueSoon, dueSoon);
}
