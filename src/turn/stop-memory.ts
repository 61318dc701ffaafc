/** What a stop reads from the conversation's memory, and what it leaves there. */
import { baseOf } from '../checks/check-run.ts';
import { isForAgent, isUnchecked, type Report } from '../checks/report.ts';
import { isSame, type Snapshot } from '../checks/snapshot.ts';
import type { EventOf } from '../protocol/event.ts';
import type { JobContext } from '../protocol/job.ts';
import type { Memory } from '../state/store.ts';
import type { StartStates } from './changes.ts';
import { type Loop, loopMemory, type Turn, turnMemory } from './memory.ts';
import { currentLoop } from './repair-loop.ts';

export type Stop = EventOf<'stop' | 'subagent-stop'>;

const maxCommits = 200;

/** How a stop ended, for the turns to come. */
export interface Ending {
  /** The names of all checks. */
  checks: string[];
  reports: Report[];
  /** The repairs that a turn which goes on without a prompt has already used. */
  repairs?: number;
  /** The agent was sent each of its failures and has left them, and the person is told. From now on they are old. */
  leftRed?: boolean;
}

/** A subagent is measured against the turn that it works in, has a loop of its own, and does not end the turn. */
export class StopMemory {
  readonly turn: Turn;
  readonly loop: Loop;
  private readonly event: Stop;
  private readonly turns?: Memory<Turn>;
  private readonly loops: Memory<Loop>;
  private readonly hadLoop: boolean;

  constructor(event: Stop, context: JobContext) {
    const turns = turnMemory(event.conversation, context);
    this.event = event;
    this.turn = turns.read() ?? { open: false };
    this.turns = event.kind === 'stop' ? turns : undefined;
    this.loops = loopMemory(event.conversation, context, event.kind === 'stop' ? undefined : (event.subagent.id ?? ''));
    const stored = this.loops.read();
    this.hadLoop = stored !== undefined;
    this.loop = currentLoop(stored, event);
  }

  /** Reports whether the count could be stored. */
  sendBack(loop: Loop): boolean {
    return this.loops.write(loop);
  }

  /** The stop is not the end of the turn, since a subagent is still at work. */
  wait(): void {
    if (this.turn.start) this.turns?.write({ ...this.turn, open: true, waiting: true });
  }

  keepOpen(end: Snapshot | undefined, { base }: StartStates): void {
    const lost = base ? {} : { start: undefined, carried: undefined };
    this.turns?.write({ ...this.turn, ...lost, open: true, end: end?.tree, unjudged: false, retry: false });
  }

  /** Ends a turn whose work the agent has had no verdict on. The next stop runs every check, even without an edit. */
  closeUnjudged(end: Snapshot | undefined, states: StartStates, unjudged = this.turn.unjudged): void {
    const { base, carried } = states;
    const hasWork = base !== undefined && !isSame(base, end);
    this.write(end, states, { carried: hasWork ? { '': base, ...carried } : carried, unjudged: unjudged || hasWork });
  }

  /** A check that is not settled keeps its start state, so that the agent's work is still judged in later turns. */
  close(end: Snapshot | undefined, states: StartStates, { checks, reports, repairs, leftRed }: Ending): void {
    const isSettled = (report: Report): boolean => !isUnchecked(report) && (leftRed || !isForAgent(report));
    const reportsOf = (check: string): Report[] => reports.filter(({ name }) => name === check);
    const owed = checks.flatMap((check) => {
      const base = baseOf(states, check);
      const stays = reportsOf(check).length > 0 ? !reportsOf(check).every(isSettled) : base !== states.base;
      return base && stays ? [[check, base] as const] : [];
    });
    const unchecked = checks.filter((check) =>
      reportsOf(check).length > 0 ? reportsOf(check).some(isUnchecked) : this.turn.unchecked?.includes(check),
    );
    // One more try is enough for a turn that only talks, and none helps while the agent's own failure is in the way.
    const hadEdits = states.base?.tree !== end?.tree || this.turn.unjudged === true;
    const mayPassNow = reports.some(({ status, known }) => ['skipped', 'broken', 'timeout'].includes(status) && !known);
    const blocked = reports.some((report) => isForAgent(report) && report.status === 'failed');
    const rest = {
      carried: Object.fromEntries(owed),
      unchecked: blocked ? [] : unchecked,
      retry: hadEdits && mayPassNow,
    };
    this.write(end, states, rest, repairs);
  }

  private write(end: Snapshot | undefined, { base, authors }: StartStates, rest: Partial<Turn>, repairs = 0): void {
    const { turn, event } = this;
    const commits = [...new Set([...(turn.commits ?? []), ...(authors?.commits ?? [])])].slice(-maxCommits);
    // Should the agent go on without a prompt, this is where its next turn starts.
    this.turns?.write({ open: false, start: base && end, end: end?.tree, unchecked: turn.unchecked, commits, ...rest });
    if (this.hadLoop || repairs > 0 || event.loopCount) this.loops.write({ repairs, hostCount: event.loopCount });
  }
}
