/** Decides how a checked stop ends: with a follow-up, in silence, or with a word to the person. */
import type { Trees } from '../../repo/trees.ts';
import type { CheckFact, Verdict } from '../../state/audit-record.ts';
import { shortHash } from '../../state/folders.ts';
import type { JobContext, JobResult, RuleBreach } from '../job.ts';
import type { Stop } from './end-turn.ts';
import { writeFollowUp } from './follow-up.ts';
import { type Note, notesOn } from './person-notes.ts';
import { isForAgent, isGreen, type Report, type Verification } from './report.ts';
import type { Loop } from './turn.ts';
import { findWeakenings } from './weakenings.ts';

export interface Situation {
  event: Stop;
  context: JobContext;
  loop: Loop;
  verification: Verification;
  breaches: RuleBreach[];
  trees?: Trees;
  /** The tree as the agent left it, before any check ran. */
  arrived?: string;
  told: string[];
  configNote?: string;
  /** Stores the loop for the next stop, and reports whether that worked. */
  remember(loop: Loop): boolean;
}

export interface Ending {
  result: JobResult;
  /** Nothing that the agent did is left red or unchecked. */
  settled: boolean;
  told: string[];
}

const maxSameFailures = 3;

/** Leaves out lines, times and addresses, which move without the failure changing. */
function digestOf(failures: Report[], breaches: RuleBreach[]): string {
  const parts = failures.map(({ label, status, findings, showLog, result, message }) => [
    label,
    status === 'timeout' ? status : message,
    findings.map(({ file, rule, message: text }) => [file, rule, text].join()).sort(),
    showLog &&
      findings.length === 0 &&
      result?.output.replace(/\d[\d.,]*\s?m?s\b|\d+:\d+(:[\d.]+)?|0x[\da-f]+|duration_ms:? [\d.]+/gi, ''),
  ]);
  return shortHash(JSON.stringify([parts, breaches]));
}

function reasonToStop(
  { event, context, loop, arrived }: Situation,
  failures: Report[],
  same: number,
): string | undefined {
  const limit = Math.min(context.config.stop.maxRepairs, context.abilities.maxRepairs ?? Number.POSITIVE_INFINITY);
  if (loop.repairs >= limit) return `the limit of ${limit} ${limit === 1 ? 'repair' : 'repairs'} is reached`;
  // When the host says that no follow-up was delivered, the agent has not had its chance yet.
  if (event.afterFollowUp === false) return undefined;
  if (failures.length > 0 && loop.failures && arrived !== undefined && arrived === loop.tree && same > 1)
    return 'the last repair changed nothing';
  return same >= maxSameFailures ? `the same failures came back ${maxSameFailures} times running` : undefined;
}

function factOf({ label, status, reused, why, result, findings, oldCount }: Report): CheckFact {
  const found = result && result.exitCode !== 0;
  return {
    name: label,
    status: status === 'unaffected' ? 'skipped' : status,
    reused,
    why,
    ms: result?.ms ?? 0,
    exitCode: result?.timedOut ? undefined : result?.exitCode,
    newFindings: found ? findings.length : undefined,
    oldFindings: found ? oldCount : undefined,
    log: result?.log,
  };
}

export function conclude(situation: Situation): Ending {
  const { event, context, loop, verification, breaches, trees, arrived, configNote } = situation;
  const { reports, warnings, tree } = verification;
  const failures = reports.filter(isForAgent);
  const repairs = breaches.filter(({ action }) => action === 'repair');
  const repaired =
    trees && arrived && loop.tree && loop.failures
      ? findWeakenings(trees, loop.tree, arrived, context.config.checks)
      : [];
  const weakenings = repaired.filter((text) => !loop.named?.includes(text));

  const digest = digestOf(failures, repairs);
  const same = digest === loop.digest ? (loop.sameCount ?? 1) + 1 : 1;
  const wanted = failures.length + repairs.length + weakenings.length > 0;
  let stopped = wanted ? reasonToStop(situation, failures, same) : undefined;
  // A weakening has to reach the agent once, and is worth a round that the failures alone would not get.
  if (stopped && weakenings.length > 0 && !stopped.startsWith('the limit')) stopped = undefined;
  let followUp: string | undefined;
  if (wanted && !stopped) {
    followUp = writeFollowUp({ reports, breaches: repairs, weakenings, repair: loop.repairs + 1, context });
    const pending = { firstLine: followUp.split('\n', 1)[0] ?? '', length: followUp.length };
    const named = [...(loop.named ?? []), ...weakenings];
    const counted = situation.remember({
      ...loop,
      repairs: loop.repairs + 1,
      pending,
      tree,
      digest,
      sameCount: same,
      failures: failures.length > 0,
      named,
    });
    // With no count of its own or of the host's, one follow-up is all that can be sent without risking an endless loop.
    if (!counted && event.loopCount === undefined && event.afterFollowUp !== false)
      [followUp, stopped] = [undefined, 'turngate cannot store its count of repairs'];
  }

  const notes: Note[] = notesOn({
    reports,
    warnings,
    breaches,
    weakenings,
    stopped,
    continues: followUp !== undefined,
    configNote,
  });
  const fresh = notes.filter(({ once }) => !once || !situation.told.includes(shortHash(once)));
  const told = [...situation.told, ...fresh.flatMap(({ once }) => (once ? shortHash(once) : []))].slice(-200);
  const pointer = context.id ? `\nMore: turngate why ${context.id}` : '';
  const note = fresh.length > 0 ? `turngate: ${fresh.map(({ text }) => text).join('\n')}${pointer}` : undefined;

  const verdict: Verdict = followUp
    ? 'repair'
    : !reports.every(isGreen)
      ? 'red'
      : reports.length > 0
        ? 'green'
        : 'warned';
  const breached = [...new Set(breaches.map(({ rule }) => rule)), ...(weakenings.length > 0 ? ['weakened-check'] : [])];
  const facts = {
    verdict,
    cause: stopped ?? reports.find(({ status }) => status === 'broken')?.message,
    rule: breached.join(', ') || undefined,
    checks: reports.map(factOf),
  };
  const settled =
    reports.length > 0 &&
    !reports.some(
      (report) =>
        isForAgent(report) ||
        report.status === 'broken' ||
        (report.status === 'skipped' && !reports.some(({ status }) => status === 'old')),
    );
  return { result: { followUp, note, urgent: fresh.some(({ urgent }) => urgent), facts }, settled, told };
}
