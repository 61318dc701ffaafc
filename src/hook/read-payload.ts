/** Reads the payload from stdin, which may be empty, start with junk, come in slow pieces or never close. */
import { readSync } from 'node:fs';
import type { Payload } from '../hosts/host.ts';
import { decodeText } from '../platform/text.ts';
import { pause } from './pause.ts';

export type Reading = { payload: Payload } | { fault: string };

const closingBrace = 0x7d;
const maxBytes = 32 * 1024 * 1024;
/** How long stdin may stay silent before its first byte, and between later ones. */
const firstByteMs = 2000;
const nextByteMs = 3000;
const totalMs = 8000;

/**
 * Makes reads on a pipe return at once. The handle behind `process.stdin` does that; taking it directly saves
 * loading Node's streams, a sixth of a hook's whole time. Returns false where the streams are the only way.
 */
function unblockStdin(): boolean {
  if (process.platform === 'win32') return false;
  try {
    // Electron and --pending-deprecation would print a warning for `binding`.
    process.noDeprecation = true;
    const { Pipe } = (
      process as unknown as { binding(name: string): { Pipe: new (type: number) => { open(fd: number): number } } }
    ).binding('pipe_wrap');
    return new Pipe(0).open(0) === 0;
  } catch {
    return false;
  }
}

/** Skips whatever stands before the object. */
function parse(bytes: Buffer): Payload | undefined {
  const text = decodeText(bytes);
  const start = text.indexOf('{');
  if (start < 0 || text.slice(0, start).trim() === '[') return undefined;
  try {
    return JSON.parse(text.slice(start, text.lastIndexOf('}') + 1));
  } catch {
    return undefined;
  }
}

class Intake {
  private readonly chunks: Buffer[] = [];
  private size = 0;
  private readonly started = Date.now();
  private heard = this.started;

  /** Gives the reading as soon as a whole object has come. */
  add(chunk: Buffer): Reading | undefined {
    this.chunks.push(chunk);
    this.size += chunk.length;
    this.heard = Date.now();
    if (this.size > maxBytes) return { fault: 'the payload is larger than 32 MB' };
    const mayBeWhole =
      chunk[chunk.length - 1] === closingBrace ||
      /\}[\s\0]*$/.test(chunk.toString('latin1', Math.max(0, chunk.length - 16)));
    const payload = mayBeWhole ? parse(this.chunks.length > 1 ? Buffer.concat(this.chunks) : chunk) : undefined;
    return payload && { payload };
  }

  patienceMs(): number {
    return Math.min(this.heard + (this.size > 0 ? nextByteMs : firstByteMs), this.started + totalMs) - Date.now();
  }

  end(): Reading {
    const payload = parse(Buffer.concat(this.chunks));
    return payload
      ? { payload }
      : { fault: this.size > 0 ? 'the payload is not a JSON object' : 'no payload came on stdin' };
  }
}

function readDirectly(intake: Intake): Reading {
  const buffer = Buffer.allocUnsafe(64 * 1024);
  for (;;) {
    try {
      const size = readSync(0, buffer, 0, buffer.length, null);
      const reading = size === 0 ? intake.end() : intake.add(Buffer.from(buffer.subarray(0, size)));
      if (reading) return reading;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN' || intake.patienceMs() <= 0) return intake.end();
      pause(1);
    }
  }
}

function readStream(intake: Intake): Promise<Reading> {
  return new Promise((resolve) => {
    const end = (): void => resolve(intake.end());
    let timer = setTimeout(end, intake.patienceMs());
    process.stdin.on('end', end).on('error', end);
    process.stdin.on('data', (chunk: Buffer) => {
      clearTimeout(timer);
      const reading = intake.add(chunk);
      if (reading) resolve(reading);
      else timer = setTimeout(end, intake.patienceMs());
    });
  });
}

export function readPayload(): Reading | Promise<Reading> {
  return unblockStdin() ? readDirectly(new Intake()) : readStream(new Intake());
}
