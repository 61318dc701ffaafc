/** What is kept of the commands that have run: each result whose inputs stood still, and each task's history. */
import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { shortHash } from '../platform/hash.ts';
import { type Change, pathsOf } from '../snapshots/trees.ts';
import { stores } from '../state/layout.ts';
import { openStore } from '../state/store.ts';
import { type CheckRun, isInputOf } from './check-run.ts';
import { isEmpty, noDiff, remainder } from './compare.ts';
import { type History, historyOf, outputsStamp } from './history.ts';
import { conditionsOf } from './key.ts';
import { driftsInTree, isOutputUsed, type Task } from './plan.ts';
import type { Result } from './report.ts';
import { type Snapshot, takeSnapshot } from './snapshot.ts';
import { keepResult } from './stored-files.ts';

export interface Execution {
  task: Task;
  key?: string;
  result: Result;
  /** False for a result that says nothing lasting about the tree. */
  lasting: boolean;
  /** `instead`: in the kept copy, since it can never run in the working tree. `ahead`: there, only because it is early. */
  inCopy?: 'instead' | 'ahead';
}

function changedAt(path: string, { root }: CheckRun): number | undefined {
  try {
    return lstatSync(join(root, path), { throwIfNoEntry: false })?.ctimeMs;
  } catch {
    return undefined;
  }
}

/** The files of a snapshot that have been written since it was taken, whatever they hold now. */
const writtenSince = ({ tree, time }: Snapshot, run: CheckRun): string[] =>
  [...(run.trees?.list(tree).keys() ?? [])].filter((path) => (changedAt(path, run) ?? 0) > time);

/** A copy can fail for being a copy. Its word counts if the task has passed there, or has failed so in the working tree. */
function isCredible({ result, inCopy }: Execution, history: History, conditions: string, run: CheckRun): boolean {
  if (inCopy !== 'ahead' || result.exitCode === 0) return true;
  if (history.copy?.conditions === conditions) return history.copy.verdict === 'passed';
  const last = history.outputs && openStore(stores.results, run, history.outputs.key).read();
  return last !== undefined && last.exitCode !== 0 && isEmpty(remainder(result, last, noDiff, false));
}

function afterRunAhead(history: History, { key, result }: Execution, now: Snapshot, conditions: string): History {
  if (result.exitCode !== 0) return { ...history, failedInCopy: key };
  const green = { tree: now.tree, time: result.time, conditions };
  return { outputs: history.outputs, green, copy: { conditions, verdict: 'passed' } };
}

function afterRun(history: History, execution: Execution, now: Snapshot, conditions: string, run: CheckRun): History {
  const { task, result, inCopy, key } = execution;
  const { copy, green } = history;
  const leftOutputs = (isOutputUsed(task, run.config) ? !inCopy : result.exitCode !== 0) && !result.timedOut;
  const outputs = key && leftOutputs ? { key, stamp: outputsStamp(task, run) } : undefined;
  if (result.timedOut) return { ...history, outputs, timedOutSince: history.timedOutSince ?? result.time };
  if (result.exitCode !== 0) return { copy, green, outputs, redSince: history.redSince ?? result.time };
  return {
    outputs,
    green: { tree: now.tree, time: result.time, conditions },
    copy: key !== undefined && history.failedInCopy === key ? { conditions, verdict: 'differs' } : copy,
  };
}

export interface Recorded {
  after?: Snapshot;
  /** What has changed since the run began. */
  changes: Change[];
  /** The runs whose results were stored. */
  kept?: Execution[];
}

/** Looks at the tree again. */
export function recordRuns(executions: Execution[], run: CheckRun): Recorded {
  const { trees, now } = run;
  if (!trees || !now || executions.length === 0) return { after: now, changes: [] };
  const after = takeSnapshot(trees, run);
  if (!after) return { after, changes: [] };
  const changes = trees.changes(now.tree, after.tree);
  const [changed, written] = [pathsOf(changes), writtenSince(now, run)];

  const kept: Execution[] = [];
  for (const execution of executions) {
    const { task, key, result, lasting, inCopy } = execution;
    const isInput = (path: string): boolean => isInputOf(task, path, run);
    const memory = historyOf(task, run);
    const history = memory.read() ?? {};
    const conditions = conditionsOf(task, now, run);
    // A file that was changed and put back looks as before. Only a check's own habit of rewriting it is harmless.
    const rewritten = written.filter(isInput);
    const rewrites = rewritten.length > 0 ? shortHash(rewritten.join('\0')) : undefined;
    const stoodStill =
      after.installed === now.installed &&
      !changed.some(isInput) &&
      (rewrites === undefined || rewrites === history.rewrites || driftsInTree(task.check));
    const counts = lasting && stoodStill;
    if (key && counts && isCredible(execution, history, conditions, run)) {
      keepResult(run, key, result);
      kept.push(execution);
    }
    // Beside the agent, a run whose inputs moved has seen a state that never was.
    const next =
      run.early && !counts
        ? { ...history, outputs: inCopy ? history.outputs : undefined }
        : inCopy === 'ahead'
          ? afterRunAhead(history, execution, now, conditions)
          : afterRun(history, { ...execution, key: stoodStill ? key : undefined }, now, conditions, run);
    const isProof = stoodStill || next.green === history.green || !task.check.narrow;
    memory.write({
      ...next,
      // `narrow` builds on the last green run, so that must be of the very tree that it names.
      green: isProof ? next.green : undefined,
      ms: result.ms,
      rewrites: run.early ? history.rewrites : rewrites,
    });
  }
  return { after, changes, kept };
}

/** Tells the person of the project's files that changed while a check ran. */
export function warnOfChanges(executions: Execution[], changes: Change[], run: CheckRun): void {
  const files = changes.flatMap(({ kind, path, from }) => (kind === 'added' ? [] : (from ?? path)));
  const times = files.map((path) => changedAt(path, run));
  // A file's time is taken from a coarser clock.
  const ranAt = ({ time, ms }: Result): boolean =>
    times.some((at) => at === undefined || (at >= time - ms - 20 && at <= time));
  const suspects = executions.filter(({ result }) => ranAt(result));
  const inTree = suspects.filter(({ inCopy }) => !inCopy);
  const labels = (inTree.length > 0 ? inTree : suspects).map(({ task }) => task.label);
  if (labels.length > 0) run.warn({ kind: 'changed-files', labels, files });
}
