/** V8's compiled code from earlier runs, which saves most of a hook's start-up. Without it a run is slower, and no less right. */
import { openSync, readSync } from 'node:fs';
import type { Script } from 'node:vm';
import { writeAtomically } from '../platform/files.ts';
import { readIndex, readRange } from './packed-file.ts';

interface Index {
  /** The kinds of work whose functions the code holds. V8 compiles a function only when it first runs. */
  lanes: string[];
  parts: Record<string, [offset: number, size: number]>;
}

/** By then nearly all that is ever run has been compiled. */
const maxLanes = 60;
const twin = Buffer.allocUnsafeSlow(32 * 1024);

/** Each part's code is stored twice: V8 does not check it and would crash on damage, and comparing is the cheapest check. */
export class CodeCache {
  private readonly file: string;
  private readonly scripts = new Map<string, Script>();
  private descriptor = -1;
  private start = 0;
  private index: Index = { lanes: [], parts: {} };
  private lacking = false;

  constructor(file: string) {
    this.file = file;
    try {
      this.descriptor = openSync(file, 'r');
      const { index, start } = readIndex<Index>(this.descriptor);
      if (Array.isArray(index.lanes) && index.parts) [this.index, this.start] = [index, start];
    } catch {
      this.lacking = true;
    }
  }

  /** Valid until the next read. */
  codeOf(name: string): Buffer | undefined {
    const range = this.index.parts[name];
    if (!range) return undefined;
    try {
      const code = readRange(this.descriptor, this.start + range[0], range[1]);
      for (let at = 0; at < range[1]; at += twin.length) {
        const size = Math.min(twin.length, range[1] - at);
        const read = readSync(this.descriptor, twin, 0, size, this.start + range[0] + range[1] + at);
        if (read !== size || code.compare(twin, 0, size, at, at + size) !== 0) return undefined;
      }
      return code;
    } catch {
      return undefined;
    }
  }

  note(name: string, script: Script): void {
    this.scripts.set(name, script);
    this.lacking ||= script.cachedDataRejected !== false;
  }

  save(lane: string): void {
    const { lanes, parts } = this.index;
    if (!this.lacking && (lanes.includes(lane) || lanes.length >= maxLanes)) return;
    const index: Index = { lanes: [...new Set([...lanes, lane])].slice(0, maxLanes), parts: {} };
    const blocks: Buffer[] = [];
    let offset = 0;
    try {
      for (const name of new Set([...this.scripts.keys(), ...Object.keys(parts)])) {
        const code = Buffer.from(this.scripts.get(name)?.createCachedData() ?? this.codeOf(name) ?? []);
        if (code.length === 0) continue;
        index.parts[name] = [offset, code.length];
        blocks.push(code, code);
        offset += 2 * code.length;
      }
      writeAtomically(this.file, Buffer.concat([Buffer.from(`${JSON.stringify(index)}\n`), ...blocks]));
    } catch {
      // A read-only home or a full disk.
    }
  }
}
