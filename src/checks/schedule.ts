/** The order in which checks run: drift checks in the tree first and alone, the rest side by side, and held heavy ones last. */
import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Check } from '../config/config.ts';
import { onlyAnalyses } from '../ecosystems/scripts.ts';
import { pathsOf } from '../snapshots/trees.ts';
import { watchFiles } from '../snapshots/walk-files.ts';
import { Baselines } from './baseline/index.ts';
import { type CheckRun, knownFailuresOf } from './check-run.ts';
import { FailFast } from './fail-fast.ts';
import { historyOf } from './history.ts';
import { missesOnlyIgnoredFiles } from './missing-files.ts';
import { driftsInTree, type Task, withPredecessors } from './plan.ts';
import { isExcused, isForAgent, isGreen, type Report, ranThrough, reportOn, reportOnCheck } from './report.ts';
import type { Snapshot } from './snapshot.ts';
import { TaskRunner } from './task-runner.ts';

function lookFor(check: Check, path: string, root: string): Report {
  const failed = (state: 'missing' | 'empty' | 'not-a-file'): Report =>
    reportOnCheck(check, { kind: 'file-lookup' }, { status: 'failed', problem: { kind: 'no-file', path, state } });
  try {
    const stats = statSync(join(root, path));
    if (!stats.isFile()) return failed('not-a-file');
    return stats.size === 0 ? failed('empty') : reportOnCheck(check, { kind: 'file-lookup' }, { status: 'passed' });
  } catch {
    return failed('missing');
  }
}

/** A check's reports for each folder in which it runs. */
type Parts = (Report[] | Promise<Report[]>)[];

function blockedBy(earlier: Report[], check: Check): Parts | undefined {
  const blocker = earlier.find((report) => !isGreen(report) && !isExcused(report));
  return blocker && [[reportOnCheck(check, { kind: 'blocked', by: blocker.name }, { status: 'skipped' })]];
}

class Schedule {
  /** The reports so far, by the check's name. */
  readonly started = new Map<string, Promise<Report[]>>();
  /** The working tree as the checks so far have left it. */
  now?: Snapshot;
  private readonly run: CheckRun;
  private readonly baselines: Baselines;
  private readonly failFast: FailFast;

  constructor(run: CheckRun, baselines: Baselines) {
    this.run = run;
    this.now = run.now;
    this.baselines = baselines;
    this.failFast = new FailFast(run);
  }

  async reports(): Promise<Report[]> {
    return (await Promise.all(this.started.values())).flat();
  }

  async runGroup(checks: Check[]): Promise<void> {
    for (const drift of checks.filter(driftsInTree)) {
      await this.runSideBySide(withPredecessors([drift], checks).slice(0, -1));
      await this.runDriftCheck(drift);
    }
    await this.runSideBySide(checks);
  }

  private newRunner(): TaskRunner {
    return new TaskRunner({ ...this.run, now: this.now }, this.baselines, this.failFast);
  }

  private announce(reports: Report[]): Report[] {
    for (const report of reports) {
      this.failFast.note(report);
      this.run.onReport?.(report);
    }
    return reports;
  }

  private async reportsOf(names: readonly string[]): Promise<Report[]> {
    return (await Promise.all(names.map((name) => this.started.get(name) ?? []))).flat();
  }

  /**
   * In its copy, an early run is in nobody's way, and need only wait for the checks whose output it uses. Its first
   * run there takes so long that it would hold back the verdict of the others.
   */
  private hasHeadStart(check: Check, { plan }: TaskRunner): boolean {
    const isWarm = (task: Task): boolean => historyOf(task, this.run).read()?.copy?.verdict === 'passed';
    return this.run.early !== undefined && check.early === 'copy' && plan.tasksOf(check).some(isWarm);
  }

  /** Waits for the check's predecessors. Gives one promise for each folder in which it runs. */
  private async start(check: Check, runner: TaskRunner): Promise<Parts> {
    const hasHeadStart = this.hasHeadStart(check, runner);
    const needed = hasHeadStart
      ? new Set(runner.plan.buildsFor({ check }).map((task) => task.check.name))
      : check.after;
    const earlier = await this.reportsOf([...needed]);
    const parts = blockedBy(earlier, check) ?? this.startTasks(check, earlier, runner);
    if (!hasHeadStart) return parts;
    const ended = Promise.allSettled(parts);
    const blocked = blockedBy(await this.reportsOf(check.after), check);
    if (blocked) await ended;
    return blocked ?? parts;
  }

  private startTasks(check: Check, earlier: Report[], runner: TaskRunner): Parts {
    const { exists } = check;
    if (exists !== undefined) {
      const known = this.run.acceptAll ? 'accepted' : knownFailuresOf(this.run, check.name)[0]?.kind;
      const looked = runner.lookUp(check, (root) => lookFor(check, exists, root));
      return [looked.then((report) => [report.status === 'failed' ? { ...report, known } : report])];
    }

    const isRed = (report: Report): boolean => isExcused(report) && !(report.result && ranThrough(report.result));
    const red = new Set(earlier.filter(isRed).map(({ label }) => label));
    const byFolder = new Map<string, { isBuild: boolean; reports: Promise<Report[]> }>();
    for (const task of runner.plan.tasksOf(check).filter(({ idle }) => idle !== 'no-packages')) {
      const dependencies = task.packages?.flatMap((dir) => byFolder.get(dir) ?? []) ?? [];
      // A package waits for those that it depends on only where they may write something that it reads.
      const reports = Promise.all(dependencies.filter(({ isBuild }) => isBuild).map(({ reports }) => reports))
        .then(() => runner.reports(task, Promise.allSettled(dependencies.map(({ reports }) => reports))))
        .then((each) => each.map((report) => this.afterFailedBuild(report, task, runner, red)));
      byFolder.set(task.folder, { isBuild: runner.plan.builds(task), reports });
    }
    if (byFolder.size > 0) return [...byFolder.values()].map(({ reports }) => reports);
    return [[reportOnCheck(check, { kind: 'no-packages' }, { status: 'unaffected' })]];
  }

  /** What a failed build left behind may be missing or stale, so a check that uses it has not seen the new code. */
  private afterFailedBuild(report: Report, task: Task, runner: TaskRunner, red: Set<string>): Report {
    const lastParts =
      red.size > 0 ? runner.plan.buildsFor(task).flatMap((build) => runner.partsOf(build).slice(-1)) : [];
    if (!lastParts.some(({ label, expansion }) => red.has(label) && !onlyAnalyses(expansion))) return report;
    if (!isForAgent(report)) return { ...report, blindSpot: report.blindSpot ?? 'failed-predecessor' };
    const { status, why, result } = report;
    // For want of that build's files it fails whatever the agent does.
    return status === 'failed' && result && missesOnlyIgnoredFiles(result, this.run.root, task.folder)
      ? reportOn(task, why, { status: 'old', result, blindSpot: 'failed-predecessor' })
      : report;
  }

  private async runSideBySide(checks: Check[]): Promise<void> {
    const runner = this.newRunner();
    // With few cores, a quick check must not queue behind slow ones.
    const usualMs = new Map(checks.map((check) => [check, historyOf({ label: check.name }, this.run).read()?.ms ?? 0]));
    const quickFirst = checks.toSorted((a, b) => (usualMs.get(a) ?? 0) - (usualMs.get(b) ?? 0));
    for (const check of withPredecessors(quickFirst, checks).filter(({ name }) => !this.started.has(name))) {
      const reports = this.start(check, runner).then((parts) =>
        Promise.all(parts.map(async (part) => this.announce(await part))),
      );
      runner.expect(check, reports);
      this.started.set(
        check.name,
        reports.then((parts) => parts.flat()),
      );
    }
    // Even when one throws, no command may be left running.
    await Promise.allSettled(this.started.values());
    this.now = (await runner.close(true)).after;
    await this.reports();
  }

  /** A drift check runs alone, so that every change to the tree is its own. */
  private async runDriftCheck(check: Check): Promise<void> {
    const runner = this.newRunner();
    const watched = this.now ? undefined : watchFiles(this.run.root);
    const reports = (await Promise.all(await this.start(check, runner))).flat();
    const { after, changes } = await runner.close(false);
    this.now = after;
    const files = watched?.() ?? pathsOf(changes);
    const blamed = files.length > 0 && reports.find(({ status }) => status === 'passed' || status === 'old');
    const judged = reports.map(
      (report): Report =>
        report === blamed ? { ...report, status: 'failed', problem: { kind: 'drift', files } } : report,
    );
    this.started.set(check.name, Promise.resolve(this.announce(judged)));
  }
}

/** Gives the reports in the order of the config, and the working tree as the checks left it. */
export async function runInOrder(run: CheckRun): Promise<{ reports: Report[]; after?: Snapshot }> {
  const { config, only, holdHeavy } = run;
  const checks = withPredecessors(
    config.checks.filter(({ name }) => !only || only.includes(name)),
    config.checks,
  );
  const held = checks.filter((check) => holdHeavy && withPredecessors([check], checks).some(({ heavy }) => heavy));
  const baselines = new Baselines();
  const schedule = new Schedule(run, baselines);
  try {
    await schedule.runGroup(checks.filter((check) => !held.includes(check)));
    if (!(await schedule.reports()).some(isForAgent)) await schedule.runGroup(held);
  } finally {
    baselines.dispose();
  }
  const skipped = held.filter(({ name }) => !schedule.started.has(name));
  const reports = [
    ...(await schedule.reports()),
    ...skipped.map((check) => reportOnCheck(check, { kind: 'heavy' }, { status: 'skipped' })),
  ];
  return {
    reports: config.checks.flatMap(({ name }) => reports.filter((report) => report.name === name)),
    after: schedule.now,
  };
}
