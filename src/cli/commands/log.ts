import { setTimeout as sleep } from 'node:timers/promises';
import { followAudit } from '../../audit/read.ts';
import type { AuditRecord } from '../../audit/record.ts';
import { colors, print, printError } from '../../render/terminal.ts';
import { type Command, type Invocation, UsageError } from '../command.ts';
import { choices, filterFrom, filterOptions } from '../log/filter.ts';
import { isNotable, joinEdits, timeline } from '../log/timeline.ts';
import { safeJson, verdicts } from '../log/wording.ts';

const defaultLimit = 40;
const pollMs = 250;

function limitOf(invocation: Invocation): number {
  const given = invocation.value('limit');
  if (given !== undefined && !/^\d+$/.test(given))
    throw new UsageError(`--limit takes a whole number, not "${given}".`);
  if (given !== undefined) return Number(given);
  const wantsAll = invocation.has('since') || (invocation.has('json') && !invocation.has('follow'));
  return wantsAll ? Infinity : defaultLimit;
}

export default {
  summary: "Show this project's recent events as a timeline",
  details: 'Tool calls that passed and edited nothing are left out, except with --all, --verdict or --json.',
  options: {
    all: { short: 'a', help: 'Show every record' },
    limit: {
      short: 'n',
      value: 'count',
      help: `The newest entries only; ${defaultLimit}, or all with --since or --json`,
    },
    verdict: { value: 'verdict', multiple: true, help: `Only ${verdicts.join(', ')}; may be repeated` },
    ...filterOptions,
    follow: { short: 'f', help: 'Keep showing new events until Ctrl-C' },
    json: { help: 'Print the records as JSON Lines' },
  },
  examples: ['turngate log', 'turngate log --verdict denied --since 2d', 'turngate log --follow --all'],
  async run(invocation) {
    const [json, limit] = [invocation.has('json'), limitOf(invocation)];
    const chosen = choices(invocation, 'verdict', verdicts);
    const everything = json || invocation.has('all') || chosen.length > 0;
    const wanted = (record: AuditRecord): boolean =>
      chosen.length > 0 ? chosen.includes(record.verdict) : everything || isNotable(record);
    const filter = await filterFrom(invocation);
    // Started before the history is read, so that nothing falls between the two.
    const newRecords = invocation.has('follow') ? followAudit() : undefined;

    const entries: AuditRecord[] = [];
    const seen = new Set<string>();
    let [hidden, more] = [false, false];
    for (const record of filter.read()) {
      hidden ||= !everything && !wanted(record);
      if (!wanted(record)) continue;
      const later = entries.at(-1);
      const joined = !everything && later ? joinEdits(record, later) : undefined;
      more = !joined && entries.length >= limit;
      if (more) break;
      entries[entries.length - (joined ? 1 : 0)] = joined ?? record;
      if (newRecords) seen.add(record.id);
    }

    const show = json ? (record: AuditRecord) => print(safeJson(record)) : timeline(filter.project === undefined);
    if (more && !json && !invocation.has('limit')) print(colors.dim('For earlier entries, use --limit or --since.\n'));
    for (const record of entries.reverse()) show(record);
    if (entries.length === 0 && !json && !more) {
      if (newRecords) printError('Waiting for events. Ctrl-C stops.');
      else print(hidden ? 'Nothing but tool calls that passed; --all shows them.' : filter.whyEmpty);
    }
    while (newRecords) {
      await sleep(pollMs);
      for (const record of newRecords())
        if (filter.matches(record) && wanted(record) && !seen.has(record.id)) show(record);
    }
    return 0;
  },
} satisfies Command;
