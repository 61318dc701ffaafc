/** Claude Code's payloads and answers. Several other hosts speak the same protocol, with tools of their own. */
import type { Abilities, Event, EventData, EventKind, Outcome } from '../../protocol/event.ts';
import { answerWith, carried, jsonLine } from '../answer.ts';
import { blankEvent, kindNamed } from '../event-names.ts';
import { content, isRecord, lookUp, required, stampOf, text, toolArguments } from '../fields.ts';
import type { Caller, Payload, ToolReaders } from '../host.ts';
import { leftRunning, type McpReader, toolCall, underscoredMcp } from '../tool-readers.ts';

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

export const claudeFailureEvent = 'PostToolUseFailure';

const otherSpellings = {
  agentStop: 'Stop',
  userPromptSubmitted: 'UserPromptSubmit',
  beforeSubmitPrompt: 'UserPromptSubmit',
};

/** For a host that runs Copilot CLI's or Cursor's entries as Claude Code's events. */
export const asClaudeEventName = (name: string | undefined): string | undefined =>
  lookUp(otherSpellings, name) ?? name?.replace(/^./, (letter) => letter.toUpperCase());

/** For a host that sends Claude Code's fields in camel case. */
export const withSnakeCaseKeys = (payload: Payload): Payload =>
  Object.fromEntries(
    Object.entries(payload).map(([key, value]) => [key.replace(/[A-Z]/g, '_$&').toLowerCase(), value]),
  );

const kindOf = (name: string | undefined): EventKind =>
  name === claudeFailureEvent ? 'after-tool' : (kindNamed(claudeEventNames, name) ?? 'unknown');

/** A subagent's result, a background command's end and a message from another agent all arrive as prompts. */
const hostsPrompt = /^\s*<(task-notification|subagent_notification|teammate-message|agent-message)[\s>]/;

/** Absent where the payload has no list. A subagent that is stopping is still on it. */
function workInFlight({ background_tasks: tasks, agent_id }: Payload) {
  if (!Array.isArray(tasks)) return {};
  const types = tasks.flatMap((task) => (isRecord(task) && (!agent_id || task.id !== agent_id) ? [task.type] : []));
  const count = (...wanted: unknown[]): number => types.filter((type) => wanted.includes(type)).length;
  return { subagentsAtWork: count('subagent', 'workflow'), backgroundShells: count('shell', 'monitor') };
}

function eventDataOf(
  payload: Payload,
  name: string | undefined,
  tools: ToolReaders,
  abilities: Abilities,
  mcp: McpReader,
): EventData {
  const kind = kindOf(name);
  const subagent = { id: text(payload.agent_id), type: text(payload.agent_type) };
  const ending = {
    status: 'completed',
    afterFollowUp: typeof payload.stop_hook_active === 'boolean' ? payload.stop_hook_active : undefined,
    reply: content(payload.last_assistant_message),
    ...workInFlight(payload),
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
    case 'prompt': {
      const prompt = required(payload.prompt, 'the prompt');
      return { kind, text: prompt, fromHost: payload.source === 'system' || hostsPrompt.test(prompt) || undefined };
    }
    case 'before-tool':
    case 'after-tool': {
      const call = { name: payload.tool_name, input: toolArguments(payload.tool_input), id: payload.tool_use_id };
      const tool = toolCall(tools, call, mcp);
      // In "dontAsk" mode every question is answered with no, and the person never sees it.
      if (kind === 'before-tool')
        return { kind, tool, canAsk: abilities.asks && payload.permission_mode !== 'dontAsk' };
      const movedToBackground = isRecord(payload.tool_response) && 'backgroundTaskId' in payload.tool_response;
      return { kind, tool: leftRunning(tool, movedToBackground), ...(name === claudeFailureEvent && { failed: true }) };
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
  { deny, ask, followUp, context, note }: Outcome,
  hookEventName: string | undefined,
): object {
  if ((deny || ask) && hookEventName === claudeEventNames['before-tool']) {
    const hookSpecificOutput = {
      hookEventName,
      permissionDecision: deny ? 'deny' : 'ask',
      permissionDecisionReason: deny ?? ask,
    };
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
  mcp: McpReader = underscoredMcp,
): Pick<Caller, 'conversationFields' | 'decode' | 'blank' | 'encode'> {
  return {
    conversationFields: ['session_id'],
    decode(payload, eventName): Event {
      const data = eventDataOf(payload, eventName ?? text(payload.hook_event_name), tools, abilities, mcp);
      const id = text(payload.agent_id);
      const turn = payload.prompt_id ?? payload.turn_id;
      const replyLength = text(payload.last_assistant_message)?.length;
      return {
        ...data,
        conversation: text(payload.session_id),
        cwd: text(payload.cwd),
        roots: [],
        within: id && !('subagent' in data) ? { id, type: text(payload.agent_type) } : undefined,
        readOnly: payload.permission_mode === 'plan' || undefined,
        stamp: stampOf(turn, payload.tool_use_id, id, payload.source, payload.stop_hook_active, replyLength),
      };
    },
    blank: (eventName) => blankEvent(kindOf(eventName)),
    encode(outcome, { event, payload }) {
      const sent = carried(outcome, event, abilities);
      const name =
        payload.hook_event_name === claudeFailureEvent
          ? claudeFailureEvent
          : lookUp<string>(claudeEventNames, event.kind);
      return answerWith(jsonLine(claudeStyleAnswer(sent, name)), outcome, sent);
    },
  };
}
