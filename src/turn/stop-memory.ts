/** What a stop reads from the conversation's memory, and what it leaves there. */

import type { Snapshot } from '../checks/snapshot.ts';
import type { EventOf } from '../protocol/event.ts';
import type { JobContext } from '../protocol/job.ts';
import type { Memory } from '../state/store.ts';
import { type Loop, loopMemory, type Turn, turnMemory } from './turn.ts';

export type Stop = EventOf<'stop' | 'subagent-stop'>;

/** The loop as it stands at this stop, from turngate's own count and the host's. */
function currentLoop({ afterFollowUp, loopCount = 0 }: Stop, stored: Loop | undefined): Loop {
  const earlier = stored?.hostCount ?? 0;
  const hostCount = loopCount >= earlier ? earlier : 0;
  // A turn that was closed and goes on without a prompt is a new one, unless it is some hook's follow-up.
  const loop = stored && (stored.pending || afterFollowUp !== false) ? stored : { repairs: 0 };
  return { ...loop, hostCount, repairs: Math.max(loop.repairs, loopCount - hostCount) };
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
    this.turn = turns.read() ?? { open: false, told: [] };
    this.turns = event.kind === 'stop' ? turns : undefined;
    this.loops = loopMemory(event.conversation, context, event.kind === 'stop' ? undefined : (event.subagent.id ?? ''));
    const stored = this.loops.read();
    this.hadLoop = stored !== undefined;
    this.loop = currentLoop(event, stored);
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
      told: turn.told,
      endured: turn.endured,
    });
    if (this.hadLoop || repairs > 0 || event.loopCount) this.loops.write({ repairs, hostCount: event.loopCount });
  }
}
