/** The message that sends the agent back to work. It always fits the host's limit, and each failed check gets a fair share. */

import { type Finding, hasDrifted, isForAgent, type Report } from '../checks/report.ts';
import { trimLog } from '../diagnostics/trim.ts';
import { clip, listed, plural } from '../platform/wording.ts';
import { followUpClosing, followUpOpening } from '../protocol/follow-up.ts';
import { withinHostLimit } from '../protocol/host-limit.ts';
import type { JobContext, RuleBreach } from '../protocol/job.ts';
import { maskSecrets } from '../secrets/index.ts';
import { listFindings } from './findings.ts';
import { describeProblem, describeWhy } from './reasons.ts';

export interface FollowUpInput {
  reports: Report[];
  breaches: RuleBreach[];
  weakenings: string[];
  /** The files that someone else has changed during the turn: alone, or in other lines than the agent. */
  othersFiles: string[];
  splitFiles: string[];
  /** The number of this repair, from 1. */
  repair: number;
  /** The most repairs that this turn may get. */
  limit: number;
  context: JobContext;
}

const maxFence = 12;
/** Room in a section for its fences and for the lines that say what was left out. */
const framingChars = 2 * (2 * maxFence + 8) + 250;
const leastBodyChars = 80;

const oneLine = (text: string, maxChars: number): string => clip(text.replace(/[\s\0-\x1f]+/g, ' '), maxChars);

/** The fence is longer than any run of backticks inside it. */
function fenced(text: string): string {
  const body = text.replace(/`{12,}/g, '`'.repeat(maxFence - 1));
  const fence = '`'.repeat((body.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), 3));
  return `${fence}\n${body}\n${fence}`;
}

function headingOf({ label, command, status, result }: Report, maxChars = 300): string {
  const exitCode = result && !hasDrifted(result) && result.exitCode;
  const how = status === 'timeout' ? 'timed out' : exitCode ? `exit code ${exitCode}` : 'failed';
  const shown = command && oneLine(maskSecrets(command), maxChars);
  return `## ${oneLine(label, 100)}: ${shown ? `${shown.includes('`') ? `\`\` ${shown} \`\`` : `\`${shown}\``}, ` : ''}${how}`;
}

/** A check's section, with at most `room` characters of findings and log. */
function sectionOf(report: Report, room: number): string {
  const { findings, oldCount, knownCount = 0, doubt, showLog, result } = report;
  const message = describeProblem(report);
  // Beside a log that holds nothing old, a list would say it all twice.
  const listed =
    findings.length > 0 && (!showLog || oldCount + knownCount > 0)
      ? listFindings(findings, showLog ? room / 2 : room)
      : undefined;
  const log = showLog && result ? trimLog(result.output, Math.floor(room - (listed?.text.length ?? 0))) : undefined;
  const omitted = (log?.omittedLines ?? 0) + (result?.omittedLines ?? 0);
  const isCut = log !== undefined && (omitted > 0 || log.text !== result?.output);
  const left = [
    listed?.omitted && `${listed.omitted} more left out.`,
    isCut &&
      `The log is cut${omitted > 0 ? `: ${result?.omittedLines ? 'at least ' : ''}${plural(omitted, 'line')} left out` : ''}.`,
  ];
  return [
    headingOf(report),
    message && oneLine(message, 1500),
    listed && fenced(listed.text),
    log && (log.text.trim() ? fenced(log.text.trimEnd()) : 'It printed nothing.'),
    oldCount > 0 &&
      `${plural(oldCount, 'older problem')} ${oldCount === 1 ? 'is' : 'are'} not yours to fix${log ? '' : ' and not shown'}.`,
    knownCount > 0 &&
      `${plural(knownCount, 'problem')} that you were sent before ${knownCount === 1 ? 'is' : 'are'} not repeated.`,
    doubt && 'Fix what your change caused. If the rest is not yours, say so and stop.',
    result?.offline && 'If a test is meant to use any other server, say so and stop.',
    (isCut || listed) && [...left, result?.log && `Full log: ${result.log}`].filter(Boolean).join(' '),
  ]
    .filter(Boolean)
    .join('\n');
}

/** One error in a package fails every package that builds on it. It is listed once, and those packages are only named. */
function foldRepeats(failures: Report[]): { own: Report[]; repeats: Report[] } {
  const keyOf = ({ file, line, column, rule, message }: Finding): string =>
    JSON.stringify([file, line, column, rule, message]);
  const shown = new Map<string, Set<string>>();
  const folded: ReturnType<typeof foldRepeats> = { own: [], repeats: [] };
  for (const report of failures) {
    const seen = shown.get(report.name) ?? new Set();
    shown.set(report.name, seen);
    const findings = report.findings.filter((finding) => !finding.file || !seen.has(keyOf(finding)));
    for (const finding of findings) seen.add(keyOf(finding));
    if (findings.length === 0 && report.findings.length > 0 && !report.showLog) folded.repeats.push(report);
    else folded.own.push({ ...report, findings });
  }
  return folded;
}

/** Short sections are whole, and the long ones share what is left in equal parts. */
function shareOut(failures: Report[], budget: number): string[] {
  const wanted = failures.map((report) => ({ report, text: sectionOf(report, budget) }));
  let left = budget;
  for (const [index, entry] of wanted.toSorted((a, b) => a.text.length - b.text.length).entries()) {
    const share = Math.floor(left / (failures.length - index)) - 2;
    const { report } = entry;
    if (entry.text.length > share) {
      const message = describeProblem(report);
      const room =
        share -
        framingChars -
        headingOf(report).length -
        (report.result?.log?.length ?? 0) -
        Math.min(1500, message?.length ?? 0);
      const brief = `${headingOf(report, 60)}\n${oneLine(message ?? trimLog(report.result?.output ?? '', Math.max(0, share - 80)).text, share).replaceAll('`', "'")}`;
      entry.text = room >= leastBodyChars ? sectionOf(report, room) : clip(brief, share);
      if (entry.text.length > share) entry.text = clip(brief, share);
    }
    left -= entry.text.length + 2;
  }
  return wanted.map(({ text }) => text);
}

type Findings = Omit<FollowUpInput, 'repair' | 'limit' | 'context'>;

/** What stands around the findings. `opening` is given the cause. */
interface Frame {
  opening: (cause: string) => string;
  closing: string;
}

function compose(input: Findings, frame: Frame, maxChars: number): string {
  const { reports, breaches, weakenings, othersFiles, splitFiles } = input;
  const failures = reports.filter(isForAgent);
  const part = (heading: string, items: string[]): string[] =>
    items.length > 0
      ? [
          clip(
            [heading, ...items.map((item) => `- ${oneLine(maskSecrets(item), 1000)}`)].join('\n'),
            Math.floor(maxChars / (failures.length > 0 ? 8 : 4)),
          ),
        ]
      : [];

  const cause =
    failures.length > 0
      ? `${plural(failures.length, 'check')} failed`
      : breaches.length > 0
        ? 'a rule of this project is not met'
        : 'a check may have been weakened';
  const opening = frame.opening(cause);
  const { own, repeats } = foldRepeats(failures);
  const others = [
    ...part(
      '## Failing for the same reasons',
      repeats.map(({ label }) => label),
    ),
    ...part(
      '## Skipped',
      reports.filter(({ status }) => status === 'skipped').map((report) => `${report.label}: ${describeWhy(report)}`),
    ),
    ...part('## Not your work', [
      ...(othersFiles.length > 0
        ? [`Someone else changed ${listed(othersFiles, 15)}. Do not undo that, and do not fix their errors.`]
        : []),
      ...(splitFiles.length > 0 ? [`Someone else also edited ${listed(splitFiles, 15)}. Keep their lines.`] : []),
    ]),
    ...part(
      '## Project rules',
      breaches.map(({ message }) => message),
    ),
    ...part('## You may have weakened a check\nUndo this, or tell the person why it is right. You', weakenings),
    frame.closing,
  ];
  const budget = maxChars - [opening, ...others].join('\n\n').length;
  return [opening, ...shareOut(own, budget), ...others].join('\n\n');
}

export function writeFollowUp(input: FollowUpInput): string {
  const { abilities, id, projectHeading } = input.context;
  const tally = `repair ${input.repair} of ${input.limit}${id ? `, id ${id}` : ''}`;
  const opening = (cause: string): string =>
    `${followUpOpening}: ${cause} (${tally}).${projectHeading ? `\n${projectHeading}` : ''}`;
  const write = (maxChars: number): { text: string } => ({
    text: compose(input, { opening, closing: followUpClosing }, maxChars),
  });
  return withinHostLimit(write, abilities.maxFollowUp, abilities.maxFollowUp, abilities).text;
}

/** About as much as agents show of a command's output. */
const maxCommandChars = 9000;

/** For an agent that runs `turngate check` itself, where no hook counts repairs or runs the checks again. */
export function writeCommandFollowUp(reports: Report[], weakenings: string[]): string {
  const frame: Frame = {
    opening: (cause) => `${followUpOpening}: ${cause}.`,
    closing: 'Fix the cause. Do not weaken, skip or silence a check. Then run this command again.',
  };
  return compose({ reports, weakenings, breaches: [], othersFiles: [], splitFiles: [] }, frame, maxCommandChars);
}

/** `insists`: the agent has had these failures once, and the call now goes to the person. */
export function writeCommitObjection(
  reports: Report[],
  action: 'commit' | 'push',
  insists: boolean,
  { abilities, id }: JobContext,
): string {
  const frame: Frame = {
    opening: (cause) => `turngate ${insists ? 'asks about' : 'denied'} this call: ${cause} before the ${action}.`,
    closing: [
      insists
        ? 'The agent has had these failures once, and has left them.'
        : `Fix the cause, then ${action} again. If the failures are meant or not yours, repeat the call, and the person decides.`,
      ...(id ? [`Details: turngate why ${id}`] : []),
    ].join('\n'),
  };
  const findings = { reports, weakenings: [], breaches: [], othersFiles: [], splitFiles: [] };
  // Room for the sentence about `turngate allow`.
  const maxChars = abilities.maxFollowUp - 300;
  return withinHostLimit((chars) => ({ text: compose(findings, frame, chars) }), maxChars, maxChars, abilities).text;
}
