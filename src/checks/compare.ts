/** Tells a run's new findings from those that the start tree had. Each old finding excuses one new one, and no more. */
import type { Hunk } from '../snapshots/parse-patch.ts';
import type { Change } from '../snapshots/trees.ts';
import type { Finding } from './report.ts';

/** Where a line of the old file is now: its line number, or the hunk that rewrote it. */
function placeOfOldLine(line: number, hunks: Hunk[]): string {
  let shift = 0;
  for (const [index, { oldStart, removed, added }] of hunks.entries()) {
    if (line < oldStart) break;
    if (line < oldStart + removed.length) return `hunk ${index}`;
    shift += added.length - removed.length;
  }
  return String(line + shift);
}

function placeOfNewLine(line: number, hunks: Hunk[]): string {
  const index = hunks.findIndex(({ newStart, added }) => line >= newStart && line < newStart + added.length);
  return index < 0 ? String(line) : `hunk ${index}`;
}

/** The items of `current` that are left when each item of `earlier` has taken one with its key, and the unused earlier ones. */
export function subtract<Item>(
  current: Item[],
  earlier: Item[],
  keyOf: (item: Item) => string | undefined,
): [Item[], Item[]] {
  const stock = new Map<string | undefined, Item[]>();
  for (const item of earlier) if (!stock.get(keyOf(item))?.push(item)) stock.set(keyOf(item), [item]);
  const left = current.filter((item) => keyOf(item) === undefined || stock.get(keyOf(item))?.pop() === undefined);
  return [left, [...stock.values()].flat()];
}

export function newFindings(
  current: Finding[],
  earlier: Finding[],
  changes: Change[],
  hunks: Map<string, Hunk[]>,
): Finding[] {
  const renamed = new Map(changes.flatMap(({ from, path }) => (from ? [[from, path] as const] : [])));
  const entry = (finding: Finding, file: string | undefined, placeOf: typeof placeOfNewLine) => {
    const words = [finding.severity, finding.rule, finding.message].join('\0');
    return {
      finding,
      // Test names and some messages repeat the file's name.
      what: `${file}\0${finding.file ? words.replaceAll(finding.file, '') : words}`,
      where: finding.line ? placeOf(finding.line, hunks.get(file ?? '') ?? []) : '',
      source: finding.source?.replace(/\s+/g, ''),
    };
  };
  let fresh = current.map((finding) => entry(finding, finding.file, placeOfNewLine));
  let old = earlier.map((finding) => entry(finding, renamed.get(finding.file ?? '') ?? finding.file, placeOfOldLine));

  // The surest match first, so that of two equal errors it is the added copy that is left.
  [fresh, old] = subtract(fresh, old, ({ what, where, source, finding }) =>
    [what, where, source, finding.column].join('\0'),
  );
  [fresh, old] = subtract(fresh, old, ({ what, where, source }) => [what, where, source].join('\0'));
  [fresh, old] = subtract(fresh, old, ({ what, source }) => source && `${what}\0${source}`);
  [fresh] = subtract(fresh, old, ({ what, where }) => `${what}\0${where}`);
  return fresh.map(({ finding }) => finding);
}
