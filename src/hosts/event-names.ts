import type { Event, EventData, EventKind } from '../protocol/event.ts';
import { lookUp } from './fields.ts';
import type { EventNames } from './host.ts';

export const kindsIn = (names: EventNames): EventKind[] => Object.keys(names) as EventKind[];

export function kindNamed(names: EventNames, name: string | undefined): EventKind | undefined {
  return name === undefined ? undefined : kindsIn(names).find((kind) => names[kind] === name);
}

const blanks: Record<string, Partial<EventData>> = {
  'session-start': { source: 'new' },
  prompt: { text: '' },
  reply: { text: '' },
  thought: { text: '' },
  'before-tool': { tool: { kind: 'other', name: '' } },
  'after-tool': { tool: { kind: 'other', name: '' } },
  'file-edited': { path: '' },
  stop: { status: 'completed' },
  'subagent-start': { subagent: {} },
  'subagent-stop': { subagent: {}, status: 'completed' },
};

export function blankEvent(kind: EventKind): Event {
  return { kind, roots: [], stamp: '', ...lookUp(blanks, kind) } as Event;
}
