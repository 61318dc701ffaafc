import type { Abilities } from '../../protocol/event.ts';
import { kindsIn } from '../event-names.ts';
import { text } from '../fields.ts';
import type { HostDescriptor, ToolReader, ToolReaders } from '../host.ts';
import {
  bash,
  edit,
  fetchUrl,
  findFiles,
  list,
  powershell,
  read,
  readOnlyTools,
  searchIn,
  write,
} from '../tool-readers.ts';
import { claudeEventNames, claudeFailureEvent, claudeProtocol } from './protocol.ts';
import { settings } from './settings.ts';

const agent: ToolReader = (input) => ({
  kind: 'subagent',
  type: text(input.subagent_type) ?? 'general-purpose',
});

const tools: ToolReaders = {
  Bash: bash,
  PowerShell: powershell,
  // It runs a command in the background, or else listens on a socket.
  Monitor: (input) =>
    input.command === undefined ? { kind: 'other', readOnly: true } : bash({ ...input, run_in_background: true }),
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
  ...readOnlyTools('TodoWrite', 'TaskCreate', 'TaskUpdate', 'TaskGet', 'TaskList', 'TaskOutput', 'TaskStop'),
  ...readOnlyTools('AskUserQuestion', 'EnterPlanMode', 'ExitPlanMode', 'WebSearch', 'ToolSearch', 'LSP'),
  ...readOnlyTools('ListAgents', 'SendMessage', 'SubagentHandback', 'ReportFindings', 'ScheduleWakeup'),
  ...readOnlyTools('ListMcpResourcesTool', 'ReadMcpResourceTool'),
};

const abilities: Abilities = {
  events: kindsIn(claudeEventNames),
  contextAt: ['session-start', 'prompt', 'after-tool', 'subagent-start'],
  noteAt: ['session-start', 'prompt', 'before-tool', 'after-tool', 'subagent-stop', 'stop'],
  maxFollowUp: 9800,
  maxContext: 9800,
  maxRepairs: 8,
  reportsCalls: true,
  asks: true,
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
  eventNames: claudeEventNames,
  failureEventName: claudeFailureEvent,
  startsAfterCompaction: true,
  tools,
  watchedTools: ['Write', 'Edit', 'MultiEdit', 'NotebookEdit', 'Agent'],
  // A skill's text may hold commands, which run as it loads.
  otherWritingTools: ['Bash', 'PowerShell', 'Monitor', 'Skill', 'Workflow', 'EnterWorktree', 'ExitWorktree', 'mcp__.*'],
  settings,
  ...claudeProtocol(tools, abilities),
};
