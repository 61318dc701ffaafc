import { expect, test } from 'vitest';
import { currentLoop, nextStep } from '../../src/turn/repair-loop.ts';

const red = { digest: 'a', checksFailed: true, weakened: false, treeBeforeChecks: 't2', treeAfterChecks: 't3' };
const green = { ...red, digest: undefined, checksFailed: false };
const sent = { repairs: 1, tree: 't1', failures: true, digest: 'a', sameCount: 1 };
const pending = { firstLine: 'x', length: 1 };

test.each([
  ['green ends the turn', { repairs: 0 }, green, {}, 'done'],
  ['green ends it at the limit too', { repairs: 5 }, green, {}, 'done'],
  ['a first failure is sent back', { repairs: 0 }, red, {}, 'repair'],
  ['the limit ends the loop', { repairs: 5 }, red, {}, 'repair-limit'],
  ['the limit holds for a weakened check', { repairs: 5 }, { ...green, weakened: true }, {}, 'repair-limit'],
  ['the same failure on another tree gets a second try', sent, red, {}, 'repair'],
  ['but no third', { ...sent, sameCount: 2 }, red, {}, 'same-failures'],
  ['another failure starts the count anew', { ...sent, sameCount: 2 }, { ...red, digest: 'b' }, {}, 'repair'],
  ['a repair that changed nothing ends the loop', { ...sent, tree: 't2' }, red, {}, 'repair-changed-nothing'],
  ['unless the follow-up was never delivered', { ...sent, tree: 't2' }, red, { afterFollowUp: false }, 'repair'],
  ['or only a rule was unmet, which needs no edit', { ...sent, tree: 't2', failures: false }, red, {}, 'repair'],
  [
    'unknown trees are not the same',
    { ...sent, tree: undefined },
    { ...red, treeBeforeChecks: undefined },
    {},
    'repair',
  ],
  ['a weakened check gets a round of its own', { ...sent, sameCount: 2 }, { ...red, weakened: true }, {}, 'repair'],
])('%s', (_, loop, found, host, expected) => {
  const step = nextStep(loop, found, host, 5);
  expect(step.reason?.kind ?? step.kind).toBe(expected);
});

test('a repair is counted, with the tree that the agent gets back', () => {
  expect(nextStep(sent, { ...red, weakened: true }, {}, 5).loop).toEqual({
    repairs: 2,
    tree: 't3',
    failures: true,
    digest: 'a',
    sameCount: 2,
  });
});

test.each([
  ['nothing is stored and the host does not count', undefined, {}, 0],
  ['only the host counts', undefined, { loopCount: 3 }, 3],
  ['turngate has counted more', { repairs: 4, pending }, { loopCount: 1 }, 4],
  ["the host's count runs on from the turn before", { repairs: 0, hostCount: 3 }, { loopCount: 4 }, 1],
  ["the host's count has started again", { repairs: 0, hostCount: 3 }, { loopCount: 1 }, 1],
  ['a closed turn goes on without a prompt', { repairs: 5 }, { afterFollowUp: false }, 0],
  ["a closed turn goes on after another hook's follow-up", { repairs: 5 }, { afterFollowUp: true }, 5],
])('the count of repairs where %s', (_, stored, host, repairs) => {
  expect(currentLoop(stored, host).repairs).toBe(repairs);
});
