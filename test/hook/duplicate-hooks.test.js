import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { recordsOf } from '../support/audit.js';
import { gated } from '../support/gated.js';
import { outcomeOf, tool } from '../support/payloads.js';

describe.each([
  ['the user', [['--user'], []]],
  ['the project', [[], ['--user']]],
])("with both the project's and the user's hooks, and that of %s first", (_, order) => {
  test('a folder that was never trusted gets all of its jobs, and each event one answer and one record', () => {
    const project = gated(({ lint }) => ({
      checks: { lint: lint() },
      guard: true,
      context: { text: 'Ours.' },
      prompt: { first: 'First.' },
    }));
    project.write({
      '~/.config/turngate/turngate.jsonc': { context: { text: 'Mine.' }, prompt: { require: [{ match: 'Go' }] } },
    });
    for (const flags of order) expect(project.run(['install', 'claude-code', ...flags]).status).toBe(0);
    project.write({ 'draft.txt': '' });
    project.git('add', 'draft.txt');
    const { agent } = project;
    const answers = (sample) =>
      order.map((flags) => agent.send(sample, { flags })).filter((outcome) => Object.keys(outcome).length > 0);

    expect(answers(agent.sessionStart())).toEqual([{ context: expect.stringContaining('Ours.') }]);
    expect(answers(agent.prompt('No.'))).toEqual([{ deny: expect.stringContaining('must match /Go/') }]);
    expect(answers(agent.prompt('Go.'))).toEqual([{ context: 'First.' }]);
    expect(answers(agent.before(tool.shell('ls')))).toEqual([]);
    expect(answers(agent.before(tool.shell('git reset --hard')))).toEqual([
      { deny: expect.stringContaining('git-hard-reset') },
    ]);
    expect(answers(agent.before(tool.write('a.txt'), { call: 'write' }))).toEqual([]);
    project.write({ 'a.txt': 'BAD\n' });
    expect(answers(agent.after(tool.write('a.txt'), { call: 'write' }))).toEqual([]);
    expect(answers(agent.stop())).toEqual([{ followUp: expect.stringContaining('repair 1 of') }]);
    expect(recordsOf(project).map(({ event, verdict }) => `${event} ${verdict}`)).toEqual([
      'session-start neutral',
      'prompt denied',
      'prompt neutral',
      'before-tool neutral',
      'before-tool denied',
      'before-tool neutral',
      'after-tool neutral',
      'stop repair',
    ]);
  });
});

test('two hooks that get each event at the same moment give one answer and one record', async () => {
  const project = gated(({ lint }) => ({ checks: { lint: lint() }, guard: true }));
  for (const flags of [[], ['--user']]) expect(project.run(['install', 'claude-code', ...flags]).status).toBe(0);
  const { agent } = project;
  /** Both processes are started first and wait on stdin, so that they get the payload together. */
  const race = async (sample) => {
    const hooks = [[], ['--user']].map((flags) => project.start(['hook', sample.host, sample.event, ...flags]));
    await sleep(300);
    for (const { child } of hooks) child.stdin.end(JSON.stringify(sample.payload));
    const results = await Promise.all(hooks.map(({ done }) => done));
    return results.map((result) => outcomeOf(sample, result)).filter((outcome) => Object.keys(outcome).length > 0);
  };
  const rounds = 6;
  project.write({ 'draft.txt': '' });
  project.git('add', 'draft.txt');
  expect(await race(agent.prompt())).toEqual([]);
  for (let round = 0; round < rounds; round++)
    expect(await race(agent.before(tool.shell('git reset --hard')))).toEqual([
      { deny: expect.stringContaining('git-hard-reset') },
    ]);
  expect(await race(agent.before(tool.write('a.txt'), { call: 'write' }))).toEqual([]);
  project.write({ 'a.txt': 'BAD\n' });
  expect(await race(agent.after(tool.write('a.txt'), { call: 'write' }))).toEqual([]);
  expect(await race(agent.stop())).toEqual([{ followUp: expect.stringContaining('repair 1 of') }]);
  expect(recordsOf(project).map(({ verdict }) => verdict)).toEqual([
    'neutral',
    ...Array(rounds).fill('denied'),
    'neutral',
    'neutral',
    'repair',
  ]);
});
