/** Gets each task's report for one state of the tree: from a stored result, or from a run. */

import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Check } from '../config/config.ts';
import { describeAdvice } from '../ecosystems/toolchain.ts';
import { fileNameFor } from '../platform/hash.ts';
import { pathsOf } from '../snapshots/trees.ts';
import { walkFiles } from '../snapshots/walk-files.ts';
import { stores } from '../state/layout.ts';
import { keepFresh, openStore } from '../state/store.ts';
import type { Baseline } from './baseline/index.ts';
import { execute } from './execute.ts';
import { judgeResult } from './judge-result.ts';
import { keyOf } from './key.ts';
import { type PlanInputs, planTasks, type Task, withPredecessors } from './plan.ts';
import { type Report, type Result, reportOn } from './report.ts';
import type { Session } from './session.ts';
import { takeSnapshot } from './snapshot.ts';

/** Exit codes that say nothing about the tree: the command was not found, or was killed, as when memory runs out. */
const accidents = [127, 128, 129, 130, 137, 143];

function landscapeOf({ root, trees, base, now, packages, warn }: Session): PlanInputs {
  let paths: string[] | undefined;
  return {
    paths: () => (paths ??= trees && now ? [...trees.list(now.tree).keys()] : walkFiles(root)),
    get changed() {
      return trees && base && now ? pathsOf(trees.changes(base.tree, now.tree)) : undefined;
    },
    reinstalled: base?.installed !== now?.installed,
    packages,
    warn,
  };
}

function lookFor(task: Task, path: string, root: string): Report {
  let problem: string | undefined;
  try {
    const stats = statSync(join(root, path));
    if (!stats.isFile()) problem = 'is not a file';
    else if (stats.size === 0) problem = 'is empty';
  } catch {
    problem = 'is missing';
  }
  return reportOn(
    task,
    'looked for the file',
    problem
      ? { status: 'failed', message: `${path} ${problem}. It must exist and have content.` }
      : { status: 'passed' },
  );
}

export class TaskRunner {
  private readonly session: Session;
  private readonly baseline?: Baseline;
  private readonly land: PlanInputs;
  private readonly runs = new Map<string, Promise<Result | undefined>>();
  /** Results to store if the tree turns out not to have moved. */
  private readonly fresh = new Map<string, Result>();

  constructor(session: Session, baseline?: Baseline) {
    this.session = session;
    this.baseline = baseline;
    this.land = landscapeOf(session);
  }

  plan(check: Check): Task[] {
    return planTasks(check, this.land);
  }

  private keyOf(task: Task): string | undefined {
    const { trees, now, toolchain } = this.session;
    return trees && now && keyOf(task, now, trees, toolchain);
  }

  private predecessorsOf({ check }: Task, land: PlanInputs): Task[] {
    return withPredecessors([check], this.session.config.checks)
      .slice(0, -1)
      .flatMap((earlier) => planTasks(earlier, land));
  }

  /** Gives nothing when the time is up before a core is free. */
  private execute(task: Task, key: string | undefined): Promise<Result | undefined> {
    const { session } = this;
    const running =
      this.runs.get(task.label) ??
      session.slot(async () => {
        if (Date.now() >= session.deadline) return undefined;
        session.onStart?.(task.label);
        if (session.config.checks.some(({ after }) => after.includes(task.check.name)))
          openStore(stores.lastRuns, session, fileNameFor(task.label)).write(key ?? '');
        return execute(task, { root: session.root, env: session.toolchain.env }, session);
      });
    this.runs.set(task.label, running);
    return running;
  }

  /** A reused predecessor left no output behind. If it last ran on other inputs, what lies in dist/ is from those. */
  private async refreshPredecessors(task: Task): Promise<void> {
    for (const earlier of this.predecessorsOf(task, this.land)) {
      const key = earlier.check.run === undefined || earlier.idle ? undefined : this.keyOf(earlier);
      const lastRun = openStore(stores.lastRuns, this.session, fileNameFor(earlier.label));
      lastRun.touch();
      if (key && (lastRun.read() ?? key) !== key) await this.execute(earlier, key);
    }
  }

  async report(task: Task): Promise<Report> {
    const { root, useStored, toolchain } = this.session;
    if (task.idle) return reportOn(task, task.idle, { status: 'unaffected' });
    if (task.check.exists !== undefined) return lookFor(task, task.check.exists, root);
    if (toolchain.unusable)
      return reportOn(task, 'there is no Node to run it with', {
        status: 'broken',
        message: toolchain.problem && describeAdvice(toolchain.problem),
      });

    const key = this.keyOf(task);
    const memory = key && useStored ? openStore(stores.results, { root }, key) : undefined;
    memory?.touch();
    const found = memory?.read();
    const stored = found?.log && !keepFresh(found.log) ? undefined : found;
    if (!stored) await this.refreshPredecessors(task);
    const result = stored ?? (await this.execute(task, key));
    if (!result) return reportOn(task, 'the time was up before it could start', { status: 'skipped' });

    const earlier = (): Task[] =>
      this.predecessorsOf(task, { ...this.land, changed: undefined }).filter(({ files }) => !files);
    const judgement = await judgeResult({ task, key, result, baseline: this.baseline, earlier }, this.session);
    const lasting = !['timeout', 'broken'].includes(judgement.status) && !accidents.includes(result.exitCode);
    if (key && !stored && lasting) this.fresh.set(key, result);
    const whyRun = useStored ? 'no result is stored for these inputs' : 'stored results were ignored';
    const why = stored ? 'its inputs are as when it last ran' : key ? whyRun : 'there is no snapshot to go by';
    return reportOn(task, why, { ...judgement, result, reused: stored !== undefined });
  }

  /** Looks at the tree again. Results are stored only if it is as it was; gives the files that changed otherwise. */
  close(): string[] {
    const { session } = this;
    const { root, trees, now } = session;
    if (!trees || !now || this.runs.size === 0) return [];
    this.runs.clear();
    const after = takeSnapshot(root, trees, session.trace);
    session.now = after;
    if (after?.tree === now.tree && after.installed === now.installed)
      for (const [key, result] of this.fresh) openStore(stores.results, { root }, key).write(result);
    return after ? pathsOf(trees.changes(now.tree, after.tree)) : [];
  }
}
