// Each limit, passed under a capped heap.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { gated } from '../support/gated.js';
import { agentIn, tool } from '../support/payloads.js';
import { scratch } from '../support/scratch.js';

const capped = { env: { NODE_OPTIONS: '--max-old-space-size=128' } };
const closed = { ...capped, flags: ['--fail-closed'] };

test.each([
  ['payload', () => tool.write('a.txt', 'x'.repeat(33 << 20)), /larger than 32 MB/],
  ['command', () => tool.shell(`echo ${'x '.repeat(1 << 20)}`), /command is longer than/],
  ['nesting', () => tool.shell(`echo ${'$(echo '.repeat(150)}x${')'.repeat(150)}`), /nest/],
])('a %s past its limit passes, or is denied with the cause under --fail-closed', (_, call, cause) => {
  const agent = agentIn(scratch({ config: { guard: true } }), 'claude-code');
  expect(agent.send(agent.before(call()), capped)).toEqual({});
  expect(agent.send(agent.before(call()), closed).deny).toMatch(cause);
});

test('a payload just inside its limit is judged', () => {
  const agent = agentIn(scratch({ config: { guard: true } }), 'claude-code');
  const content = 'x'.repeat(31 << 20);
  expect(agent.send(agent.before(tool.write('a.txt', content)), closed)).toEqual({});
  expect(agent.send(agent.before(tool.write('turngate.jsonc', content)), capped).deny).toContain('self-protection');
});

test('a config past its limit is an error', () => {
  const { status, stderr } = scratch({ config: `{}${' '.repeat(1 << 20)}` }).run(['check'], capped);
  expect([status, stderr]).toEqual([2, expect.stringContaining('is larger than 1 MB')]);
});

test('of an output larger than the heap, the error in the middle reaches the agent and the cut log', () => {
  const flood = `
    const block = 'all is well on this line of the log\\n'.repeat(29000);
    for (let n = 0; n < 200; n++) require('fs').writeFileSync(1, n === 120 ? 'Error: the needle\\n' : block);
    process.exitCode = 1;`;
  const { followUp } = gated(({ script }) => ({ checks: { flood: script(flood) } })).stop({}, capped);
  expect(followUp).toMatch(/Error: the needle[\s\S]*at least \d+ lines left out/);
  const log = fs.readFileSync(/Full log: (.+)/.exec(followUp)[1], 'utf8');
  expect(log.length).toBeLessThan(18 << 20);
  expect(log).toMatch(/The log is cut at 16 MB[\s\S]*Error: the needle/);
});
