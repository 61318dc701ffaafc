/** What may stay in one project's state folder. */
import { basename, join } from 'node:path';
import {
  day,
  type Entry,
  entryAt,
  estimateBytes,
  hasLiveWriter,
  hour,
  isRunning,
  megabyte,
  minute,
  type Sweep,
  youngest,
} from './prune-files.ts';

const allowances = {
  conversations: { age: 30 * day, count: 500 },
  results: { age: 14 * day, count: 2000, bytes: 64 * megabyte },
  logs: { age: 14 * day, count: 2000, bytes: 256 * megabyte },
  locks: { age: day },
  snapshots: { age: 21 * day, bytes: 500 * megabyte },
};

/** A scratch copy's name starts with its owner's process id. No check runs for days, so by then the id is another's. */
const isAbandoned = ({ path, age }: Entry): boolean => age > 2 * day || !isRunning(Number.parseInt(basename(path), 10));

/**
 * Gives the milliseconds since the project was last used. `resting` is the folder of a conversation whose turn has
 * just ended, which for now needs no snapshot.
 */
export function pruneProject(sweep: Sweep, folder: string, resting?: string): number {
  const list = (part: string): Entry[] => sweep.list(join(folder, part));
  const withContent = (entry: Entry): Entry => ({ ...entry, age: youngest([entry, ...sweep.list(entry.path)]) });
  const [results, logs, locks, scratch] = [list('results'), list('logs'), list('locks'), list('scratch')];
  const inSnapshots = list('snapshots');
  const conversations = list('conversations').map(withContent);
  const loose = [...list('.').filter((entry) => !entry.isFolder), ...list('fired')];

  const abandoned = scratch.filter(isAbandoned);
  // A held lock is touched every few seconds.
  const busy = scratch.length > abandoned.length || youngest(locks) < minute || inSnapshots.some(hasLiveWriter);
  for (const entry of abandoned) sweep.remove(entry);
  sweep.trim(conversations, allowances.conversations);
  sweep.trim(locks, allowances.locks);
  if (busy) return 0;
  sweep.trim(results, allowances.results);
  sweep.trim(logs, allowances.logs);

  const snapshots = entryAt(join(folder, 'snapshots'));
  const idle = youngest([...results, ...logs, ...conversations, ...inSnapshots]);
  if (snapshots?.isFolder) {
    // Any other conversation may be in the middle of a turn, whose start tree is in there.
    const quiet = (resting ? youngest(conversations.filter(({ path }) => path !== resting)) : idle) > 3 * hour;
    const { age, bytes } = allowances.snapshots;
    if (Math.min(idle, snapshots.age) > age || (quiet && estimateBytes(snapshots.path) > bytes))
      sweep.remove(snapshots);
  }
  return Math.min(idle, youngest(loose));
}
