import type { ToolAction } from '../../protocol/event.ts';
import { readClaudeStyleAnswer } from '../claude-code/simulate.ts';
import { text } from '../fields.ts';
import type { Payload } from '../host.ts';
import { asCommand, type HostSimulator, type NamedInput, type SimulatedEvent } from '../simulator.ts';

function toolOf(tool: ToolAction): NamedInput {
  switch (tool.kind) {
    case 'read':
      return tool.paths.length > 1
        ? ['read_many_files', { include: tool.paths }]
        : ['read_file', { file_path: tool.paths[0] }];
    case 'write':
      return ['write_file', { file_path: tool.path, content: tool.content }];
    case 'edit': {
      const { before, after, all } = tool.replacements?.[0] ?? {};
      return ['replace', { file_path: tool.path, old_string: before, new_string: after, allow_multiple: all }];
    }
    case 'search':
      return [
        'grep_search',
        { pattern: 'TODO', dir_path: tool.paths[0], include_pattern: tool.glob, names_only: tool.namesOnly },
      ];
    case 'list':
      return ['list_directory', { dir_path: tool.paths[0] }];
    case 'fetch':
      return ['web_fetch', { prompt: `Sum up ${tool.urls.join(' and ')}` }];
    case 'mcp':
      return [`mcp_${tool.server}_${tool.tool}`, {}];
    case 'subagent':
      return ['invoke_agent', { agent_name: tool.type, prompt: 'Look around.' }];
    case 'other':
      return tool.readOnly ? ['write_todos', { todos: [] }] : ['save_memory', { fact: 'A fact.' }];
    case 'shell':
      return ['run_shell_command', { command: tool.command, dir_path: tool.cwd, is_background: tool.background }];
    default:
      return ['run_shell_command', { command: asCommand(tool) }];
  }
}

function fieldsOf(event: SimulatedEvent): Payload {
  if ('tool' in event) {
    const { tool } = event;
    const [tool_name, tool_input] = toolOf(tool);
    const response = { llmContent: '', returnDisplay: '', error: event.failed ? { message: 'It failed.' } : undefined };
    return {
      tool_name,
      tool_input,
      tool_response: event.kind === 'after-tool' ? response : undefined,
      mcp_context: tool.kind === 'mcp' ? { server_name: tool.server, tool_name: tool.tool } : undefined,
    };
  }
  if (event.kind === 'stop') return { prompt: 'Do the task.', prompt_response: event.reply, stop_hook_active: false };
  if (event.kind === 'session-start') return { source: event.source === 'resume' ? 'resume' : 'startup' };
  if (event.kind === 'session-end') return { reason: event.reason ?? 'exit' };
  return event.kind === 'prompt' ? { prompt: event.text } : {};
}

export default {
  payload: (event, context, eventName) => ({
    session_id: context.conversation,
    transcript_path: context.transcript ?? '',
    cwd: context.cwd,
    hook_event_name: eventName,
    timestamp: new Date(context.time).toISOString(),
    ...fieldsOf(event),
  }),
  read(lines, kind) {
    const answer = lines.at(-1) ?? {};
    const { specific: _, ...outcome } = readClaudeStyleAnswer(answer, kind);
    return kind === 'before-tool' && answer.decision === 'deny' ? { ...outcome, deny: text(answer.reason) } : outcome;
  },
} satisfies HostSimulator;
