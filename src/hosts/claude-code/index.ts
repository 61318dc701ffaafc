import type { Abilities } from '../../protocol/event.ts';
import { jsonLine } from '../answer.ts';
import { kindsIn } from '../event-names.ts';
import { isRecord, text, texts } from '../fields.ts';
import type { Host, ToolReader, ToolReaders } from '../host.ts';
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
import { claudeCode } from './profile.ts';
import { claudeEventNames, claudeFailureEvent, claudeProtocol } from './protocol.ts';
import { settings } from './settings.ts';

const agent: ToolReader = (input) => ({
  kind: 'subagent',
  type: text(input.subagent_type) ?? 'general-purpose',
});

const socket: ToolReader = ({ ws }) => ({ kind: 'fetch', urls: isRecord(ws) ? texts(ws.url) : [] });

const tools: ToolReaders = {
  Bash: bash,
  PowerShell: powershell,
  // It runs a command in the background, or else listens on a socket.
  Monitor: (input) => (input.command === undefined ? socket(input) : bash({ ...input, run_in_background: true })),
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
  // Its script starts any number of agents, with no call of `Agent`.
  Workflow: () => ({ kind: 'subagent', type: 'workflow' }),
  // It publishes the file, so whatever may not be read may not go there.
  Artifact: (input) => (text(input.file_path) ? read(input) : { kind: 'other' }),
  ...readOnlyTools('TodoWrite', 'TaskCreate', 'TaskUpdate', 'TaskGet', 'TaskList', 'TaskOutput', 'TaskStop'),
  ...readOnlyTools('AskUserQuestion', 'EnterPlanMode', 'ExitPlanMode', 'WebSearch', 'ToolSearch', 'LSP'),
  ...readOnlyTools('ListAgents', 'SendMessage', 'SubagentHandback', 'ReportFindings', 'ScheduleWakeup'),
  ...readOnlyTools('ListMcpResourcesTool', 'ReadMcpResourceTool'),
};

const abilities: Abilities = {
  events: kindsIn(claudeEventNames),
  denyAt: ['prompt', 'before-tool'],
  contextAt: ['session-start', 'prompt', 'after-tool', 'subagent-start'],
  noteAt: ['session-start', 'prompt', 'before-tool', 'after-tool', 'subagent-stop', 'stop'],
  maxFollowUp: 9800,
  maxContext: 9800,
  maxRepairs: 8,
  reportsCalls: true,
  asks: true,
};

const protocol = claudeProtocol(tools, abilities);

export const host = {
  ...claudeCode,
  abilities,
  eventNames: claudeEventNames,
  failureEventName: claudeFailureEvent,
  startsAfterCompaction: true,
  tools,
  watchedTools: ['Write', 'Edit', 'MultiEdit', 'NotebookEdit', 'Agent'],
  // A skill's text may hold commands, which run as it loads.
  otherWritingTools: ['Bash', 'PowerShell', 'Monitor', 'Skill', 'Workflow', 'EnterWorktree', 'ExitWorktree', 'mcp__.*'],
  settings,
  ...protocol,
  abilitiesAt() {
    const cap = Number(process.env.CLAUDE_CODE_STOP_HOOK_BLOCK_CAP || Number.NaN);
    // A cap of 0 means none.
    return Number.isInteger(cap) && cap >= 0 ? { maxRepairs: cap || undefined } : {};
  },
  encode(outcome, call) {
    if (!outcome.deny || call.event.kind !== 'prompt') return protocol.encode(outcome, call);
    // Otherwise the blocked prompt is printed again, with the secret for which it was blocked.
    const hookSpecificOutput = { hookEventName: claudeEventNames.prompt, suppressOriginalPrompt: true };
    return {
      stdout: jsonLine({ decision: 'block', reason: outcome.deny, hookSpecificOutput, systemMessage: outcome.note }),
    };
  },
} satisfies Host;
