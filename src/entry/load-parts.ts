/** Runs the hook's code part by part, each with V8's compiled code from an earlier run where there is some. */
import { openSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { shortHash, stateFolder } from '../state/folders.ts';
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
  const { size, mtimeMs, ino } = statSync(file);
  const key = shortHash([file, size, mtimeMs, ino, process.version, process.arch, variant].join());
  const cache = new CodeCache(join(stateFolder(), 'code-cache', key));
  const descriptor = openSync(file, 'r');
  const { index, start } = readIndex<Record<string, [offset: number, size: number]>>(descriptor);
  const chunks: Record<string, Chunk> = {};
  const exported = new Map<string, unknown>();

  const load = (name: string): unknown => {
    const range = index[name];
    if (!range) return require(name);
    if (!chunks[name]) {
      const part = String(range[0]);
      const source = readRange(descriptor, start + range[0], range[1]).toString();
      const script = new Script(source, { filename: `turngate:${part}`, cachedData: cache.codeOf(part) });
      cache.note(part, script);
      Object.assign(chunks, script.runInThisContext());
    }
    if (!exported.has(name)) exported.set(name, chunks[name]?.(load));
    return exported.get(name);
  };
  return { exports: load('main') as Exports, remember: (lane) => cache.save(shortHash(lane)) };
}
