import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isoTime } from '../../src/state/iso-time.ts';

test("a record's time is written as Date writes it", () => {
  const leapDays = [[Date.UTC(2028, 1, 29)], [Date.UTC(2100, 2, 1) - 1], [Date.UTC(2400, 1, 29)]];
  fc.assert(
    fc.property(fc.integer({ min: 0, max: Date.UTC(9999, 11, 31) }), (ms) => {
      expect(isoTime(ms)).toBe(new Date(ms).toISOString());
    }),
    { numRuns: Number(process.env.FUZZ_RUNS ?? 2000), seed: Number(process.env.FUZZ_SEED ?? 1), examples: leapDays },
  );
});
