function distance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) {
      next.push(Math.min((next[j] ?? 0) + 1, (row[j + 1] ?? 0) + 1, (row[j] ?? 0) + (a[i] === b[j] ? 0 : 1)));
    }
    row = next;
  }
  return row[b.length] ?? 0;
}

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
