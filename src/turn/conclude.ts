/** The last step of a stop: takes the repair loop's next step, remembers it, and has it put into words. */
import type { CheckFact, Verdict } from '../audit/record.ts';
import { type CheckOutcome, isForAgent, isGreen, isReused, type Report } from '../checks/report.ts';
import { withoutNoise } from '../diagnostics/comparable-text.ts';
import { shortHash } from '../platform/hash.ts';
import { followUp } from '../protocol/decision.ts';
import type { JobContext, JobResult, RuleBreach } from '../protocol/job.ts';
import type { Reason } from '../protocol/reason.ts';
import { writeFollowUp } from '../render/follow-up.ts';
import { notesOn } from '../render/notes.ts';
import { describeEvidence, describeProblem, describeWhy } from '../render/reasons.ts';
import type { Trees } from '../snapshots/trees.ts';
import { stores } from '../state/layout.ts';
import { sayOnce } from '../state/once.ts';
import { nextStep } from './repair-loop.ts';
import type { Stop, StopMemory } from './stop-memory.ts';
import { describeWeakening, findWeakenings } from './weakenings.ts';

export interface StopState {
  event: Stop;
  context: JobContext;
  memory: StopMemory;
  outcome: CheckOutcome;
  breaches: RuleBreach[];
  trees?: Trees;
  treeBeforeChecks?: string;
  configNote?: string;
}

/** Leaves out lines, times and addresses, which move without the failure changing. */
function digestOf(failures: Report[], breaches: RuleBreach[]): string | undefined {
  const parts = failures.map(({ label, status, findings, showLog, result, problem }) => [
    label,
    status === 'timeout' ? status : problem,
    findings.map(({ file, rule, message }) => [file, rule, withoutNoise(message)].join()).sort(),
    showLog && findings.length === 0 && result && [result.exitCode, withoutNoise(result.output)],
  ]);
  return parts.length + breaches.length > 0 ? shortHash(JSON.stringify([parts, breaches])) : undefined;
}

function factOf(report: Report): CheckFact {
  const { name, label, folder, status, result, findings, oldCount, evidence, doubt } = report;
  const found = result && result.exitCode !== 0;
  return {
    name: label,
    check: name,
    folder,
    status: status === 'unaffected' ? 'skipped' : status,
    reused: isReused(report),
    why: describeWhy(report),
    ms: result?.ms ?? 0,
    exitCode: result?.timedOut ? undefined : result?.exitCode,
    newFindings: found ? findings.length : undefined,
    oldFindings: found ? oldCount : undefined,
    log: result?.log,
    known: report.known,
    blindSpot: report.blindSpot,
    evidence: evidence && {
      source: evidence.source,
      ms: evidence.ms,
      text: describeEvidence(evidence),
      gap: doubt?.kind,
    },
  };
}

/** Gives the follow-up, or the reason why the loop ends with something left to repair, or neither. */
function advanceLoop(state: StopState, weakenings: string[]): { message?: string; stopped?: Reason } {
  const { event, context, memory, outcome, treeBeforeChecks } = state;
  const { reports, after } = outcome;
  const failures = reports.filter(isForAgent);
  const breaches = state.breaches.filter(({ action }) => action === 'repair');
  const limit = Math.min(context.config.stop.maxRepairs, context.abilities.maxRepairs ?? Number.POSITIVE_INFINITY);
  const found = {
    digest: digestOf(failures, breaches),
    checksFailed: failures.length > 0,
    weakenings,
    treeBeforeChecks,
    treeAfterChecks: after?.tree,
  };
  const step = nextStep(memory.loop, found, event, limit);
  if (step.kind !== 'repair') return step.kind === 'give-up' ? { stopped: step.reason } : {};

  const message = writeFollowUp({ reports, breaches, weakenings, repair: step.loop.repairs, limit, context });
  const pending = { firstLine: message.slice(0, message.indexOf('\n')), length: message.length };
  // With no count of its own or of the host's, a second follow-up could be the start of an endless loop.
  const counted = memory.sendBack({ ...step.loop, pending }) || event.loopCount !== undefined;
  return counted || event.afterFollowUp === false ? { message } : { stopped: { kind: 'cannot-count-repairs' } };
}

function verdictOf(reports: Report[], continues: boolean): Verdict {
  if (continues) return 'repair';
  if (reports.length === 0) return 'warned';
  return reports.every(isGreen) ? 'green' : 'red';
}

export async function conclude(state: StopState): Promise<JobResult> {
  const { event, context, memory, outcome, breaches, trees, treeBeforeChecks, configNote } = state;
  const { checks } = context.config;
  const { loop } = memory;
  const { reports, warnings, after } = outcome;
  const inRepair =
    trees &&
    treeBeforeChecks &&
    loop.tree &&
    (await findWeakenings(trees, loop.tree, treeBeforeChecks, checks, { repair: true }));
  const weakenings = (inRepair || []).map(describeWeakening).filter((text) => !loop.named?.includes(text));
  const { message, stopped } = advanceLoop(state, weakenings);
  const continues = message !== undefined;

  const all = notesOn({ reports, warnings, breaches, weakenings, stopped, continues, configNote });
  const keys = all.flatMap(({ once }) => once ?? []);
  const { fresh } = await sayOnce(stores.stopNotes, { ...context, conversation: event.conversation }, keys);
  const notes = all.filter(({ once }) => !once || fresh.includes(once));
  memory.noteFailures(reports);
  if (continues) memory.keepOpen(after);
  else memory.close(after, { checks: checks.map(({ name }) => name), reports, repairs: stopped ? loop.repairs : 0 });

  const rules = [...new Set(breaches.map(({ rule }) => rule)), ...(weakenings.length > 0 ? ['weakened-check'] : [])];
  const [detail] = reports.filter(({ status }) => status === 'broken').map(describeProblem);
  const reason: Reason | undefined = stopped ?? (detail ? { kind: 'check-broken', detail } : undefined);
  return {
    decision: continues ? followUp(message) : undefined,
    note: notes.length > 0 ? `turngate: ${notes.map(({ text }) => text).join('\n')}` : undefined,
    urgent: notes.some(({ urgent }) => urgent),
    facts: { verdict: verdictOf(reports, continues), reason, rules, checks: reports.map(factOf) },
  };
}
