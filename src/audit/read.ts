/** Reads the audit log, mostly backwards, since nearly every question is about the latest records. */
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { type AuditRecord, parseAuditLine, type SessionSummary } from './record.ts';
import { auditFile, olderAuditFiles } from './rotate.ts';

interface ReadOptions {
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
function ifPresent<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
}

function readBytes(fd: number, start: number, end: number): Buffer {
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
}: ReadOptions = {}): Generator<AuditRecord> {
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

function eachPart(visit: (fd: number, identity: bigint, size: number) => void): void {
  for (const file of [...(ifPresent(olderAuditFiles) ?? []).reverse(), auditFile()]) {
    const fd = ifPresent(() => openSync(file, 'r'));
    if (fd === undefined) continue;
    try {
      const { ino, size } = fstatSync(fd, { bigint: true });
      visit(fd, ino, Number(size));
    } finally {
      closeSync(fd);
    }
  }
}

/** Gives a function that returns the records written since it was last called, oldest first, across rotations. */
export function followAudit(): () => AuditRecord[] {
  const offsets = new Map<bigint, number>();
  eachPart((_fd, identity, size) => offsets.set(identity, size));
  return () => {
    const records: AuditRecord[][] = [];
    eachPart((fd, identity, size) => {
      const known = offsets.get(identity) ?? 0;
      // A new file may get the identity of one that was just removed.
      const start = known > size ? 0 : known;
      const bytes = readBytes(fd, start, size);
      const whole = bytes.lastIndexOf(10) + 1;
      offsets.set(identity, start + whole);
      const lines = bytes.toString('utf8', 0, whole).split('\n');
      records.push(lines.flatMap((line) => (line && parseAuditLine(line)) || []));
    });
    return records.flat();
  };
}

/** A host gives the hook at a session's end little time, and few sessions reach further back. */
const sessionMaxBytes = 32 * 1024 * 1024;
const latestMaxBytes = 64 * 1024;

function* earlierRecords({ conversation, project }: AuditRecord, maxBytes: number): Generator<AuditRecord> {
  if (conversation === undefined) return;
  for (const record of readAudit({ containing: [JSON.stringify(conversation)], maxBytes }))
    if (record.conversation === conversation && record.project === project) yield record;
}

/** Counts back to the end of the conversation's previous session, if it was resumed. */
export function summariseSession(end: AuditRecord): SessionSummary {
  const summary = { turns: 0, repairs: 0, toolCalls: 0, denials: 0, filesEdited: 0, subagents: 0 };
  const files = new Set<string>();
  let first: string | undefined;
  for (const { event, verdict, time, files: edited = [] } of earlierRecords(end, sessionMaxBytes)) {
    if (event === 'session-end') break;
    first = time;
    if (verdict === 'repair') summary.repairs++;
    else if (event === 'stop') summary.turns++;
    if (verdict === 'denied') summary.denials++;
    else if (event === 'subagent-start') summary.subagents++;
    if (event === 'before-tool') summary.toolCalls++;
    for (const file of edited) files.add(file);
  }
  const ms = first === undefined ? undefined : Math.max(0, Date.parse(end.time) - Date.parse(first));
  return { ms, ...summary, filesEdited: files.size };
}

/** Whether a `file-edited` event has just recorded each file of this `after-tool` record. */
export function repeatsEdit(record: AuditRecord): boolean {
  const open = new Set(record.files);
  for (const { event, files = [] } of earlierRecords(record, latestMaxBytes)) {
    if (event === 'stop' || event === 'prompt') break;
    if (event === 'file-edited') for (const file of files) open.delete(file);
    if (open.size === 0) return true;
  }
  return false;
}
