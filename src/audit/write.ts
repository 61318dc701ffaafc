/** Writes the audit log. */
import { closeSync, fstatSync, openSync, readSync, writeSync } from 'node:fs';
import { makePrivateFolder } from '../platform/files.ts';
import { stateFolder } from '../platform/folders.ts';
import type { AuditRecord } from './record.ts';
import { auditFile, rotateAtBytes, rotateAudit } from './rotate.ts';

const idLength = 10;

/** 51 random bits: the chance that a full log holds two alike is about one in 100,000. */
export function newDecisionId(): string {
  return Math.floor(Math.random() * 36 ** idLength)
    .toString(36)
    .padStart(idLength, '0');
}

function openLog(): number {
  try {
    return openSync(auditFile(), 'a+', 0o600);
  } catch {
    makePrivateFolder(stateFolder());
    return openSync(auditFile(), 'a+', 0o600);
  }
}

/** As after a full disk or a killed hook. */
function endsMidLine(fd: number, size: number): boolean {
  const last = Buffer.allocUnsafe(1);
  if (size === 0 || readSync(fd, last, 0, 1, size - 1) === 0 || last[0] === 10) return false;
  // Or another hook's line is only half there yet. An empty write waits its turn behind that one.
  writeSync(fd, '');
  return fstatSync(fd).size === size;
}

/** One write in append mode, which the system keeps whole among other writers. Never throws. */
export function appendAudit(record: AuditRecord): void {
  try {
    const fd = openLog();
    const { size } = fstatSync(fd);
    try {
      writeSync(fd, `${endsMidLine(fd, size) ? '\n' : ''}${JSON.stringify(record)}\n`);
    } finally {
      closeSync(fd);
    }
    if (size >= rotateAtBytes) rotateAudit();
  } catch {
    // A record that cannot be written must not change the verdict.
  }
}
