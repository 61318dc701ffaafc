import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { agentIn, hostIds, tool } from '../support/payloads.js';
import { scratch } from '../support/scratch.js';
import { stateFiles } from './stored-text.js';

function setUp(host, subagents, others) {
  const project = scratch({ config: { subagents, ...others } });
  const agent = agentIn(project, host);
  // Cursor's subagents take their tool call's id; the other hosts' have their own.
  const idOf = (call) => (host === 'cursor' ? call : `agent-${call}`);
  return {
    project,
    agent,
    ask: (call, type) => agent.send(agent.before(tool.subagent(type), { call })),
    start: (call) => agent.send(agent.subagentStart({ id: idOf(call) })),
    stop: (call) => agent.send(agent.subagentStop({ id: idOf(call) })),
    back: (call, failed) => agent.send(agent.after(tool.subagent(), { call, failed })),
  };
}

function age(project, minutes) {
  const file = stateFiles(project).find((name) => name.endsWith('subagents.json'));
  const older = fs.readFileSync(file, 'utf8').replace(/(?<="since":)\d+/g, (since) => since - minutes * 60_000);
  fs.writeFileSync(file, older);
}

const full = { deny: expect.stringContaining('subagents.max') };

test.each(hostIds)('a denied type does not start on %s, however it is spelled', (host) => {
  const { ask } = setUp(host, { deny: ['generalPurpose'] });
  expect(ask('a', 'general-purpose').deny).toMatch(/type "general-purpose".*turngate why/);
  expect(ask('b', 'explore')).toEqual({});
});

describe('max', () => {
  test.each(hostIds)('counts each subagent once on %s, and frees one place when one ends', (host) => {
    const { ask, start, stop, back } = setUp(host, { max: 2 });
    expect([ask('a'), start('a'), ask('b'), start('b'), ask('c')]).toEqual([{}, {}, {}, {}, full]);
    expect([stop('a'), back('a'), ask('d'), ask('e')]).toEqual([{}, {}, {}, full]);
  });

  test('keeps the place of a background subagent until it stops', () => {
    const { ask, start, stop, back } = setUp('claude-code', { max: 1 });
    expect([ask('a'), start('a'), back('a'), stop('unknown'), ask('b')]).toEqual([{}, {}, {}, {}, full]);
    expect([stop('a'), ask('c')]).toEqual([{}, {}]);
  });

  test('frees a place when its call fails, or returns on a host that reports no start', () => {
    const { ask, back } = setUp('cursor', { max: 1 });
    expect([ask('a'), back('a', true), ask('b'), back('b'), ask('c'), ask('d')]).toEqual([{}, {}, {}, {}, {}, full]);
  });

  test('holds for starts that come with no tool call', () => {
    const { start } = setUp('cursor', { max: 1 });
    expect([start('a'), start('b')]).toEqual([{}, full]);
  });

  test('admits exactly that many of a parallel burst', async () => {
    const { agent } = setUp('claude-code', { max: 2 });
    const answers = await Promise.all(Array.from({ length: 6 }, () => agent.sendAsync(agent.before(tool.subagent()))));
    expect(answers.filter(({ deny }) => !deny)).toHaveLength(2);
  });

  test('frees the place of one that never reports its end, and sooner that of one that never started', () => {
    const { project, ask, start } = setUp('claude-code', { max: 1 });
    expect([ask('a'), start('a')]).toEqual([{}, {}]);
    age(project, 10);
    expect(ask('b')).toEqual(full);
    age(project, 6);
    expect([ask('c'), ask('d')]).toEqual([{}, full]);
    age(project, 3);
    expect(ask('e')).toEqual({});
  });

  test('of 0 allows none', () => {
    expect(setUp('gemini-cli', { max: 0 }).ask('a').deny).toContain('allows no subagents');
  });
});

test.each(['claude-code', 'codex', 'copilot-cli'])('each new subagent on %s is given the text', (host) => {
  const { start } = setUp(host, { context: 'Do not commit.' });
  expect([start('a'), start('b')]).toEqual([{ context: 'Do not commit.' }, { context: 'Do not commit.' }]);
});

test.each([true, false])("a subagent's stop runs the checks only with verify (%s)", (verify) => {
  const { project, agent, stop } = setUp(
    'claude-code',
    { verify },
    { checks: { report: { exists: 'REPORT.md' } }, stop: { preexisting: 'report' } },
  );
  agent.send(agent.prompt());
  project.write({ 'a.txt': 'new' });
  expect(stop('a')).toEqual(verify ? { followUp: expect.stringContaining('REPORT.md') } : {});
});
