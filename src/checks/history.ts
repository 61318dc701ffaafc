/** What is remembered of a task's runs in the working tree, beyond their results. */
import { lstatSync } from 'node:fs';
import { join, posix } from 'node:path';
import { globMatcher } from '../config/globs.ts';
import { entriesIn } from '../ecosystems/folder-listing.ts';
import { fileNameFor, shortHash } from '../platform/hash.ts';
import { type StoredValue, stores } from '../state/layout.ts';
import { type Memory, openStore } from '../state/store.ts';
import type { CheckRun } from './check-run.ts';
import { mayBeRead } from './ignored-changes.ts';
import type { Task } from './plan.ts';

export type History = StoredValue<'taskHistory'>;

export const historyOf = ({ label }: Pick<Task, 'label'>, { root }: CheckRun): Memory<History> =>
  openStore(stores.taskHistory, { root }, fileNameFor(label));

const maxStampedFiles = 50_000;

/**
 * Changes whenever the task's `outputs` do. Without that key, every ignored file in its folder may be one, except
 * installed packages, caches and logs. Empty when there is none.
 */
export function outputsStamp({ check, folder, packages }: Task, run: CheckRun): string {
  const { root, trees, now } = run;
  const sources = trees && now ? trees.list(now.tree) : new Map<string, string>();
  const isOutput = check.outputs && globMatcher(check.outputs);
  const isNamed = (path: string): boolean => check.outputs?.some((glob) => glob.startsWith(path)) === true;
  const stamps: string[] = [];
  const folders = [isOutput && !packages ? '.' : folder];
  for (const dir of folders)
    for (const entry of entriesIn(join(root, dir))) {
      const path = posix.join(dir, entry.name);
      if (entry.name === '.git' || sources.has(path) || stamps.length >= maxStampedFiles) continue;
      if (!mayBeRead(path, run) && !isNamed(path) && !isOutput?.(path)) continue;
      if (entry.isDirectory()) folders.push(path);
      else if (!isOutput || isOutput(path)) {
        const stats = lstatSync(join(root, path), { throwIfNoEntry: false });
        stamps.push(`${path} ${stats?.size} ${stats?.ctimeMs}`);
      }
    }
  return stamps.length > 0 ? shortHash(stamps.join('\0')) : '';
}
