import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gitIn } from './git.ts';
import { looseObject } from './private-store.ts';

/**
 * Removes from a private store every object that neither these trees nor the latest snapshot need. Git also keeps
 * whatever was written in the last quarter of an hour, with all that it refers to, since a hook may be using it.
 */
export function shrinkStore(folder: string, trees: readonly string[], deadline: number): void {
  // As refs, since there may be too many for a command line.
  const refs = join(folder, 'packed-refs');
  const own = [...new Set(trees)].filter((id) => existsSync(looseObject(folder, id)));
  try {
    writeFileSync(refs, own.map((id) => `${id} refs/kept/${id}\n`).join(''));
    gitIn({ top: folder, gitDir: folder }, deadline)(['prune', '--expire=15.minutes.ago']);
  } catch {
    // What git has removed so far is gone, and the next sweep goes on from there.
  } finally {
    rmSync(refs, { force: true });
  }
}
