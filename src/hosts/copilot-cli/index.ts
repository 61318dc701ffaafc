import type { Abilities } from '../../protocol/event.ts';
import { answerWith, carried, jsonLine } from '../answer.ts';
import { claudeCode } from '../claude-code/index.ts';
import { blankEvent, kindsIn } from '../event-names.ts';
import type { HostDescriptor } from '../host.ts';
import { decode, eventNames, kindOf, tools } from './protocol.ts';
import { settings } from './settings.ts';

const abilities: Abilities = {
  events: kindsIn(eventNames),
  contextAt: ['session-start', 'prompt', 'after-tool', 'subagent-start'],
  noteAt: ['session-start', 'prompt', 'before-tool', 'after-tool', 'subagent-start', 'subagent-stop', 'stop'],
  maxFollowUp: 11_900,
  maxContext: 10_000,
  maxRepairs: 8,
  stopsDuringSubagents: true,
  reportsCalls: true,
  asks: true,
};

export const copilotCli: HostDescriptor<'copilot-cli'> = {
  id: 'copilot-cli',
  title: 'Copilot CLI',
  order: 5,
  programs: ['copilot'],
  projectVariable: 'COPILOT_PROJECT_DIR',
  credentialPaths: ['.config/github-copilot'],
  offSwitches: { inSettings: [/disableAllHooks\W{1,8}true/gi], inArguments: [] },
  borrowsFrom: [claudeCode],
  // Through Claude Code's entries it sends Claude Code's payload, with a time added and two fields left out.
  recognisedBy: { has: ['timestamp'], lacks: ['permission_mode', 'prompt_id'] },
  conversationFields: ['parentAgentId', 'sessionId', 'session_id'],
  abilities,
  eventNames,
  failureEventName: 'postToolUseFailure',
  tools,
  watchedTools: ['create', 'edit', 'str_replace_editor', 'apply_patch', 'task'],
  otherWritingTools: ['bash', 'write_bash', 'powershell', 'write_powershell', '.+-.+'],
  settings,
  decode,
  blank: (eventName) => blankEvent(kindOf(eventName)),
  encode(outcome, { event }) {
    const sent = carried(outcome, event, abilities);
    const reason = sent.deny ?? sent.ask ?? sent.followUp;
    const answer =
      event.kind === 'before-tool'
        ? { permissionDecision: reason && (sent.ask ? 'ask' : 'deny'), permissionDecisionReason: reason }
        : { decision: reason && 'block', reason, additionalContext: sent.context };
    const progress = sent.note ? jsonLine({ type: 'progress', message: sent.note }) : '';
    return answerWith(progress + jsonLine(answer), outcome, sent);
  },
};
