import { closeSync, fstatSync, openSync } from 'node:fs';
import { auditFile, olderAuditFiles } from './files.ts';
import { parseAuditLine } from './parse.ts';
import { ifPresent, readBytes } from './read.ts';
import type { AuditRecord } from './record.ts';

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
