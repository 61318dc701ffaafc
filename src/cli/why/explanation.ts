/** One record in full. */
import { existsSync } from 'node:fs';
import type { AuditRecord, CheckFact, ListName, Verdict } from '../../audit/record.ts';
import { scrubText } from '../../audit/scrub.ts';
import { stateFolder } from '../../platform/folders.ts';
import { describeBlindSpot, describeKnown } from '../../render/reasons.ts';
import { colors, columns, duration, escapeControls } from '../../render/terminal.ts';
import { isRedFromBefore } from '../log/outcome.ts';
import { clockOf, dayOf } from '../log/time.ts';
import {
  count,
  figure,
  inColorOf,
  lengthOf,
  sessionCounts,
  singleLine,
  someOf,
  statusOf,
  subjectOf,
} from '../log/wording.ts';
import { adviceOn } from './advice.ts';
import { wrapped } from './wrapped.ts';

const labelWidth = 14;

const refused = new Map([
  ['prompt', 'The prompt was not sent.'],
  ['subagent-start', 'The subagent did not start.'],
]);

function headline(record: AuditRecord): string {
  const { verdict, event, contextChars, host } = record;
  if (host === 'person') return `You ${singleLine(subjectOf(record))}.`;
  const sentences: Record<Verdict, string> = {
    neutral: contextChars ? 'The agent was told something, and nothing was blocked.' : 'turngate had nothing to say.',
    denied: refused.get(event) ?? 'The tool call was refused.',
    asked: 'The tool call was left to you.',
    warned: 'Nothing was blocked, and there was a note for you.',
    green: 'The checks passed.',
    repair: 'The agent was sent back to work.',
    red: isRedFromBefore(record)
      ? 'The turn broke nothing, and failures from before it remain.'
      : 'The turn ended without passing its checks.',
    error: 'turngate could not judge, and blocked nothing.',
  };
  const sentence = Object.hasOwn(sentences, verdict) ? sentences[verdict] : '';
  return `${colors.bold(inColorOf(verdict, singleLine(verdict)))}  ${sentence}`;
}

function factLines(record: AuditRecord): string[] {
  const { session, contextChars, repairs, thought } = record;
  const time = new Date(record.time);
  const list = (name: Exclude<ListName, 'checks'>): string => someOf(record[name] ?? [], lengthOf(record, name), 20);
  const byHook = record.host !== 'person';
  const facts = {
    Id: record.id,
    Time: `${dayOf(time)} ${clockOf(time)}${byHook ? `, answered in ${duration(record.ms)}` : ''}`,
    Project: record.project + (record.untrusted ? ' (not trusted)' : ''),
    Event: byHook && `${record.event}, from ${record.host}`,
    Conversation: record.conversation,
    Subagent: record.subagent,
    Tool: record.tool,
    Commands: list('commands'),
    Paths: list('paths'),
    Rule: record.rule,
    Cause: record.cause,
    Repairs: repairs && `${figure(repairs)} earlier in this turn`,
    Files: list('files'),
    'By others': list('othersFiles'),
    Context: contextChars && `${count(contextChars, 'character')} went to the agent`,
    Ended: session?.reason,
    Length: session?.ms !== undefined && duration(session.ms),
    Session: session && sessionCounts(session),
    Thought: thought,
  };
  return Object.entries(facts).flatMap(([label, value]) =>
    value ? `  ${colors.dim(label.padEnd(labelWidth))}${wrapped(escapeControls(value), labelWidth + 2)}` : [],
  );
}

const statusColors = new Map([
  ['passed', colors.green],
  ['failed', colors.red],
  ['timeout', colors.red],
  ['skipped', colors.dim],
]);

async function checkLines(checks: CheckFact[]): Promise<string[]> {
  // A home folder that is named after an e-mail address is masked in the record, and the path must still work.
  const storedState = await scrubText(stateFolder(), 'log');
  const heads = checks.map((check) => {
    const { name, status, reused, ms, exitCode, newFindings, oldFindings } = check;
    const details = [
      status !== 'skipped' && (reused ? `reused, which saved ${duration(ms)}` : `ran for ${duration(ms)}`),
      exitCode && `exit code ${exitCode}`,
      newFindings && count(newFindings, 'new finding'),
      oldFindings && count(oldFindings, 'old finding'),
    ];
    const paint = statusColors.get(status) ?? colors.yellow;
    return [singleLine(name), paint(singleLine(statusOf(check))), details.filter(Boolean).join(', ')];
  });
  const aligned = columns(heads, '  ').split('\n');
  return checks.flatMap(({ why, evidence, known, blindSpot, log: stored }, index) => {
    const cost = evidence && (evidence.ms > 0 ? ` That took ${duration(evidence.ms)}.` : ' That cost no run.');
    const rows = {
      why,
      start: evidence && `${evidence.text}${cost}`,
      known: known && describeKnown(known),
      unchecked: blindSpot && describeBlindSpot(blindSpot),
    };
    const log = stored?.replace(storedState, stateFolder);
    return [
      aligned[index] ?? '',
      ...Object.entries(rows).flatMap(([label, text]) =>
        text ? `    ${colors.dim(label)}  ${wrapped(escapeControls(text), label.length + 6)}` : [],
      ),
      ...(log ? [`    ${colors.dim('log')}  ${singleLine(log)}${existsSync(log) ? '' : ' (no longer kept)'}`] : []),
    ];
  });
}

export async function explanation(record: AuditRecord): Promise<string> {
  const part = (title: string, lines: string[]): string | false =>
    lines.length > 0 && [colors.bold(title), ...lines].join('\n');
  const unlisted = record.omitted?.checks ? [`  and ${figure(record.omitted.checks)} more`] : [];
  const advice = adviceOn(record).map((text) => `  - ${wrapped(singleLine(text), 4)}`);
  return [
    headline(record),
    factLines(record).join('\n'),
    part('Checks', [...(await checkLines(record.checks ?? [])), ...unlisted]),
    part('What you can do', advice),
  ]
    .filter(Boolean)
    .join('\n\n');
}
