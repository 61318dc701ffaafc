/** Keeps large results and logs within their stores' sizes. Pruning comes once an hour, which is too late for them. */
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { namesIn } from '../ecosystems/folder-listing.ts';
import { stores } from '../state/layout.ts';
import { folderOf, type Owner, openStore } from '../state/store.ts';
import { infoAt } from '../state/sweep.ts';
import type { Result } from './report.ts';

/** Fewer findings and characters than these take about a store's size divided by its count of entries. */
const [manyFindings, manyChars] = [100, 32_000];

/** Removes the oldest entries that do not fit. The newest always stays. */
function trimToSize(store: typeof stores.results | typeof stores.logs, owner: Owner): void {
  const folder = folderOf(store, owner);
  const entries = namesIn(folder).flatMap((name) => (name.endsWith('.tmp') ? [] : (infoAt(join(folder, name)) ?? [])));
  const limit = 'bytes' in store.keep ? (store.keep.bytes ?? Infinity) : Infinity;
  let total = 0;
  for (const [index, { path, bytes, isFolder }] of entries.sort((a, b) => a.age - b.age).entries()) {
    total += bytes;
    if (index > 0 && total > limit && !isFolder) rmSync(path, { force: true });
  }
}

const isLarge = ({ findings, unexplained, output }: Result): boolean =>
  findings.length + unexplained.length > manyFindings || output.length > manyChars;

export function keepResult(owner: Owner, key: string, result: Result): void {
  if (openStore(stores.results, owner, key).write(result) && isLarge(result)) trimToSize(stores.results, owner);
}

/** Call it after a log has been written for this result. */
export function trimLogs(owner: Owner, result: Result): void {
  if (result.log && isLarge(result)) trimToSize(stores.logs, owner);
}
