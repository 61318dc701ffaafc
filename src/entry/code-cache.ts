/** Runs a bundle with V8's compiled code from an earlier run, which saves most of a hook's start-up. */
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { writeAtomically } from '../state/files.ts';
import { shortHash, stateFolder } from '../state/folders.ts';

interface Cache {
  /** The kinds of work whose functions the code holds. V8 compiles a function only when it first runs. */
  lanes: string[];
  code: Buffer;
}

/** The code is stored twice: V8 does not check it and would crash on damage, and comparing is the cheapest check. */
function readCache(file: string): Cache | undefined {
  try {
    const bytes = readFileSync(file);
    const start = bytes.indexOf(10) + 1;
    const middle = (start + bytes.length) / 2;
    const code = bytes.subarray(start, middle);
    return code.equals(bytes.subarray(middle))
      ? { lanes: bytes.toString('latin1', 0, start).trim().split(' '), code }
      : undefined;
  } catch {
    return undefined;
  }
}

function writeCache(file: string, { lanes, code }: Cache): void {
  try {
    // V8 copies code that does not start on a multiple of 8.
    const line = lanes.join(' ');
    writeAtomically(file, Buffer.concat([Buffer.from(`${line.padEnd(line.length | 7)}\n`), code, code]));
  } catch {
    // Without a cache the next run is slower, and no less right.
  }
}

export interface LoadedBundle<Exports> {
  exports: Exports;
  /** Saves the compiled code, unless the cache already covers this kind of work. */
  remember(lane: string): void;
}

/** Each `variant` has a cache of its own, so that a tool call does not load the code of a stop. */
export function loadBundle<Exports>(file: string, variant: string): LoadedBundle<Exports> {
  const { size, mtimeMs, ino } = statSync(file);
  const key = shortHash([file, size, mtimeMs, ino, process.version, process.arch, variant].join());
  const cacheFile = join(stateFolder(), 'code-cache', key);
  const cache = readCache(cacheFile);
  const script = new Script(`(function(module,require,__dirname){${readFileSync(file, 'utf8')}\n})`, {
    filename: file,
    cachedData: cache?.code,
  });
  const lanes = cache && !script.cachedDataRejected ? cache.lanes : [];
  const bundle = { exports: {} as Exports };
  script.runInThisContext()(bundle, require, __dirname);
  return {
    exports: bundle.exports,
    remember(lane) {
      if (!lanes.includes(lane)) writeCache(cacheFile, { lanes: [...lanes, lane], code: script.createCachedData() });
    },
  };
}
