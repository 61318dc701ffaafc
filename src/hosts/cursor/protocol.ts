import type { Event, EventData, EventKind, ToolAction, ToolCall } from '../../protocol/event.ts';
import { claudeEventNames } from '../claude-code/protocol.ts';
import { kindNamed } from '../event-names.ts';
import { content, count, lookUp, required, stampOf, text, texts, toolArguments } from '../fields.ts';
import type { Payload, ToolReaders } from '../host.ts';
import * as readers from '../tool-readers.ts';

export const eventNames = {
  'session-start': 'sessionStart',
  compaction: 'preCompact',
  prompt: 'beforeSubmitPrompt',
  'before-tool': 'preToolUse',
  'file-edited': 'afterFileEdit',
  'after-tool': 'postToolUse',
  'subagent-start': 'subagentStart',
  'subagent-stop': 'subagentStop',
  thought: 'afterAgentThought',
  reply: 'afterAgentResponse',
  stop: 'stop',
  'session-end': 'sessionEnd',
} as const;

/** turngate installs none of these, since `preToolUse` sees the same calls, but a person may have added them. */
const otherNames: Record<string, EventKind> = {
  beforeShellExecution: 'before-tool',
  beforeReadFile: 'before-tool',
  beforeMCPExecution: 'before-tool',
  postToolUseFailure: 'after-tool',
  PreCompact: 'compaction',
};

export const kindOf = (name: string | undefined): EventKind =>
  kindNamed(eventNames, name) ?? lookUp(otherNames, name) ?? kindNamed(claudeEventNames, name) ?? 'unknown';

export const tools: ToolReaders = {
  Shell: readers.platformShell,
  Read: readers.read,
  Write: readers.write,
  StrReplace: readers.edit,
  ApplyPatch: readers.patch,
  Delete: (input) => ({ kind: 'delete', path: readers.pathIn(input) }),
  Grep: (input) => readers.searchIn(input, 'content'),
  List: readers.list,
  Fetch: readers.fetchUrl,
  WebFetch: readers.fetchUrl,
  Task: readers.subagent,
  ...readers.readOnlyTools('ReadLints', 'ListMcpResources', 'WebSearch'),
};

/** On Windows one payload may hold `/c:/a`, `c:\a` and `C:/a`. */
function plainPath(path: string): string {
  const drive = /^\/?([a-z]):[\\/]/i.exec(path);
  return drive ? `${drive[1]?.toUpperCase()}:/${path.slice(drive[0].length).replaceAll('\\', '/')}` : path;
}

function withPlainPaths(fields: Payload): Payload {
  const plain = { ...fields };
  for (const key of ['file_path', 'path', 'cwd', 'working_directory']) {
    const path = text(fields[key]);
    if (path) plain[key] = plainPath(path);
  }
  return plain;
}

const mcpTool = (name: string): ToolAction | undefined =>
  name.startsWith('MCP:') ? { kind: 'mcp', tool: name.slice(4) } : undefined;

function toolOf(payload: Payload, eventName: string | undefined): ToolCall {
  const id = text(payload.tool_use_id);
  const call = (name: unknown, input: Payload): ToolCall => readers.toolCall(tools, { name, input, id }, mcpTool);
  if (eventName === 'beforeShellExecution') return call('Shell', payload);
  if (eventName === 'beforeReadFile') return call('Read', payload);
  if (eventName !== 'beforeMCPExecution')
    return call(payload.tool_name, withPlainPaths(toolArguments(payload.tool_input)));
  const tool = required(payload.tool_name, "the tool's name");
  const input = toolArguments(payload.tool_input);
  return { kind: 'mcp', server: text(payload.mcp_server_name), tool, name: `MCP:${tool}`, id, input };
}

function eventDataOf(payload: Payload, name: string | undefined): EventData {
  const kind = kindOf(name);
  const subagent = { id: text(payload.subagent_id), type: text(payload.subagent_type) };
  const loopCount = count(payload.loop_count);
  const ending = {
    status: payload.status === 'aborted' || payload.status === 'error' ? payload.status : 'completed',
    loopCount,
    afterFollowUp: loopCount === undefined ? undefined : loopCount > 0,
  } as const;
  switch (kind) {
    case 'session-start':
      return { kind, source: 'new' };
    case 'session-end':
      return { kind, reason: text(payload.reason), durationMs: count(payload.duration_ms) };
    case 'prompt':
      return { kind, text: required(payload.prompt, 'the prompt') };
    case 'before-tool':
    case 'after-tool':
      return { kind, tool: toolOf(payload, name), ...(name === 'postToolUseFailure' && { failed: true }) };
    case 'file-edited':
      return { kind, path: readers.pathIn(payload) };
    case 'reply':
      return { kind, text: required(payload.text, 'the reply'), replyKey: text(payload.generation_id) };
    case 'thought':
      return { kind, text: required(payload.text, 'the thought') };
    case 'stop':
      return { kind, ...ending, replyKey: text(payload.generation_id) };
    case 'subagent-start':
      return { kind, subagent };
    case 'subagent-stop':
      return { kind, subagent, ...ending, reply: content(payload.summary) };
    default:
      return { kind };
  }
}

export function decode(raw: Payload, eventName?: string): Event {
  const payload = withPlainPaths(raw);
  const isBareStop = 'status' in payload || 'loop_count' in payload;
  const name = eventName ?? text(payload.hook_event_name) ?? (isBareStop ? 'stop' : undefined);
  const data = eventDataOf(payload, name);
  const parentCall = 'subagent' in data ? undefined : text(payload.parent_tool_call_id);
  const { generation_id, tool_use_id, subagent_id, loop_count, status, context_tokens } = payload;
  return {
    ...data,
    conversation: text(payload.parent_conversation_id) ?? text(payload.conversation_id) ?? text(payload.session_id),
    cwd: text(payload.cwd),
    roots: texts(payload.workspace_roots).map(plainPath),
    within: parentCall ? { id: parentCall } : undefined,
    readOnly: payload.composer_mode === 'ask' || payload.composer_mode === 'plan' || undefined,
    stamp: stampOf(generation_id, tool_use_id, subagent_id, loop_count, status, context_tokens, payload.file_path),
  };
}
