import type { Abilities } from '../../protocol/event.ts';
import { kindsIn } from '../event-names.ts';
import { text } from '../fields.ts';
import type { HostDescriptor, ToolReader, ToolReaders } from '../host.ts';
import { bash, edit, fetchUrl, findFiles, list, powershell, read, searchIn, write } from '../tool-readers.ts';
import { claudeEventNames, claudeProtocol } from './protocol.ts';
import { settings } from './settings.ts';

const agent: ToolReader = (input) => ({
  kind: 'subagent',
  type: text(input.subagent_type) ?? 'general-purpose',
});

const tools: ToolReaders = {
  Bash: bash,
  PowerShell: powershell,
  // It runs a command in the background, or else listens on a socket.
  Monitor: (input) => (input.command === undefined ? { kind: 'other' } : bash(input)),
  Read: read,
  Write: write,
  Edit: edit,
  MultiEdit: edit,
  NotebookEdit: edit,
  Grep: (input) => searchIn(input, 'files_with_matches'),
  Glob: findFiles,
  LS: list,
  WebFetch: fetchUrl,
  Agent: agent,
  Task: agent,
};

const abilities: Abilities = {
  events: kindsIn(claudeEventNames),
  contextAt: ['session-start', 'prompt', 'after-tool', 'subagent-start'],
  noteAt: ['session-start', 'prompt', 'before-tool', 'after-tool', 'subagent-stop', 'stop'],
  maxFollowUp: 9800,
  maxContext: 9800,
  maxRepairs: 8,
};

/** Other hosts set it too, so that hooks written for Claude Code work there. */
export const claudeProjectVariable = 'CLAUDE_PROJECT_DIR';

export const claudeCode: HostDescriptor<'claude-code'> = {
  id: 'claude-code',
  title: 'Claude Code',
  order: 2,
  programs: ['claude', 'claude-code'],
  projectVariable: claudeProjectVariable,
  folderVariables: ['CLAUDE_CONFIG_DIR'],
  credentialPaths: ['.claude/.credentials.json'],
  offSwitches: {
    inSettings: [/(disableAllHooks|allowManagedHooksOnly)\W{1,8}true/gi],
    inArguments: [/disableAllHooks\W{1,4}true/],
  },
  abilities,
  canAsk: true,
  eventNames: claudeEventNames,
  startsAfterCompaction: true,
  tools,
  watchedTools: ['Write', 'Edit', 'MultiEdit', 'NotebookEdit', 'Agent'],
  settings,
  ...claudeProtocol(tools, abilities),
};
