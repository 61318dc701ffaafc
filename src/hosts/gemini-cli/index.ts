import { join } from 'node:path';
import type { Abilities } from '../../events.ts';
import { answerWith, carried, jsonLine, nestedAnswer } from '../answer.ts';
import { blankEvent } from '../event-names.ts';
import { lookUp } from '../fields.ts';
import type { Host } from '../host.ts';
import { userHome } from '../user-folders.ts';
import { decode, eventNames, kindOf, tools } from './decode.ts';

const abilities: Abilities = {
  events: ['session-start', 'prompt', 'before-tool', 'after-tool', 'stop', 'session-end'],
  contextAt: ['session-start', 'prompt', 'after-tool'],
  noteAt: ['session-start', 'prompt', 'before-tool', 'after-tool', 'stop', 'session-end'],
  maxFollowUp: 11_900,
  maxContext: 60_000,
};

/** The variable stands in for the home, not for the folder in it. */
const home = (): string => join(process.env.GEMINI_CLI_HOME || userHome(), '.gemini');

export const geminiCli: Host = {
  id: 'gemini-cli',
  title: 'Gemini CLI',
  abilities,
  eventNames,
  tools,
  settings: {
    file: (scope, root) => join(scope === 'user' ? home() : join(root, '.gemini'), 'settings.json'),
    switchFiles: () => [join(home(), 'trustedFolders.json')],
    grouped: true,
    versioned: false,
    allowsComments: true,
    commandKeys: ['command'],
    timeout: { key: 'timeout', perSecond: 1000, fallback: 60 },
    anchoredMatchers: false,
    watchedTools: ['write_file', 'replace', 'invoke_agent'],
  },
  decode,
  blank: (eventName) => blankEvent(kindOf(eventName)),
  // stdout is never empty, so Gemini CLI never takes stderr for the answer.
  encode(outcome, { event }) {
    const sent = carried(outcome, event.kind, abilities);
    return answerWith(jsonLine(nestedAnswer(sent, lookUp<string>(eventNames, event.kind))), outcome, sent);
  },
};
