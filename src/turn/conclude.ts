/** Decides how a checked stop ends: with a follow-up, in silence, or with a word to the person. */

import type { CheckFact, Verdict } from '../audit/record.ts';
import { isForAgent, isGreen, type Report, type Verification } from '../checks/report.ts';
import { shortHash } from '../platform/hash.ts';
import type { JobContext, JobResult, RuleBreach } from '../protocol/job.ts';
import { describeReason, type Reason } from '../protocol/reason.ts';
import { type FollowUpInput, writeFollowUp } from '../render/follow-up.ts';
import { notesOn } from '../render/notes.ts';
import type { Trees } from '../snapshots/trees.ts';
import type { Stop, StopMemory } from './stop-memory.ts';
import { describeWeakening, findWeakenings } from './weakenings.ts';

export interface StopState {
  event: Stop;
  context: JobContext;
  memory: StopMemory;
  verification: Verification;
  breaches: RuleBreach[];
  trees?: Trees;
  /** The tree as the agent left it, before any check ran. */
  arrived?: string;
  configNote?: string;
}

const maxSameFailures = 3;

/** Leaves out lines, times and addresses, which move without the failure changing. */
function digestOf(failures: Report[], breaches: RuleBreach[]): string {
  const parts = failures.map(({ label, status, findings, showLog, result, message }) => [
    label,
    status === 'timeout' ? status : message,
    findings.map(({ file, rule, message: text }) => [file, rule, text].join()).sort(),
    showLog && findings.length === 0 && result?.shape,
  ]);
  return shortHash(JSON.stringify([parts, breaches]));
}

/** Why the loop ends here, if it does. A weakening must reach the agent once, and is worth a round of its own. */
function reasonToStop(
  { event, memory: { loop }, arrived }: StopState,
  input: FollowUpInput,
  same: number,
): Reason | undefined {
  if (loop.repairs >= input.limit) return { kind: 'repair-limit', limit: input.limit };
  // When the host says that no follow-up was delivered, the agent has not had its chance yet.
  if (event.afterFollowUp === false || input.weakenings.length > 0) return undefined;
  if (loop.failures && arrived !== undefined && arrived === loop.tree && same > 1)
    return { kind: 'repair-changed-nothing' };
  return same >= maxSameFailures ? { kind: 'same-failures', times: maxSameFailures } : undefined;
}

function factOf({ name, label, status, reused, why, result, findings, oldCount }: Report): CheckFact {
  const found = result && result.exitCode !== 0;
  return {
    name: label,
    check: name,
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

function nextStep(situation: StopState, input: FollowUpInput): { followUp?: string; stopped?: Reason } {
  const { event, memory, verification } = situation;
  const { loop } = memory;
  const failures = input.reports.filter(isForAgent);
  if (failures.length + input.breaches.length + input.weakenings.length === 0) return {};
  const digest = digestOf(failures, input.breaches);
  const sameCount = digest === loop.digest ? (loop.sameCount ?? 1) + 1 : 1;
  const stopped = reasonToStop(situation, input, sameCount);
  if (stopped) return { stopped };

  const followUp = writeFollowUp(input);
  const counted = memory.sendBack({
    ...loop,
    repairs: input.repair,
    pending: { firstLine: followUp.split('\n', 1)[0] ?? '', length: followUp.length },
    tree: verification.after?.tree,
    failures: failures.length > 0,
    digest,
    sameCount,
    named: [...(loop.named ?? []), ...input.weakenings],
  });
  // With no count of its own or of the host's, a second follow-up could be the start of an endless loop.
  const safe = counted || event.loopCount !== undefined || event.afterFollowUp === false;
  return safe ? { followUp } : { stopped: { kind: 'cannot-count-repairs' } };
}

/** Whether nothing that the agent did is left red or unchecked, as far as old failures let the checks run. */
function isSettled(reports: Report[]): boolean {
  const hasOld = reports.some(({ status }) => status === 'old');
  return (
    reports.length > 0 &&
    reports.every((report) => isGreen(report) || (hasOld && ['old', 'skipped'].includes(report.status)))
  );
}

export async function conclude(situation: StopState): Promise<JobResult> {
  const { context, memory, verification, breaches, trees, arrived, configNote } = situation;
  const { config, abilities } = context;
  const { turn, loop } = memory;
  const { reports, warnings, after } = verification;
  const repaired = trees && arrived && loop.tree ? await findWeakenings(trees, loop.tree, arrived, config.checks) : [];
  const weakenings = repaired.map(describeWeakening).filter((text) => !loop.named?.includes(text));
  const { followUp, stopped } = nextStep(situation, {
    reports,
    breaches: breaches.filter(({ action }) => action === 'repair'),
    weakenings,
    repair: loop.repairs + 1,
    limit: Math.min(config.stop.maxRepairs, abilities.maxRepairs ?? Number.POSITIVE_INFINITY),
    context,
  });

  const all = notesOn({
    reports,
    warnings,
    breaches,
    weakenings,
    stopped: stopped && describeReason(stopped),
    continues: followUp !== undefined,
    configNote,
  });
  const notes = all.filter(({ once }) => !once || !turn.told.includes(shortHash(once)));
  turn.told = [...turn.told, ...notes.flatMap(({ once }) => (once ? shortHash(once) : []))].slice(-200);
  if (stopped)
    turn.endured = reports.flatMap(({ status, result }) =>
      result && (status === 'failed' || status === 'old') ? result.shape : [],
    );
  const settled = config.checks.length === 0 || isSettled(reports);
  if (followUp) memory.keepOpen(after);
  else memory.close(after, settled, stopped ? loop.repairs : 0);

  const verdict: Verdict = followUp
    ? 'repair'
    : !reports.every(isGreen)
      ? 'red'
      : reports.length > 0
        ? 'green'
        : 'warned';
  const rules = [...new Set(breaches.map(({ rule }) => rule)), ...(weakenings.length > 0 ? ['weakened-check'] : [])];
  const detail = reports.find(({ status }) => status === 'broken')?.message;
  const reason: Reason | undefined = stopped ?? (detail ? { kind: 'check-broken', detail } : undefined);
  return {
    decision: followUp ? { kind: 'follow-up', message: followUp } : undefined,
    note: notes.length > 0 ? `turngate: ${notes.map(({ text }) => text).join('\n')}` : undefined,
    urgent: notes.some(({ urgent }) => urgent),
    facts: { verdict, reason, rules, checks: reports.map(factOf) },
  };
}
