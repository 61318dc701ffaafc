/** Runs the hook's code part by part, each with V8's compiled code from an earlier run where there is some. */
import { openSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { stateFolder } from '../platform/folders.ts';
import { shortHash } from '../platform/hash.ts';
import { CodeCache } from './code-cache.ts';
import { readIndex, readRange } from './packed-file.ts';

/** Runs its modules and gives their exports. */
type Chunk = (load: (name: string) => unknown) => unknown;

export interface Program<Exports> {
  exports: Exports;
  /** Saves the compiled code, unless the cache already covers this kind of work. */
  remember(lane: string): void;
}

/** Each `variant` has a cache of its own, so that a tool call does not load what a stop compiled. */
export function loadParts<Exports>(file: string, variant: string): Program<Exports> {
  const descriptor = openSync(file, 'r');
  const { index, start } = readIndex<{ id: string; chunks: Record<string, [offset: number, size: number]> }>(
    descriptor,
  );
  const cache = new CodeCache(
    join(stateFolder(), 'code-cache', `${index.id}-${process.version}-${process.arch}-${shortHash(variant)}`),
  );
  const chunks: Record<string, Chunk> = {};
  const exported = new Map<string, unknown>();

  const load = (name: string): unknown => {
    const range = index.chunks[name];
    if (!range) return require(name);
    if (!chunks[name]) {
      const part = String(range[0]);
      const source = readRange(descriptor, start + range[0], range[1]).toString('latin1');
      const script = new Script(source, { filename: `turngate:${part}`, cachedData: cache.codeOf(part) });
      cache.note(part, script);
      Object.assign(chunks, script.runInThisContext());
    }
    if (!exported.has(name)) exported.set(name, chunks[name]?.(load));
    return exported.get(name);
  };
  return { exports: load('main') as Exports, remember: (lane) => cache.save(shortHash(lane)) };
}
