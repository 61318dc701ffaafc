/** Once a check has something for the agent, the slow checks that its repair will outdate are not waited for. */
import { operationsBy } from '../ecosystems/harm.ts';
import { pathsOf } from '../snapshots/trees.ts';
import { baseOf, type CheckRun, isInputOf } from './check-run.ts';
import { historyOf } from './history.ts';
import { driftsInTree, type Task } from './plan.ts';
import type { Report } from './report.ts';

/** What ends within this time of a failure is worth the wait, since the agent can then repair both at once. */
const graceMs = 3000;

interface Failure {
  report: Report;
  time: number;
  /** The files that its findings are in. */
  files: string[];
  /** It is in code that the turn left alone, so the same change may have broken other packages too. */
  isKnockOn: boolean;
}

export class FailFast {
  private readonly run: CheckRun;
  private readonly failures: Failure[] = [];
  private readonly listeners = new Set<() => void>();

  constructor(run: CheckRun) {
    this.run = run;
  }

  /** A failure that may be older than the turn may get no repair. */
  note(report: Report): void {
    if (!this.run.failFast || report.status !== 'failed' || report.known || report.doubt) return;
    const { trees, now } = this.run;
    const base = baseOf(this.run, report.name);
    const changed = new Set(trees && base && now ? pathsOf(trees.changes(base.tree, now.tree)) : []);
    const files = [...new Set(report.findings.flatMap(({ file }) => file ?? []))];
    const isKnockOn = files.length === 0 || files.some((file) => !changed.has(file));
    this.failures.push({ report, time: Date.now(), files, isKnockOn });
    for (const listener of this.listeners) listener();
  }

  /** Whether the repair of a failure will outdate the task's result. */
  outdates(task: Task): boolean {
    return this.graceEnd(task) !== undefined;
  }

  /** Whether the task is not worth starting. */
  skips(task: Task): boolean {
    const until = this.graceEnd(task);
    return until !== undefined && Date.now() + this.usualMs(task) > until;
  }

  /** The signal aborts when the task is no longer worth waiting for. */
  async watch<Value>(task: Task, work: (signal: AbortSignal) => Promise<Value>): Promise<Value> {
    const [cancel, started] = [new AbortController(), Date.now()];
    let timer: NodeJS.Timeout | undefined;
    const listener = (): void => {
      const until = timer ? undefined : this.graceEnd(task);
      if (until === undefined || !this.mayBeEnded(task)) return;
      const isSlow = started + this.usualMs(task) > until;
      timer = setTimeout(() => cancel.abort(), isSlow ? 0 : Math.max(0, until - Date.now()));
    };
    this.listeners.add(listener);
    listener();
    try {
      return await work(cancel.signal);
    } finally {
      this.listeners.delete(listener);
      clearTimeout(timer);
    }
  }

  /** Until when the task is waited for. Nothing if no repair will outdate it, or if its findings belong to one list. */
  private graceEnd(task: Task): number | undefined {
    if (this.failures.some(({ report, isKnockOn }) => isKnockOn && report.name === task.check.name)) return undefined;
    const first = this.failures.find(({ report, files }) =>
      files.length > 0 ? files.some((file) => isInputOf(task, file, this.run)) : report.folder === task.folder,
    );
    return first && first.time + graceMs;
  }

  private usualMs(task: Task): number {
    return historyOf(task, this.run).read()?.ms ?? 0;
  }

  /** A generator in the working tree, or a migration, is never left half done. */
  private mayBeEnded({ check, expansion }: Task): boolean {
    return (
      !driftsInTree(check) &&
      expansion.commands.every((command) => operationsBy(command, this.run.scripts).length === 0)
    );
  }
}
