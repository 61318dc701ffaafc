/** Gets each task's report for one state of the tree: from a stored result, or from a run. */
import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { shortHash } from '../platform/hash.ts';
import { type Change, pathsOf } from '../snapshots/trees.ts';
import { stores } from '../state/layout.ts';
import { keepFresh, openStore } from '../state/store.ts';
import type { Baselines } from './baseline/index.ts';
import type { CheckRun } from './check-run.ts';
import { laterSteps } from './command-shape.ts';
import { DevServerShield } from './dev-server.ts';
import { execute } from './execute.ts';
import { harmIn } from './harmful-scripts.ts';
import { type History, historyOf, outputsStamp } from './history.ts';
import { type Judgement, judgeResult } from './judge.ts';
import { conditionsOf, keyOf } from './key.ts';
import { missesFile } from './missing-files.ts';
import { Plan, type Task } from './plan.ts';
import { type Harm, isForAgent, type Problem, type Report, type Result, type RunReason, reportOn } from './report.ts';
import { type Snapshot, takeSnapshot } from './snapshot.ts';
import { keepResult, trimLogs } from './stored-files.ts';

/** Exit codes that say nothing about the tree: the command was not found, or was killed, as when memory runs out. */
const accidents = [127, 128, 129, 130, 137, 143];
/** For how long a failure that two runs have shown is reused. After that its cause may be gone, if it lay outside. */
const confirmedMs = 10 * 60_000;

/** A run in the working tree. */
interface Execution {
  task: Task;
  result: Result;
  /** False for a result that says nothing lasting about the tree. */
  lasting: boolean;
}

export class TaskRunner {
  readonly plan: Plan;
  private readonly run: CheckRun;
  private readonly baselines: Baselines;
  private readonly shield: DevServerShield;
  private readonly harms = new Map<Task, Promise<Harm[]>>();
  private readonly keys = new Map<Task, string | undefined>();
  private readonly running = new Map<Task, Promise<Execution | undefined>>();
  private readonly executions = new Map<Task, Execution>();
  private readonly freshBuilds = new Map<Task, Promise<unknown>>();
  /** The builds whose output was taken on trust, since none of it can be seen. */
  private readonly unseenBuilds = new Set<Task>();
  private readonly usedBuilds = new Set<Task>();
  /** For a chain that stopped at an old failure: the task with its later steps. */
  private readonly continuations = new Map<Task, Task>();

  constructor(run: CheckRun, baselines: Baselines) {
    this.run = run;
    this.baselines = baselines;
    this.plan = new Plan(run);
    this.shield = new DevServerShield(run, this.plan);
  }

  /** Gives one report, and one more for each further part of a chain that an old failure would have hidden. */
  async reports(task: Task): Promise<Report[]> {
    const report = await this.report(task);
    const { result, blindSpot } = report;
    const rest = result && blindSpot === 'later-steps' && laterSteps(task, result, this.run.scripts);
    if (!rest) return [report];
    this.continuations.set(task, rest);
    return [{ ...report, blindSpot: undefined }, ...(await this.reports(rest))];
  }

  /** The task, and each further part of its chain that has been judged by itself. */
  partsOf(task: Task): Task[] {
    const rest = this.continuations.get(task);
    return rest ? [task, ...this.partsOf(rest)] : [task];
  }

  private async report(task: Task): Promise<Report> {
    const [{ useStored, signal }, { toolchain }] = [this.run, task];
    if (task.idle) return reportOn(task, { kind: task.idle }, { status: 'unaffected' });
    if (toolchain.unusable && toolchain.problem) {
      const problem: Problem = { kind: 'environment', advice: toolchain.problem };
      return reportOn(task, { kind: 'no-toolchain' }, { status: 'broken', problem });
    }

    const stored = this.storedResult(task);
    if (stored) {
      const judgement = await this.judge(task, stored);
      const needsRerun =
        judgement.status === 'broken' || (judgement.status === 'failed' && !this.isCurrent(task, stored));
      if (!needsRerun) return reportOn(task, { kind: 'reused' }, { ...judgement, result: stored });
    }

    const builds = this.plan.buildsFor(task).flatMap((build) => this.partsOf(build));
    for (const each of this.run.onRequest ? [] : [task, ...builds]) {
      const harms = await this.harmIn(each);
      if (harms.length > 0)
        return reportOn(task, { kind: 'harmful', check: each.check.name, harms }, { status: 'skipped' });
    }
    for (const build of builds) await this.refresh(build);
    let execution = await this.execute(task);
    let judgement = execution && (await this.judge(task, execution.result));
    const unseen = builds.filter((build) => this.unseenBuilds.has(build));
    if (
      execution &&
      judgement &&
      isForAgent(judgement) &&
      unseen.length > 0 &&
      missesFile.test(execution.result.output)
    ) {
      for (const build of unseen) await this.execute(build);
      this.running.delete(task);
      execution = await this.execute(task);
      judgement = execution && (await this.judge(task, execution.result));
    }
    if (signal?.aborted) return reportOn(task, { kind: 'cancelled' }, { status: 'skipped' });
    if (!execution || !judgement)
      return reportOn(
        task,
        { kind: Date.now() < this.run.deadline ? 'dev-server' : 'out-of-time' },
        { status: 'skipped' },
      );

    if (judgement.status === 'broken') execution.lasting = false;
    if (stored) this.compareWithStored(execution, stored);
    const firstRun = !this.keyOf(task) ? 'no-snapshot' : useStored ? 'not-stored' : 'stored-ignored';
    const why: RunReason = { kind: stored ? 'confirming' : firstRun };
    return reportOn(task, why, { ...judgement, result: execution.result });
  }

  private harmIn(task: Task): Promise<Harm[]> {
    const harms = this.harms.get(task) ?? harmIn(task, this.run);
    this.harms.set(task, harms);
    return harms;
  }

  private judge(task: Task, result: Result): Promise<Judgement> {
    return judgeResult(task, result, this.run, this.baselines.of(task, this.run, this.plan));
  }

  private keyOf(task: Task): string | undefined {
    const { trees, now } = this.run;
    if (!this.keys.has(task)) this.keys.set(task, trees && now && keyOf(task, now, trees, this.run));
    return this.keys.get(task);
  }

  private storedResult(task: Task): Result | undefined {
    const key = this.run.useStored ? this.keyOf(task) : undefined;
    const memory = key === undefined ? undefined : openStore(stores.results, this.run, key);
    const result = memory?.read();
    if (result) memory?.touch();
    return result?.log && !keepFresh(result.log) ? undefined : result;
  }

  /** Whether a stored failure can be passed on without running the check again. */
  private isCurrent(task: Task, { time, ms, confirmed }: Result): boolean {
    if (time >= this.run.askedAt || time - ms > (this.run.quietSince ?? Number.POSITIVE_INFINITY)) return true;
    return confirmed !== undefined && Date.now() - time < confirmedMs && confirmed === outputsStamp(task, this.run);
  }

  private compareWithStored(execution: Execution, stored: Result): void {
    const { task, result } = execution;
    const ignoredFiles = outputsStamp(task, this.run);
    if (result.exitCode !== 0) execution.result = { ...result, confirmed: ignoredFiles };
    // If an ignored file or a file outside its inputs has changed, that may have been the repair.
    else if (stored.tree === result.tree && historyOf(task, this.run).read()?.outputs?.stamp === ignoredFiles)
      this.run.warn({ kind: 'flaky', label: task.label });
  }

  /** Runs a reused build after all, unless what lies on disk is what its last run left, from these same inputs. */
  private refresh(build: Task): Promise<unknown> {
    const check = async (): Promise<unknown> => {
      const key = this.keyOf(build);
      if (this.running.has(build) || key === undefined) return this.running.get(build);
      const { outputs } = historyOf(build, this.run).read() ?? {};
      if (this.shield.isNeededFor(build) || outputs?.key !== key || outputs.stamp !== outputsStamp(build, this.run))
        return this.execute(build);
      this.usedBuilds.add(build);
      return outputs.stamp === '' && this.unseenBuilds.add(build);
    };
    const refreshed = this.freshBuilds.get(build) ?? check();
    this.freshBuilds.set(build, refreshed);
    return refreshed;
  }

  /** Gives nothing when the time is up before a core is free, or when a dev server cannot be shielded from it. */
  private execute(task: Task): Promise<Execution | undefined> {
    const { run } = this;
    const start = async (): Promise<Execution | undefined> => {
      if (Date.now() >= run.deadline || run.signal?.aborted) return undefined;
      if (!task.idle) run.onStart?.(task.label);
      const result = this.shield.isNeededFor(task)
        ? await this.shield.execute(task)
        : await execute(task, { root: run.root, env: task.toolchain.env, tree: run.now?.tree }, run);
      if (!result) return undefined;
      const execution = { task, result, lasting: !result.timedOut && !accidents.includes(result.exitCode) };
      this.executions.set(task, execution);
      this.baselines.noteRun(task, result);
      trimLogs(run, result);
      return execution;
    };
    const running = this.running.get(task) ?? run.slot(start);
    this.running.set(task, running);
    return running;
  }

  /** Looks at the tree again, and stores each result whose inputs stood still. Gives what changed during the runs. */
  close(): { after?: Snapshot; changes: Change[] } {
    const { trees, now, signal } = this.run;
    this.shield.dispose();
    if (!trees || !now || this.executions.size === 0) return { after: now, changes: [] };
    const after = takeSnapshot(trees, this.run);
    if (!after) return { after, changes: [] };
    const changes = trees.changes(now.tree, after.tree);
    const [changed, written] = [pathsOf(changes), this.writtenSince(now)];

    for (const execution of this.executions.values()) {
      const { task, result, lasting } = execution;
      if (signal?.aborted && result.timedOut) continue;
      const isInput = (path: string): boolean => this.isInput(task, path);
      const memory = historyOf(task, this.run);
      const history = memory.read() ?? {};
      // A file that was changed and put back looks as before. Only a check's own habit of rewriting it is harmless.
      const rewritten = written.filter(isInput);
      const rewrites = rewritten.length > 0 ? shortHash(rewritten.join('\0')) : undefined;
      const stoodStill =
        after.installed === now.installed &&
        !changed.some(isInput) &&
        (rewrites === undefined || rewrites === history.rewrites || task.check.drift === true);
      const key = this.keyOf(task);
      if (key && lasting && stoodStill) keepResult(this.run, key, result);
      memory.write({
        ...this.nextHistory(history, execution, now, stoodStill),
        rewrites: this.run.early ? history.rewrites : rewrites,
      });
    }
    // The checks that used a build may have written ignored files beside its output.
    for (const build of this.usedBuilds) {
      const memory = historyOf(build, this.run);
      const history = this.executions.has(build) ? undefined : memory.read();
      if (history?.outputs)
        memory.write({ ...history, outputs: { ...history.outputs, stamp: outputsStamp(build, this.run) } });
    }
    return { after, changes };
  }

  private nextHistory(history: History, { task, result }: Execution, now: Snapshot, stoodStill: boolean): History {
    const { run } = this;
    const isBuild = run.config.checks.some(({ after }) => after.includes(task.check.name));
    const key = stoodStill && (isBuild || result.exitCode !== 0) ? this.keyOf(task) : undefined;
    const leftOutputs = !result.timedOut && !(isBuild && this.shield.isNeededFor(task));
    const outputs = key && leftOutputs ? { key, stamp: outputsStamp(task, run) } : undefined;
    if (result.timedOut) return { ...history, outputs, timedOutSince: history.timedOutSince ?? result.time };
    if (result.exitCode !== 0) return { green: history.green, outputs, redSince: history.redSince ?? result.time };
    return { outputs, green: { tree: now.tree, time: result.time, conditions: conditionsOf(task, now, run) } };
  }

  private isInput({ reads, packages }: Task, path: string): boolean {
    if (reads && !reads(path)) return false;
    const owners = packages ? this.run.workspace.containing(path) : [];
    return owners.length === 0 || owners.some(({ dir }) => packages?.includes(dir));
  }

  /** The files of a snapshot that have been written since it was taken, whatever they hold now. */
  private writtenSince({ tree, time }: Snapshot): string[] {
    const paths = this.run.trees?.list(tree).keys() ?? [];
    return [...paths].filter((path) => (this.changedAt(path) ?? 0) > time);
  }

  private changedAt(path: string): number | undefined {
    try {
      return lstatSync(join(this.run.root, path), { throwIfNoEntry: false })?.ctimeMs;
    } catch {
      return undefined;
    }
  }

  /** Tells the person of the project's files that changed while a check ran. */
  warnOfChanges(changes: Change[]): void {
    const files = changes.flatMap(({ kind, path, from }) => (kind === 'added' ? [] : (from ?? path)));
    const times = files.map((path) => this.changedAt(path));
    // A file's time is taken from a coarser clock.
    const ranAt = ({ time, ms }: Result): boolean =>
      times.some((at) => at === undefined || (at >= time - ms - 20 && at <= time));
    const labels = [...this.executions.values()].filter(({ result }) => ranAt(result)).map(({ task }) => task.label);
    if (labels.length > 0) this.run.warn({ kind: 'changed-files', labels, files });
  }
}
