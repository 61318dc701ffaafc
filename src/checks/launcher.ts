/** Starts each task's command at most once: in the right place, when a core is free, and only while it is wanted. */
import { setImmediate as nextTurn } from 'node:timers/promises';
import { earlyChecks } from '../config/config.ts';
import { type CheckRun, isInputOf } from './check-run.ts';
import type { CopyRunner } from './copy-runner.ts';
import { CopyTurns, type Turn } from './copy-turns.ts';
import { disturbsDevServer } from './dev-server.ts';
import type { FailFast } from './fail-fast.ts';
import { historyOf } from './history.ts';
import { ignoredEntries, noteBuild } from './ignored-changes.ts';
import { conditionsOf } from './key.ts';
import { earlierSteps, type Plan, type Task } from './plan.ts';
import type { Execution } from './record-runs.ts';
import { type CopyGap, type Result, type RunReason, ranThrough } from './report.ts';
import { trimLogs } from './stored-files.ts';
import { whileMarked } from './under-way.ts';

/** Why a command gave no result. For `explained`, the launcher has the reason. */
export type Skip = 'cancelled' | 'outdated' | 'out-of-time' | 'explained';

type Start = (task: Task, signal: AbortSignal) => Promise<Result | Skip>;

/** The kept copy during one task's turn. */
interface Visit {
  root: string;
  /** Runs those of the task's builds whose output the copy has lost. */
  rebuild(signal: AbortSignal): Promise<Skip | undefined>;
  run: Start;
}

/** Exit codes that say nothing about the tree: the command was not found, or was killed, as when memory runs out. */
const accidents = [127, 128, 129, 130, 137, 143];

export class Launcher {
  readonly executions = new Map<Task, Execution>();
  readonly turns: CopyTurns;
  private readonly run: CheckRun;
  private readonly plan: Plan;
  private readonly failFast: FailFast;
  private readonly started = new Map<Task, Promise<Execution | Skip>>();
  private readonly disturbing = new Map<Task, boolean>();
  private readonly reasons = new Map<Task, RunReason>();
  private copy?: CopyRunner;

  constructor(run: CheckRun, plan: Plan, failFast: FailFast) {
    this.run = run;
    this.plan = plan;
    this.failFast = failFast;
    this.turns = new CopyTurns(run.config.checks);
  }

  /** A task that uses a build's output has to follow that build into the copy. */
  placeOf(task: Task): Execution['inCopy'] {
    const tasks = [task, ...this.plan.buildsFor(task)];
    for (const each of tasks)
      if (!this.disturbing.has(each))
        this.disturbing.set(each, each.check.isolated || disturbsDevServer(each, this.run.root));
    if (tasks.some((each) => this.disturbing.get(each))) return 'instead';
    return this.run.early && tasks.some(({ check }) => check.early === 'copy') ? 'ahead' : undefined;
  }

  runOf(task: Task): Promise<Execution | Skip> | undefined {
    return this.started.get(task);
  }

  /** The next launch of the task runs it again. */
  forget(task: Task): void {
    this.started.delete(task);
  }

  /** `key` is that of the task's result. */
  launch(task: Task, key: string | undefined): Promise<Execution | Skip> {
    const started = this.started.get(task) ?? this.execute(task, key);
    this.started.set(task, started);
    return started;
  }

  reasonFor(task: Task, skip: Skip): RunReason {
    return skip === 'explained' ? (this.reasons.get(task) ?? { kind: 'cancelled' }) : { kind: skip };
  }

  skipWith(task: Task, reason: RunReason): Skip {
    this.reasons.set(task, reason);
    return 'explained';
  }

  /** Has the copy made for a task that needs no run now. */
  async warmUp(task: Task): Promise<void> {
    if (this.placeOf(task) && !this.differsInCopy(task)) await this.withCopy(task, (copy) => copy.warmUp(task));
  }

  /** Calls `look` with the copy's root, while that holds the output of the task's builds. */
  lookInCopy<Seen>(task: Task, look: (root: string) => Seen): Promise<Seen | Skip> {
    const signal = this.run.signal ?? new AbortController().signal;
    return this.visitCopy(task, async ({ root, rebuild }) => (await rebuild(signal)) ?? look(root));
  }

  dispose(): void {
    this.copy?.dispose();
  }

  private async execute(task: Task, key: string | undefined): Promise<Execution | Skip> {
    const { run } = this;
    const inCopy = this.placeOf(task);
    // The stored results have their say first, since one of them may make this run needless.
    await nextTurn();
    const skip = this.reasonToSkip(task) ?? (inCopy === 'ahead' && this.differsInCopy(task) && 'cancelled');
    if (skip) return skip;
    const cause = task.check.offline === true && (await (await import('../exec/offline.ts')).whyNotOffline());
    if (cause) return this.skipWith(task, { kind: 'not-offline', cause });
    if (inCopy) {
      const admission = await this.withCopy(task, (copy) => copy.admit(task));
      if (typeof admission === 'string') return admission;
      return this.visitCopy(task, (visit) =>
        this.executeWith(task, key, async (each, signal) => (await visit.rebuild(signal)) ?? visit.run(each, signal)),
      );
    }
    const { execute } = await import('./execute.ts');
    const location = { root: run.root, env: task.toolchain.env, tree: run.now?.tree };
    return this.executeWith(task, key, (each, signal) => execute(each, location, { ...run, signal }));
  }

  private async executeWith(task: Task, key: string | undefined, start: Start): Promise<Execution | Skip> {
    const { run } = this;
    const inCopy = this.placeOf(task);
    const narrow = task.check.narrow && (await (await import('./narrow.ts')).narrowed(task, run, this.plan));

    const work = async (): Promise<Execution | Skip> => {
      if (!task.idle) run.onStart?.(task.label);
      const early = run.early && { ignored: ignoredEntries(run) };
      const ending = await this.watched(task, (signal) => start(narrow || task, signal));
      if (typeof ending === 'string') return ending;
      const result = { ...ending, early };
      if (!inCopy && this.plan.builds(task) && earlyChecks(run.config).length > 0) noteBuild(result, run);
      const lasting = !result.timedOut && !accidents.includes(result.exitCode);
      const execution = { task, key, result, lasting, inCopy };
      this.executions.set(task, execution);
      trimLogs(run, result);
      if (!run.early) return execution;
      // A result that no stop will use is not worth judging, or building on.
      return (await import('./record-runs.ts')).recordRuns([execution], run).kept?.length ? execution : 'cancelled';
    };
    return run.slot(async () => this.reasonToSkip(task) ?? (await whileMarked('run', task, run, work)) ?? 'cancelled');
  }

  private reasonToSkip(task: Task): Skip | undefined {
    if (this.run.signal?.aborted) return 'cancelled';
    if (Date.now() >= this.run.deadline) return 'out-of-time';
    return this.failFast.skips(task) ? 'outdated' : undefined;
  }

  /** Waits for the task's turn, and brings the copy up to date for it. */
  private async visitCopy<Value>(task: Task, work: (visit: Visit) => Promise<Value>): Promise<Value | Skip> {
    const builds = this.plan.buildsFor(task);
    const isNeeded = (each: Task): boolean =>
      builds.includes(earlierSteps(each)[0] ?? each) || earlierSteps(task).includes(each);
    const needs = [...this.executions.values()].filter((each) => each.inCopy && isNeeded(each.task));
    const turn = await this.turns.take(
      task,
      needs.map((each) => each.task),
    );
    let outcome: Parameters<Turn['end']>[0] = 'not-run';
    try {
      if (turn.clears) this.copy?.clear();
      const usesTreeBuild = builds.some((build) => !this.placeOf(build));
      const kept = this.reasonToSkip(task) ?? (await this.withCopy(task, (copy) => copy.ready(usesTreeBuild)));
      if (typeof kept === 'string') return kept;
      const rebuild: Visit['rebuild'] = async (signal) => {
        for (const { task: build, result } of needs.filter((each) => turn.missing.includes(each.task))) {
          const again = await this.withCopy(task, (copy) => copy.run(build, signal));
          if (typeof again === 'string') return again;
          if (signal.aborted) return 'cancelled';
          if (ranThrough(result) && !ranThrough(again))
            return this.skipWith(task, { kind: 'blocked', by: build.check.name });
        }
        turn.built();
        return undefined;
      };
      const run: Start = async (each, signal) => {
        const before = turn.isWorthWatching && kept.stamp();
        const result = await this.withCopy(task, (copy) => copy.run(task, signal, each));
        outcome = before && before === kept.stamp() ? 'wrote-nothing' : 'ran';
        return result;
      };
      return await work({ root: kept.root, rebuild, run });
    } finally {
      turn.end(outcome);
    }
  }

  private differsInCopy(task: Task): boolean {
    const { run } = this;
    const { copy } = historyOf(task, run).read() ?? {};
    return copy?.verdict === 'differs' && copy.conditions === (run.now && conditionsOf(task, run.now, run));
  }

  /** Where the copy cannot be had, the task is skipped. It never runs in the working tree in its place. */
  private async withCopy<Value>(task: Task, work: (copy: CopyRunner) => Promise<Value>): Promise<Value | Skip> {
    const { run, plan } = this;
    const { trees, now } = run;
    const { CopyRunner, gapOf } = await import('./copy-runner.ts');
    const skip = (gap: CopyGap): Skip => {
      run.trace(`${task.label} cannot run in a copy: ${JSON.stringify(gap)}`);
      if (run.signal?.aborted) return 'cancelled';
      const { name: isolated, keptFrom } = plan.isolatedFor(task).at(-1) ?? {};
      return this.skipWith(task, { kind: 'no-copy', isolated, keptFrom: keptFrom?.[0], gap });
    };
    if (!trees) return skip({ kind: 'no-git' });
    if (!now) return skip({ kind: 'failed', detail: 'no snapshot could be taken' });
    // With a start that lies in the future, nothing counts as newer than the copy.
    this.copy ??= new CopyRunner({ run, plan, trees, now, base: { ...now, time: Infinity } });
    return work(this.copy).catch((error: unknown) => skip(gapOf(error)));
  }

  /** Ends the command when the whole run is cancelled, when a repair will outdate it, or when an edit has. */
  private watched(task: Task, work: (signal: AbortSignal) => Promise<Result | Skip>): Promise<Result | Skip> {
    const { run } = this;
    const withAll = async (outdated: AbortSignal, edited?: AbortSignal): Promise<Result | Skip> => {
      const cancel = new AbortController();
      const signals = [outdated, edited, run.signal].filter((signal) => signal !== undefined);
      const abort = (): void => cancel.abort();
      for (const signal of signals) signal.addEventListener('abort', abort);
      const ending = await work(cancel.signal);
      for (const signal of signals) signal.removeEventListener('abort', abort);
      if (ending === 'explained' && !cancel.signal.aborted) return ending;
      const result = typeof ending === 'string' ? undefined : ending;
      if (result && !(result.timedOut && cancel.signal.aborted)) return result;
      // Half of its output may be missing now, and it takes at least this long.
      const memory = historyOf(task, run);
      const history = memory.read();
      const outputs = this.placeOf(task) || !this.plan.builds(task) ? history?.outputs : undefined;
      memory.write({ ...history, outputs, ms: Math.max(history?.ms ?? 0, result?.ms ?? 0) });
      return outdated.aborted ? 'outdated' : 'cancelled';
    };
    const watchedTask = { label: task.label, isInput: (path: string) => isInputOf(task, path, run) };
    return this.failFast.watch(task, (outdated) =>
      run.early ? run.early.watch(watchedTask, (edited) => withAll(outdated, edited)) : withAll(outdated),
    );
  }
}
