/** What a stop reads from the conversation's memory, and what it leaves there. */
import { baseOf } from '../checks/check-run.ts';
import { isForAgent, isGreen, isUnchecked, type KnownFailure, type Report } from '../checks/report.ts';
import type { Snapshot } from '../checks/snapshot.ts';
import type { EventOf } from '../protocol/event.ts';
import type { JobContext } from '../protocol/job.ts';
import { stores } from '../state/layout.ts';
import { type Memory, openStore } from '../state/store.ts';
import { type Loop, loopMemory, type Turn, turnMemory } from './memory.ts';
import { currentLoop } from './repair-loop.ts';

export type Stop = EventOf<'stop' | 'subagent-stop'>;

/** How a stop ended, for the turns to come. */
export interface Ending {
  /** The names of all checks. */
  checks: string[];
  reports: Report[];
  /** The repairs that a turn which goes on without a prompt has already used. */
  repairs?: number;
}

/** A subagent is measured against the turn that it works in, has a loop of its own, and does not end the turn. */
export class StopMemory {
  readonly turn: Turn;
  readonly loop: Loop;
  private readonly event: Stop;
  private readonly turns?: Memory<Turn>;
  private readonly loops: Memory<Loop>;
  private readonly failures: Memory<Record<string, KnownFailure[]>>;
  private readonly hadLoop: boolean;

  constructor(event: Stop, context: JobContext) {
    const turns = turnMemory(event.conversation, context);
    this.event = event;
    this.turn = turns.read() ?? { open: false };
    this.turns = event.kind === 'stop' ? turns : undefined;
    this.loops = loopMemory(event.conversation, context, event.kind === 'stop' ? undefined : (event.subagent.id ?? ''));
    this.failures = openStore(stores.knownFailures, { ...context, conversation: event.conversation });
    const stored = this.loops.read();
    this.hadLoop = stored !== undefined;
    this.loop = currentLoop(stored, event);
  }

  /** For a start tree that can no longer be read. */
  forgetStart(): void {
    this.turn.start = this.turn.carried = undefined;
  }

  knownFailures(): Record<string, KnownFailure[]> | undefined {
    return this.failures.read();
  }

  /** Keeps what is not to be sent a second time, and forgets each failure that is gone. */
  noteFailures(reports: Report[]): void {
    const before = this.failures.read() ?? {};
    const known = new Map(Object.entries(before));
    for (const report of reports) {
      const { label, status, standing, result } = report;
      // The start state of a check that stays carried may be out of reach later.
      if (status === 'old' && result && isUnchecked(report)) known.set(label, [{ kind: 'old', result }]);
      else if (standing) known.set(label, [{ kind: status === 'old' ? 'old' : 'left', result: standing }]);
      else if (status === 'passed' || status === 'old') known.delete(label);
    }
    if (known.size + Object.keys(before).length > 0) this.failures.write(Object.fromEntries(known));
  }

  /** Reports whether the count could be stored. */
  sendBack(loop: Loop): boolean {
    return this.loops.write(loop);
  }

  keepOpen(end: Snapshot | undefined): void {
    this.turns?.write({ ...this.turn, open: true, end: end?.tree, unjudged: false, retry: false });
  }

  /** Ends a turn whose work no check has seen. The next stop runs them all, even if its own turn edits nothing. */
  closeUnjudged(end: Snapshot | undefined): void {
    const { start, carried, unjudged } = this.turn;
    const hasWork = start !== undefined && (start.tree !== end?.tree || start.installed !== end.installed);
    this.write(end, {
      carried: hasWork ? { '': start, ...carried } : carried,
      unjudged: unjudged || hasWork,
    });
  }

  /** A check that is not settled keeps its start state, so that the agent's work is still judged in later turns. */
  close(end: Snapshot | undefined, { checks, reports, repairs }: Ending): void {
    const { start, carried, unchecked: earlier = [] } = this.turn;
    const isSettled = (report: Report): boolean =>
      !isUnchecked(report) && (isGreen(report) || report.status === 'old' || report.known !== undefined);
    const owed = checks.flatMap((check) => {
      const own = reports.filter(({ name }) => name === check);
      const base = baseOf({ base: start, carried }, check);
      const stays = own.length > 0 ? !own.every(isSettled) : base !== start;
      return base && stays ? [[check, base] as const] : [];
    });
    const unchecked = checks.filter((check) => {
      const own = reports.filter(({ name }) => name === check);
      return own.length > 0 ? own.some(isUnchecked) : earlier.includes(check);
    });
    // One more try is enough for a turn that only talks, and none helps while the agent's own failure is in the way.
    const hadEdits = start?.tree !== end?.tree || this.turn.unjudged === true;
    const mayPassNow = reports.some(({ status, known }) => ['skipped', 'broken', 'timeout'].includes(status) && !known);
    const blocked = reports.some((report) => isForAgent(report) && report.status === 'failed');
    this.write(
      end,
      {
        carried: Object.fromEntries(owed),
        unchecked: blocked ? [] : unchecked,
        retry: hadEdits && mayPassNow,
      },
      repairs,
    );
  }

  private write(end: Snapshot | undefined, rest: Partial<Turn>, repairs = 0): void {
    const { turn, event } = this;
    // Should the agent go on without a prompt, this is where its next turn starts.
    this.turns?.write({ open: false, start: turn.start && end, end: end?.tree, unchecked: turn.unchecked, ...rest });
    if (this.hadLoop || repairs > 0 || event.loopCount) this.loops.write({ repairs, hostCount: event.loopCount });
  }
}
