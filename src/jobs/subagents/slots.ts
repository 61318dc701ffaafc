/**
 * Counts the subagents that are running. Up to four events tell of one: its tool call, its start, its stop and the
 * call's return. Hosts fire different ones, and not all give ids that tie them together.
 */
import type { Subagent } from '../../protocol/event.ts';

interface Slot {
  type: string;
  since: number;
  /** The tool call's id. */
  call?: string;
  /** The subagent's own id. */
  agent?: string;
  /** The tool call has not returned yet. */
  calling?: boolean;
  stage: 'asked' | 'running' | 'stopped';
}

export interface Slots {
  list: Slot[];
  /** The host has reported a start in this conversation, so a call without one was refused or cancelled. */
  reportsStarts?: boolean;
}

export const slotMinutes = 15;
const unstartedMinutes = 2;

/** Hosts spell one type as generalPurpose and as general-purpose. */
export const typeKey = (type = ''): string => type.toLowerCase().replace(/[\s_-]/g, '');

const inUse = ({ list }: Slots): number => list.filter(({ stage }) => stage !== 'stopped').length;

export function expire(slots: Slots, now: number): void {
  slots.list = slots.list.filter(({ since, stage }) => {
    const minutes = stage === 'asked' && slots.reportsStarts ? unstartedMinutes : slotMinutes;
    return now - since < minutes * 60_000;
  });
}

function release(slots: Slots, slot: Slot): void {
  slots.list.splice(slots.list.indexOf(slot), 1);
}

/** The oldest slot of that type, or else the oldest. */
const likeliest = (candidates: Slot[], type: string | undefined): Slot | undefined =>
  candidates.find((slot) => slot.type === typeKey(type)) ?? candidates[0];

/** Reports whether there was room. */
export function request(slots: Slots, { id, type }: Subagent, max: number, now: number): boolean {
  if (id !== undefined && slots.list.some((slot) => slot.call === id && slot.stage !== 'stopped')) return true;
  if (inUse(slots) >= max) return false;
  slots.list.push({ type: typeKey(type), since: now, call: id, calling: true, stage: 'asked' });
  return true;
}

/** Reports whether the subagent has a slot: its call's, or a new one if there was room. */
export function start(slots: Slots, { id, type }: Subagent, max: number, now: number): boolean {
  slots.reportsStarts = true;
  const asked = slots.list.filter(({ stage }) => stage === 'asked');
  const known = id === undefined ? undefined : slots.list.find((slot) => slot.agent === id || slot.call === id);
  const slot = known ?? likeliest(asked, type);
  if (slot) Object.assign(slot, { agent: id, since: now, stage: 'running' });
  else if (inUse(slots) >= max) return false;
  else slots.list.push({ type: typeKey(type), since: now, agent: id, stage: 'running' });
  return true;
}

export function stop(slots: Slots, { id, type }: Subagent): void {
  const known = id === undefined ? undefined : slots.list.find((slot) => slot.agent === id || slot.call === id);
  // Hosts also report the stops of internal agents, which never had a slot.
  const candidates = slots.list.filter(
    (slot) => slot.stage === 'running' && (id === undefined || slot.agent === undefined),
  );
  const slot = known ?? likeliest(candidates, type);
  if (!slot) return;
  // Kept until its call returns, or that return would be taken for another subagent's.
  if (slot.calling) slot.stage = 'stopped';
  else release(slots, slot);
}

/** A subagent that is still running when its call returns is in the background, and keeps its slot. */
export function returned(slots: Slots, { id, type }: Subagent, failed: boolean): void {
  const open = slots.list.filter((slot) => slot.calling && (id === undefined || slot.call === id));
  const sameType = open.filter((slot) => id !== undefined || slot.type === typeKey(type));
  const order = failed ? ['asked', 'stopped', 'running'] : ['stopped', 'running', 'asked'];
  const [slot] = order.flatMap((stage) => sameType.filter((candidate) => candidate.stage === stage));
  if (!slot) return;
  if (slot.stage === 'running' && !failed) slot.calling = false;
  else release(slots, slot);
}
