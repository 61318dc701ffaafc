import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import type { AuditRecord } from './audit-record.ts';
import { makePrivateFolder } from './files.ts';
import { stateFolder } from './folders.ts';

export function newDecisionId(): string {
  return Math.random().toString(36).slice(2, 10).padEnd(8, '0');
}

export function appendAudit(record: AuditRecord): void {
  try {
    makePrivateFolder(stateFolder());
    appendFileSync(join(stateFolder(), 'audit.jsonl'), `${JSON.stringify(record)}\n`, { mode: 0o600 });
  } catch {
    // A record that cannot be written must not change the verdict.
  }
}
