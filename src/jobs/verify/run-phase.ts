/** Runs a set of checks side by side on one state of the tree, reusing and storing results. */
import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Check } from '../../config/config.ts';
import { pathsOf } from '../../repo/trees.ts';
import { walkFiles, watchFiles } from '../../repo/walk-files.ts';
import { fileNameFor } from '../../state/folders.ts';
import { keepFresh, readResult, writeResult } from '../../state/results.ts';
import type { Baseline } from './baseline.ts';
import { execute } from './execute.ts';
import { type Judgement, judgeResult } from './judge-result.ts';
import { keyOf } from './key.ts';
import { type Landscape, planTasks, type Task, withPredecessors } from './plan.ts';
import { isGreen, type Report, type Result } from './report.ts';
import type { Session } from './session.ts';
import { momentOf } from './turn.ts';

/** The reports so far, by the check's name. */
export type Ledger = Map<string, Promise<Report[]>>;

export function reportOn(
  { check, label, folder }: Pick<Task, 'check' | 'label' | 'folder'>,
  why: string,
  rest: Judgement & Partial<Report>,
): Report {
  return {
    name: check.name,
    label,
    command: check.run,
    folder,
    why,
    reused: false,
    findings: [],
    oldCount: 0,
    showLog: false,
    ...rest,
  };
}

function landscapeOf({ root, trees, base, now, packages, warn }: Session): Landscape {
  let paths: string[] | undefined;
  return {
    paths: () => (paths ??= trees && now ? [...trees.list(now.tree).keys()] : walkFiles(root)),
    get changed() {
      return trees && base && now ? pathsOf(trees.changes(base.tree, now.tree)) : undefined;
    },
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

class Phase {
  private readonly session: Session;
  private readonly baseline?: Baseline;
  private readonly land: Landscape;
  private readonly runs = new Map<string, Promise<Result | undefined>>();
  /** Results to store if the tree turns out not to have moved. */
  private readonly fresh = new Map<string, Result>();

  constructor(session: Session, baseline?: Baseline) {
    this.session = session;
    this.baseline = baseline;
    this.land = landscapeOf(session);
  }

  private keyOf(task: Task): string | undefined {
    const { trees, now, toolchain } = this.session;
    return trees && now && keyOf(task, now, trees, toolchain);
  }

  private predecessorsOf({ check }: Task, land: Landscape): Task[] {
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
          writeResult(session.root, `last-${fileNameFor(task.label)}`, key ?? '');
        return execute(task, { root: session.root, env: session.toolchain.env }, session);
      });
    this.runs.set(task.label, running);
    return running;
  }

  /** A reused predecessor left no output behind. If it last ran on other inputs, what lies in dist/ is from those. */
  private async refreshPredecessors(task: Task): Promise<void> {
    for (const earlier of this.predecessorsOf(task, this.land)) {
      const key = earlier.check.run === undefined || earlier.idle ? undefined : this.keyOf(earlier);
      if (key && (readResult(this.session.root, `last-${fileNameFor(earlier.label)}`) ?? key) !== key)
        await this.execute(earlier, key);
    }
  }

  async report(task: Task): Promise<Report> {
    const { root, useStored, toolchain } = this.session;
    if (task.idle) return reportOn(task, task.idle, { status: 'unaffected' });
    if (task.check.exists !== undefined) return lookFor(task, task.check.exists, root);
    if (toolchain.unusable)
      return reportOn(task, 'there is no Node to run it with', { status: 'broken', message: toolchain.problem });

    const key = this.keyOf(task);
    const found = key && useStored ? readResult<Result>(root, key) : undefined;
    const stored = found?.log && !keepFresh(found.log) ? undefined : found;
    if (!stored) await this.refreshPredecessors(task);
    const result = stored ?? (await this.execute(task, key));
    if (!result) return reportOn(task, 'the time was up before it could start', { status: 'skipped' });

    const earlier = (): Task[] =>
      this.predecessorsOf(task, { ...this.land, changed: undefined }).filter(({ files }) => !files);
    const judgement = await judgeResult({ task, key, result, baseline: this.baseline, earlier }, this.session);
    // A command that was killed (exit code above 128, as when memory runs out) says nothing about the tree.
    if (
      key &&
      !stored &&
      judgement.status !== 'timeout' &&
      judgement.status !== 'broken' &&
      ![129, 130, 137, 143, 128, 127].includes(result.exitCode)
    )
      this.fresh.set(key, result);
    const why = stored
      ? 'its inputs are as when it last ran'
      : !key
        ? 'there is no snapshot to go by'
        : useStored
          ? 'no result is stored for these inputs'
          : 'stored results were ignored';
    return reportOn(task, why, { ...judgement, result, reused: stored !== undefined });
  }

  async reportCheck(check: Check, ledger: Ledger, amend?: (reports: Report[]) => Report[]): Promise<Report[]> {
    const earlier = (await Promise.all(check.after.map((name) => ledger.get(name) ?? []))).flat();
    const blocker = earlier.find((report) => !isGreen(report));
    const tell = (report: Report): Report => {
      this.session.onReport?.(report);
      return report;
    };
    if (blocker)
      return [
        tell(
          reportOn({ check, label: check.name, folder: '.' }, `it runs after "${blocker.name}", which did not pass`, {
            status: 'skipped',
          }),
        ),
      ];
    const reports = new Map<string, Promise<Report>>();
    for (const task of planTasks(check, this.land)) {
      const done = Promise.all(task.waitsFor.map((label) => reports.get(label))).then(() => this.report(task));
      reports.set(task.label, amend ? done : done.then(tell));
    }
    const all = await Promise.all(reports.values());
    return amend ? amend(all).map(tell) : all;
  }

  /** Looks at the tree again. Results are stored only if it is as it was; gives the files that changed otherwise. */
  close(): string[] {
    const { session } = this;
    const { root, trees, now } = session;
    if (!trees || !now || this.runs.size === 0) return [];
    this.runs.clear();
    const after = momentOf(root, trees, session.trace);
    session.now = after;
    if (after?.tree === now.tree && after.installed === now.installed)
      for (const [key, result] of this.fresh) writeResult(root, key, result);
    return after ? pathsOf(trees.changes(now.tree, after.tree)) : [];
  }
}

export async function runPhase(checks: Check[], ledger: Ledger, session: Session, baseline?: Baseline): Promise<void> {
  const phase = new Phase(session, baseline);
  for (const check of checks) ledger.set(check.name, phase.reportCheck(check, ledger));
  await Promise.all(ledger.values());
  phase.close();
}

/** A drift check runs alone, so that every change to the tree is its own. */
export async function runDriftCheck(
  check: Check,
  ledger: Ledger,
  session: Session,
  baseline?: Baseline,
): Promise<void> {
  const phase = new Phase(session, baseline);
  const watched = session.now ? undefined : watchFiles(session.root);
  const withDrift = (reports: Report[]): Report[] => {
    const changed = watched?.() ?? phase.close();
    const ran = reports.find(({ status }) => status === 'passed' || status === 'old');
    if (changed.length === 0 || !ran) return reports;
    const more = changed.length > 30 ? `, and ${changed.length - 30} more` : '';
    const message = `Running it changed ${changed.slice(0, 30).join(', ')}${more}, so these were out of date or edited by hand. Look at the changes and keep them; to get something else, change their source.`;
    return reports.map((report) => (report === ran ? { ...report, status: 'failed', message } : report));
  };
  ledger.set(check.name, phase.reportCheck(check, ledger, withDrift));
  await ledger.get(check.name);
}
