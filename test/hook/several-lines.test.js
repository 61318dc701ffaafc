import { describe, expect, test } from 'vitest';
import { recordsOf } from '../support/audit.js';
import { gated } from '../support/gated.js';
import { tool } from '../support/payloads.js';

describe.each([
  ['the user', [['--user'], []]],
  ['the project', [[], ['--user']]],
])("with both the project's and the user's lines, and that of %s first", (_, order) => {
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
    project.write({ 'a.txt': 'BAD\n' });
    expect(answers(agent.stop())).toEqual([{ followUp: expect.stringContaining('repair 1 of') }]);
    expect(recordsOf(project).map(({ event, verdict }) => `${event} ${verdict}`)).toEqual([
      'session-start neutral',
      'prompt denied',
      'prompt neutral',
      'before-tool neutral',
      'before-tool denied',
      'stop repair',
    ]);
  });
});
