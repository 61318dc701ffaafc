import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { addHistory, logOf, partsOf, recordsOf } from '../support/audit.js';
import { agentIn, outcomeOf, tool } from '../support/payloads.js';
import { cli, scratch } from '../support/scratch.js';

const megabyte = 1024 * 1024;
const config = { subagents: { deny: ['shell'] } };
const listed = (project) => project.run(['log', '--json']).stdout.split('\n').filter(Boolean).map(JSON.parse);

/** Fills the log with another project's records, to just under this size. */
function fillTo(project, bytes) {
  const filler = { project: '/elsewhere', cause: 'x'.repeat(800) };
  addHistory(project, [filler]);
  const count = Math.floor(bytes / fs.statSync(logOf(project)).size);
  addHistory(project, Array(count - 1).fill(filler));
  return count;
}

test('50 hooks at once lose and tear nothing, while the log rotates under them', async () => {
  const project = scratch({ config });
  const fillers = fillTo(project, 8 * megabyte - 3000);
  const agent = agentIn(project, 'claude-code');
  const names = Array.from({ length: 50 }, (_, index) => `chat-${index}`);
  const samples = names.map((conversation) => agent.before(tool.shell('ls'), { conversation }));
  await Promise.all(samples.map((sample) => agent.sendAsync(sample)));

  expect(partsOf(project).length).toBeGreaterThan(1);
  expect(recordsOf(project)).toHaveLength(fillers + 50);
  expect(
    listed(project)
      .map(({ conversation }) => conversation)
      .sort(),
  ).toEqual(names.sort());
});

test('a rotation drops the oldest parts beyond 80 MB, and no other file', () => {
  const project = scratch({ config });
  fillTo(project, 9 * megabyte);
  const part = (day) => path.join(project.state, `audit-202001${day}T000000000Z-1.jsonl`);
  for (let day = 10; day < 22; day++) {
    fs.writeFileSync(part(day), '');
    fs.truncateSync(part(day), 8 * megabyte);
  }
  fs.writeFileSync(path.join(project.state, 'audit-my-copy.jsonl'), '');
  const agent = agentIn(project, 'cursor');
  agent.send(agent.before(tool.shell('ls')));
  expect([12, 13, 21].map((day) => fs.existsSync(part(day)))).toEqual([false, true, true]);
  expect(partsOf(project)).toHaveLength(11);
  expect(listed(project)).toHaveLength(1);
});

test('a torn line or a damaged record costs no other record', () => {
  const project = scratch({ config });
  const damage = ['\0\0\0', 'null', '{"v":2,"id":"newer"}', 'x'.repeat(3 * megabyte)];
  const wrongTypes = [{ time: 'soon' }, { checks: [null] }, { files: 'a.ts' }, { session: {} }, { ms: null }];
  addHistory(project, [{ id: 'first' }, ...damage, ...wrongTypes]);
  fs.appendFileSync(logOf(project), '{"v":1,"time":"20');
  addHistory(project, [{ id: 'joined' }]);
  fs.appendFileSync(logOf(project), '{"v":1,"time":"20');
  const agent = agentIn(project, 'cursor');
  expect(agent.send(agent.subagentStart({ type: 'shell' })).deny).toContain('subagents.deny');

  expect(JSON.parse(fs.readFileSync(logOf(project), 'utf8').split('\n').at(-2)).verdict).toBe('denied');
  expect(listed(project).map(({ id }) => id)).toEqual(['first', 'joined', expect.any(String)]);
  const stats = project.run(['stats', '--json']);
  expect([stats.status, JSON.parse(stats.stdout).records]).toEqual([0, 3]);
  expect(stats.stderr).toContain('skipped 5 lines');
});

test.skipIf(process.platform === 'win32')(
  'a disk that fills mid-record changes no verdict, and costs one record',
  () => {
    const project = scratch({ config });
    const agent = agentIn(project, 'cursor');
    const sample = agent.subagentStart({ type: 'shell' });
    const line = ['-c', 'ulimit -f 1; exec "$@"', 'sh', process.execPath, cli, 'hook', 'cursor', sample.event];
    for (let round = 0; round < 6; round++) {
      const run = spawnSync('sh', line, {
        ...project.spawnOptions(),
        input: JSON.stringify(sample.payload),
        encoding: 'utf8',
      });
      expect([run.status, outcomeOf(sample, run).deny]).toEqual([0, expect.stringContaining('subagents.deny')]);
    }
    const whole = fs.readFileSync(logOf(project), 'utf8').split('\n').length - 1;
    expect(whole).toBeLessThan(6);
    agent.send(agent.before(tool.shell('ls')));
    expect(listed(project).map(({ verdict }) => verdict)).toEqual([...Array(whole).fill('denied'), 'neutral']);
  },
);

test('a home where nothing can be stored changes no verdict', () => {
  const project = scratch({ config });
  // Permissions do not stop root, and a file in the folder's place stops everyone.
  project.write({ '~/.local': '' });
  const agent = agentIn(project, 'cursor');
  expect(agent.send(agent.subagentStart({ type: 'shell' })).deny).toContain('subagents.deny');
  expect(agent.send(agent.before(tool.shell('ls')))).toEqual({});
  expect(agent.send(agent.sessionEnd())).toEqual({});
});

test('--follow shows each new record once, across a rotation', async () => {
  const project = scratch({ config });
  fillTo(project, 8 * megabyte - 1000);
  addHistory(project, [{ conversation: 'history' }]);
  const { child, out, done } = project.start(['log', '--follow', '--json']);
  const seen = () =>
    out.stdout
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line).conversation);
  const agent = agentIn(project, 'cursor');
  const names = Array.from({ length: 12 }, (_, index) => `chat-${index}`);
  try {
    await expect.poll(seen, { timeout: 60_000 }).toEqual(['history']);
    addHistory(project, [{ project: '/elsewhere' }]);
    for (const conversation of names) await agent.sendAsync(agent.before(tool.shell('ls'), { conversation }));
    await expect.poll(seen, { timeout: 60_000 }).toEqual(['history', ...names]);
  } finally {
    child.kill();
    await done;
  }
  expect(partsOf(project)).toHaveLength(2);
});
