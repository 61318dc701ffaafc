import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fit } from '../../src/jobs/context/fit.ts';

const options = { numRuns: Number(process.env.FUZZ_RUNS ?? 300), seed: Number(process.env.FUZZ_SEED ?? 6) };
const part = fc.record({
  name: fc.string({ minLength: 1, maxLength: 150, size: 'max' }),
  text: fc
    .tuple(fc.constantFrom('word ', 'line\n', '😀'), fc.integer({ min: 1, max: 900 }))
    .map(([unit, times]) => unit.repeat(times)),
  weight: fc.integer({ min: 1, max: 5 }),
});

test('a pack is within its budget, and each part is whole or said to be cut', () => {
  const property = fc.property(
    fc.array(part, { maxLength: 40, size: 'max' }),
    fc.integer({ min: 200, max: 9000 }),
    (parts, budget) => {
      const { text, cut } = fit(parts, budget);
      expect(text.length).toBeLessThanOrEqual(budget);
      expect(text.isWellFormed()).toBe(true);
      expect(text.includes('[Cut to fit')).toBe(cut.length > 0);
      for (const { name, text: whole } of parts) expect(cut.includes(name) || text.includes(whole)).toBe(true);
    },
  );
  fc.assert(property, options);
});
