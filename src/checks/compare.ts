/** Tells what is new in a failed run from what an earlier run had. Each old finding excuses one new one, and no more. */
import {
  failureCounts,
  newLines,
  withoutNoise,
  withoutOpaqueWords,
  withoutTypeShapes,
} from '../diagnostics/comparable-text.ts';
import { shortfallIn, withoutOldShortfalls } from '../diagnostics/coverage.ts';
import { ecosystems } from '../ecosystems/registry.ts';
import type { Hunk } from '../snapshots/parse-patch.ts';
import type { Change } from '../snapshots/trees.ts';
import { isWithin } from './drift-difference.ts';
import { type Finding, hasDrifted, type Result } from './report.ts';

/** How the files differ between two runs. */
export interface Diff {
  changes: Change[];
  hunks: Map<string, Hunk[]>;
}

export const noDiff: Diff = { changes: [], hunks: new Map() };

/** The part of a failure that is still to be accounted for. */
export interface Remainder {
  findings: Finding[];
  /** Lines of output that no finding covers. */
  lines: string[];
  /** Its exit code has a cause that the output does not show. */
  exitCode: boolean;
}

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
function subtract<Item>(current: Item[], earlier: Item[], keyOf: (item: Item) => string | undefined): [Item[], Item[]] {
  if (current.length === 0 || earlier.length === 0) return [current, earlier];
  const stock = new Map<string | undefined, Item[]>();
  for (const item of earlier) {
    const key = keyOf(item);
    if (!stock.get(key)?.push(item)) stock.set(key, [item]);
  }
  const left = current.filter((item) => {
    const key = keyOf(item);
    return key === undefined || stock.get(key)?.pop() === undefined;
  });
  return [left, [...stock.values()].flat()];
}

const wordsOfPath = (path: string): string[] => path.match(/\w+/g) ?? [];

/** A test's full name may hold that of its module or package, which follows the file: `cart::adds` in `cart.rs`. */
function withoutMovedWords(renamed: Map<string, string>): (name: string) => string {
  const moved = new Set(
    [...renamed].flatMap(([from, path]) => {
      const [before, after] = [wordsOfPath(from), wordsOfPath(path)];
      return [...before, ...after].filter((word) => before.includes(word) !== after.includes(word));
    }),
  );
  return (name) => name.replace(/(\w+)(?:::|[./])/g, (whole, word: string) => (moved.has(word) ? '' : whole));
}

/** A cache that all checkouts share tells a finding by its path in the one that was checked first. */
function inThisCheckout({ tool, file }: Finding, known: string[]): string | undefined {
  const sharesCache = ecosystems.some(({ tools }) => tools?.sharingCache?.includes(tool));
  if (!sharesCache || !file || known.includes(file)) return file;
  const [own] = known.filter((path) => file.endsWith(`/${path}`)).sort((a, b) => b.length - a.length);
  // Of the paths in two other checkouts, only the file's name is sure to be the same.
  return own ?? file.replace(/^\.\.\/(?:.*\/)?/, '');
}

function newFindings(current: Finding[], earlier: Finding[], { changes, hunks }: Diff): Finding[] {
  const renamed = new Map(changes.flatMap(({ from, path }) => (from ? [[from, path] as const] : [])));
  const entry = (finding: Finding, file: string | undefined, placeOf: typeof placeOfNewLine) => {
    // Test names and some messages repeat the file's name.
    const [name, words] = [`${finding.severity} ${finding.rule}`, finding.message].map((text) =>
      finding.file ? text.replaceAll(finding.file, '') : text,
    );
    return {
      finding,
      file,
      // A date or a duration in a test's name is no noise: it tells one case from the next.
      name,
      words: words ?? '',
      where: finding.line ? placeOf(finding.line, hunks.get(file ?? '') ?? []) : '',
      source: finding.source?.replace(/\s+/g, ''),
    };
  };
  type Entry = ReturnType<typeof entry>;
  const newEntry = (finding: Finding, file?: string): Entry => entry(finding, file, placeOfNewLine);
  const oldEntry = (finding: Finding, file?: string): Entry =>
    entry(finding, renamed.get(file ?? '') ?? file, placeOfOldLine);

  // The surest match first, so that of two equal errors it is the added copy that is left.
  const keys: ((item: Entry) => unknown[] | undefined)[] = [
    ({ words, where, source, finding }) => [words, where, source, finding.column],
    ({ words, where, source }) => [words, where, source],
    ({ words, source }) => (source ? [words, source] : undefined),
    ({ words, where }) => [words, where],
    // The wording may differ only where the place and its code have stayed the same.
    ({ words, where, source, finding }) => [withoutNoise(withoutTypeShapes(words)), where, source, finding.column],
    ({ where, source, finding: { message, column } }) =>
      source ? [withoutOpaqueWords(message), where, source, column] : undefined,
    // A set or a map may be printed in another order at every run.
    ({ words, where, source }) =>
      source
        ? [
            withoutNoise(words)
              .match(/[\p{L}\d]+/gu)
              ?.sort(),
            where,
            source,
          ]
        : undefined,
    // A failed test may be reported at any line of its stack, such as one in a temporary file.
    ({ words, source, finding }) => (source === undefined || !finding.line ? [withoutNoise(words)] : undefined),
  ];
  const unmatched = (...sides: [Entry[], Entry[]]): Finding[][] =>
    keys
      .reduce(
        ([fresh, old], key) =>
          subtract(fresh, old, (item) =>
            key(item)
              ?.concat(item.name, item.file && withoutNoise(item.file))
              .join('\0'),
          ),
        sides,
      )
      .map((side) => side.map(({ finding }) => finding));
  const [fresh = [], old = []] = unmatched(
    current.map((finding) => newEntry(finding, finding.file)),
    earlier.map((finding) => oldEntry(finding, finding.file)),
  );
  if (fresh.length === 0 || old.length === 0) return fresh;

  // What is left on both sides may be the same under another name.
  const shorten = withoutMovedWords(renamed);
  const loosely = (side: Finding[], other: Finding[], entryOf: typeof newEntry): Entry[] => {
    const known = [...new Set([...other.flatMap(({ file }) => file ?? []), ...renamed.keys()])];
    return side
      .map((finding) => entryOf(finding, inThisCheckout(finding, known)))
      .map((item) => ({ ...item, name: shorten(item.name ?? '') }));
  };
  return unmatched(loosely(fresh, old, newEntry), loosely(old, fresh, oldEntry))[0] ?? [];
}

/** Of a file that is out of date, what is old is the difference that it had, and not the file. */
function newDrift(current: Finding[], earlier: Finding[], { changes }: Diff): Finding[] {
  const oldNames = new Map(changes.map(({ path, from = path }) => [path, from]));
  // A file's name may hold a time, or a digest of its content.
  const stock = new Map<string, Finding[]>();
  for (const finding of earlier) {
    const name = withoutNoise(finding.file ?? '');
    if (!stock.get(name)?.push(finding)) stock.set(name, [finding]);
  }
  const wasNoisy = earlier.some(({ difference }) => difference?.isNoisy);
  return current.filter(({ file = '', message, difference }) => {
    // A generator that stamps its files also stamps the one that the agent has had it add.
    if (wasNoisy && difference?.isNoisy && difference.lines === '') return false;
    const olds = stock.get(withoutNoise(oldNames.get(file) ?? file)) ?? [];
    const at = olds.findIndex((old) =>
      difference && old.difference ? isWithin(difference, old.difference, oldNames.has(file)) : old.message === message,
    );
    if (at >= 0) olds.splice(at, 1);
    return at < 0;
  });
}

export const errorsIn = ({ findings }: Pick<Result, 'findings'>): Finding[] =>
  findings.filter(({ severity }) => severity === 'error');

const totalsIn = ({ output }: Result): string[] => output.split('\n').filter((line) => failureCounts(line).length > 0);

const isShortfall = (line: string): boolean => shortfallIn(line) !== undefined;
const shortfallsIn = ({ output }: Result): string[] => output.split('\n').filter(isShortfall);

/** The lines of `result` that stand for what the findings of `current` do not tell. */
function unreadLines(result: Result, current: Result): string[] {
  // Too little coverage explains a failure as a finding does. Its tables, and the list of passed tests, change with any edit.
  if (current.findings.length === 0 && (current.incomplete || shortfallsIn(current).length === 0))
    return result.output.split('\n');
  const shortfalls = shortfallsIn(result);
  const unexplained =
    shortfalls.length > 0
      ? [...result.unexplained.filter((line) => !isShortfall(line)), ...shortfalls]
      : result.unexplained;
  // Where findings are left out, the tool's totals are all that shows one more.
  if (!current.incomplete) return unexplained;
  return [...unexplained.filter((line) => failureCounts(line).length === 0), ...totalsIn(result)];
}

function underNewNames(lines: string[], { changes }: Diff): string[] {
  const text = changes.reduce(
    (all, { from, path }) => (from ? all.replaceAll(from, () => path) : all),
    lines.join('\n'),
  );
  return text.split('\n');
}

export const wholeFailure = (result: Result): Remainder => ({
  findings: result.findings,
  lines: unreadLines(result, result),
  exitCode: true,
});

export const isEmpty = ({ findings, lines, exitCode }: Remainder): boolean =>
  findings.length === 0 && lines.length === 0 && !exitCode;

/** What both remainders hold. */
export function common(a: Remainder, b: Remainder): Remainder {
  const [findings, lines] = [new Set(b.findings), new Set(b.lines)];
  return {
    findings: a.findings.filter((finding) => findings.has(finding)),
    lines: a.lines.filter((line) => lines.has(line)),
    exitCode: a.exitCode && b.exitCode,
  };
}

/** Some tools exit with their count of errors, and tsc with 1 or 2 by whether it wrote files. */
function endsOtherwise(current: Result, earlier: Result): boolean {
  if (current.exitCode === earlier.exitCode) return false;
  if (earlier.exitCode === 0) return true;
  const fewer = current.findings.length < earlier.findings.length || current.output.length < earlier.output.length;
  const onlyTsc = current.findings.length > 0 && current.findings.every(({ tool }) => tool === 'tsc');
  return !(fewer && current.exitCode < earlier.exitCode) && !(onlyTsc && current.exitCode + earlier.exitCode === 3);
}

/** What `current` has that `earlier` had not. Unless `warningsFail`, warnings beside old errors do not count. */
export function remainder(current: Result, earlier: Result, diff: Diff, warningsFail: boolean): Remainder {
  const fresh = (hasDrifted(current) ? newDrift : newFindings)(current.findings, earlier.findings, diff);
  const mereWarnings = !warningsFail && errorsIn({ findings: fresh }).length === 0 && errorsIn(current).length > 0;
  const oldLines = underNewNames(unreadLines(earlier, current), diff);
  const rest = withoutOldShortfalls(unreadLines(current, current), oldLines);
  const lines = newLines(
    rest,
    oldLines.filter((line) => !isShortfall(line)),
  );
  const findings = mereWarnings ? [] : fresh;
  // New warnings alone do not explain why a check that passed now fails, unless it limits them.
  const explained =
    errorsIn({ findings }).length > 0 || (findings.length > 0 && (warningsFail || earlier.exitCode !== 0));
  return { findings, lines, exitCode: !explained && endsOtherwise(current, earlier) };
}
