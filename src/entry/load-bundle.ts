/** Runs a bundle that scripts/pack-bundle.mjs wrote. A part is read and compiled when one of its chunks is imported. */
import { basename, dirname } from 'node:path';
import { Script } from 'node:vm';
import type { CodeCache } from './code-cache.ts';
import { openPackedFile, type PackedFile } from './packed-file.ts';
import { mapStackTraces } from './stack-traces.ts';

interface BundleIndex {
  /** A digest of the code. */
  id: string;
  /** Each part is an ASCII script that evaluates to a `PartScript`. `line` is its first line in the file, from 0. */
  parts: [offset: number, size: number, line: number][];
  /** The number of each chunk's part. */
  chunks: Record<string, number>;
  /** The source map of the whole file. */
  map: [offset: number, size: number];
}

export type Bundle = PackedFile<BundleIndex> & { file: string };

/** Gives each chunk's exports, by its name. */
interface Part {
  chunks: Record<string, () => unknown>;
}
type PartScript = (part: Part, require: (name: string) => unknown, __dirname: string) => void;

export function openBundle(file: string): Bundle {
  const { index, read } = openPackedFile<BundleIndex>(file);
  if (!['', '0', 'false'].includes(process.env.TURNGATE_DEBUG ?? ''))
    mapStackTraces(basename(file), read(index.map[0], index.map[1]).toString());
  return { file, index, read };
}

/** Gives the exports of the bundle's entry. */
export function runBundle<Exports>({ file, index, read }: Bundle, cache?: CodeCache): Exports {
  const filename = basename(file);
  const folder = dirname(file);
  const parts = new Map<number, Part>();
  const modules = new Map<string, unknown>();

  function runPart(number: number): Part {
    const range = index.parts[number] as BundleIndex['parts'][number];
    const source = read(range[0], range[1]).toString('latin1');
    const compile = (cachedData?: Buffer): Script => new Script(source, { filename, lineOffset: range[2], cachedData });
    const part: Part = { chunks: {} };
    ((cache ? cache.compile(number, compile) : compile()).runInThisContext() as PartScript)(part, load, folder);
    parts.set(number, part);
    return part;
  }

  function load(name: string): unknown {
    let exports = modules.get(name);
    if (exports) return exports;
    const number = index.chunks[name];
    exports = number === undefined ? require(name) : (parts.get(number) ?? runPart(number)).chunks[name]?.();
    modules.set(name, exports);
    return exports;
  }

  return load('./main.js') as Exports;
}
