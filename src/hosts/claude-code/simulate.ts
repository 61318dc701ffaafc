import type { EventKind, Outcome, ToolAction } from '../../protocol/event.ts';
import { isRecord, text } from '../fields.ts';
import type { Payload } from '../host.ts';
import {
  asCommand,
  type HostSimulator,
  isStop,
  type NamedInput,
  type SimulatedEvent,
  type SimulationContext,
} from '../simulator.ts';

function toolOf(tool: ToolAction): NamedInput {
  switch (tool.kind) {
    case 'shell':
      return [tool.dialect ? 'PowerShell' : 'Bash', { command: tool.command, run_in_background: tool.background }];
    case 'read':
      return ['Read', { file_path: tool.paths[0] }];
    case 'write':
      return ['Write', { file_path: tool.path, content: tool.content }];
    case 'edit': {
      const { before, after, all = false } = tool.replacements?.[0] ?? {};
      return ['Edit', { file_path: tool.path, old_string: before, new_string: after, replace_all: all }];
    }
    case 'search':
      return [
        'Grep',
        { pattern: 'TODO', path: tool.paths[0], glob: tool.glob, output_mode: tool.namesOnly ? undefined : 'content' },
      ];
    case 'fetch':
      return ['WebFetch', { url: tool.urls[0], prompt: 'Sum it up.' }];
    case 'mcp':
      return [`mcp__${tool.server}__${tool.tool}`, {}];
    case 'subagent':
      return ['Agent', { description: 'Look around', prompt: 'Look around.', subagent_type: tool.type }];
    case 'other':
      return tool.readOnly ? ['TodoWrite', { todos: [] }] : ['Skill', { skill: 'release' }];
    default:
      return ['Bash', { command: asCommand(tool) }];
  }
}

const tasks = (type: string, length = 0): Payload[] =>
  Array.from({ length }, (_, index) => ({ id: `${type}-task-${index}`, type, status: 'running', description: 'Work' }));

function fieldsOf(
  event: SimulatedEvent,
  context: SimulationContext,
  toolOf: (tool: ToolAction) => NamedInput,
): Payload {
  if ('tool' in event) {
    const [tool_name, tool_input] = toolOf(event.tool);
    const result = event.failed
      ? { hook_event_name: 'PostToolUseFailure', error: 'It failed.' }
      : { tool_response: {} };
    const cwd = (event.tool.kind === 'shell' && event.tool.cwd) || context.cwd;
    return { cwd, tool_name, tool_input, tool_use_id: context.call, ...(event.kind === 'after-tool' && result) };
  }
  if ('status' in event)
    return {
      stop_hook_active: Boolean(event.loopCount),
      last_assistant_message: event.reply,
      background_tasks: [...tasks('subagent', event.subagentsAtWork), ...tasks('shell', event.backgroundShells)],
    };
  if (event.kind === 'session-start') return { source: event.source === 'new' ? 'startup' : event.source };
  if (event.kind === 'session-end') return { reason: event.reason ?? 'other' };
  if (event.kind !== 'prompt') return {};
  return { prompt: event.fromHost ? `<task-notification>\n${event.text}\n</task-notification>` : event.text };
}

/** Reads the answer that Claude Code, Codex and Gemini CLI share, except for the denial of a tool. */
export function readClaudeStyleAnswer(answer: Payload, kind: EventKind): Outcome & { specific: Payload } {
  const specific = isRecord(answer.hookSpecificOutput) ? answer.hookSpecificOutput : {};
  const reason = answer.decision === 'block' ? text(answer.reason) : undefined;
  return {
    deny: kind === 'prompt' ? reason : undefined,
    followUp: isStop(kind) ? reason : undefined,
    context: text(specific.additionalContext),
    note: text(answer.systemMessage),
    specific,
  };
}

export function readPermission({ permissionDecision: decision, permissionDecisionReason: reason }: Payload): Outcome {
  return decision === 'deny' || decision === 'ask' ? { [decision]: text(reason) } : {};
}

/** Codex differs only in its tools and in what it calls the turn. */
export function claudeStyleSimulator(turnKey: string, toolOf: (tool: ToolAction) => NamedInput): HostSimulator {
  return {
    payload(event, context, eventName) {
      const agent = 'subagent' in event ? event.subagent : context.within;
      return {
        session_id: context.conversation,
        transcript_path: context.transcript ?? null,
        cwd: context.cwd,
        [turnKey]: event.kind === 'session-start' ? undefined : context.turn,
        permission_mode: context.readOnly ? 'plan' : 'default',
        agent_id: agent?.id,
        agent_type: agent?.type,
        hook_event_name: eventName,
        ...fieldsOf(event, context, toolOf),
      };
    },
    read(lines, kind) {
      const { specific, ...outcome } = readClaudeStyleAnswer(lines.at(-1) ?? {}, kind);
      return kind === 'before-tool' ? { ...outcome, ...readPermission(specific) } : outcome;
    },
  };
}

export default claudeStyleSimulator('prompt_id', toolOf);
