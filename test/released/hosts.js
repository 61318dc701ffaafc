// How each host starts a hook entry and reads its answer. Nothing here asks turngate how a host behaves.
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { expect } from 'vitest';
import { fixture } from '../support/scratch.js';
import { jsonLines } from './samples.js';

const blocked = (answer) => (answer.decision === 'block' ? answer.reason : undefined);
const denied = (answer) => (answer?.permissionDecision === 'deny' ? answer.permissionDecisionReason : undefined);
const claudeStyle = {
  events: { prompt: 'UserPromptSubmit', tool: 'PreToolUse', stop: 'Stop' },
  denial: ({ hookSpecificOutput: output }) => (output?.hookEventName === 'PreToolUse' ? denied(output) : undefined),
  followUp: blocked,
};

export const hosts = {
  cursor: {
    files: { project: '.cursor/hooks.json', user: '~/.cursor/hooks.json' },
    variables: ['CURSOR_PROJECT_DIR', 'CLAUDE_PROJECT_DIR'],
    events: { prompt: 'beforeSubmitPrompt', tool: 'preToolUse', stop: 'stop' },
    denial: (answer) => (answer.permission === 'deny' ? answer.agent_message : undefined),
    followUp: (answer) => answer.followup_message,
  },
  'claude-code': {
    ...claudeStyle,
    files: { project: '.claude/settings.json', user: '~/.claude/settings.json' },
    variables: ['CLAUDE_PROJECT_DIR'],
  },
  codex: { ...claudeStyle, files: { project: '.codex/hooks.json', user: '~/.codex/hooks.json' }, variables: [] },
  'gemini-cli': {
    files: { project: '.gemini/settings.json', user: '~/.gemini/settings.json' },
    variables: ['GEMINI_PROJECT_DIR', 'GEMINI_CWD', 'CLAUDE_PROJECT_DIR'],
    events: { prompt: 'BeforeAgent', tool: 'BeforeTool', stop: 'AfterAgent' },
    denial: (answer) => (answer.decision === 'deny' ? answer.reason : undefined),
    followUp: blocked,
  },
  'copilot-cli': {
    files: { project: '.github/hooks/turngate.json', user: '~/.copilot/hooks/turngate.json' },
    variables: ['COPILOT_PROJECT_DIR', 'CLAUDE_PROJECT_DIR'],
    events: { prompt: 'userPromptSubmitted', tool: 'preToolUse', stop: 'agentStop' },
    denial: denied,
    followUp: blocked,
  },
};

export const hostIds = Object.keys(hosts);

let serial = 0;

/** A payload from test/fixtures/payloads, moved to the scratch project. For Cursor, `name` is the file's. */
export function payloadOf(project, host, name, changes = {}) {
  const read = (file) => fixture(`payloads/${file}`).replaceAll('/home/dev', project.home);
  const payload =
    host === 'cursor'
      ? JSON.parse(read(`cursor/${name === 'preToolUse' ? 'preToolUse.shell' : name}.json`))
      : jsonLines(read(`${host}.jsonl`)).find(({ event }) => event === name).payload;
  // Two equal payloads would be taken for one event that two entries have heard.
  if (payload.tool_use_id) payload.tool_use_id += `-${++serial}`;
  if (payload.timestamp) payload.timestamp = host === 'copilot-cli' ? Date.now() : new Date().toISOString();
  return { ...payload, ...changes };
}

export function shellCall(project, host, command) {
  const payload = payloadOf(project, host, hosts[host].events.tool);
  (payload.tool_input ?? payload.toolArgs).command = command;
  return payload;
}

export const stopAfter = (project, host, followUps) =>
  payloadOf(
    project,
    host,
    hosts[host].events.stop,
    host === 'cursor' ? { loop_count: followUps } : { stop_hook_active: followUps > 0 },
  );

/** Every command in a host's settings, as `{ event, command }`. */
export function entriesIn(project, host, scope) {
  const file = hosts[host].files[scope];
  const events = project.exists(file) ? (JSON.parse(project.read(file)).hooks ?? {}) : {};
  return Object.entries(events).flatMap(([event, groups]) =>
    groups.flatMap((group) => group.hooks ?? group).map((entry) => ({ event, command: entry.bash ?? entry.command })),
  );
}

export const isTurngates = ({ command }) => command.includes('turngate');

/** Runs turngate's entry for `prompt`, `tool` or `stop` in a shell, and gives its answer. */
export function fire(project, host, scope, kind, payload) {
  const { files, variables, events } = hosts[host];
  const { command } = entriesIn(project, host, scope).find((it) => it.event === events[kind] && isTurngates(it));
  const cwd = host === 'cursor' && scope === 'user' ? path.dirname(files.user) : '.';
  const env = Object.fromEntries(variables.map((name) => [name, project.root]));
  const { status, stdout, stderr } = spawnSync('/bin/sh', ['-c', command], {
    ...project.spawnOptions({ cwd, env: { ...env, TMPDIR: project.home } }),
    input: typeof payload === 'string' ? payload : JSON.stringify(payload),
    encoding: 'utf8',
  });
  expect(status, stderr).toBe(0);
  // Copilot CLI's notes are lines of their own, ahead of the answer.
  return host === 'copilot-cli' ? jsonLines(stdout).at(-1) : JSON.parse(stdout);
}
