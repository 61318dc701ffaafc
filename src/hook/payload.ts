/** Turns the bytes of stdin into a payload. They may be missing, come in slow pieces, or never end. */
import type { Payload } from '../hosts/host.ts';
import { decodeText } from '../platform/text.ts';

export type HookInput = { payload: Payload } | { fault: string };

const closingBrace = 0x7d;
const maxBytes = 32 * 1024 * 1024;
/** How long stdin may stay silent before its first byte, and between later ones. */
const firstByteMs = 2000;
const nextByteMs = 3000;
const totalMs = 8000;

function parse(bytes: Buffer): Payload | undefined {
  const text = decodeText(bytes);
  // Cursor on Windows pipes the payload through PowerShell, which can put a second byte order mark, or a mangled one such as "n++", in front.
  const start = text.indexOf('{');
  if (start < 0 || text.slice(0, start).includes('[')) return undefined;
  try {
    return JSON.parse(text.slice(start));
  } catch {
    return undefined;
  }
}

export class PayloadBuffer {
  private readonly chunks: Buffer[] = [];
  private size = 0;
  private readonly started = Date.now();
  private lastChunkAt = this.started;

  /** Gives the input as soon as a whole object has come, since a host may leave stdin open. */
  add(chunk: Buffer): HookInput | undefined {
    this.chunks.push(chunk);
    this.size += chunk.length;
    this.lastChunkAt = Date.now();
    if (this.size > maxBytes) return { fault: 'the payload is larger than 32 MB' };
    const mayBeWhole = chunk.at(-1) === closingBrace || chunk.subarray(-16).toString().trimEnd().endsWith('}');
    const payload = mayBeWhole ? parse(this.chunks.length > 1 ? Buffer.concat(this.chunks) : chunk) : undefined;
    return payload && { payload };
  }

  /** How much longer to wait for the next chunk. */
  waitMs(): number {
    return Math.min(this.lastChunkAt + (this.size > 0 ? nextByteMs : firstByteMs), this.started + totalMs) - Date.now();
  }

  end(): HookInput {
    const payload = parse(Buffer.concat(this.chunks));
    return payload
      ? { payload }
      : { fault: this.size > 0 ? 'the payload is not a JSON object' : 'no payload came on stdin' };
  }
}
