/** From the words and options of `simulate` to the event to simulate. */
import { openSync } from 'node:fs';
import { resolve } from 'node:path';
import { kindNamed } from '../../hosts/event-names.ts';
import { isRecord } from '../../hosts/fields.ts';
import type { Host, Payload } from '../../hosts/host.ts';
import type { SimulatedEvent } from '../../hosts/simulator.ts';
import { suggest } from '../../platform/suggest.ts';
import { readText } from '../../platform/text.ts';
import type { EventKind, ToolAction } from '../../protocol/event.ts';
import { type Invocation, UsageError } from '../command.ts';

/** The events that each option has a meaning for. */
const meantFor: Record<string, EventKind[]> = {
  command: ['before-tool', 'after-tool'],
  read: ['before-tool', 'after-tool'],
  write: ['before-tool', 'after-tool', 'file-edited'],
  subagent: ['before-tool', 'after-tool', 'subagent-start', 'subagent-stop'],
  text: ['prompt', 'reply', 'thought', 'stop', 'subagent-stop'],
};

/** By the host's name for it or by turngate's, which is the same on every host. */
export function kindFromWord(host: Host, word: string): EventKind {
  const kind = kindNamed(host.eventNames, word) ?? host.abilities.events.find((each) => each === word);
  if (kind) return kind;
  const names = [...Object.values(host.eventNames), ...host.abilities.events];
  throw new UsageError(
    `"${word}" is not an event that turngate uses on ${host.title}. ${suggest(word, [...new Set(names)])}`,
  );
}

function toolFrom({ value }: Invocation, kind: EventKind): ToolAction {
  const [command, read, write, type] = ['command', 'read', 'write', 'subagent'].map(value);
  if (read) return { kind: 'read', paths: [resolve(read)] };
  if (type) return { kind: 'subagent', type };
  if (command || (!write && kind === 'before-tool')) return { kind: 'shell', command: command ?? 'git status' };
  return { kind: 'write', path: resolve(write ?? 'simulated-file.txt'), content: 'simulated\n' };
}

export function eventFrom(invocation: Invocation, kind: EventKind): SimulatedEvent {
  const { has, value } = invocation;
  const misplaced = Object.keys(meantFor).find((option) => has(option) && !meantFor[option]?.includes(kind));
  if (misplaced)
    throw new UsageError(`--${misplaced} has no meaning at this event. It is for: ${meantFor[misplaced]?.join(', ')}.`);
  const exclusive = ['command', 'read', 'write', 'subagent', ...(has('payload') ? ['text', 'payload'] : [])].filter(
    has,
  );
  if (exclusive.length > 1) throw new UsageError(`Give --${exclusive[0]} or --${exclusive[1]}, not both.`);

  const subagent = { id: 'simulated-subagent', type: value('subagent') ?? 'explore' };
  const ending = { status: 'completed', loopCount: 0, reply: value('text') ?? 'Done.' } as const;
  switch (kind) {
    case 'session-start':
      return { kind, source: 'new' };
    case 'prompt':
      return { kind, text: value('text') ?? 'Say hello.' };
    case 'reply':
    case 'thought':
      return { kind, text: ending.reply };
    case 'before-tool':
    case 'after-tool':
      return { kind, tool: toolFrom(invocation, kind) };
    case 'file-edited':
      return { kind, path: resolve(value('write') ?? 'simulated-file.txt') };
    case 'stop':
      return { kind, ...ending };
    case 'subagent-start':
      return { kind, subagent };
    case 'subagent-stop':
      return { kind, subagent, ...ending };
    default:
      return { kind };
  }
}

export function payloadIn(file: string): Payload {
  const text = readText(file === '-' ? 0 : openSync(file, 'r'));
  try {
    const payload = JSON.parse(text);
    if (isRecord(payload)) return payload;
  } catch {
    // Reported below, like any other text that is no object.
  }
  throw new UsageError(`--payload: ${file === '-' ? 'stdin' : file} does not hold a JSON object.`);
}
