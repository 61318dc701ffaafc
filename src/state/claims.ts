import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { makePrivateFolder } from '../platform/files.ts';
import { stateFolder } from '../platform/folders.ts';
import { shortHash } from '../platform/hash.ts';

/**
 * Lets exactly one of several claimants act on an occurrence. Each appends its name. A claimant's nth visit is the
 * nth occurrence, since some hosts' events can be identical, and it wins if no other has made that many visits yet.
 * When nothing can be written everyone wins: twice is better than never.
 */
export function claim(occurrence: string, claimant: string): boolean {
  const folder = join(stateFolder(), 'claims');
  const file = join(folder, shortHash(occurrence));
  const name = shortHash(claimant);
  const own = `${name} ${process.pid}`;
  try {
    makePrivateFolder(folder);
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
