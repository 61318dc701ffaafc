/** Records in words. All stored text passes through `singleLine` or `escapeControls` on its way to the terminal. */
import type { AuditRecord, CheckFact, ListName, SessionSummary, Verdict } from '../../audit/record.ts';
import { colors, duration, escapeControls } from '../../render/terminal.ts';
import { clockOf } from './time.ts';

/** A stored line break could pass for a line of turngate's own. */
export const singleLine = (text: string): string => escapeControls(text).replace(/\s*[\n\t\u2028\u2029]\s*/g, ' ');

export const figure = (number: number): string => String(number).replace(/\B(?=(\d{3})+$)/g, ',');
export const count = (number: number, noun: string): string => `${figure(number)} ${noun}${number === 1 ? '' : 's'}`;

/** Some control characters are legal inside a JSON string; as \u escapes they mean the same and are safe to show. */
export const safeJson = (value: unknown, indent?: number): string =>
  escapeControls(JSON.stringify(value, null, indent));

const verdictColors: Record<Verdict, (text: string) => string> = {
  neutral: colors.dim,
  denied: colors.red,
  asked: colors.yellow,
  warned: colors.yellow,
  green: colors.green,
  repair: colors.yellow,
  red: colors.red,
  error: colors.magenta,
};

export const verdicts = Object.keys(verdictColors);

export const inColorOf = (verdict: Verdict, text: string): string =>
  verdicts.includes(verdict) ? verdictColors[verdict](text) : text;

export const lengthOf = (record: AuditRecord, name: ListName): number =>
  (record[name]?.length ?? 0) + (record.omitted?.[name] ?? 0);

export function someOf(items: string[], total: number, shown = 3): string {
  const first = items.slice(0, shown);
  return first.join(', ') + (total > first.length ? ` and ${figure(total - first.length)} more` : '');
}

const statusWords = new Map([
  ['old', 'was red before'],
  ['timeout', 'timed out'],
  ['broken', 'could not run'],
]);

export const statusOf = ({ status }: CheckFact): string => statusWords.get(status) ?? status;

function checksInBrief(checks: CheckFact[]): string {
  const order = ['failed', 'timeout', 'broken', 'old', 'skipped', 'passed'];
  const groups = new Map<string, string[]>();
  for (const check of checks.toSorted((a, b) => order.indexOf(a.status) - order.indexOf(b.status))) {
    const words = `${statusOf(check)}${check.reused && check.status === 'passed' ? ' (reused)' : ''}`;
    groups.set(words, [...(groups.get(words) ?? []), check.name]);
  }
  return [...groups].map(([words, names]) => `${someOf(names, names.length, 4)} ${words}`).join('; ');
}

export function sessionCounts({ turns, repairs, toolCalls, denials, filesEdited, subagents }: SessionSummary): string {
  const others = Object.entries({
    repair: repairs,
    'tool call': toolCalls,
    denial: denials,
    'edited file': filesEdited,
    subagent: subagents,
  });
  return [count(turns, 'turn'), ...others.flatMap(([noun, number]) => (number > 0 ? count(number, noun) : []))].join(
    ', ',
  );
}

const plainEvents = new Map([
  ['session-start', 'session started'],
  ['subagent-start', 'subagent start'],
  ['subagent-stop', 'subagent stop'],
  ['accept', 'accepted the present failures'],
  ['trust', 'trusted this project'],
  ['untrust', 'stopped trusting this project'],
  ['wake', 'ended the nap'],
  ['allow', 'let a denied call through once'],
]);

/** What happened, without turngate's part in it. */
export function subjectOf(record: AuditRecord): string {
  const { event, tool = 'tool call', commands = [], paths = [], files, subagent, session, nap } = record;
  if (nap) return `paused ${nap.all ? 'everything' : 'self-protection'} until ${clockOf(new Date(nap.until))}`;
  if (session) {
    const length = session.ms === undefined ? '' : ` after ${duration(session.ms)}`;
    return `session ended${length}${session.reason ? ` (${session.reason})` : ''}: ${sessionCounts(session)}`;
  }
  if (files && (event === 'after-tool' || event === 'file-edited'))
    return `edited ${someOf(files, lengthOf(record, 'files'))}`;
  if (event === 'after-tool') return `${tool} finished`;
  if (event === 'before-tool') {
    const object = commands.length > 0 ? commands.join('; ') : someOf(paths, lengthOf(record, 'paths'));
    return `${tool}${object && `: ${object}`}${subagent ? ` (subagent ${subagent})` : ''}`;
  }
  if (event === 'thought') return `thought: ${record.thought ?? ''}`;
  if (event === 'stop') return record.repairs ? `stop after ${count(record.repairs, 'repair')}` : 'stop';
  return `${plainEvents.get(event) ?? event}${subagent ? ` (${subagent})` : ''}`;
}

/** One safe line. */
export function inBrief(record: AuditRecord): string {
  const { checks = [], cause, rule, contextChars, verdict, files } = record;
  // After a denial the rule's name says enough, and `why` has the rest.
  const details = [
    checksInBrief(checks),
    rule,
    !(rule && (verdict === 'denied' || verdict === 'asked')) && cause,
    contextChars && 'context sent',
    record.event === 'stop' && files?.length && `changed ${someOf(files, lengthOf(record, 'files'))}`,
  ];
  return singleLine([subjectOf(record), ...details.filter(Boolean)].join(' · '));
}
