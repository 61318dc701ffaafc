/** Starts each task's command at most once: in the right place, when a core is free, and only while it is wanted. */
import { setImmediate as nextTurn } from 'node:timers/promises';
import { earlyChecks } from '../config/config.ts';
import { type CheckRun, isInputOf } from './check-run.ts';
import type { CopyRunner } from './copy-runner.ts';
import { disturbsDevServer } from './dev-server.ts';
import type { FailFast } from './fail-fast.ts';
import { historyOf } from './history.ts';
import { ignoredEntries, noteBuild } from './ignored-changes.ts';
import { conditionsOf } from './key.ts';
import type { Plan, Task } from './plan.ts';
import type { Execution } from './record-runs.ts';
import type { Result } from './report.ts';
import { trimLogs } from './stored-files.ts';
import { whileMarked } from './under-way.ts';

/** Why a command gave no result. */
export type Skip = 'cancelled' | 'outdated' | 'out-of-time' | 'dev-server';

type Start = (task: Task, signal: AbortSignal) => Promise<Result | undefined>;

/** Exit codes that say nothing about the tree: the command was not found, or was killed, as when memory runs out. */
const accidents = [127, 128, 129, 130, 137, 143];

export class Launcher {
  readonly executions = new Map<Task, Execution>();
  private readonly run: CheckRun;
  private readonly plan: Plan;
  private readonly failFast: FailFast;
  private readonly started = new Map<Task, Promise<Execution | Skip>>();
  private readonly disturbing = new Map<Task, boolean>();
  private copy?: CopyRunner;

  constructor(run: CheckRun, plan: Plan, failFast: FailFast) {
    this.run = run;
    this.plan = plan;
    this.failFast = failFast;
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

  /** Has the copy made for a task that needs no run now. */
  async warmUp(task: Task): Promise<void> {
    if (this.placeOf(task) && !this.differsInCopy(task)) await (await this.copyRunner())?.warmUp(task);
  }

  dispose(): void {
    this.copy?.dispose();
  }

  private async execute(task: Task, key: string | undefined): Promise<Execution | Skip> {
    const { run } = this;
    const inCopy = this.placeOf(task);
    // The stored results have their say first, since one of them may make this run needless.
    await nextTurn();
    const start = this.reasonToSkip(task) ?? (await this.starterOf(task, inCopy));
    if (typeof start === 'string') return start;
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

  private async starterOf(task: Task, inCopy: Execution['inCopy']): Promise<Start | Skip> {
    const { run } = this;
    if (!inCopy) {
      const { execute } = await import('./execute.ts');
      const location = { root: run.root, env: task.toolchain.env, tree: run.now?.tree };
      return (each, signal) => execute(each, location, { ...run, signal });
    }
    if (inCopy === 'ahead' && this.differsInCopy(task)) return 'cancelled';
    const copy = await this.copyRunner();
    const usesTreeBuild = this.plan.buildsFor(task).some((build) => !this.placeOf(build));
    return (await copy?.prepare(task, usesTreeBuild)) ?? this.reasonToSkip(task) ?? 'dev-server';
  }

  private differsInCopy(task: Task): boolean {
    const { run } = this;
    const { copy } = historyOf(task, run).read() ?? {};
    return copy?.verdict === 'differs' && copy.conditions === (run.now && conditionsOf(task, run.now, run));
  }

  /** There is none outside a git repository. */
  private async copyRunner(): Promise<CopyRunner | undefined> {
    const { run, plan } = this;
    const { trees, now } = run;
    const { CopyRunner } = await import('./copy-runner.ts');
    // With a start that lies in the future, nothing counts as newer than the copy.
    this.copy ??= trees && now && new CopyRunner({ run, plan, trees, now, base: { ...now, time: Infinity } });
    return this.copy;
  }

  /** Ends the command when the whole run is cancelled, when a repair will outdate it, or when an edit has. */
  private watched(task: Task, work: (signal: AbortSignal) => Promise<Result | undefined>): Promise<Result | Skip> {
    const { run } = this;
    const withAll = async (outdated: AbortSignal, edited?: AbortSignal): Promise<Result | Skip> => {
      const cancel = new AbortController();
      const signals = [outdated, edited, run.signal].filter((signal) => signal !== undefined);
      const abort = (): void => cancel.abort();
      for (const signal of signals) signal.addEventListener('abort', abort);
      const result = await work(cancel.signal);
      for (const signal of signals) signal.removeEventListener('abort', abort);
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
