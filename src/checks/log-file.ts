import { appendFileSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { makePrivateFolder } from '../platform/files.ts';
import { fileNameFor } from '../platform/hash.ts';
import { maskSecrets } from '../secrets/index.ts';
import { stores } from '../state/layout.ts';
import { pathOf } from '../state/store.ts';

const flushBytes = 512 * 1024;
const maxBytes = 16 * 1024 * 1024;

/** A check's full log, outside the repository and with secrets masked. Small logs of passing checks never touch the disk. */
export class LogFile {
  private readonly file: string;
  private readonly secrets: string[];
  private readonly reword: (text: string) => string;
  private pending: Buffer[] = [];
  private pendingBytes = 0;
  private written = 0;
  private failed = false;

  constructor(root: string, label: string, secrets: string[], reword = (text: string): string => text) {
    this.file = pathOf(
      stores.logs,
      { root },
      fileNameFor(label, `${process.pid} ${Date.now()} ${Math.random()}`).slice(0, -8),
    );
    this.secrets = secrets;
    this.reword = reword;
  }

  add(chunk: Buffer): void {
    if (this.written >= maxBytes) return;
    this.pending.push(chunk);
    this.pendingBytes += chunk.length;
    if (this.pendingBytes < flushBytes) return;
    // Cut between lines, so that no secret is split in two.
    const bytes = Buffer.concat(this.pending);
    const end = bytes.lastIndexOf(10) + 1 || bytes.length;
    this.pending = [Buffer.from(bytes.subarray(end))];
    this.pendingBytes = bytes.length - end;
    this.write(bytes.subarray(0, end));
  }

  private write(bytes: Buffer): void {
    this.written += bytes.length;
    try {
      makePrivateFolder(dirname(this.file));
      // Colour codes go first: one in the middle of a secret would hide it from the mask.
      const text = bytes.toString().replace(/\x1b\[[\d;?]*[A-Za-z]/g, '');
      appendFileSync(this.file, maskSecrets(this.reword(text), this.secrets), { mode: 0o600 });
    } catch {
      this.failed = true;
    }
  }

  /** Gives the file's path, unless it could not be written. `digest` is the errors and the end, for a log past the limit. */
  keep(digest: string): string | undefined {
    const cut = `\n[The log is cut at ${maxBytes / 1024 / 1024} MB. Its error lines and its end follow.]\n${digest}`;
    this.write(this.written >= maxBytes ? Buffer.from(cut) : Buffer.concat(this.pending));
    return this.failed ? undefined : this.file;
  }

  discard(): void {
    if (this.written > 0 && !this.failed) rmSync(this.file, { force: true });
  }
}
