import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CopyTurns } from '../../src/checks/copy-turns.ts';
import { withPredecessors } from '../../src/checks/plan.ts';

const shape = fc.record({ isolated: fc.boolean(), writes: fc.boolean(), after: fc.uniqueArray(fc.nat(5)) });

test('in any order of events, every check gets a turn, and sees the writes of just the isolated ones before it', async () => {
  const property = fc.asyncProperty(fc.array(shape, { maxLength: 7 }), fc.scheduler(), async (shapes, scheduler) => {
    const checks = shapes.map((each, at) => ({
      ...each,
      name: String(at),
      after: each.after.filter((other) => other < at).map(String),
    }));
    const tasks = new Map(checks.map((check) => [check, { check }]));
    const [turns, written, reports] = [new CopyTurns(checks), new Set(), new Map()];
    const pause = () => scheduler.schedule(Promise.resolve());
    const rewrites = (check) => check.isolated && check.writes;

    async function run(check) {
      const earlier = withPredecessors([check], checks).slice(0, -1);
      await Promise.all([...earlier.map((each) => reports.get(each)), pause()]);
      const turn = await turns.take(
        tasks.get(check),
        earlier.map((each) => tasks.get(each)),
      );
      if (turn.clears) written.clear();
      await pause();
      for (const build of turn.missing) if (rewrites(build.check)) written.add(build.check);
      turn.built();
      if (rewrites(check)) written.add(check);
      await pause();
      expect(written).toEqual(new Set([...earlier, check].filter(rewrites)));
      turn.end(turn.isWorthWatching && !check.writes ? 'wrote-nothing' : 'ran');
      await pause();
    }
    for (const check of checks) {
      reports.set(check, run(check));
      turns.expect(check, reports.get(check));
    }
    await scheduler.waitFor(Promise.all(reports.values()));
  });
  await fc.assert(property, {
    seed: Number(process.env.FUZZ_SEED ?? 1),
    numRuns: Number(process.env.FUZZ_RUNS ?? 300),
  });
});
