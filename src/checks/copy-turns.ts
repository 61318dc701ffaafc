/**
 * Who may use the kept copy when. What an isolated check writes there is only for the checks that run after it, so any
 * other waits until the copy is idle, and has it cleared.
 */
import type { Check } from '../config/config.ts';
import { type Task, withPredecessors } from './plan.ts';

export interface Turn {
  /** The copy must be made like the working tree again. */
  clears: boolean;
  /** The needed builds whose output the copy does not hold. */
  missing: Task[];
  /** If the task turns out to write nothing, that spares another check a second run of the builds. */
  isWorthWatching: boolean;
  /** The missing builds have run. Until then nobody else gets a turn. */
  built(): void;
  end(outcome: 'not-run' | 'ran' | 'wrote-nothing'): void;
}

interface Request {
  task: Task;
  needs: Task[];
  grant(turn: Turn): void;
}

export class CopyTurns {
  private readonly checks: readonly Check[];
  /** The checks that have no report yet. */
  private readonly open = new Set<Check>();
  private readonly waiting = new Set<Request>();
  private readonly running = new Set<Request>();
  private building?: Request;
  /** The tasks that have run since the copy was last cleared, and the isolated ones whose writes may lie in it. */
  private readonly held = new Set<Task>();
  private readonly writers = new Set<Task>();

  constructor(checks: readonly Check[]) {
    this.checks = checks;
  }

  /** A build's output is kept for this check until it has its report. */
  expect(check: Check, reported: Promise<unknown>): void {
    const close = (): void => {
      this.open.delete(check);
      this.giveTurns();
    };
    this.open.add(check);
    reported.then(close, close);
  }

  /** `needs` are the builds in the copy whose output the task may use, in their order. */
  take(task: Task, needs: Task[]): Promise<Turn> {
    return new Promise((grant) => {
      this.waiting.add({ task, needs, grant });
      this.giveTurns();
    });
  }

  private giveTurns(): void {
    for (const request of this.waiting) if (!this.building && this.fitsIn(request)) this.grant(request);
    if (this.running.size > 0 || this.heirs().some((check) => !this.isHeldUp(check))) return;
    const next = [...this.waiting].find(({ task }) => !this.mustClear(task)) ?? [...this.waiting][0];
    if (!next) return;
    this.grant(next);
    this.giveTurns();
  }

  private lineOf(check: Check): Check[] {
    return withPredecessors([check], this.checks);
  }

  private mustClear({ check }: Task): boolean {
    const line = this.lineOf(check);
    return [...this.writers].some((writer) => !line.includes(writer.check));
  }

  /** Whether it can run beside whatever runs now. The packages of one check are not kept apart. */
  private fitsIn({ task, needs }: Request): boolean {
    if (this.mustClear(task) || needs.some((build) => !this.held.has(build))) return false;
    return !task.check.isolated || [...this.writers].some(({ check }) => check === task.check);
  }

  /** The checks that may still want what the copy holds. */
  private heirs(): Check[] {
    const ran = new Set([...this.held].map(({ check }) => check));
    return [...this.open].filter((check) => this.lineOf(check).some((each) => ran.has(each)));
  }

  /** To keep the copy for a check that itself waits for a turn would be to wait for ever. */
  private isHeldUp(check: Check): boolean {
    const line = this.lineOf(check);
    return [...this.waiting].some(({ task }) => line.includes(task.check));
  }

  private grant(request: Request): void {
    const { task, needs } = request;
    const clears = this.mustClear(task);
    if (clears) for (const tasks of [this.held, this.writers]) tasks.clear();
    const missing = needs.filter((build) => !this.held.has(build));
    for (const each of [...missing, task]) if (each.check.isolated) this.writers.add(each);
    this.waiting.delete(request);
    this.running.add(request);
    if (missing.length > 0) this.building = request;

    const sharesBuild = (line: Check[]): boolean =>
      !line.includes(task.check) && needs.some(({ check }) => line.includes(check));
    const goOn = (): void => {
      if (this.building === request) this.building = undefined;
      this.giveTurns();
    };
    request.grant({
      clears,
      missing,
      isWorthWatching: task.check.isolated === true && [...this.open].some((check) => sharesBuild(this.lineOf(check))),
      built: () => {
        for (const build of missing) this.held.add(build);
        goOn();
      },
      end: (outcome) => {
        this.running.delete(request);
        if (outcome !== 'not-run') this.held.add(task);
        if (outcome === 'wrote-nothing') this.writers.delete(task);
        goOn();
      },
    });
  }
}
