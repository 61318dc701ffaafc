import { expect, test } from 'vitest';
import { adviceOn } from '../../src/cli/why/advice.ts';
import { mergeResults } from '../../src/hook/merge-results.ts';
import { ask, deny, followUp, none, strongest, toOutcome } from '../../src/protocol/decision.ts';

test.each([
  [[], none],
  [[undefined, none], none],
  [[none, ask('a')], ask('a')],
  [[ask('a'), deny('d')], deny('d')],
  [[deny('d'), ask('a'), none], deny('d')],
  [[followUp('f'), none, followUp('g')], followUp('f\n\ng')],
])('the strongest of %j wins', (decisions, winner) => expect(strongest(...decisions)).toEqual(winner));

test.each([
  [none, {}],
  [ask('a'), { ask: 'a' }],
  [deny('d'), { deny: 'd' }],
  [followUp('f'), { followUp: 'f' }],
])('%j reaches a host as %j', (decision, outcome) => expect(toOutcome({ decision })).toEqual(outcome));

test("a weaker result adds facts, and never replaces a stronger one's", () => {
  const strong = { decision: deny('d'), facts: { rules: ['a'], reason: { kind: 'subagent-type' } } };
  const weak = { note: 'n', facts: { verdict: 'error', reason: { kind: 'paused' }, rules: undefined, tool: 'T' } };
  for (const results of [
    [strong, weak],
    [weak, strong],
  ])
    expect(mergeResults(...results)).toMatchObject({
      decision: deny('d'),
      note: 'n',
      facts: { ...strong.facts, verdict: 'denied', tool: 'T' },
    });
});

const failed = (fact) => ({ checks: [{ status: 'failed', ...fact }] });

test.each([
  ['a name with brackets', failed({ name: 'lint (fast)', check: 'lint (fast)' }), "`turngate check 'lint (fast)'`"],
  ['a check in a package', failed({ name: 'test (ui)', check: 'test', folder: 'ui' }), '`turngate check test`'],
  ['a nap', { reason: 'paused', cause: 'other words' }, '`turngate wake`'],
  ['two rules', { rules: ['reply.require', 'weakened-check'] }, 'silenced a check'],
  ['a check in a package, recorded by 0.1.0', failed({ name: 'test (ui)' }), '`turngate check test`'],
  ['a nap, recorded by 0.1.0', { cause: 'paused by `turngate nap --all`' }, '`turngate wake`'],
  ['two rules, recorded by 0.1.0', { rule: 'reply.require, weakened-check' }, 'silenced a check'],
])('why advises on %s', (_, fields, advice) => {
  expect(adviceOn({ event: 'stop', verdict: 'neutral', ...fields }).join('\n')).toContain(advice);
});
