// Payloads of real runs in which commands and subagents work in the background.
import { expect, test } from 'vitest';
import { hostNamed } from '../../src/hosts/index.ts';
import { mayWrite } from '../../src/protocol/event.ts';
import { allHostIds, outcomeOf, payloadsFor, tool } from '../support/payloads.js';
import { fixture } from '../support/scratch.js';

function captured(id, kind) {
  const lines = fixture(`payloads/${id}.background.jsonl`).trim().split('\n');
  const events = lines
    .map((line) => JSON.parse(line))
    .map(({ event, payload }) => hostNamed(id).decode(payload, event));
  return events.filter((event) => event.kind === kind);
}

test.each([
  ['claude-code', 4],
  ['copilot-cli', 2],
  ['codex', 0],
  ['gemini-cli', 0],
])("%s: the host's own prompts are told from the person's", (id, count) => {
  const prompts = captured(id, 'prompt');
  expect(prompts.filter(({ fromHost }) => fromHost)).toHaveLength(count);
  for (const { text, fromHost } of prompts) expect(!fromHost, text).toBe(text.includes('scripted'));
});

test.each([
  ['claude-code', ['sleep 6'], ['sleep 6', 'sleep 4', 'node -e "setTimeout(()=>{},4000)"']],
  ['copilot-cli', ['sleep 3'], ['sleep 3']],
  ['gemini-cli', ['sleep 3'], ['sleep 3']],
])('%s: a command in the background is known by its call or by its result', (id, asked, shown) => {
  const commands = (kind) => captured(id, kind).flatMap(({ tool }) => (tool.background ? tool.command : []));
  expect([commands('before-tool'), commands('after-tool')]).toEqual([asked, shown]);
});

test("Claude Code's stops count subagents apart from shells, and tell of plan mode", () => {
  const facts = ({ subagentsAtWork, backgroundShells, readOnly = false }) => [
    subagentsAtWork,
    backgroundShells,
    readOnly,
  ];
  expect(captured('claude-code', 'stop').map(facts)).toEqual([
    [1, 2, false],
    [1, 1, false],
    [1, 0, false],
    [0, 0, false],
    [0, 0, true],
  ]);
  expect(captured('claude-code', 'subagent-stop').map(facts)).toEqual([[0, 0, false]]);
});

test.each(['claude-code', 'gemini-cli'])('%s: a failed call has an end', (id) => {
  expect(captured(id, 'after-tool').filter(({ failed }) => failed)).toHaveLength(1);
});

// Pi has no harmless tool but those that read.
test.each(allHostIds.filter((id) => id !== 'pi'))('%s: a tool that is not known may write', (id) => {
  const build = payloadsFor(id, { root: '/home/dev/app' });
  const writes = (call) => {
    const { payload, event } = build.before(call);
    return mayWrite(hostNamed(id).decode(payload, event).tool);
  };
  expect([tool.other(), tool.shell('ls'), tool.harmless()].map(writes)).toEqual([true, true, false]);
});

test.each([
  ['claude-code', {}, 'ask'],
  ['claude-code', { permission_mode: 'bypassPermissions' }, 'ask'],
  ['claude-code', { permission_mode: 'dontAsk' }, 'deny'],
  ['copilot-cli', {}, 'ask'],
  ['qwen-code', {}, 'ask'],
  ['pi', {}, 'ask'],
  ['pi', { canAsk: false }, 'deny'],
  ['opencode', {}, 'deny'],
  ['droid', {}, 'deny'],
  ['codex', {}, 'deny'],
  ['cursor', {}, 'deny'],
  ['gemini-cli', {}, 'deny'],
])('an ask on %s %j is sent as "%s"', (id, fields, part) => {
  const host = hostNamed(id);
  const sample = payloadsFor(id, { root: '/home/dev/app' }).before(tool.shell('ls'));
  const payload = { ...sample.payload, ...fields };
  const answer = host.encode({ ask: 'Sure?' }, { payload, event: host.decode(payload, sample.event) });
  expect(outcomeOf(sample, answer)).toEqual({ [part]: 'Sure?' });
});
