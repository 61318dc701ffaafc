import { readAudit } from '../../audit/read.ts';
import type { AuditRecord } from '../../audit/record.ts';
import { columns, print } from '../../render/terminal.ts';
import { type Command, UsageError } from '../command.ts';
import { filterFrom, type RecordFilter } from '../log/filter.ts';
import { acted } from '../log/outcome.ts';
import { inBrief, safeJson, singleLine } from '../log/wording.ts';
import { explanation } from '../why/explanation.ts';

const maxCandidates = 5;

/** In any project: the id from a denial should work wherever it is pasted. */
function named(typed: string): AuditRecord {
  const prefix = typed.toLowerCase().replace(/[`.,)]+$/, '') || typed;
  const found: AuditRecord[] = [];
  for (const record of readAudit({ containing: [`"${prefix}`] })) {
    if (record.id === prefix) return record;
    if (record.id.startsWith(prefix) && found.push(record) > maxCandidates) break;
  }
  const [only, other] = found;
  if (!only)
    throw new UsageError(
      `no record has the id "${typed}". \`turngate log\` shows the ids; the oldest records are dropped in time.`,
    );
  if (!other) return only;
  const rows = found
    .slice(0, maxCandidates)
    .map((record) => [singleLine(record.id), singleLine(record.verdict), inBrief(record)]);
  throw new UsageError(`several ids start with "${typed}"; give more of it. The latest:\n${columns(rows, '  ')}`);
}

/** Failing that, the last stop: its cause says why nothing ran. */
function lastDecision(filter: RecordFilter): AuditRecord | undefined {
  let [stop, any]: (AuditRecord | undefined)[] = [];
  for (const record of filter.read()) {
    if (acted(record)) return record;
    if (record.event === 'stop') stop ??= record;
    if (record.host !== 'person') any ??= record;
  }
  return stop ?? any;
}

export default {
  summary: 'Explain a decision, and how to change its outcome',
  words: '[<id>]',
  details:
    "Without an id: this project's last decision in which turngate said or ran something.\nDenials, follow-ups and `turngate log` show the ids, and the start of one is enough.",
  options: { json: { help: 'Print the record as JSON' } },
  examples: ['turngate why', 'turngate why k3x9'],
  async run(invocation) {
    const [id, extra] = invocation.words;
    if (extra !== undefined || id === '') throw new UsageError('why takes one id, or none.');
    const filter = await filterFrom(invocation);
    const record = id === undefined ? lastDecision(filter) : named(id);
    if (invocation.has('json')) print(safeJson(record ?? null, 2));
    else print(record ? await explanation(record) : filter.whyEmpty);
    return 0;
  },
} satisfies Command;
