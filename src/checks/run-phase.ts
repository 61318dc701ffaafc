/** Runs checks side by side, each as soon as those that it runs after have passed. */
import type { Check } from '../config/config.ts';
import { listed } from '../platform/wording.ts';
import { watchFiles } from '../snapshots/walk-files.ts';
import type { Baseline } from './baseline/index.ts';
import { isGreen, type Report, skippedReport } from './report.ts';
import type { Session } from './session.ts';
import { TaskRunner } from './task-runner.ts';

/** The reports so far, by the check's name. */
export type Ledger = Map<string, Promise<Report[]>>;

/** One promise for each place where the check runs. */
async function startCheck(check: Check, ledger: Ledger, runner: TaskRunner): Promise<Promise<Report>[]> {
  const earlier = (await Promise.all(check.after.map((name) => ledger.get(name) ?? []))).flat();
  const blocker = earlier.find((report) => !isGreen(report));
  if (blocker) return [Promise.resolve(skippedReport(check, `it runs after "${blocker.name}", which did not pass`))];
  const reports = new Map<string, Promise<Report>>();
  for (const task of runner.plan(check)) {
    reports.set(
      task.label,
      Promise.all(task.waitsFor.map((label) => reports.get(label))).then(() => runner.report(task)),
    );
  }
  return [...reports.values()];
}

function announce(report: Report, session: Session): Report {
  session.onReport?.(report);
  return report;
}

export async function runPhase(checks: Check[], ledger: Ledger, session: Session, baseline?: Baseline): Promise<void> {
  const runner = new TaskRunner(session, baseline);
  for (const check of checks) {
    const started = startCheck(check, ledger, runner);
    ledger.set(
      check.name,
      started.then((reports) => Promise.all(reports.map(async (report) => announce(await report, session)))),
    );
  }
  // Even when one throws, no command may be left running.
  await Promise.allSettled(ledger.values());
  await Promise.all(ledger.values());
  runner.close();
}

/** A drift check runs alone, so that every change to the tree is its own. */
export async function runDriftCheck(
  check: Check,
  ledger: Ledger,
  session: Session,
  baseline?: Baseline,
): Promise<void> {
  const runner = new TaskRunner(session, baseline);
  const watched = session.now ? undefined : watchFiles(session.root);
  const reports = await Promise.all(await startCheck(check, ledger, runner));
  const changed = watched?.() ?? runner.close();
  const blamed = changed.length > 0 && reports.find(({ status }) => status === 'passed' || status === 'old');
  const message = `Running it changed ${listed(changed, 30)}: out of date, or edited by hand. Review the changes and keep them; to get something else, change their source.`;
  const judged = reports.map(
    (report): Report => (report === blamed ? { ...report, status: 'failed', message } : report),
  );
  ledger.set(check.name, Promise.resolve(judged.map((report) => announce(report, session))));
}
