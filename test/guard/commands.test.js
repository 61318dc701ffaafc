import { expect, test } from 'vitest';
import { scratch } from '../support/scratch.js';

test('`test` shows the effects and the verdict, and runs nothing', () => {
  const project = scratch({ config: { guard: { commands: [{ deny: 'touch', reason: 'Not here.' }] } } });
  const neutral = project.run(['test', 'echo hi > made.txt']);
  expect(neutral).toMatchObject({ status: 0, stdout: expect.stringMatching(/write +made\.txt[\s\S]*neutral/) });
  const denied = project.run(['test', 'touch made.txt']);
  expect(denied).toMatchObject({ status: 1, stdout: expect.stringMatching(/denied[\s\S]*Not here\./) });
  expect(project.exists('made.txt')).toBe(false);
});

test('`test --json` judges from the working folder', () => {
  const project = scratch({ config: {}, files: { 'src/a.js': '' } });
  project.write({ '.env': 'A=1\n' });
  const { status, stdout } = project.run(['test', '--json', 'cat ../.env'], { cwd: 'src' });
  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toEqual({
    verdict: 'denied',
    action: 'deny',
    rule: 'secret-env',
    reason: expect.stringContaining('.env'),
    limit: null,
    effects: [
      { kind: 'run', subject: 'cat ../.env' },
      { kind: 'read', subject: '.env' },
      { kind: 'show', subject: '.env' },
    ],
  });
});

test('`test` wants exactly one command', () => {
  const project = scratch({ git: false });
  for (const words of [[], ['git', 'status']])
    expect(project.run(['test', ...words])).toMatchObject({ status: 2, stderr: expect.stringContaining('in quotes') });
});

test('`guards` lists each guard with its state and an example', () => {
  const project = scratch({ config: { guard: { off: ['git-clean'] } } });
  expect(project.run(['guards']).stdout).toMatch(/git-clean +off .*\n +\$ git clean -fdx/);
  const { guards } = JSON.parse(project.run(['guards', '--json']).stdout);
  expect(guards.filter(({ on }) => !on).map(({ name }) => name)).toEqual(['git-clean']);
});
