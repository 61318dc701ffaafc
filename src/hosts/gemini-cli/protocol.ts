import type { Event, EventData, EventKind, ToolAction } from '../../protocol/event.ts';
import { kindNamed } from '../event-names.ts';
import { content, isRecord, required, stampOf, text, texts, toolArguments } from '../fields.ts';
import type { Payload, ToolReaders } from '../host.ts';
import {
  edit,
  findFiles,
  leftRunning,
  list,
  platformShell,
  prefixedMcp,
  read,
  readOnlyTools,
  searchIn,
  subagent,
  toolCall,
  write,
} from '../tool-readers.ts';
import { lastRecords } from '../transcript.ts';

/** `PreCompress` is left out: it fires before every model request, not only when the history is compressed. */
export const eventNames = {
  'session-start': 'SessionStart',
  prompt: 'BeforeAgent',
  'before-tool': 'BeforeTool',
  'after-tool': 'AfterTool',
  stop: 'AfterAgent',
  'session-end': 'SessionEnd',
} as const;

export const kindOf = (name: string | undefined): EventKind => kindNamed(eventNames, name) ?? 'unknown';

export const tools: ToolReaders = {
  run_shell_command: platformShell,
  read_file: read,
  read_many_files: (input) => ({ kind: 'read', paths: [input.include, input.paths].flatMap(texts) }),
  write_file: write,
  replace: edit,
  grep_search: (input) => searchIn(input, 'content'),
  search_file_content: (input) => searchIn(input, 'content'),
  glob: findFiles,
  list_directory: list,
  // The addresses stand in a sentence.
  web_fetch: (input) => ({ kind: 'fetch', urls: [input.url, input.prompt].flatMap(texts).flatMap(urlsIn) }),
  invoke_agent: subagent,
  ...readOnlyTools('write_todos', 'ask_user', 'google_web_search', 'complete_task', 'update_topic', 'activate_skill'),
  ...readOnlyTools('enter_plan_mode', 'exit_plan_mode', 'list_background_processes', 'read_background_output'),
};

function urlsIn(sentence: string): string[] {
  return (sentence.match(/https?:\/\/[^\s<>"']+/gi) ?? []).map((url) => url.replace(/[.,;:!?)]{1,8}$/, ''));
}

function mcpTool(name: string, known: unknown): ToolAction | undefined {
  if (isRecord(known)) return { kind: 'mcp', server: text(known.server_name), tool: text(known.tool_name) ?? name };
  return prefixedMcp(name);
}

/** A headless run puts the hooks' own start context in front of what the person wrote. */
function withoutHookContext(prompt: string): string {
  const closing = '</hook_context>';
  const end = prompt.startsWith('<hook_context>') ? prompt.indexOf(closing) : -1;
  return end < 0 ? prompt : prompt.slice(end + closing.length).replace(/^\n{1,2}/, '');
}

/** The payload joins all replies of the turn. The transcript tells where the last one begins. */
function lastReply(joined: string, transcript: string | undefined): string {
  if (joined === '[no response text]') return '';
  const last = text(lastRecords(transcript).find((record) => record.type === 'gemini')?.content)?.trim();
  return last && joined.trimEnd().endsWith(last) ? last : joined;
}

function eventDataOf(payload: Payload, kind: EventKind): EventData {
  switch (kind) {
    case 'session-start':
      return { kind, source: payload.source === 'resume' ? 'resume' : 'new' };
    case 'session-end':
      return { kind, reason: text(payload.reason) };
    case 'prompt':
      return { kind, text: withoutHookContext(required(payload.prompt, 'the prompt')) };
    case 'before-tool':
    case 'after-tool': {
      const call = { name: payload.tool_name, input: toolArguments(payload.tool_input) };
      const tool = toolCall(tools, call, (name) => mcpTool(name, payload.mcp_context));
      const { error, llmContent } = isRecord(payload.tool_response) ? payload.tool_response : {};
      const isRunning = /^(Background PIDs: \d|Command (is running in|moved to) background)/m.test(
        text(llmContent) ?? '',
      );
      return { kind, tool: leftRunning(tool, isRunning), ...(Boolean(error) && { failed: true }) };
    }
    case 'stop': {
      // `stop_hook_active` is false again as soon as the agent has used a tool, so it says nothing about repairs.
      const joined = content(payload.prompt_response);
      const findReply = joined === undefined ? undefined : () => lastReply(joined, text(payload.transcript_path));
      return { kind, status: 'completed', findReply };
    }
    default:
      return { kind: 'unknown' };
  }
}

export function decode(payload: Payload, eventName?: string): Event {
  return {
    ...eventDataOf(payload, kindOf(eventName ?? text(payload.hook_event_name))),
    conversation: text(payload.session_id),
    cwd: text(payload.cwd),
    roots: [],
    stamp: stampOf(payload.timestamp),
  };
}
