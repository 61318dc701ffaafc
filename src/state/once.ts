/** The one way to say something only once. The store decides whether that is per conversation or per project. */
import { shortHash } from '../platform/hash.ts';
import type { JsonStore } from './layout.ts';
import { type Owner, openStore } from './store.ts';

export interface News {
  /** The keys that have not been said before. */
  fresh: string[];
  /** False if they could not be stored, and so will be fresh again. The caller chooses between repeating and silence. */
  remembered: boolean;
}

const maxRemembered = 200;

/** Marks the keys as said. Of several hooks that bring the same key at once, only one finds it fresh. */
export async function sayOnce(store: JsonStore<string[]>, owner: Owner, keys: readonly string[]): Promise<News> {
  if (keys.length === 0) return { fresh: [], remembered: true };
  const memory = openStore(store, owner);
  return memory.locked(() => {
    const said = memory.read() ?? [];
    const unique = [...new Set(keys)];
    const digests = unique.map(shortHash);
    // Keys that still come up move to the end, so they are the last to be forgotten.
    const remembered = memory.write(
      [...said.filter((digest) => !digests.includes(digest)), ...digests].slice(-maxRemembered),
    );
    return { fresh: unique.filter((key) => !said.includes(shortHash(key))), remembered };
  });
}
