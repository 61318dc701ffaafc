/** Gets each task's report for one state of the tree: from a stored result, or from a run. */

import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Check } from '../config/config.ts';
import { fileNameFor } from '../platform/hash.ts';
import { pathsOf } from '../snapshots/trees.ts';
import { walkFiles } from '../snapshots/walk-files.ts';
import { stores } from '../state/layout.ts';
import { keepFresh, openStore } from '../state/store.ts';
import type { Baseline } from './baseline/index.ts';
import type { CheckRun } from './check-run.ts';
import { execute } from './execute.ts';
import { judgeResult } from './judge.ts';
import { keyOf } from './key.ts';
import { type PlanInputs, planTasks, type Task, withPredecessors } from './plan.ts';
import { type Problem, type Report, type Result, type RunReason, reportOn } from './report.ts';
import { isSame, type Snapshot, takeSnapshot } from './snapshot.ts';

/** Exit codes that say nothing about the tree: the command was not found, or was killed, as when memory runs out. */
const accidents = [127, 128, 129, 130, 137, 143];

function planInputsOf({ root, trees, base, now, workspace, warn }: CheckRun): PlanInputs {
  let paths: string[] | undefined;
  return {
    paths: () => (paths ??= trees && now ? [...trees.list(now.tree).keys()] : walkFiles(root)),
    get changed() {
      return trees && base && now ? pathsOf(trees.changes(base.tree, now.tree)) : undefined;
    },
    reinstalled: base?.installed !== now?.installed,
    workspace,
    warn,
  };
}

function lookFor(task: Task, path: string, root: string): Report {
  const why: RunReason = { kind: 'file-lookup' };
  const failed = (state: 'missing' | 'empty' | 'not-a-file'): Report =>
    reportOn(task, why, { status: 'failed', problem: { kind: 'no-file', path, state } });
  try {
    const stats = statSync(join(root, path));
    if (!stats.isFile()) return failed('not-a-file');
    return stats.size === 0 ? failed('empty') : reportOn(task, why, { status: 'passed' });
  } catch {
    return failed('missing');
  }
}

export class TaskRunner {
  private readonly run: CheckRun;
  private readonly baseline?: Baseline;
  private readonly project: PlanInputs;
  private readonly runs = new Map<string, Promise<Result | undefined>>();
  /** Results to store if the tree turns out not to have moved. */
  private readonly fresh = new Map<string, Result>();

  constructor(run: CheckRun, baseline?: Baseline) {
    this.run = run;
    this.baseline = baseline;
    this.project = planInputsOf(run);
  }

  plan(check: Check): Task[] {
    return planTasks(check, this.project);
  }

  private keyOf(task: Task): string | undefined {
    const { trees, now } = this.run;
    return trees && now && keyOf(task, now, trees, this.run);
  }

  private predecessorsOf({ check }: Task, project: PlanInputs): Task[] {
    return withPredecessors([check], this.run.config.checks)
      .slice(0, -1)
      .flatMap((earlier) => planTasks(earlier, project));
  }

  /** Gives nothing when the time is up before a core is free. */
  private execute(task: Task, key: string | undefined): Promise<Result | undefined> {
    const { run } = this;
    const running =
      this.runs.get(task.label) ??
      run.slot(async () => {
        if (Date.now() >= run.deadline || run.signal?.aborted) return undefined;
        run.onStart?.(task.label);
        if (run.config.checks.some(({ after }) => after.includes(task.check.name)))
          openStore(stores.lastRuns, run, fileNameFor(task.label)).write(key ?? '');
        return execute(task, { root: run.root, env: run.toolchain.env }, run);
      });
    this.runs.set(task.label, running);
    return running;
  }

  /** A reused predecessor left no output behind. If it last ran on other inputs, what lies in dist/ is from those. */
  private async refreshPredecessors(task: Task): Promise<void> {
    for (const earlier of this.predecessorsOf(task, this.project)) {
      const key = earlier.check.run === undefined || earlier.idle ? undefined : this.keyOf(earlier);
      const lastRun = openStore(stores.lastRuns, this.run, fileNameFor(earlier.label));
      lastRun.touch();
      if (key && (lastRun.read() ?? key) !== key) await this.execute(earlier, key);
    }
  }

  async report(task: Task): Promise<Report> {
    const { root, useStored, toolchain, signal } = this.run;
    if (task.idle) return reportOn(task, { kind: task.idle }, { status: 'unaffected' });
    if (task.check.exists !== undefined) return lookFor(task, task.check.exists, root);
    if (toolchain.unusable && toolchain.problem) {
      const problem: Problem = { kind: 'environment', advice: toolchain.problem };
      return reportOn(task, { kind: 'no-toolchain' }, { status: 'broken', problem });
    }

    const key = this.keyOf(task);
    const memory = key && useStored ? openStore(stores.results, { root }, key) : undefined;
    memory?.touch();
    const found = memory?.read();
    const stored = found?.log && !keepFresh(found.log) ? undefined : found;
    if (!stored) await this.refreshPredecessors(task);
    const result = stored ?? (await this.execute(task, key));
    if (signal?.aborted && !stored) return reportOn(task, { kind: 'cancelled' }, { status: 'skipped' });
    if (!result) return reportOn(task, { kind: 'out-of-time' }, { status: 'skipped' });

    const earlier = (): Task[] =>
      this.predecessorsOf(task, { ...this.project, changed: undefined }).filter(({ files }) => !files);
    const judgement = await judgeResult({ task, key, result, baseline: this.baseline, earlier }, this.run);
    const lasting = !['timeout', 'broken'].includes(judgement.status) && !accidents.includes(result.exitCode);
    if (key && !stored && lasting) this.fresh.set(key, result);
    const whyRun = !key ? 'no-snapshot' : useStored ? 'not-stored' : 'stored-ignored';
    return reportOn(task, { kind: stored ? 'reused' : whyRun }, { ...judgement, result });
  }

  /** Looks at the tree again, and stores the results if it is as it was. */
  close(): { after?: Snapshot; changed: string[] } {
    const { root, trees, now } = this.run;
    if (!trees || !now || this.runs.size === 0) return { after: now, changed: [] };
    const after = takeSnapshot(trees, this.run);
    if (isSame(after, now))
      for (const [key, result] of this.fresh) openStore(stores.results, { root }, key).write(result);
    return { after, changed: after ? pathsOf(trees.changes(now.tree, after.tree)) : [] };
  }
}
