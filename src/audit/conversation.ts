/** What a hook needs to know from its conversation's earlier records. */
import { readAudit } from './read.ts';
import type { AuditRecord, SessionSummary } from './record.ts';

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
