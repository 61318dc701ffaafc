import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import { isRecord } from './fields.ts';
import type { Payload } from './host.ts';

const tailBytes = 1024 * 1024;

/** The records at the end of a JSON Lines transcript, the last first. A line that is cut or half written is left out. */
export function lastRecords(file: string | undefined): Payload[] {
  return tailOf(file)
    .split('\n')
    .reverse()
    .flatMap((line) => {
      try {
        return [JSON.parse(line)].filter(isRecord);
      } catch {
        return [];
      }
    });
}

function tailOf(file: string | undefined): string {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file ?? '', constants.O_RDONLY | constants.O_NONBLOCK);
    const { size } = fstatSync(descriptor);
    const buffer = Buffer.alloc(Math.min(size, tailBytes));
    return buffer.toString('utf8', 0, readSync(descriptor, buffer, 0, buffer.length, size - buffer.length));
  } catch {
    return '';
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
