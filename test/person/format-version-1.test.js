// Later releases must read these files as they are: never change them.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { checkout, scratch } from '../support/scratch.js';

function withOldState() {
  const project = scratch({ git: false });
  fs.cpSync(path.join(checkout, 'test', 'fixtures', 'state-v1'), project.state, { recursive: true });
  return project;
}

test('an audit log is read whole, across its parts', () => {
  const project = withOldState();
  const run = (...args) => project.run([...args, '--all-projects']);
  expect(run('log', '--json')).toMatchObject({ stderr: '', stdout: expect.stringMatching(/^(\{.*\}\n){12}$/) });
  expect(run('log').stdout).toContain('session ended after 5 min 0 s (user_close): 1 turn, 1 repair');
  expect(JSON.parse(run('stats', '--json').stdout)).toMatchObject({ turns: { total: 1, repaired: 1 }, savedMs: 8200 });
  expect(project.run(['why', '4hq0']).stdout).toContain('git-force-push');
});

// test/released/state.test.js shows that a trust record and this nap are still in force.
test('a trust record is listed', () => {
  expect(withOldState().run(['trust', '--list']).stdout).toContain('/home/dev/app');
});
