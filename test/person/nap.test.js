import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { recordsOf } from '../support/audit.js';
import { agentIn, tool } from '../support/payloads.js';
import { scratch } from '../support/scratch.js';
import { atTerminal, noTerminal } from '../support/terminal.js';

const config = { checks: { lint: 'echo "a.txt:1:1: error: bad"; exit 1' } };

/** Which of self-protection, another guard and the checks are at work. */
function atWork(project) {
  const agent = agentIn(project, 'claude-code', { conversation: String(Math.random()) });
  const denies = (call) => 'deny' in agent.send(agent.before(call));
  return {
    selfProtection: denies(tool.write(project.path('turngate.jsonc'), '{}')),
    guard: denies(tool.shell('git push --force')),
    checks: 'followUp' in agent.send(agent.stop()),
  };
}

const awake = { selfProtection: true, guard: true, checks: true };
const storeNap = (project, data) => project.write({ [path.join(project.state, 'nap.json')]: { v: 1, data } });

test('nap needs a terminal, and wake does not', () => {
  const project = scratch({ config });
  expect(project.run(['nap'], { input: 'y\n' })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('needs a person'),
  });
  expect(project.run(['wake'])).toMatchObject({ status: 0, stdout: 'No nap is running.\n' });
  expect(recordsOf(project)).toEqual([]);
});

test.each(['0', '241', 'soon', '1e2', '1h', '5 10'])('nap %s is refused', (words) => {
  const { status, stderr } = scratch({ git: false }).run(['nap', ...words.split(' ')]);
  expect([status, stderr]).toEqual([2, expect.stringContaining('at most 240')]);
});

test('a nap that is over, endless or damaged pauses nothing', () => {
  const project = scratch({ config });
  for (const data of [{ all: true, until: Date.now() - 1 }, { all: true, until: Date.now() + 86_400_000 }, null]) {
    storeNap(project, data);
    expect(atWork(project)).toEqual(awake);
  }
});

describe.skipIf(noTerminal)('at a terminal', () => {
  test('nap pauses self-protection alone, for ten minutes or until wake', async () => {
    const project = scratch({ config });
    expect((await atTerminal(project, ['nap'], 'n')).status).toBe(1);
    expect(atWork(project)).toEqual(awake);
    expect((await atTerminal(project, ['nap'], 'y')).status).toBe(0);
    expect(atWork(project)).toEqual({ ...awake, selfProtection: false });
    const { time, nap } = recordsOf(project).find(({ event }) => event === 'nap');
    expect(Math.round((Date.parse(nap.until) - Date.parse(time)) / 60_000)).toBe(10);

    expect(project.run(['wake']).stdout).toContain('back on');
    expect(atWork(project)).toEqual(awake);
  });

  test('nap --all pauses everything, and shows in the log of every project', async () => {
    const project = scratch({ config, files: { '~/other/turngate.jsonc': {} } });
    await atTerminal(project, ['nap', '30', '--all'], 'y', { cwd: '~/other' });
    expect(atWork(project)).toEqual({ selfProtection: false, guard: false, checks: false });
    project.run(['wake'], { cwd: '~/other' });
    expect(project.run(['log']).stdout).toMatch(/paused everything until [\s\S]*stop · paused by[\s\S]*ended the nap/);
  });
});
