import type { Abilities } from '../../protocol/event.ts';
import { answerWith, carried, jsonLine } from '../answer.ts';
import { claudeEventNames, claudeProtocol, claudeStyleAnswer } from '../claude-code/protocol.ts';
import { kindsIn } from '../event-names.ts';
import { isRecord, lookUp } from '../fields.ts';
import type { Caller, ToolReaders } from '../host.ts';
import * as readers from '../tool-readers.ts';
import { devin } from './profile.ts';

const { 'subagent-start': _start, 'subagent-stop': _stop, ...eventNames } = claudeEventNames;

const tools: ToolReaders = {
  exec: readers.platformShell,
  read: readers.read,
  write: readers.write,
  edit: readers.edit,
  notebook_edit: readers.edit,
  apply_patch: readers.patch,
  grep: (input) => readers.searchIn(input, 'content'),
  glob: readers.findFiles,
  webfetch: readers.fetchUrl,
};

const abilities: Abilities = {
  events: kindsIn(eventNames),
  denyAt: ['prompt', 'before-tool'],
  contextAt: ['session-start', 'prompt', 'after-tool'],
  noteAt: [],
  maxFollowUp: 9800,
  maxContext: 9800,
};

const protocol = claudeProtocol(tools, abilities);

export const host = {
  ...devin,
  ...protocol,
  abilities,
  eventNames,
  tools,
  decode(payload, eventName) {
    const event = protocol.decode(payload, eventName);
    const failed = isRecord(payload.tool_response) && payload.tool_response.success === false;
    return event.kind === 'after-tool' && failed ? { ...event, failed } : event;
  },
  encode(outcome, { event }) {
    const sent = carried(outcome, event, abilities);
    // A tool call is refused in the same form as a prompt.
    const answer = claudeStyleAnswer(sent, sent.deny ? undefined : lookUp<string>(eventNames, event.kind));
    return answerWith(jsonLine(answer), outcome, sent);
  },
} satisfies Caller;
