import { distance } from 'fastest-levenshtein';

/** A sentence that points from a mistyped word to the nearest valid one, or lists them all when none is near. */
export function suggest(word: string, valid: readonly string[]): string {
  const typed = word.toLowerCase().slice(0, 100);
  const [best] = valid
    .map((name) => ({ name, cost: distance(typed, name.toLowerCase()) }))
    .sort((a, b) => a.cost - b.cost);
  if (!best) return '';
  const near = best.cost <= Math.max(2, typed.length / 2);
  return near ? `Did you mean "${best.name}"?` : `Valid: ${valid.map((name) => `"${name}"`).join(', ')}.`;
}
