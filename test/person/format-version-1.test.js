// Later releases must read these files as they are: never change them.
import fs from 'node:fs';
import path from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { activeNap } from '../../src/state/nap.ts';
import { isTrusted } from '../../src/state/trust.ts';
import { checkout, scratch } from '../support/scratch.js';

function withOldState() {
  const project = scratch({ git: false });
  fs.cpSync(path.join(checkout, 'test', 'fixtures', 'state-v1'), project.state, { recursive: true });
  return project;
}

afterEach(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

test('an audit log is read whole, across its parts', () => {
  const project = withOldState();
  const run = (...args) => project.run([...args, '--all-projects']);
  expect(run('log', '--json')).toMatchObject({ stderr: '', stdout: expect.stringMatching(/^(\{.*\}\n){12}$/) });
  expect(run('log').stdout).toContain('session ended after 5 min 0 s (user_close): 1 turn, 1 repair');
  expect(JSON.parse(run('stats', '--json').stdout)).toMatchObject({ turns: { total: 1, repaired: 1 }, savedMs: 8200 });
  expect(project.run(['why', '4hq0']).stdout).toContain('git-force-push');
});

test('a trust record and a nap still hold', () => {
  vi.stubEnv('XDG_STATE_HOME', path.dirname(withOldState().state));
  const config = '{ "checks": { "lint": "pnpm lint" } }\n';
  expect(isTrusted('/home/dev/app', config)).toBe(true);
  expect([isTrusted('/home/dev/app', `${config} `), isTrusted('/home/dev/other/app', config)]).toEqual([false, false]);
  vi.setSystemTime('2026-03-01T10:10:00Z');
  expect(activeNap()).toEqual({ all: false, until: Date.parse('2026-03-01T10:16:00Z') });
});
