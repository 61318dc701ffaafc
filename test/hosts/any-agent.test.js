// `turngate check --follow-up`, for agents that have no hooks.
import { expect, test } from 'vitest';
import { scratch } from '../support/scratch.js';

const lint = `const lines = require('node:fs').readFileSync('a.js', 'utf8').split('\\n');
lines.forEach((line, index) => line.includes('BAD') && console.log('a.js:' + (index + 1) + ':1: error: ' + line));
process.exitCode = +lines.some((line) => line.includes('BAD'));`;

test('it prints what is new as a follow-up, and nothing otherwise', () => {
  const project = scratch({
    config: { checks: { lint: 'node lint.cjs' } },
    files: { 'lint.cjs': lint, 'a.js': 'BAD_old\n' },
  });
  const run = () => project.run(['check', '--since', 'HEAD', '--follow-up']);
  project.write({ 'a.js': 'BAD_old\nfine\n' });
  expect(run()).toEqual({ status: 0, stdout: '', stderr: '' });

  project.write({ 'a.js': 'BAD_old\nBAD_new\n' });
  const { status, stdout } = run();
  expect(status).toBe(1);
  expect(stdout).toMatch(
    /^turngate: this turn is not done: 1 check failed\.\n[\s\S]*BAD_new[\s\S]*run this command again\.\n$/,
  );
  expect(stdout).not.toContain('BAD_old');
});

test("a missing tool is not the agent's to fix, and is no pass", () => {
  const project = scratch({ config: { checks: { lint: 'no-such-linter' } } });
  expect(project.run(['check', '--follow-up'])).toEqual({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining('no-such-linter'),
  });
});
