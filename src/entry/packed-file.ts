/** The format of bundles and code caches: one line of JSON, the index, then the data whose byte ranges it lists. */
import { openSync, readSync } from 'node:fs';

export interface PackedFile<Index> {
  index: Index;
  /** The bytes are valid until the next read into the same buffer. By default all files share one. */
  read(offset: number, size: number, into?: Buffer): Buffer;
}

/** Reused, because the first touch of fresh memory costs more than the read. */
let shared = Buffer.allocUnsafeSlow(512 * 1024);

function sharedBuffer(size: number): Buffer {
  if (size > shared.length) shared = Buffer.allocUnsafeSlow(size);
  return shared;
}

/** Throws when the file is missing or has no index. */
export function openPackedFile<Index>(file: string): PackedFile<Index> {
  const descriptor = openSync(file, 'r');
  let start = 0;
  const read = (offset: number, size: number, into = sharedBuffer(size)): Buffer =>
    into.subarray(0, readSync(descriptor, into, 0, size, start + offset));

  for (let size = 12 * 1024; ; size *= 2) {
    const head = read(0, size).toString('latin1');
    start = head.indexOf('\n') + 1;
    if (start > 0) return { index: JSON.parse(head.slice(0, start)), read };
    if (head.length < size) throw new Error(`${file} is damaged. Install turngate again.`);
  }
}
