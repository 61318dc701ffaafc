import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { recogniseCaller } from '../../src/hosts/caller.ts';
import { hostNamed } from '../../src/hosts/index.ts';
import { checkout, fixture, scratch } from '../support/scratch.js';

const callerOf = (payload, { id }, eventName) =>
  hostNamed(recogniseCaller(payload, { hostWord: id, eventName }, {}).id);
const app = '/home/dev/app';
const plain = (value) => JSON.parse(JSON.stringify(value));
const captured = (id) =>
  fixture(`payloads/${id}.jsonl`)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const cursorNames = fs
  .readdirSync(path.join(checkout, 'test/fixtures/payloads/cursor'))
  .map((name) => name.slice(0, -5));
const cursorPayload = (name) => JSON.parse(fixture(`payloads/cursor/${name}.json`));
const decoded = (id) => captured(id).map(({ event, payload }) => hostNamed(id).decode(payload, event));
const callsIn = (events) =>
  events.filter(({ kind }) => kind === 'before-tool').map(({ tool: { name, id, ...action } }) => plain(action));

const rename = [{ before: 'alpha', after: 'gamma' }];
const patch = {
  kind: 'patch',
  files: [
    { path: 'src/b.txt', action: 'add', content: 'beta\n' },
    { path: 'src/a.txt', action: 'update', replacements: [{ before: 'alpha\n', after: 'gamma\n' }] },
  ],
};
const findText = { kind: 'search', paths: [], glob: '**/*.txt', namesOnly: true };
const shell = (command, more) => expect.objectContaining({ kind: 'shell', command, ...more });

const kinds = {
  'session-start': /^sessionStart$/i,
  'session-end': /^sessionEnd$/i,
  compaction: /^preCompact$/,
  prompt: /^(userPromptSubmit(ted)?|BeforeAgent|beforeSubmitPrompt)$/i,
  'before-tool': /^(preToolUse|BeforeTool|before(ShellExecution|ReadFile|MCPExecution))$/i,
  'after-tool': /^(postToolUse(Failure)?|AfterTool)$/i,
  'file-edited': /^afterFileEdit$/,
  reply: /^afterAgentResponse$/,
  thought: /^afterAgentThought$/,
  stop: /^(stop|agentStop|AfterAgent)$/i,
  'subagent-start': /^subagentStart$/i,
  'subagent-stop': /^subagentStop$/i,
};

describe.each(['cursor', 'claude-code', 'codex', 'gemini-cli', 'copilot-cli'])('every sample from %s', (id) => {
  const host = hostNamed(id);
  const samples =
    id === 'cursor'
      ? cursorNames.map((name) => ({ event: name.split('.')[0], payload: cursorPayload(name) }))
      : captured(id);

  test('is told to be its own, and decodes to the right kind', () => {
    for (const { event, payload } of samples) {
      const kind = Object.keys(kinds).find((each) => kinds[each].test(event)) ?? 'unknown';
      expect(callerOf(payload, host, event)).toBe(host);
      expect(host.decode(payload, event).kind, event).toBe(kind);
      expect(host.blank(event).kind, event).toBe(kind);
      if (payload.hook_event_name) expect(host.decode(payload).kind, event).toBe(kind);
      if (kind !== 'unknown') expect(host.decode(payload, event).conversation, event).toMatch(/^[\da-f-]{36}$/);
    }
  });

  test('gets {} from the hook, one of each event', () => {
    const project = scratch();
    for (const { event, payload } of new Map(samples.map((sample) => [sample.event, sample])).values()) {
      const input = JSON.stringify(payload).replaceAll(app, JSON.stringify(project.root).slice(1, -1));
      expect(project.hook(id, event, input, { flags: ['--fail-closed'] }), event).toMatchObject({
        status: 0,
        stdout: '{}\n',
      });
    }
  });
});

test('Claude Code', () => {
  const events = decoded('claude-code');
  expect(callsIn(events)).toEqual([
    shell('echo hi'),
    { kind: 'read', paths: [`${app}/src/a.txt`] },
    { kind: 'write', path: `${app}/src/b.txt`, content: 'beta\n' },
    { kind: 'edit', path: `${app}/src/a.txt`, replacements: rename },
    { kind: 'search', paths: ['src'], namesOnly: true },
    findText,
    { kind: 'subagent', type: 'general-purpose' },
    shell('echo sub'),
  ]);
  expect(events.filter(({ within }) => within).map(({ tool }) => tool.command)).toEqual(['echo sub', 'echo sub']);
  expect(events.filter(({ kind }) => kind === 'stop')).toMatchObject([
    { afterFollowUp: false, reply: 'All done.' },
    { afterFollowUp: true, reply: 'Second.' },
  ]);
});

test('Codex', () => {
  const events = decoded('codex');
  expect(callsIn(events)).toEqual([shell('echo hi'), shell('ls'), patch]);
  expect(events.find(({ tool }) => tool?.command === 'ls').cwd).toBe(`${app}/src`);
});

test('Gemini CLI', () => {
  const events = decoded('gemini-cli');
  expect(callsIn(events)).toEqual([
    shell('echo hi'),
    shell('echo oops; false', { cwd: 'src' }),
    { kind: 'read', paths: ['README.md'] },
    { kind: 'write', path: 'src/b.txt', content: 'beta\n' },
    { kind: 'edit', path: 'src/a.txt', replacements: rename },
    { kind: 'search', paths: ['src'], namesOnly: false },
    findText,
    { kind: 'list', paths: [`${app}/src`] },
    { kind: 'subagent', type: 'generalist' },
    { kind: 'other', readOnly: true },
  ]);
  expect(events.filter(({ kind }) => kind === 'stop').map((stop) => stop.afterFollowUp)).toEqual([
    undefined,
    undefined,
  ]);
});

describe('Copilot CLI', () => {
  const copilot = hostNamed('copilot-cli');
  const samples = captured('copilot-cli');
  const own = samples
    .filter(({ event }) => /^[a-z]/.test(event))
    .map(({ event, payload }) => copilot.decode(payload, event));

  test('tools', () => {
    expect(callsIn(own)).toEqual([
      shell('echo hi'),
      { kind: 'read', paths: [`${app}/README.md`] },
      { kind: 'write', path: `${app}/src/b.txt`, content: 'beta\n' },
      { kind: 'edit', path: `${app}/src/a.txt`, replacements: rename },
      { kind: 'search', paths: ['src'], namesOnly: true },
      findText,
      patch,
      { kind: 'search', paths: [], namesOnly: true },
      { kind: 'subagent', type: 'task' },
      shell('echo hi'),
    ]);
    expect(own.filter(({ failed }) => failed).map(({ tool }) => tool.paths)).toEqual([[`${app}/missing.txt`]]);
  });

  test("Claude Code's hooks get the same events as its own, stamp and all", () => {
    const nameless = (event) => plain({ ...event, tool: event.tool && { ...event.tool, name: undefined } });
    const twins = samples.flatMap((sample, index) =>
      /^[A-Z]/.test(sample.event) ? [[sample, samples[index - 1]]] : [],
    );
    expect(twins.length).toBeGreaterThan(20);
    for (const [borrowed, native] of twins) {
      expect(callerOf(borrowed.payload, hostNamed('claude-code'))).toBe(copilot);
      expect(nameless(copilot.decode(borrowed.payload, borrowed.event))).toEqual(
        nameless(copilot.decode(native.payload, native.event)),
      );
    }
    expect(new Set(own.map(({ stamp }) => stamp)).size).toBe(own.length);
  });

  test("a subagent's own prompt and stop belong to the parent's conversation", () => {
    const inside = own.filter(({ within }) => within);
    expect(inside.map(({ kind }) => kind)).toEqual(['prompt', 'before-tool', 'after-tool', 'stop']);
    const { conversation, subagent } = own.find(({ kind }) => kind === 'subagent-start');
    for (const event of inside) expect(event).toMatchObject({ conversation, within: subagent });
  });
});

describe('Cursor', () => {
  const cursor = hostNamed('cursor');
  const cart = `${app}/src/cart.ts`;

  test.each([
    [
      'preToolUse.shell',
      { tool: { kind: 'shell', command: 'npm test', cwd: undefined }, cwd: undefined, roots: [app] },
    ],
    ['preToolUse.shell-documented', { tool: { cwd: app } }],
    ['preToolUse.shell-subagent', { within: { id: expect.stringMatching(/^tool_/) } }],
    ['preToolUse.read', { tool: { kind: 'read', paths: [cart] } }],
    ['preToolUse.read-lints', { tool: { kind: 'other' } }],
    ['preToolUse.write', { tool: { kind: 'write', path: cart, content: expect.stringContaining('reduce') } }],
    ['preToolUse.write-windows', { tool: { path: 'C:/Users/dev/app/src/cart.ts' }, roots: ['C:/Users/dev/app'] }],
    ['preToolUse.delete', { tool: { kind: 'delete', path: `${app}/src/old-cart.ts` } }],
    ['preToolUse.grep', { tool: { kind: 'search', paths: [`${app}/src`], glob: '*.ts', namesOnly: false } }],
    ['preToolUse.grep-no-path', { tool: { kind: 'search', paths: [] } }],
    ['preToolUse.list', { tool: { kind: 'list', paths: [`${app}/src`] } }],
    ['preToolUse.fetch', { tool: { kind: 'fetch', urls: ['https://example.com/guide'] } }],
    ['preToolUse.mcp', { tool: { kind: 'mcp', tool: 'create_issue' } }],
    ['preToolUse.task', { tool: { kind: 'subagent', type: 'explore' } }],
    ['beforeShellExecution.cli', { tool: { kind: 'shell', command: 'npm run build', cwd: `${app}/packages/web` } }],
    ['beforeReadFile', { tool: { kind: 'read', paths: [cart] } }],
    ['beforeMCPExecution', { tool: { kind: 'mcp', server: 'tracker', tool: 'create_issue' } }],
    ['postToolUseFailure', { failed: true }],
    ['afterFileEdit', { path: cart }],
    ['sessionEnd', { reason: 'user_close', durationMs: 412907 }],
    ['stop', { status: 'completed', loopCount: 0, afterFollowUp: false }],
    ['stop.followup', { loopCount: 1, afterFollowUp: true }],
    ['stop.aborted', { status: 'aborted' }],
    ['stop.error', { status: 'error' }],
    ['stop.multi-root', { roots: [`${app}-docs`, app] }],
    ['subagentStop.documented', { subagent: { type: 'generalPurpose' }, reply: 'total() now adds up the prices.' }],
  ])('%s', (name, expected) => {
    expect(cursor.decode(cursorPayload(name))).toMatchObject(expected);
  });

  test('a reply and its stop share a key', () => {
    const [reply, stop, later] = ['afterAgentResponse', 'stop', 'stop.followup'].map(
      (name) => cursor.decode(cursorPayload(name)).replyKey,
    );
    expect(reply).toBe(stop);
    expect(reply).not.toBe(later);
  });

  test('the bare stop payload needs no event name', () => {
    expect(cursor.decode({ status: 'completed', loop_count: 2 })).toMatchObject({ kind: 'stop', loopCount: 2 });
  });

  test("it is the caller of Claude Code's hook, under that hook's event name", () => {
    const payload = cursorPayload('preToolUse.shell');
    expect(callerOf(payload, hostNamed('claude-code'))).toBe(cursor);
    expect(cursor.decode(payload, 'PreToolUse')).toEqual(cursor.decode(payload, 'preToolUse'));
  });
});
