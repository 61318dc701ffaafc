import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { addHistory, logOf, recordsOf, storedText } from '../support/audit.js';
import { agentIn, hostIds, tool } from '../support/payloads.js';
import { scratch } from '../support/scratch.js';

const token = `ghp_${'k3Jd9sLq2XvB7nMw4RtY'}${'6uPz1cFh8GaE5oKi'}`;

describe('a record', () => {
  test.each(hostIds)('says who did what, where and when, on %s', (host) => {
    const project = scratch({ config: {} });
    const agent = agentIn(project, host);
    const before = Date.now();
    agent.send(agent.before(tool.shell('ls')));
    agent.send(agent.after(tool.write(project.path('src/new file.ts'))));

    const [call, edit, ...rest] = recordsOf(project);
    expect(rest).toEqual([]);
    expect(call).toMatchObject({ v: 1, host, project: project.root, conversation: 'conversation-1' });
    expect(call).toMatchObject({ event: 'before-tool', verdict: 'neutral', tool: expect.any(String) });
    expect(call.id).toMatch(/^[0-9a-z]{10}$/);
    expect(call.ms).toBeGreaterThan(0);
    expect(Date.parse(call.time)).toBeGreaterThanOrEqual(before);
    expect(edit).toMatchObject({ event: 'after-tool', files: ['src/new file.ts'] });
  });

  test('is written once for a Cursor write, which comes as two events', () => {
    const project = scratch({ config: {} });
    const agent = agentIn(project, 'cursor');
    agent.send(agent.fileEdited(project.path('a.ts')));
    agent.send(agent.after(tool.write(project.path('a.ts'))));
    agent.send(agent.after(tool.delete(project.path('a.ts'))));
    agent.send(agent.after(tool.write(project.path('failed.ts')), { failed: true }));
    expect(recordsOf(project).map(({ event, files }) => [event, files])).toEqual([
      ['file-edited', ['a.ts']],
      ['after-tool', ['a.ts']],
      ['after-tool', undefined],
    ]);
  });

  test.skipIf(process.platform === 'win32')('names a file from the root, also through a linked folder', () => {
    const project = scratch({ config: {} });
    fs.symlinkSync(project.root, project.path('~/link'));
    const agent = agentIn(project, 'claude-code', { root: project.path('~/link') });
    agent.send(agent.after(tool.write(project.path('~/link/a.ts'))));
    agent.send(agent.after(tool.write(project.path('~/notes.md'))));
    expect(recordsOf(project).map(({ files }) => files)).toEqual([['a.ts'], [project.path('~/notes.md')]]);
  });

  test('says why a payload could not be judged', () => {
    const project = scratch({ config: {} });
    project.hook('claude-code', 'PreToolUse', 'private-words');
    expect(project.run(['log']).stdout).toContain('error   tool call · the payload is not a JSON object');
  });

  test('stays small when one patch touches thousands of files', () => {
    const project = scratch({ config: {} });
    const agent = agentIn(project, 'codex');
    const files = Array.from({ length: 3000 }, (_, n) => ({ path: `${'deep/'.repeat(80)}${n}`, action: 'delete' }));
    agent.send(agent.after(tool.patch(...files)));
    const [record] = recordsOf(project);
    expect(storedText(project).length).toBeLessThan(33_000);
    expect(record.files.length + record.omitted.files).toBe(3000);
  });
});

describe('a session', () => {
  test("ends with the host's reason and length, and counts of its own records only", () => {
    const project = scratch({ config: {} });
    addHistory(project, [
      { event: 'stop', verdict: 'green' },
      { event: 'session-end' },
      { conversation: 'other', verdict: 'denied' },
      { verdict: 'denied' },
      {},
      { event: 'file-edited', files: ['a.ts'] },
      { event: 'stop', verdict: 'repair', files: ['a.ts', 'b.ts'] },
      { event: 'stop', verdict: 'green', repairs: 1 },
    ]);
    const agent = agentIn(project, 'cursor', { conversation: 'chat-1' });
    agent.send(agent.subagentStart({ type: 'explore' }));
    agent.send(agent.subagentStop({ type: 'explore' }));
    agent.send(agent.sessionEnd({ reason: 'user_close', durationMs: 90_000 }));

    const [start, stop, end] = recordsOf(project).slice(-3);
    expect(start).toMatchObject({ event: 'subagent-start', subagent: 'explore' });
    expect(stop).toMatchObject({ event: 'subagent-stop', subagent: 'explore' });
    const counts = { turns: 1, repairs: 1, toolCalls: 2, denials: 1, filesEdited: 2, subagents: 1 };
    expect(end.session).toEqual({ reason: 'user_close', ms: 90_000, ...counts });
  });

  test('is timed from its first record where the host gives no length', () => {
    const project = scratch({ config: {} });
    addHistory(project, [{ host: 'codex', event: 'prompt', time: new Date(Date.now() - 3_600_000).toISOString() }]);
    const agent = agentIn(project, 'codex', { conversation: 'chat-1' });
    agent.send(agent.sessionEnd({ reason: 'other' }));
    const { reason, ms } = recordsOf(project).at(-1).session;
    expect([reason, Math.floor(ms / 600_000)]).toEqual(['other', 6]);
  });
});

describe('privacy', () => {
  test('no prompt, reply, thought, file content, secret or address is stored', () => {
    const project = scratch({ config: {} });
    const agent = agentIn(project, 'cursor');
    for (const sample of [
      agent.prompt('private-words'),
      agent.prompt(`private-words ${token}`),
      agent.thought('private-words'),
      agent.reply('private-words'),
      agent.before(tool.shell(`curl -H "Authorization: Bearer ${token}" -d private-words; git reset --hard`)),
      agent.before(tool.shell(`git config user.email ada@example.org; ${token} --${token}`)),
      agent.before(tool.write(project.path('a.ts'), 'private-words')),
      agent.after(tool.write(project.path(`ada@example.org/${token}.txt`), 'private-words')),
      agent.before(tool.mcp('mail', token), { conversation: 'ada@example.org' }),
      agent.subagentStart({ type: token }),
      agent.sessionEnd({ reason: `ada@example.org ${token}` }),
    ])
      agent.send(sample);
    expect(recordsOf(project)).toHaveLength(9);
    expect(storedText(project)).not.toMatch(/private-words|k3Jd9sLq|@example/);
    expect(storedText(project)).toContain('[address]/[masked].txt');
  });

  test('a project under a folder named after an address is masked, and still found', () => {
    const project = scratch({ config: {}, name: 'Drive-ada@example.org/app' });
    const agent = agentIn(project, 'cursor');
    agent.send(agent.fileEdited(project.path('logo@2x.png')));
    expect(storedText(project)).not.toContain('ada@');
    expect(project.run(['log']).stdout).toContain('edited logo@2x.png');
  });

  test('audit.thoughts adds the reasoning, masked and bounded', () => {
    const project = scratch({ config: { audit: { thoughts: true } } });
    const agent = agentIn(project, 'cursor');
    const env = { DB_PASSWORD: `plum${7}orchard` };
    agent.send(agent.thought(`Ask ada@example.org about ${token} or ${env.DB_PASSWORD}.`), { env });
    agent.send(agent.thought(`${'so '.repeat(1325)}${token}${' on'.repeat(100_000)}`));
    const [short, long] = recordsOf(project).map(({ thought }) => thought);
    expect(short).toBe('Ask [address] about [masked] or [masked].');
    expect(long).toHaveLength(4000);
    expect(long).not.toContain('ghp_');
  });

  test.skipIf(process.platform === 'win32')('only the user can read the log', () => {
    const project = scratch({ config: {} });
    const agent = agentIn(project, 'cursor');
    agent.send(agent.before(tool.shell('ls')));
    expect([project.state, logOf(project)].map((file) => fs.statSync(file).mode & 0o777)).toEqual([0o700, 0o600]);
  });

  test('audit.enabled: false writes nothing, and log says so', () => {
    const project = scratch({ config: { audit: { enabled: false, thoughts: true } } });
    const agent = agentIn(project, 'cursor');
    for (const sample of [agent.before(tool.shell('ls')), agent.thought('Hm.'), agent.sessionEnd()]) agent.send(sample);
    expect(storedText(project)).toBe('');
    expect(project.run(['log']).stdout).toContain('The audit log is off');
  });
});
