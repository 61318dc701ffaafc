/** What a stop reads from the conversation's memory, and what it leaves there. */

import type { Snapshot } from '../checks/snapshot.ts';
import type { EventOf } from '../protocol/event.ts';
import type { JobContext } from '../protocol/job.ts';
import type { Memory } from '../state/store.ts';
import { type Loop, loopMemory, type Turn, turnMemory } from './memory.ts';
import { currentLoop } from './repair-loop.ts';

export type Stop = EventOf<'stop' | 'subagent-stop'>;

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

  /** For a start tree that can no longer be read. */
  forgetStart(): void {
    this.turn.start = this.turn.base = undefined;
  }

  /** Reports whether the count could be stored. */
  sendBack(loop: Loop): boolean {
    return this.loops.write(loop);
  }

  keepOpen(end: Snapshot | undefined): void {
    this.turns?.write({ ...this.turn, open: true, end: end?.tree });
  }

  /** Unless the turn is `settled`, what the agent did in it stays its own in the turns to come. */
  close(end: Snapshot | undefined, settled: boolean, repairs = 0): void {
    const { turn, event } = this;
    // Should the agent go on without a prompt, this is where its next turn starts.
    const start = turn.start && end;
    this.turns?.write({
      open: false,
      start,
      base: settled ? start : turn.base,
      end: end?.tree,
      abandonedFailures: turn.abandonedFailures,
    });
    if (this.hadLoop || repairs > 0 || event.loopCount) this.loops.write({ repairs, hostCount: event.loopCount });
  }
}
