import type { ToolAction } from '../../protocol/event.ts';
import { text } from '../fields.ts';
import type { Payload } from '../host.ts';
import {
  asPatch,
  type HostSimulator,
  isStop,
  type NamedInput,
  type SimulatedEvent,
  type SimulationContext,
} from '../simulator.ts';

function toolOf(tool: ToolAction, cwd: string): NamedInput {
  switch (tool.kind) {
    case 'shell':
      return ['Shell', { command: tool.command, cwd, timeout: 30_000 }];
    case 'read':
      return ['Read', { file_path: tool.paths[0] }];
    case 'write':
      return ['Write', { file_path: tool.path, content: tool.content }];
    case 'edit': {
      const { before, after, all } = tool.replacements?.[0] ?? {};
      return ['StrReplace', { path: tool.path, old_string: before, new_string: after, replace_all: all }];
    }
    case 'patch':
      return ['ApplyPatch', { patch: asPatch(tool) }];
    case 'delete':
      return ['Delete', { file_path: tool.path }];
    case 'search':
      return [
        'Grep',
        {
          pattern: 'TODO',
          file_path: tool.paths[0],
          glob: tool.glob,
          output_mode: tool.namesOnly ? 'files_with_matches' : 'content',
        },
      ];
    case 'list':
      return ['List', { file_path: tool.paths[0], ignore: [] }];
    case 'fetch':
      return ['Fetch', { url: tool.urls[0] }];
    case 'mcp':
      return [`MCP:${tool.tool}`, {}];
    case 'subagent':
      return ['Task', { description: 'Look around', prompt: 'Look around.', subagent_type: tool.type }];
    default:
      return tool.readOnly ? ['ReadLints', {}] : ['ComputerUse', {}];
  }
}

function fieldsOf(event: SimulatedEvent, context: SimulationContext): Payload {
  if ('tool' in event) {
    // Only a shell call has a folder, and it is empty unless the model named one.
    const cwd =
      event.tool.kind === 'shell' ? (event.tool.cwd ?? (context.cwd === context.root ? '' : context.cwd)) : undefined;
    const [tool_name, tool_input] = toolOf(event.tool, cwd ?? '');
    const result = event.failed
      ? { hook_event_name: 'postToolUseFailure', error_message: 'It failed.', failure_type: 'error' }
      : { tool_output: '{}' };
    return { tool_name, tool_input, tool_use_id: context.call, cwd, ...(event.kind === 'after-tool' && result) };
  }
  if ('status' in event) return { status: event.status, loop_count: event.loopCount ?? 0 };
  if (event.kind === 'prompt')
    return { prompt: event.text, attachments: [], composer_mode: context.readOnly ? 'ask' : 'agent' };
  if ('text' in event) return { text: event.text };
  if (event.kind === 'file-edited') return { file_path: event.path, edits: [] };
  if (event.kind === 'session-end') return { reason: event.reason ?? 'completed', duration_ms: event.durationMs };
  return event.kind === 'compaction' ? { trigger: 'auto' } : {};
}

export default {
  payload: (event, context, eventName) => ({
    conversation_id: context.within?.id ?? context.conversation,
    generation_id: context.turn,
    model: 'default',
    hook_event_name: eventName,
    cursor_version: '3.29.9',
    workspace_roots: [context.root],
    user_email: null,
    transcript_path: context.transcript ?? null,
    parent_tool_call_id: context.within?.id,
    ...('subagent' in event && {
      subagent_id: event.subagent.id,
      subagent_type: event.subagent.type,
      parent_conversation_id: context.conversation,
    }),
    ...fieldsOf(event, context),
  }),
  read(lines, kind) {
    const answer = lines.at(-1) ?? {};
    const refused = kind === 'prompt' ? answer.continue === false : answer.permission === 'deny';
    return {
      deny: refused ? text(answer.user_message) : undefined,
      followUp: isStop(kind) ? text(answer.followup_message) : undefined,
      context: text(answer.additional_context),
      note: kind === 'compaction' ? text(answer.user_message) : undefined,
    };
  },
} satisfies HostSimulator;
