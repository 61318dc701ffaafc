import { appendFileSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { makePrivateFolder } from '../platform/files.ts';
import { shortHash } from '../platform/hash.ts';
import { stores } from './layout.ts';
import { pathOf } from './store.ts';

/**
 * Lets exactly one of several hooks act on an event. Each appends its name to the event's file, and the first wins.
 * Some hosts send identical events, so a hook's nth visit counts as the nth event: it wins if no other has made n visits.
 * When nothing can be written every hook wins, because answering twice is better than not at all.
 */
export function claim(occurrence: string, claimant: string): boolean {
  const file = pathOf(stores.claims, {}, shortHash(occurrence));
  const name = shortHash(claimant);
  const own = `${name} ${process.pid}`;
  try {
    makePrivateFolder(dirname(file));
    appendFileSync(file, `${own}\n`, { mode: 0o600 });
    const lines = readFileSync(file, 'utf8').split('\n');
    const visits = new Map<string, number>();
    for (const line of lines.slice(0, lines.lastIndexOf(own))) {
      const [visitor = ''] = line.split(' ');
      visits.set(visitor, (visits.get(visitor) ?? 0) + 1);
    }
    return (visits.get(name) ?? 0) >= Math.max(0, ...visits.values());
  } catch {
    return true;
  }
}
