/** A line of JSON, then the data that it describes. Only what is needed is read: fresh memory is slow to touch. */
import { readSync } from 'node:fs';

const maxIndexBytes = 8192;
let buffer = Buffer.allocUnsafeSlow(256 * 1024);

/** The bytes are valid until the next call. */
export function readRange(descriptor: number, offset: number, size: number): Buffer {
  if (size > buffer.length) buffer = Buffer.allocUnsafeSlow(size);
  return buffer.subarray(0, readSync(descriptor, buffer, 0, size, offset));
}

export function readIndex<Index>(descriptor: number): { index: Index; start: number } {
  const head = readRange(descriptor, 0, maxIndexBytes).toString('latin1');
  const start = head.indexOf('\n') + 1;
  return { index: JSON.parse(head.slice(0, start)), start };
}
