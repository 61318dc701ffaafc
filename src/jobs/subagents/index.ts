/** Which subagents may start, how many at once, and what each is told. */

import { whyHint } from '../../platform/wording.ts';
import { deny } from '../../protocol/decision.ts';
import type { Event, Subagent } from '../../protocol/event.ts';
import type { JobContext, JobResult } from '../../protocol/job.ts';
import type { Reason } from '../../protocol/reason.ts';
import { stores } from '../../state/layout.ts';
import { openStore } from '../../state/store.ts';
import { expire, request, returned, type Slots, slotMinutes, start, stop, typeKey } from './slots.ts';

function subagentOf(event: Event): Subagent | undefined {
  if ('subagent' in event) return event.subagent;
  return 'tool' in event && event.tool.kind === 'subagent' ? { id: event.tool.id, type: event.tool.type } : undefined;
}

/** Reports false when the event needs a slot and none is free. */
function updateSlots(event: Event, subagent: Subagent, max: number, context: JobContext): Promise<boolean> {
  const memory = openStore(stores.subagentSlots, context);
  return memory.locked(() => {
    const slots: Slots = memory.read() ?? { list: [] };
    const now = Date.now();
    let room = true;
    expire(slots, now);
    if (event.kind === 'before-tool') room = request(slots, subagent, max, now);
    else if (event.kind === 'subagent-start') room = start(slots, subagent, max, now);
    else if (event.kind === 'after-tool') returned(slots, subagent, event.failed === true);
    else stop(slots, subagent);
    memory.write(slots);
    return room;
  });
}

function tooMany(max: number): string {
  if (max === 0) return 'This project allows no subagents. Do the work yourself.';
  return `This project allows ${max} subagent${max === 1 ? '' : 's'} at once, and that many are running. Wait for one to finish, or do the work yourself. A slot is freed after ${slotMinutes} minutes at the latest.`;
}

export async function governSubagents(event: Event, context: JobContext): Promise<JobResult> {
  const subagent = subagentOf(event);
  if (!subagent) return {};
  const { deny: deniedTypes, max, context: text } = context.config.subagents;
  const facts = { subagent: subagent.type };
  const refuse = (rule: string, reason: Reason, advice: string): JobResult => ({
    decision: deny(`turngate denied this subagent (${rule}). ${advice}${whyHint(context.id)}`),
    facts: { ...facts, rules: [rule], reason },
  });

  // Where a subagent cannot be refused as it starts, it is only counted, and the log must not say that it was denied.
  const canRefuse = context.abilities.denyAt.includes(event.kind);
  if (canRefuse && subagent.type && deniedTypes.some((type) => typeKey(type) === typeKey(subagent.type))) {
    const advice = `This project does not allow subagents of type "${subagent.type}". Do the work yourself.`;
    return refuse('subagents.deny', { kind: 'subagent-type' }, advice);
  }
  if (max !== undefined && !(await updateSlots(event, subagent, max, context)) && canRefuse)
    return refuse('subagents.max', { kind: 'subagent-limit', max }, tooMany(max));
  const takesContext = event.kind === 'subagent-start' && context.abilities.contextAt.includes(event.kind);
  return { context: takesContext ? text : undefined, facts };
}
