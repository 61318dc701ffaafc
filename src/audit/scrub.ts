/** Whatever a job or a host put in a record is masked and cut to size before it reaches the audit log. */

import { sep } from 'node:path';
import { clip } from '../platform/wording.ts';
import { capitalsAndDigits, mayHoldSecret } from '../secrets/quick-filter.ts';
import type { AuditRecord, ListName } from './record.ts';

const maxRecordChars = 32_000;
const maxListItems = 100;
const maxChars: Record<string, number> = { thought: 4000, project: 4000, log: 4000, cause: 1000 };
const maxOtherChars = 300;
/** Text is masked before it is cut, so that a cut cannot leave half a secret; this much past the cut is looked at. */
const lookAheadChars = 20_000;
const listNames: ListName[] = ['commands', 'paths', 'files', 'othersFiles', 'checks'];

/** Neither logo@2x.png nor a package at a version is an address. */
const address = /[^\s@/\\<>()[\]"'`,;:=]{1,64}@(?!\d+x\.|v?\d+\.\d)(?:[^\s!-,./:-@[-`{-~]{1,63}\.){1,8}[a-z]{2,24}/gi;

/** The project's path is in every record, and a date or a ticket number in it must not slow every call. */
const folderMayHoldSecret = (path: string): boolean =>
  path.includes('@') || path.split(sep).some((name) => name.length >= 20 && capitalsAndDigits(name) >= 12);

/** The form in which the log holds a text. Readers use it to find a project's records. */
export async function scrubText(text: string, field: string): Promise<string> {
  const limit = maxChars[field] ?? maxOtherChars;
  let clean = text.slice(0, limit + lookAheadChars);
  const isFolder = field === 'project' || field === 'log';
  if (field === 'thought' || (isFolder ? folderMayHoldSecret(clean) : mayHoldSecret(clean))) {
    const { maskSecrets, secretValues } = await import('../secrets/index.ts');
    const known = field === 'thought' || field === 'cause' ? secretValues(process.env) : [];
    clean = maskSecrets(clean, known).replace(address, '[address]');
  }
  return clip(clean, limit);
}

async function scrub(value: unknown, field: string): Promise<unknown> {
  if (typeof value === 'string') return scrubText(value, field);
  if (typeof value !== 'object' || value === null) return value;
  const copy = (Array.isArray(value) ? [] : {}) as Record<string, unknown>;
  for (const [key, item] of Object.entries(value)) copy[key] = await scrub(item, key);
  return copy;
}

function shorten(record: AuditRecord, maxItems: number): void {
  for (const name of listNames) {
    const extra = (record[name]?.length ?? 0) - maxItems;
    if (extra <= 0) continue;
    // Of the checks, those that passed are the least missed.
    if (name === 'checks')
      record.checks = record.checks?.toSorted((a, b) => Number(a.status === 'passed') - Number(b.status === 'passed'));
    const omitted = { ...record.omitted, [name]: (record.omitted?.[name] ?? 0) + extra };
    Object.assign(record, { [name]: record[name]?.slice(0, maxItems), omitted });
  }
}

/** Most hosts name a conversation by a UUID, which looks like a secret to the quick test. */
const isUuid = (text = ''): boolean => /^[\da-f]{8}-[\da-f-]{27}$/.test(text);

export async function scrubRecord(raw: AuditRecord): Promise<AuditRecord> {
  const uuid = isUuid(raw.conversation) && raw.conversation;
  const bounded = { ...raw, conversation: uuid ? '' : raw.conversation };
  // One look at the whole clears most records. A pattern that runs twice is compiled again, which a tool call would feel.
  const whole = JSON.stringify({ ...bounded, time: undefined, id: undefined, project: undefined });
  const plain = whole.length <= maxOtherChars && !whole.includes('\\') && !raw.thought;
  if (plain && !mayHoldSecret(whole) && !folderMayHoldSecret(raw.project)) return raw;
  shorten(bounded, maxListItems);
  const record = (await scrub(bounded, '')) as AuditRecord;
  if (uuid) record.conversation = uuid;
  for (let items = maxListItems; items > 0 && JSON.stringify(record).length > maxRecordChars; ) {
    items >>= 1;
    shorten(record, items);
  }
  return record;
}
