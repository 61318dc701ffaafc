import type { Abilities } from '../../protocol/event.ts';
import { claudeEventNames, claudeProtocol } from '../claude-code/protocol.ts';
import { kindsIn } from '../event-names.ts';
import { text } from '../fields.ts';
import type { HostDescriptor, ToolReaders } from '../host.ts';
import { patch, platformShell, read } from '../tool-readers.ts';
import { settings } from './settings.ts';

/** Reading, searching and listing are done through the shell. */
const tools: ToolReaders = {
  Bash: platformShell,
  apply_patch: patch,
  view_image: read,
  spawn_agent: (input) => ({ kind: 'subagent', type: text(input.agent_type) ?? 'default' }),
};

const abilities: Abilities = {
  events: kindsIn(claudeEventNames),
  contextAt: ['session-start', 'prompt', 'after-tool', 'subagent-start'],
  noteAt: ['session-start', 'prompt', 'before-tool', 'after-tool', 'subagent-start', 'subagent-stop', 'stop'],
  // Codex cuts at about 10,000 bytes.
  maxFollowUp: 9000,
  maxContext: 9000,
  countsBytes: true,
};

export const codex: HostDescriptor<'codex'> = {
  id: 'codex',
  title: 'Codex',
  order: 3,
  programs: ['codex'],
  folderVariables: ['CODEX_HOME'],
  credentialPaths: ['.codex/auth.json'],
  offSwitches: {
    inSettings: [
      /\b(codex_)?hooks"?\s*[:=]\s*false/g,
      /trust_level\s*=\s*"untrusted"/g,
      /\[hooks\.state[^[]{0,2000}?enabled\s*=\s*false/g,
    ],
    inArguments: [/(--disable[= ]|features disable )(codex_)?hooks\b|features\.(codex_)?hooks ?= ?false/],
  },
  abilities,
  eventNames: claudeEventNames,
  startsAfterCompaction: true,
  tools,
  watchedTools: ['apply_patch', 'spawn_agent'],
  settings,
  ...claudeProtocol(tools, abilities),
};
