import type { Event, EventData, EventKind } from '../protocol/event.ts';
import { lookUp } from './fields.ts';
import type { Host } from './host.ts';

/** Claude Code's names, which Codex shares, and under which Cursor and Copilot CLI run Claude Code's lines. */
export const claudeEventNames = {
  'session-start': 'SessionStart',
  prompt: 'UserPromptSubmit',
  'before-tool': 'PreToolUse',
  'after-tool': 'PostToolUse',
  'subagent-start': 'SubagentStart',
  'subagent-stop': 'SubagentStop',
  stop: 'Stop',
  'session-end': 'SessionEnd',
} as const;

export const kindsIn = (names: Host['eventNames']): EventKind[] => Object.keys(names) as EventKind[];

export function kindNamed(names: Host['eventNames'], name: string | undefined): EventKind | undefined {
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
