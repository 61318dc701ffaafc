/** Gives a failed run its meaning: the machine's fault, the agent's, or there before the turn. */
import { type Baseline, NoEvidence } from './baseline/index.ts';
import { environmentAdvice } from './blame.ts';
import type { CheckRun } from './check-run.ts';
import { newFindings, subtract } from './compare.ts';
import type { Task } from './plan.ts';
import type { EvidenceGap, Report, Result } from './report.ts';

export type Judgement = Pick<Report, 'status'> & Partial<Pick<Report, 'findings' | 'oldCount' | 'showLog' | 'problem'>>;

export interface Evidence {
  task: Task;
  key?: string;
  result: Result;
  baseline?: Baseline;
  /** The tasks whose output this one may need. */
  earlier(): Task[];
}

const shapeOf = (line: string): string => line.replace(/\d+/g, '0').trim();

function compared(
  result: Result,
  before: Result,
  { trees, base, now }: Required<Pick<CheckRun, 'trees' | 'base' | 'now'>>,
): Judgement {
  const findings = newFindings(
    result.findings,
    before.findings,
    trees.changes(base.tree, now.tree),
    trees.hunks(base.tree, now.tree),
  );
  const [unexplained] = subtract(result.unexplained, before.unexplained, shapeOf);
  const onlyWarnings = result.findings.every(({ severity }) => severity === 'warning');
  // With nothing new, a run that ended another way than before has a cause that the parser did not see.
  const endsOtherwise =
    result.exitCode !== before.exitCode && (findings.length === 0 || (onlyWarnings && before.exitCode === 0));
  const showLog = unexplained.length > 0 || result.incomplete || endsOtherwise;
  const status = findings.length > 0 || showLog ? 'failed' : 'old';
  return { status, findings, oldCount: result.findings.length - findings.length, showLog };
}

export async function judgeResult(
  { task, key, result, baseline, earlier }: Evidence,
  run: CheckRun,
): Promise<Judgement> {
  if (result.timedOut) return { status: 'timeout', showLog: true, problem: { kind: 'timeout', ms: result.ms } };
  if (result.exitCode === 0) return { status: 'passed' };
  const advice = await environmentAdvice(task, result, run);
  if (advice) return { status: 'broken', problem: { kind: 'environment', advice }, showLog: true };

  const { trees, base, now, config } = run;
  const unread = result.findings.length === 0 || result.unexplained.length > 0 || result.incomplete;
  const everything: Judgement = { status: 'failed', findings: result.findings, showLog: unread };
  if (config.stop.preexisting === 'report') return everything;
  // With nothing to tell old from new, the tool's own words are the best account.
  if (!baseline || !trees || !base || !now) return { ...everything, showLog: true };
  try {
    if (baseline.keyThen(task, now) === key) return { status: 'old', oldCount: result.findings.length };
    if (result.findings.length === 0) {
      // Equal output proves too little to keep a failure from the agent, but enough not to send it every turn.
      const before = run.abandonedFailures?.includes(result.outputDigest)
        ? await baseline.resultOf(task, now, earlier)
        : undefined;
      return before?.outputDigest === result.outputDigest ? { status: 'old' } : everything;
    }
    const judgement = compared(result, await baseline.resultOf(task, now, earlier), { trees, base, now });
    if (result.incomplete && judgement.oldCount) run.warn({ kind: 'cut-list', check: task.check.name });
    return judgement;
  } catch (error) {
    const detail = (error as Error).message;
    const gap: EvidenceGap = error instanceof NoEvidence ? error.gap : { kind: 'copy-failed', detail };
    run.trace(`${task.label}: no result for the start tree: ${detail}`);
    return { ...everything, problem: { kind: 'no-evidence', gap } };
  }
}
