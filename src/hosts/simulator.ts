/** Simulating a host: making up its payloads, and reading answers as it would. No hook loads this. */
import type { EventData, EventKind, Outcome, PatchedFile, Subagent, ToolAction } from '../protocol/event.ts';
import { isRecord, text } from './fields.ts';
import type { Host, Payload } from './host.ts';

/** The event to simulate, in the terms that all hosts share. */
export type SimulatedEvent =
  | Exclude<EventData, { kind: 'before-tool' | 'after-tool' }>
  | { kind: 'before-tool' | 'after-tool'; tool: ToolAction; failed?: boolean };

export interface SimulationContext {
  root: string;
  cwd: string;
  conversation: string;
  /** Names the person's message that the event belongs to. */
  turn: string;
  /** Names the tool call. */
  call: string;
  time: number;
  within?: Subagent;
  /** Plan mode. */
  readOnly?: boolean;
  transcript?: string;
}

/** The default export of `simulate.ts` in a host's folder. */
export interface HostSimulator {
  payload(event: SimulatedEvent, context: SimulationContext, eventName: string): Payload;
  /** The transcript's record of a reply, where the host tells of replies only there. */
  replyRecord?(reply: string): Payload;
  /** `lines` are the JSON lines of stdout; the last is the answer. */
  read(lines: Payload[], kind: EventKind): Outcome;
}

export type NamedInput = [name: string, input: unknown];

const quoted = (word: string): string => (/^[\w./@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** What an agent types where its host has no tool for the job. */
export function asCommand(tool: ToolAction): string {
  const words = (paths: string[]): string => (paths.length > 0 ? paths : ['.']).map(quoted).join(' ');
  if (tool.kind === 'shell') return tool.command;
  if (tool.kind === 'read') return `cat ${words(tool.paths)}`;
  if (tool.kind === 'list') return `ls ${words(tool.paths)}`;
  if (tool.kind === 'delete') return `rm ${quoted(tool.path)}`;
  if (tool.kind === 'fetch') return `curl ${words(tool.urls)}`;
  if (tool.kind !== 'search') return `apply_patch <<'PATCH'\n${asPatch(tool)}PATCH`;
  return `rg ${tool.namesOnly ? '-l ' : ''}${tool.glob ? `-g ${quoted(tool.glob)} ` : ''}TODO ${words(tool.paths)}`;
}

function patchedFiles(tool: ToolAction): PatchedFile[] {
  if (tool.kind === 'write') return [{ path: tool.path, action: 'add', content: tool.content }];
  if (tool.kind === 'edit') return [{ path: tool.path, action: 'update', replacements: tool.replacements }];
  if (tool.kind === 'delete') return [{ path: tool.path, action: 'delete' }];
  return tool.kind === 'patch' ? tool.files : [];
}

export function asPatch(tool: ToolAction): string {
  const marked = (mark: string, lines = ''): string[] =>
    lines === ''
      ? []
      : lines
          .replace(/\n$/, '')
          .split('\n')
          .map((line) => mark + line);
  const body = patchedFiles(tool).flatMap(({ path, action, movedTo, content, replacements = [] }) => [
    `*** ${action[0]?.toUpperCase()}${action.slice(1)} File: ${path}`,
    ...(movedTo ? [`*** Move to: ${movedTo}`] : []),
    ...marked('+', content),
    ...replacements.flatMap(({ before, after }) => ['@@', ...marked('-', before), ...marked('+', after)]),
  ]);
  return ['*** Begin Patch', ...body, '*** End Patch', ''].join('\n');
}

export const isStop = (kind: EventKind): boolean => kind === 'stop' || kind === 'subagent-stop';

export interface SamplePayload {
  /** The host's name for the event. */
  event: string;
  payload: Payload;
}

/** What the host would send; undefined where it has no such event. */
export function samplePayload(
  host: Host,
  simulator: HostSimulator,
  event: SimulatedEvent,
  context: SimulationContext,
): SamplePayload | undefined {
  const eventName = host.eventNames[event.kind];
  if (!eventName) return undefined;
  const payload = JSON.parse(JSON.stringify(simulator.payload(event, context, eventName)));
  return { event: text(payload.hook_event_name) ?? eventName, payload };
}

export function sampleTranscript(simulator: HostSimulator, event: SimulatedEvent): string {
  const record = event.kind === 'stop' && simulator.replyRecord?.(event.reply ?? '');
  return record ? `${JSON.stringify(record)}\n` : '';
}

/** What the host would make of a hook's stdout; undefined if that is no answer at all. */
export function readAnswer(simulator: HostSimulator, kind: EventKind, stdout: string): Outcome | undefined {
  let lines: unknown[];
  try {
    lines = stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  } catch {
    return undefined;
  }
  if (!lines.every(isRecord)) return undefined;
  return Object.fromEntries(Object.entries(simulator.read(lines, kind)).filter(([, part]) => part));
}
