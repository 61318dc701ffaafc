/** Reads the audit log backwards, since nearly every question is about the latest records. */
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { auditFile, olderAuditFiles } from './files.ts';
import { parseAuditLine } from './parse.ts';
import type { AuditRecord } from './record.ts';

export interface Search {
  /** Only lines that hold one of these texts are parsed, which is many times quicker. */
  containing?: string[];
  /** Look no further back than about this. */
  maxBytes?: number;
  /** Called for a line that is damaged or of another format version. */
  onUnreadable?: () => void;
}

const firstBlockBytes = 64 * 1024;
const maxBlockBytes = 1024 * 1024;

/** Gives nothing for a log that is not there. Any other fault, such as missing permission, is thrown. */
export function ifPresent<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
}

export function readBytes(fd: number, start: number, end: number): Buffer {
  const bytes = Buffer.allocUnsafe(end - start);
  return bytes.subarray(0, readSync(fd, bytes, 0, bytes.length, start));
}

/** Runs of whole lines, from the file's end to its start. */
function* blocksOf(fd: number, size: number): Generator<Buffer> {
  for (let end = size, length = firstBlockBytes; end > 0; length = Math.min(length * 4, maxBlockBytes)) {
    const start = Math.max(0, end - length);
    const bytes = readBytes(fd, start, end);
    const firstBreak = start > 0 ? bytes.indexOf(10) : -1;
    // The line before the first break is read again with the next block. One that fills a block is no record.
    const skipped = firstBreak > 0 && firstBreak < bytes.length - 1 ? firstBreak : 0;
    yield bytes.subarray(skipped);
    end = start + skipped;
  }
}

function* allBlocks(): Generator<Buffer> {
  const seen = new Set<bigint>();
  function* blocksIn(file: string): Generator<Buffer> {
    const fd = ifPresent(() => openSync(file, 'r'));
    if (fd === undefined) return;
    try {
      // After a rotation, a part comes up again under its new name.
      const { ino, size } = fstatSync(fd, { bigint: true });
      if (ino === 0n || !seen.has(ino)) yield* blocksOf(fd, Number(size));
      seen.add(ino);
    } finally {
      closeSync(fd);
    }
  }
  yield* blocksIn(auditFile());
  for (const file of ifPresent(olderAuditFiles) ?? []) yield* blocksIn(file);
}

/** Newest first. */
export function* readAudit({
  containing = [''],
  maxBytes = Infinity,
  onUnreadable,
}: Search = {}): Generator<AuditRecord> {
  let bytesRead = 0;
  for (const block of allBlocks()) {
    const lines = containing.some((text) => block.includes(text)) ? block.toString().split('\n') : [];
    for (const line of lines.reverse()) {
      if (line === '' || !containing.some((text) => line.includes(text))) continue;
      const record = parseAuditLine(line);
      if (record) yield record;
      else onUnreadable?.();
    }
    bytesRead += block.length;
    if (bytesRead >= maxBytes) return;
  }
}
