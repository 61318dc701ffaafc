import type { Abilities, EventKind, Outcome } from '../../protocol/event.ts';
import { answerWith, carried, jsonLine } from '../answer.ts';
import { blankEvent, kindsIn } from '../event-names.ts';
import type { Host } from '../host.ts';
import { cursor } from './profile.ts';
import { decode, eventNames, kindOf, tools } from './protocol.ts';
import { settings } from './settings.ts';

const abilities: Abilities = {
  events: kindsIn(eventNames),
  denyAt: ['prompt', 'before-tool', 'subagent-start'],
  contextAt: ['session-start', 'prompt', 'after-tool'],
  noteAt: ['compaction'],
  maxFollowUp: 11_900,
  maxContext: 9800,
};

/** The IDE sometimes loses the output of a hook that exits at once. */
const lingerMs = 75;

function answerOf({ deny, followUp, context, note }: Outcome, kind: EventKind): object {
  if (deny && kind === 'prompt') return { continue: false, user_message: deny };
  // The model is given `user_message`, though the docs promise it `agent_message`.
  if (deny) return { permission: 'deny', user_message: deny, agent_message: deny };
  return { followup_message: followUp, additional_context: context, user_message: note };
}

export const host = {
  ...cursor,
  conversationFields: ['conversation_id', 'session_id'],
  abilities,
  eventNames,
  failureEventName: 'postToolUseFailure',
  contextFallsBack: true,
  tools,
  watchedTools: ['Write', 'StrReplace', 'ApplyPatch', 'Task'],
  otherWritingTools: ['Shell', 'Delete', 'FetchMcpResource', 'MCP:.*'],
  settings,
  decode,
  blank: (eventName) => blankEvent(kindOf(eventName)),
  encode(outcome, { event, failClosed }) {
    const sent = carried(outcome, event, abilities);
    const answer = answerWith(jsonLine(answerOf(sent, event.kind)), outcome, sent);
    // Under `failClosed` a lost neutral answer would block the call.
    const mustArrive = answer.stdout !== '{}\n' || (failClosed && event.kind === 'before-tool');
    return mustArrive ? { ...answer, lingerMs } : answer;
  },
} satisfies Host;
