import { describe, expect, test } from 'vitest';
import { agentIn, hostIds } from '../support/payloads.js';
import { scratch } from '../support/scratch.js';
import { storedText } from './stored-text.js';

const footer = { match: '^Next: .+$', message: 'End with a Next: line.' };
const repairFooter = { require: [{ ...footer, action: 'repair' }] };

function inTurn(reply, { host = 'claude-code', files, config } = {}) {
  const project = scratch({ files, config: { reply, ...config } });
  const agent = agentIn(project, host);
  agent.send(agent.prompt());
  return { project, agent };
}

describe('require', () => {
  test.each(hostIds)('on %s sends the agent back until its last message has the footer', (host) => {
    const { agent } = inTurn(repairFooter, { host });
    expect(agent.finish('Done.').followUp).toContain('End with a Next: line.');
    expect(agent.finish('Done.\nNext: billing', { loopCount: 1 })).toEqual({});
  });

  test('only warns the person by default', () => {
    const { agent } = inTurn({ require: [footer] });
    expect(agent.finish('Done.')).toEqual({ note: expect.stringContaining('End with a Next: line.') });
  });

  test('shares the follow-up and its cap with the checks', () => {
    const config = { checks: { report: { exists: 'REPORT.md' } }, stop: { maxRepairs: 1, preexisting: 'report' } };
    const { project, agent } = inTurn(repairFooter, { config });
    project.write({ 'a.txt': 'one' });
    const { followUp } = agent.finish('Done.');
    expect(followUp).toContain('REPORT.md');
    expect(followUp).toContain('Next: line');
    project.write({ 'REPORT.md': 'two' });
    expect(agent.finish('Done again.', { loopCount: 1 })).toEqual({ note: expect.stringContaining('Next: line') });
  });

  test('takes a reply that arrives beside the stop, and stores none of its text', async () => {
    const { project, agent } = inTurn(repairFooter, { host: 'cursor' });
    const [stopped] = await Promise.all([
      agent.sendAsync(agent.stop()),
      agent.sendAsync(agent.reply('Confidential zebra.')),
    ]);
    expect(stopped.followUp).toContain('Next: line');
    expect(storedText(project)).not.toContain('Confidential zebra');
  });

  test("is skipped when this turn's reply never arrives", () => {
    const { agent } = inTurn(repairFooter, { host: 'cursor' });
    agent.send(agent.reply('From an earlier turn.', { turn: 'earlier' }));
    expect(agent.send(agent.stop())).toEqual({});
  });

  test('is not for a subagent, nor for a turn that the person broke off', () => {
    const { agent } = inTurn(repairFooter, { host: 'cursor', config: { subagents: { verify: true } } });
    expect(agent.send(agent.subagentStop())).toEqual({});
    expect(agent.finish('Half', { status: 'aborted' })).toEqual({});
  });

  test('with a pattern that backtracks without end tells the person, not the agent', () => {
    const { agent } = inTurn({ require: [{ match: '^(a+)+$', action: 'repair' }] });
    expect(agent.finish(`${'a'.repeat(80)}!`)).toEqual({ note: expect.stringContaining('took too long') });
  });
});

describe('forbidWrites', () => {
  const files = { 'published/a.md': 'one\n', 'published/b.md': 'two\n', 'published/c.md': 'three\n' };

  test("sees what changed by any means, commits included, and not the person's earlier edits", () => {
    const project = scratch({ files, config: { reply: { forbidWrites: ['published/**'] } } });
    project.write({ 'published/c.md': "the person's\n" });
    const agent = agentIn(project, 'codex');
    agent.send(agent.prompt());
    project.write({ 'published/new.md': 'new\n', 'draft.md': 'fine\n' });
    project.git('mv', 'published/a.md', 'moved.md');
    project.commit();
    expect(agent.finish('Done.')).toEqual({
      note: expect.stringContaining('changed published/a.md, published/new.md, though'),
    });
  });

  test('is satisfied once the agent has put the file back', () => {
    const { project, agent } = inTurn({ forbidWrites: [{ match: ['published'], action: 'repair' }] }, { files });
    project.write({ 'published/a.md': 'changed\n' });
    expect(agent.finish('Done.').followUp).toContain('published/a.md');
    project.write(files);
    expect(agent.finish('Undone.', { loopCount: 1 })).toEqual({});
  });
});

describe('remind', () => {
  const remind = { when: ['src/**'], update: 'docs/BRIDGE.md' };
  const turn = ({ project, agent }, files) => {
    agent.send(agent.prompt());
    project.write(files);
    return agent.finish('Done.');
  };

  test('speaks once in a conversation, only when the file fell behind, and never writes it', () => {
    const chat = inTurn({ remind: [remind] });
    expect(turn(chat, { 'README.md': 'a' })).toEqual({});
    expect(turn(chat, { 'src/a.js': 'a', 'docs/BRIDGE.md': 'kept up' })).toEqual({});
    expect(turn(chat, { 'src/a.js': 'b' })).toEqual({
      note: expect.stringContaining('src/a.js changed, and docs/BRIDGE.md did not'),
    });
    expect(turn(chat, { 'src/a.js': 'c' })).toEqual({});
    expect(chat.project.read('docs/BRIDGE.md')).toBe('kept up');
  });

  test('as a repair lets the agent decline', () => {
    const chat = inTurn({ remind: [{ ...remind, action: 'repair' }] });
    expect(turn(chat, { 'src/a.js': 'a' }).followUp).toContain('docs/BRIDGE.md');
    expect(chat.agent.finish('Nothing worth noting.', { loopCount: 1 })).toEqual({});
  });

  test('is not lost when its stop is also sent back for something else', () => {
    const chat = inTurn({ remind: [remind], ...repairFooter });
    const answers = [turn(chat, { 'src/a.js': 'a' }), chat.agent.finish('Next: b', { loopCount: 1 })];
    expect(answers.filter(({ note }) => note?.includes('docs/BRIDGE.md'))).toHaveLength(1);
  });

  test('sees the update of a file that git ignores', () => {
    const chat = inTurn({ remind: [remind] }, { files: { '.gitignore': 'docs/\n' } });
    expect(turn(chat, { 'src/a.js': 'a', 'docs/BRIDGE.md': 'kept up' })).toEqual({});
    expect(turn(chat, { 'src/a.js': 'b' }).note).toContain('docs/BRIDGE.md');
  });
});
