import { writeSync } from 'node:fs';
import { pause } from './pause.ts';

/** A write to a pipe may stop short or ask to be repeated. If the host has stopped listening, there is no one to tell. */
export function writeFully(fd: 1 | 2, text: string): void {
  const size = Buffer.byteLength(text);
  const until = Date.now() + 2000;
  for (let written = 0; written < size; ) {
    try {
      written += written === 0 ? writeSync(fd, text) : writeSync(fd, Buffer.from(text), written);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN' || Date.now() > until) return;
      pause(1);
    }
  }
}
