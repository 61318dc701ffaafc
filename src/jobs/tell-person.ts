import type { Abilities, EventKind } from '../protocol/event.ts';
import type { JobResult } from '../protocol/job.ts';

export const throughAgent = (note: string): string =>
  `Pass this note on to the person, and do not act on it yourself:\n${note}`;

/** Gets notes to the person at this event: directly where the host shows them, otherwise through the agent. */
export function tellPerson(notes: readonly string[], at: EventKind, abilities: Abilities): JobResult {
  if (notes.length === 0) return {};
  const note = notes.map((text) => `turngate: ${text}`).join('\n');
  if (abilities.noteAt.includes(at)) return { note };
  return { context: throughAgent(note) };
}
