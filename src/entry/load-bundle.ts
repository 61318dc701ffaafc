/** Runs a bundle that scripts/pack-bundle.mjs wrote. A part is read and compiled when one of its chunks is imported. */
import { basename, dirname } from 'node:path';
import { Script } from 'node:vm';
import type { CodeCache } from './code-cache.ts';
import { openPackedFile, type PackedFile } from './packed-file.ts';
import { mapStackTraces } from './stack-traces.ts';

interface BundleIndex {
  /** A digest of the code. */
  id: string;
  /** Each part is a script that evaluates to its chunks, by name. `line` is its first line in the file, from 0. */
  parts: [offset: number, size: number, line: number][];
  /** The number of each chunk's part. */
  chunks: Record<string, number>;
  /** The source map of the whole file. */
  map: [offset: number, size: number];
}

export type Bundle = PackedFile<BundleIndex> & { file: string };

type Chunk = (chunkModule: { exports: unknown }, require: (name: string) => unknown, __dirname: string) => void;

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
  const chunks: Record<string, Chunk> = {};
  const modules = new Map<string, { exports: unknown }>();

  function compilePart(part: number): void {
    const range = index.parts[part] as BundleIndex['parts'][number];
    const source = read(range[0], range[1]).toString();
    const compile = (cachedData?: Buffer): Script => new Script(source, { filename, lineOffset: range[2], cachedData });
    Object.assign(chunks, (cache ? cache.compile(part, compile) : compile()).runInThisContext());
  }

  function load(name: string): unknown {
    let module = modules.get(name);
    if (module) return module.exports;
    const part = index.chunks[name];
    if (part === undefined) {
      module = { exports: require(name) };
    } else {
      if (!chunks[name]) compilePart(part);
      module = { exports: {} };
      (chunks[name] as Chunk)(module, load, folder);
    }
    modules.set(name, module);
    return module.exports;
  }

  return load('./main.js') as Exports;
}
