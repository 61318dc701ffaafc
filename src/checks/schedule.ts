/** The order in which checks run: drift checks first and alone, the rest side by side, and held heavy ones last. */
import type { Check } from '../config/config.ts';
import { watchFiles } from '../snapshots/walk-files.ts';
import { Baseline } from './baseline/index.ts';
import type { CheckRun } from './check-run.ts';
import { withPredecessors } from './plan.ts';
import { isForAgent, isGreen, type Report, skippedReport } from './report.ts';
import type { Snapshot } from './snapshot.ts';
import { TaskRunner } from './task-runner.ts';

class Schedule {
  /** The reports so far, by the check's name. */
  readonly started = new Map<string, Promise<Report[]>>();
  /** The working tree as the checks so far have left it. */
  now?: Snapshot;
  private readonly run: CheckRun;
  private readonly baseline?: Baseline;

  constructor(run: CheckRun, baseline?: Baseline) {
    this.run = run;
    this.now = run.now;
    this.baseline = baseline;
  }

  async reports(): Promise<Report[]> {
    return (await Promise.all(this.started.values())).flat();
  }

  async runGroup(checks: Check[]): Promise<void> {
    for (const drift of checks.filter((check) => check.drift)) {
      await this.runSideBySide(withPredecessors([drift], checks).slice(0, -1));
      await this.runDriftCheck(drift);
    }
    await this.runSideBySide(checks);
  }

  private newRunner(): TaskRunner {
    return new TaskRunner({ ...this.run, now: this.now }, this.baseline);
  }

  private announce(report: Report): Report {
    this.run.onReport?.(report);
    return report;
  }

  /** Waits for the check's predecessors. Gives one promise for each folder in which it runs. */
  private async start(check: Check, runner: TaskRunner): Promise<Promise<Report>[]> {
    const earlier = (await Promise.all(check.after.map((name) => this.started.get(name) ?? []))).flat();
    const blocker = earlier.find((report) => !isGreen(report));
    if (blocker) return [Promise.resolve(skippedReport(check, { kind: 'blocked', by: blocker.name }))];
    const reports = new Map<string, Promise<Report>>();
    for (const task of runner.plan(check)) {
      const dependencies = Promise.all(task.waitsFor.map((label) => reports.get(label)));
      reports.set(
        task.label,
        dependencies.then(() => runner.report(task)),
      );
    }
    return [...reports.values()];
  }

  private async runSideBySide(checks: Check[]): Promise<void> {
    const runner = this.newRunner();
    for (const check of checks.filter(({ name }) => !this.started.has(name))) {
      const reports = this.start(check, runner).then((each) =>
        Promise.all(each.map(async (report) => this.announce(await report))),
      );
      this.started.set(check.name, reports);
    }
    // Even when one throws, no command may be left running.
    await Promise.allSettled(this.started.values());
    await this.reports();
    this.now = runner.close().after;
  }

  /** A drift check runs alone, so that every change to the tree is its own. */
  private async runDriftCheck(check: Check): Promise<void> {
    const runner = this.newRunner();
    const watched = this.now ? undefined : watchFiles(this.run.root);
    const reports = await Promise.all(await this.start(check, runner));
    const { after, changed } = runner.close();
    this.now = after;
    const files = watched?.() ?? changed;
    const blamed = files.length > 0 && reports.find(({ status }) => status === 'passed' || status === 'old');
    const judged = reports.map(
      (report): Report =>
        report === blamed ? { ...report, status: 'failed', problem: { kind: 'drift', files } } : report,
    );
    this.started.set(check.name, Promise.resolve(judged.map((report) => this.announce(report))));
  }
}

/** Gives the reports in the order of the config, and the working tree as the checks left it. */
export async function runInOrder(run: CheckRun): Promise<{ reports: Report[]; after?: Snapshot }> {
  const { config, only, holdHeavy, trees, base } = run;
  const checks = withPredecessors(
    config.checks.filter(({ name }) => !only || only.includes(name)),
    config.checks,
  );
  const held = checks.filter((check) => holdHeavy && withPredecessors([check], checks).some(({ heavy }) => heavy));
  const baseline = trees && base && new Baseline(run, trees, base);
  const schedule = new Schedule(run, baseline);
  try {
    await schedule.runGroup(checks.filter((check) => !held.includes(check)));
    if (!(await schedule.reports()).some(isForAgent)) await schedule.runGroup(held);
  } finally {
    baseline?.dispose();
  }
  const skipped = held.filter(({ name }) => !schedule.started.has(name));
  const reports = [...(await schedule.reports()), ...skipped.map((check) => skippedReport(check, { kind: 'heavy' }))];
  return {
    reports: config.checks.flatMap(({ name }) => reports.filter((report) => report.name === name)),
    after: schedule.now,
  };
}
