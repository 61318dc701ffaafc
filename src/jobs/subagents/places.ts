/**
 * Counts the subagents that are running. Up to four events tell of one: its tool call, its start, its stop and the
 * call's return. Hosts fire different ones, and not all give ids that tie them together.
 */
import type { Subagent } from '../../protocol/event.ts';

export interface Place {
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

export interface Places {
  list: Place[];
  /** The host has reported a start in this conversation, so a call without one was refused or cancelled. */
  reportsStarts?: boolean;
}

export const placeMinutes = 15;
const unstartedMinutes = 2;

/** Hosts spell one type as generalPurpose and as general-purpose. */
export const typeKey = (type = ''): string => type.toLowerCase().replace(/[\s_-]/g, '');

const inUse = ({ list }: Places): number => list.filter(({ stage }) => stage !== 'stopped').length;

export function expire(places: Places, now: number): void {
  places.list = places.list.filter(({ since, stage }) => {
    const minutes = stage === 'asked' && places.reportsStarts ? unstartedMinutes : placeMinutes;
    return now - since < minutes * 60_000;
  });
}

function release(places: Places, place: Place): void {
  places.list.splice(places.list.indexOf(place), 1);
}

/** The oldest place of that type, or else the oldest. */
const likeliest = (candidates: Place[], type: string | undefined): Place | undefined =>
  candidates.find((place) => place.type === typeKey(type)) ?? candidates[0];

/** Reports whether there was room. */
export function ask(places: Places, { id, type }: Subagent, max: number, now: number): boolean {
  if (id !== undefined && places.list.some((place) => place.call === id && place.stage !== 'stopped')) return true;
  if (inUse(places) >= max) return false;
  places.list.push({ type: typeKey(type), since: now, call: id, calling: true, stage: 'asked' });
  return true;
}

/** Reports whether the subagent has a place: its call's, or a new one if there was room. */
export function start(places: Places, { id, type }: Subagent, max: number, now: number): boolean {
  places.reportsStarts = true;
  const asked = places.list.filter(({ stage }) => stage === 'asked');
  const known = id === undefined ? undefined : places.list.find((place) => place.agent === id || place.call === id);
  const place = known ?? likeliest(asked, type);
  if (place) Object.assign(place, { agent: id, since: now, stage: 'running' });
  else if (inUse(places) >= max) return false;
  else places.list.push({ type: typeKey(type), since: now, agent: id, stage: 'running' });
  return true;
}

export function stop(places: Places, { id, type }: Subagent): void {
  const known = id === undefined ? undefined : places.list.find((place) => place.agent === id || place.call === id);
  // Hosts also report the stops of helpers of their own, which never had a place.
  const candidates = places.list.filter(
    (place) => place.stage === 'running' && (id === undefined || place.agent === undefined),
  );
  const place = known ?? likeliest(candidates, type);
  if (!place) return;
  // Kept until its call returns, or that return would be taken for another subagent's.
  if (place.calling) place.stage = 'stopped';
  else release(places, place);
}

/** A subagent that is still running when its call returns is in the background, and keeps its place. */
export function returned(places: Places, { id, type }: Subagent, failed: boolean): void {
  const open = places.list.filter((place) => place.calling && (id === undefined || place.call === id));
  const sameType = open.filter((place) => id !== undefined || place.type === typeKey(type));
  const order = failed ? ['asked', 'stopped', 'running'] : ['stopped', 'running', 'asked'];
  const [place] = order.flatMap((stage) => sameType.filter((candidate) => candidate.stage === stage));
  if (!place) return;
  if (place.stage === 'running' && !failed) place.calling = false;
  else release(places, place);
}
