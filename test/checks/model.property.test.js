import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fuzzing } from '../support/fuzz.js';
import { posix } from '../support/gated.js';
import { History } from './model/history.js';
import { configNames, generatedPaths } from './model/project.js';

const marks = ['TYPE', 'USE', 'BUNDLE', 'TEST'];
const editOf = (...kinds) =>
  fc.record({
    kind: fc.constantFrom(...kinds),
    file: fc.nat(3),
    top: fc.boolean(),
    version: fc.constantFrom(1, 2),
    save: fc.boolean(),
  });
const anyEdit = editOf(...marks, 'fine', 'fine', 'fix', 'rename', 'generate', 'install', 'clean', 'commit');

const setup = fc.record({
  host: fc.constantFrom('claude-code', 'claude-code', 'cursor'),
  installed: fc.constantFrom(true, true, true, false),
  config: fc.constantFrom(...configNames),
  generated: fc.constantFrom(...generatedPaths),
  database: fc.boolean(),
  below: fc.boolean(),
  old: fc.array(editOf(...marks), { maxLength: 2 }),
});
// Others act during a turn only where the host reports every call; elsewhere all counts as the agent's.
const step = fc.oneof(
  { weight: 2, arbitrary: fc.record({ author: fc.constant('agent'), edit: anyEdit }) },
  fc.record({ author: fc.constantFrom('person', 'other chat'), edit: editOf('TYPE', 'BUNDLE', 'TEST', 'fine') }),
);
const turn = fc.record({
  before: fc.array(anyEdit, { maxLength: 1 }),
  state: fc.constantFrom('warm', 'warm', 'warm', 'cold', 'new chat'),
  steps: fc.array(step, { maxLength: 3 }),
  ending: fc.constantFrom('repair', 'repair', 'leave', 'abort'),
});

test.runIf(posix)(
  'in any history, no new failure ends in silence, no old one is sent as new, and a stop harms nothing',
  () => {
    const counts = { sent: 0, excused: 0 };
    const property = fc.property(setup, fc.array(turn, { minLength: 4, maxLength: 4 }), (given, turns) => {
      const history = new History(given);
      try {
        for (const each of turns) history.turn(each);
      } catch (cause) {
        throw new Error([cause.message, JSON.stringify(given), ...history.story].join('\n'), { cause });
      } finally {
        history.project.dispose();
      }
      for (const name of Object.keys(counts)) counts[name] += history.counts[name];
    });
    // A history starts some thirty hooks, so it counts as fifty of the quick properties' runs.
    const { numRuns, seed } = fuzzing(200);
    fc.assert(property, { numRuns: Math.ceil(numRuns / 50), seed, endOnFailure: true, unbiased: true });
    expect(counts.sent).toBeGreaterThan(0);
    expect(counts.excused).toBeGreaterThan(0);
  },
  3_600_000,
);
