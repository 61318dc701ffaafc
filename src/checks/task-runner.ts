/** Gets each task's report for one state of the tree: from a stored result, from an early run under way, or from a run. */
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Check } from '../config/config.ts';
import { stores } from '../state/layout.ts';
import { keepFresh, openStore } from '../state/store.ts';
import type { Baselines } from './baseline/index.ts';
import type { CheckRun } from './check-run.ts';
import { laterSteps } from './command-shape.ts';
import type { FailFast } from './fail-fast.ts';
import { historyOf, outputsStamp } from './history.ts';
import { outdatedByIgnoredFiles } from './ignored-changes.ts';
import { type Judgement, judgeResult } from './judge.ts';
import { keyOf } from './key.ts';
import { Launcher, type Skip } from './launcher.ts';
import { missesFile } from './missing-files.ts';
import { earlierSteps, Plan, type Task } from './plan.ts';
import type { Execution, Recorded } from './record-runs.ts';
import {
  type Harm,
  isForAgent,
  type Problem,
  type Report,
  type Result,
  type RunReason,
  ranThrough,
  reportOn,
  reportOnCheck,
} from './report.ts';
import { awaitEarlyRun, isUnderWay, whileMarked } from './under-way.ts';

/** For how long a failure that two runs have shown is reused. After that its cause may be gone, if it lay outside. */
const confirmedMs = 10 * 60_000;

interface Judged {
  execution: Execution;
  judgement: Judgement;
}

export class TaskRunner {
  readonly plan: Plan;
  private readonly run: CheckRun;
  private readonly baselines: Baselines;
  private readonly failFast: FailFast;
  private readonly launcher: Launcher;
  private readonly isOutdated: (result: Result) => boolean;
  private readonly harms = new Map<Task, Promise<Harm[]>>();
  private readonly upstreams = new Map<Task, Promise<unknown> | undefined>();
  private readonly keys = new Map<Task, string | undefined>();
  private readonly freshBuilds = new Map<Task, Promise<Execution | Skip | undefined>>();
  /** The builds whose output was taken on trust, since none of it can be seen. */
  private readonly unseenBuilds = new Set<Task>();
  private readonly usedBuilds = new Set<Task>();
  /** The isolated tasks that are reported with a stored run which did all of its work. */
  private readonly reusedBuilds = new Set<Task>();
  /** For a chain that stopped at an old failure: the task with its later steps. */
  private readonly continuations = new Map<Task, Task>();

  constructor(run: CheckRun, baselines: Baselines, failFast: FailFast) {
    this.run = run;
    this.baselines = baselines;
    this.failFast = failFast;
    this.plan = new Plan(run);
    this.isOutdated = outdatedByIgnoredFiles(run);
    this.launcher = new Launcher(run, this.plan, failFast);
  }

  /**
   * Gives one report, and one more for each further part of a chain that an old failure would have hidden.
   * `upstream` settles once the packages that the task depends on have their reports.
   */
  async reports(task: Task, upstream?: Promise<unknown>): Promise<Report[]> {
    this.upstreams.set(task, upstream);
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

  /** The copy keeps a build's output for this check until `reported` settles. */
  expect(check: Check, reported: Promise<unknown>): void {
    this.launcher.turns.expect(check, reported);
  }

  /** For a check that runs no command: looks at the working tree, or at the copy if an isolated check builds for it. */
  async lookUp(check: Check, look: (root: string) => Report): Promise<Report> {
    const builds = this.plan.buildsFor({ check }).flatMap((build) => this.partsOf(build));
    const last = builds.findLast((build) => build.check.isolated);
    if (!last) return look(this.run.root);
    if (this.run.early) return reportOnCheck(check, { kind: 'cancelled' }, { status: 'skipped' });
    const harmful = await this.harmAmong(builds);
    if (harmful) return reportOnCheck(check, harmful, { status: 'skipped' });
    // It takes its turn as a task does. The rest of that is never run.
    const task: Task = { ...last, check, label: check.name, packages: undefined, continues: undefined };
    const seen = (await this.refreshAll(task, builds)) ?? (await this.launcher.lookInCopy(task, look));
    return typeof seen === 'string'
      ? reportOnCheck(check, this.launcher.reasonFor(task, seen), { status: 'skipped' })
      : seen;
  }

  private skipped(task: Task, skip: Skip): Report {
    return reportOn(task, this.launcher.reasonFor(task, skip), { status: 'skipped' });
  }

  /** The copy keeps nothing from the last run, so there the earlier steps of a chain count too. */
  private buildsFor(task: Task): Task[] {
    const builds = this.plan.buildsFor(task).flatMap((build) => this.partsOf(build));
    return this.launcher.placeOf(task) === 'instead' ? [...builds, ...earlierSteps(task)] : builds;
  }

  private async harmAmong(tasks: Task[]): Promise<RunReason | undefined> {
    for (const task of this.run.onRequest ? [] : tasks) {
      const harms = await this.harmIn(task);
      if (harms.length > 0) return { kind: 'harmful', check: task.check.name, harms };
    }
    return undefined;
  }

  private async report(task: Task): Promise<Report> {
    const [{ useStored, early, base }, { toolchain }] = [this.run, task];
    if (task.idle) return reportOn(task, { kind: task.idle }, { status: 'unaffected' });
    if (toolchain.unusable && toolchain.problem) {
      const problem: Problem = { kind: 'environment', advice: toolchain.problem };
      return reportOn(task, { kind: 'no-toolchain' }, { status: 'broken', problem });
    }

    let stored = this.storedResult(task);
    const mayRun = early?.checks.includes(task.check.name) ?? true;
    if (stored?.exitCode !== 0) {
      if (!mayRun) return this.skipped(task, 'cancelled');
      if (await this.join(task)) return this.skipped(task, 'outdated');
      stored = this.storedResult(task);
    }
    if (stored) {
      const judgement = await this.judge(task, stored);
      if (typeof judgement === 'string') return this.skipped(task, judgement);
      const needsRerun =
        judgement.status === 'broken' || (judgement.status === 'failed' && !this.isCurrent(task, stored));
      const kind = stored.early && base && stored.time > base.time ? 'early' : 'reused';
      if (early && mayRun && !needsRerun) await this.launcher.warmUp(task);
      if (!needsRerun && task.check.isolated && ranThrough(stored)) this.reusedBuilds.add(task);
      if (!needsRerun) return reportOn(task, { kind }, { ...judgement, result: stored });
    }

    const builds = this.buildsFor(task);
    const harmful = await this.harmAmong([task, ...builds]);
    if (harmful) return reportOn(task, harmful, { status: 'skipped' });
    const judged = await this.runAfterBuilds(task, builds);
    if (typeof judged === 'string') return this.skipped(task, judged);
    const { execution, judgement } = judged;
    if (judgement.status === 'broken') this.discard(execution);
    if (stored && execution.inCopy !== 'ahead') this.compareWithStored(execution, stored);
    const firstRun = !this.keyOf(task) ? 'no-snapshot' : useStored ? 'not-stored' : 'stored-ignored';
    const why: RunReason = { kind: stored ? 'confirming' : firstRun };
    return reportOn(task, why, { ...judgement, result: execution.result });
  }

  /** Waits while an early run of the task is under way. Reports whether another check's failure made that pointless. */
  private async join(task: Task): Promise<boolean> {
    if (!isUnderWay('run', task, this.run)) return false;
    this.run.onStart?.(task.label);
    return this.failFast.watch(task, async (outdated) => {
      await awaitEarlyRun('run', task, this.run, outdated);
      return outdated.aborted;
    });
  }

  private async runAfterBuilds(task: Task, builds: Task[]): Promise<Judged | Skip> {
    if (this.failFast.skips(task)) return 'outdated';
    const skip = await this.refreshAll(task, builds);
    if (skip) return skip;
    const judged = await this.runAndJudge(task);
    const unseen = builds.filter((build) => this.unseenBuilds.has(build));
    if (typeof judged === 'string' || unseen.length === 0) return judged;
    if (!isForAgent(judged.judgement) || !missesFile.test(judged.execution.result.output)) return judged;
    this.discard(judged.execution);
    for (const build of unseen) {
      const rebuilt = await this.launch(build);
      if (typeof rebuilt === 'string') return rebuilt;
    }
    this.launcher.forget(task);
    return this.runAndJudge(task);
  }

  private async refreshAll(task: Task, builds: Task[]): Promise<Skip | undefined> {
    for (const build of builds) {
      const refreshed = await this.refresh(build);
      if (typeof refreshed === 'string') return this.launcher.skipWith(task, this.launcher.reasonFor(build, refreshed));
      // The build's reused result hides that it has failed this time, and left the committed output as it was.
      if (refreshed && this.reusedBuilds.has(build) && !ranThrough(refreshed.result))
        return this.launcher.skipWith(task, { kind: 'blocked', by: build.check.name });
    }
    return undefined;
  }

  private async runAndJudge(task: Task): Promise<Judged | Skip> {
    const execution = await this.launch(task);
    if (typeof execution === 'string') return execution;
    const judgement = await this.judge(task, execution.result);
    if (typeof judgement === 'string') return judgement;
    return this.run.signal?.aborted ? 'cancelled' : { execution, judgement };
  }

  private async launch(task: Task): Promise<Execution | Skip> {
    const execution = await this.launcher.launch(task, this.keyOf(task));
    if (typeof execution !== 'string') this.baselines.noteRun(task, execution.result);
    return execution;
  }

  /** An early run has stored its result already. */
  private discard(execution: Execution): void {
    execution.lasting = false;
    if (this.run.early && execution.key) openStore(stores.results, this.run, execution.key).remove();
  }

  private harmIn(task: Task): Promise<Harm[]> {
    const harms = this.harms.get(task) ?? import('./harmful-scripts.ts').then(({ harmIn }) => harmIn(task, this.run));
    this.harms.set(task, harms);
    return harms;
  }

  /** Judging a failure may take a run on the earlier code, which an early run may have begun. */
  private async judge(task: Task, result: Result): Promise<Judgement | Skip> {
    const { run } = this;
    const baseline = this.baselines.of(task, run, this.plan);
    const work = (): Promise<Judgement> => judgeResult(task, result, run, baseline);
    this.baselines.failing[result.exitCode === 0 ? 'delete' : 'add'](task);
    if (result.exitCode === 0) return work();
    // That run is not worth it for a package that may only echo the failure of one that it depends on.
    if (run.failFast && (task.packages?.length ?? 0) > 1 && baseline && !baseline.storedEvidence(task, result)) {
      await this.upstreams.get(task);
      await nextTurn();
      if (this.failFast.outdates(task)) return 'outdated';
    }
    await awaitEarlyRun('judge', task, run);
    return (await whileMarked('judge', task, run, work)) ?? 'cancelled';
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
    if (result && this.isOutdated(result)) return undefined;
    if (result) memory?.touch();
    return result?.log && !keepFresh(result.log) ? undefined : result;
  }

  /** Whether a stored failure can be passed on without running the check again. */
  private isCurrent(task: Task, { time, ms, confirmed }: Result): boolean {
    if (time >= this.run.askedAt || time - ms > (this.run.quietSince ?? Number.POSITIVE_INFINITY)) return true;
    return confirmed !== undefined && Date.now() - time < confirmedMs && confirmed === outputsStamp(task, this.run);
  }

  private compareWithStored(execution: Execution, stored: Result): void {
    const { task, key, result } = execution;
    const ignoredFiles = outputsStamp(task, this.run);
    const history = historyOf(task, this.run).read();
    if (result.exitCode !== 0) execution.result = { ...result, confirmed: ignoredFiles };
    // If an ignored file or a file outside its inputs has changed, that may have been the repair.
    else if (stored.tree === result.tree && history?.outputs?.stamp === ignoredFiles && history.failedInCopy !== key)
      this.run.warn({ kind: 'flaky', label: task.label });
  }

  /** Runs a reused build after all, unless what lies on disk is what its last run left, from these same inputs. */
  private refresh(build: Task): Promise<Execution | Skip | undefined> {
    const check = async (): Promise<Execution | Skip | undefined> => {
      const key = this.keyOf(build);
      if (this.launcher.runOf(build) || key === undefined) return this.launcher.runOf(build);
      if (await this.join(build)) return 'outdated';
      const { outputs } = historyOf(build, this.run).read() ?? {};
      if (this.launcher.placeOf(build) || outputs?.key !== key || outputs.stamp !== outputsStamp(build, this.run))
        return this.launch(build);
      this.usedBuilds.add(build);
      if (outputs.stamp === '') this.unseenBuilds.add(build);
      return undefined;
    };
    const refreshed = this.freshBuilds.get(build) ?? check();
    this.freshBuilds.set(build, refreshed);
    return refreshed;
  }

  /** Stores the results, and gives what changed during the runs. */
  async close(warns: boolean): Promise<Recorded> {
    const { run, launcher } = this;
    const executions = [...launcher.executions.values()];
    launcher.dispose();
    if (executions.length === 0 || run.early) return { after: run.now, changes: [] };
    const { recordRuns, warnOfChanges } = await import('./record-runs.ts');
    const ending = recordRuns(executions, run);
    if (warns) warnOfChanges(executions, ending.changes, run);
    // The checks that used a build may have written ignored files beside its output.
    for (const build of this.usedBuilds) {
      const memory = historyOf(build, run);
      const history = launcher.executions.has(build) ? undefined : memory.read();
      if (history?.outputs)
        memory.write({ ...history, outputs: { ...history.outputs, stamp: outputsStamp(build, run) } });
    }
    return ending;
  }
}
