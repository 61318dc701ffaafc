/** V8's compiled code from earlier runs, which saves most of a hook's start-up. Without it a run is only slower. */
import type { Script } from 'node:vm';
import { writeAtomically } from '../platform/files.ts';
import { openPackedFile, type PackedFile } from './packed-file.ts';

interface CacheIndex {
  savedAt: number;
  /** The kinds of work whose functions the code holds. V8 compiles a function only when it first runs. */
  profiles: string[];
  /** Where the code of each part of the bundle is. A second copy follows it directly. */
  parts: Record<number, [offset: number, size: number]>;
}

export interface CodeCache {
  /** Calls `compile` with the part's cached code, if there is any. */
  compile(part: number, compile: (cachedData: Buffer | undefined) => Script): Script;
  /** Saves the compiled code, unless the cache is recent and already covers this kind of work. */
  save(profile: string): void;
}

/** Calls of one kind still differ in the functions that they run. A save now and then picks up the usual ones. */
const refreshMs = 10 * 60_000;
const comparisonBuffer = Buffer.allocUnsafeSlow(32 * 1024);

function openCacheFile(file: string): PackedFile<CacheIndex> | undefined {
  try {
    const stored = openPackedFile<CacheIndex>(file);
    return Array.isArray(stored.index.profiles) && stored.index.parts ? stored : undefined;
  } catch {
    return undefined;
  }
}

/** V8 crashes on damaged code. Comparing two copies is the cheapest check: a checksum would need node:crypto or zlib. */
function intactCode({ index, read }: PackedFile<CacheIndex>, part: number): Buffer | undefined {
  const range = index.parts[part];
  if (!range) return undefined;
  try {
    const offset = range[0];
    const size = range[1];
    const code = read(offset, size);
    for (let at = 0; at < size; at += comparisonBuffer.length) {
      const length = Math.min(comparisonBuffer.length, size - at);
      const copy = read(offset + size + at, length, comparisonBuffer);
      if (code.compare(copy, 0, copy.length, at, at + length) !== 0) return undefined;
    }
    return code;
  } catch {
    return undefined;
  }
}

export function openCodeCache(file: string): CodeCache {
  const stored = openCacheFile(file);
  const scripts = new Map<number, Script>();
  let allAccepted = true;

  function write(profiles: string[]): void {
    const index: CacheIndex = { savedAt: Date.now(), profiles, parts: {} };
    const blocks: Buffer[] = [];
    let offset = 0;
    for (const part of new Set([...scripts.keys(), ...Object.keys(stored?.index.parts ?? {}).map(Number)])) {
      const code = scripts.get(part)?.createCachedData() ?? Buffer.from((stored && intactCode(stored, part)) ?? []);
      if (code.length === 0) continue;
      index.parts[part] = [offset, code.length];
      blocks.push(code, code);
      offset += 2 * code.length;
    }
    writeAtomically(file, Buffer.concat([Buffer.from(`${JSON.stringify(index)}\n`), ...blocks]));
  }

  return {
    compile(part, compile) {
      const script = compile(stored && intactCode(stored, part));
      scripts.set(part, script);
      if (script.cachedDataRejected !== false) allAccepted = false;
      return script;
    },
    save(profile) {
      const profiles = stored?.index.profiles ?? [];
      const recent = stored && Math.abs(Date.now() - stored.index.savedAt) < refreshMs;
      if (allAccepted && recent && profiles.includes(profile)) return;
      try {
        write([...new Set([...profiles, profile])]);
      } catch {
        // A read-only home or a full disk only costs time.
      }
    },
  };
}
