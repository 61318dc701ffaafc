// Lets contenders take turns, so that a slow moment of the machine hits them all alike.
import { timed, weighed } from './timing.mjs';

/** The list, starting one further along in each round, so that none always comes first. */
export const inTurn = (list, round) => list.map((_, index) => list[(index + round) % list.length]);

/**
 * `contenders` maps a name to a function that does the work once. It starts its commands with the `run` that it is
 * given, and checks their answers. Gives each name's `times`, the commands' times added up, and peak `mb`.
 * The first rounds warm the caches and are not timed; memory is taken in the last of them.
 */
export function compare(contenders, rounds, measure = timed) {
  const names = Object.keys(contenders);
  const results = Object.fromEntries(names.map((name) => [name, { times: [], mb: 0 }]));
  for (let round = 0; round < 3 + rounds; round++) {
    for (const name of inTurn(names, round)) {
      let total = 0;
      contenders[name]((command) => {
        const result = round === 2 ? weighed(command) : measure(command);
        results[name].mb = Math.max(results[name].mb, result.mb ?? 0);
        total += result.ms;
        return result;
      });
      if (round > 2) results[name].times.push(total);
    }
  }
  return results;
}
