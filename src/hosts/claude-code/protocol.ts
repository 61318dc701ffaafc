/** Claude Code's payloads and answers. Codex speaks the same protocol, with tools of its own. */
import type { Abilities, Event, EventData, EventKind, Outcome } from '../../protocol/event.ts';
import { answerWith, carried, jsonLine } from '../answer.ts';
import { blankEvent, kindNamed } from '../event-names.ts';
import { content, lookUp, required, stampOf, text, toolArguments } from '../fields.ts';
import type { Host, Payload, ToolReaders } from '../host.ts';
import { toolCall, underscoredMcp } from '../tool-readers.ts';

/** Claude Code's names, which Codex shares, and under which Cursor and Copilot CLI run Claude Code's hooks. */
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

const failure = 'PostToolUseFailure';

const kindOf = (name: string | undefined): EventKind =>
  name === failure ? 'after-tool' : (kindNamed(claudeEventNames, name) ?? 'unknown');

function eventDataOf(payload: Payload, name: string | undefined, tools: ToolReaders): EventData {
  const kind = kindOf(name);
  const subagent = { id: text(payload.agent_id), type: text(payload.agent_type) };
  const ending = {
    status: 'completed',
    afterFollowUp: typeof payload.stop_hook_active === 'boolean' ? payload.stop_hook_active : undefined,
    reply: content(payload.last_assistant_message),
  } as const;
  switch (kind) {
    case 'session-start': {
      const { source } = payload;
      return {
        kind,
        source: source === 'fork' ? 'resume' : source === 'resume' || source === 'compact' ? source : 'new',
      };
    }
    case 'session-end':
      return { kind, reason: text(payload.reason) };
    case 'prompt':
      return { kind, text: required(payload.prompt, 'the prompt') };
    case 'before-tool':
    case 'after-tool': {
      const call = { name: payload.tool_name, input: toolArguments(payload.tool_input), id: payload.tool_use_id };
      return { kind, tool: toolCall(tools, call, underscoredMcp), ...(name === failure && { failed: true }) };
    }
    case 'stop':
      return { kind, ...ending };
    case 'subagent-start':
      return { kind, subagent };
    case 'subagent-stop':
      return { kind, subagent, ...ending };
    default:
      return { kind: 'unknown' };
  }
}

/** Gemini CLI answers in this form too, except when it denies a tool. */
export function claudeStyleAnswer(
  { deny, followUp, context, note }: Outcome,
  hookEventName: string | undefined,
): object {
  if (deny && hookEventName === claudeEventNames['before-tool']) {
    const hookSpecificOutput = { hookEventName, permissionDecision: 'deny', permissionDecisionReason: deny };
    return { hookSpecificOutput, systemMessage: note };
  }
  return {
    decision: (deny ?? followUp) && 'block',
    reason: deny ?? followUp,
    hookSpecificOutput: context && { hookEventName, additionalContext: context },
    systemMessage: note,
  };
}

export function claudeProtocol(
  tools: ToolReaders,
  abilities: Abilities,
): Pick<Host, 'conversationFields' | 'decode' | 'blank' | 'encode'> {
  return {
    conversationFields: ['session_id'],
    decode(payload, eventName): Event {
      const data = eventDataOf(payload, eventName ?? text(payload.hook_event_name), tools);
      const id = text(payload.agent_id);
      const turn = payload.prompt_id ?? payload.turn_id;
      const replyLength = text(payload.last_assistant_message)?.length;
      return {
        ...data,
        conversation: text(payload.session_id),
        cwd: text(payload.cwd),
        roots: [],
        within: id && !('subagent' in data) ? { id, type: text(payload.agent_type) } : undefined,
        stamp: stampOf(turn, payload.tool_use_id, id, payload.source, payload.stop_hook_active, replyLength),
      };
    },
    blank: (eventName) => blankEvent(kindOf(eventName)),
    encode(outcome, { event, payload }) {
      const sent = carried(outcome, event.kind, abilities);
      const name = payload.hook_event_name === failure ? failure : lookUp<string>(claudeEventNames, event.kind);
      return answerWith(jsonLine(claudeStyleAnswer(sent, name)), outcome, sent);
    },
  };
}
