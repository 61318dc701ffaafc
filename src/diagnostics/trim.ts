import { mentionsFailure, mentionsWarning } from './failure-words.ts';

const LOCATION = /\.\w{1,8}(?::\d+:|\(\d+,\d+\))/;
const STACK_FRAME = /^\s+at /;
const LINES_BEFORE = 1;
const LINES_AFTER = 10;
const END_LINES = 25;
const SMALL_GAP = 2;
/** The end of a log holds the tool's summary, so it gets this part of the room before the errors take theirs. */
const END_SHARE = 0.15;
const LONGEST_LINE = 1000;

/** Shortens a log to at most `maxChars`, keeping its errors wherever they stand, and its end. */
export function trimLog(clean: string, maxChars: number): { text: string; omittedLines: number } {
  if (clean.length <= maxChars) return { text: clean, omittedLines: 0 };
  const whole = clean.split('\n');
  const lineLimit = Math.floor(Math.max(Math.min(LONGEST_LINE, maxChars / 3), maxChars / whole.length - 1));
  const lines = whole.map((line) => shortenLine(line, lineLimit));
  const keptLines = new KeptLines(lines);
  const { errors, repeats, warnings } = rank(whole);

  const keepAround = (anchors: number[], distance: number, room: number) => {
    for (const anchor of anchors) {
      const neighbour = anchor + distance - Math.sign(distance);
      if (distance === 0 || keptLines.has(neighbour)) keptLines.keep(anchor + distance, room);
    }
  };
  // Where errors were found, more of the end would only bury them.
  const endStart = errors.length > 0 ? Math.max(0, lines.length - END_LINES) : 0;
  const keepEnd = (room: number) => {
    for (let index = lines.length - 1; index >= endStart && keptLines.keep(index, room); index--);
  };

  keepEnd(maxChars * END_SHARE);
  keepAround(errors, 0, maxChars);
  keptLines.keep(lines.length - 1, maxChars);
  for (let distance = 1; distance <= LINES_AFTER; distance++) {
    keepAround(errors, distance, maxChars);
    if (distance <= LINES_BEFORE) keepAround(errors, -distance, maxChars);
  }
  keepAround(repeats, 0, maxChars);
  keepAround(warnings, 0, maxChars);
  keptLines.closeSmallGaps(maxChars);
  keepEnd(maxChars);

  const result = keptLines.render();
  return result.text.length <= maxChars ? result : { text: '', omittedLines: lines.length };
}

function rank(lines: string[]) {
  const errors: number[] = [];
  const repeats: number[] = [];
  const warnings: number[] = [];
  const seen = new Set<string>();
  for (const [index, line] of lines.entries()) {
    if (STACK_FRAME.test(line)) continue;
    if (mentionsWarning(line) && !/\berror\b/i.test(line)) warnings.push(index);
    else if (mentionsFailure(line) || LOCATION.test(line)) {
      // The same message at another location is a repeat.
      const shape = line
        .slice(Math.max(0, line.search(LOCATION)))
        .slice(0, 300)
        .replace(/\d+/g, '');
      (seen.has(shape) ? repeats : errors).push(index);
      seen.add(shape);
    }
  }
  return { errors, repeats, warnings };
}

/** Keeps a long line's start and end, or the part around its error where that lies between them. */
function shortenLine(line: string, limit: number): string {
  if (line.length <= limit) return line;
  const half = Math.max(0, Math.floor((limit - 4) / 2));
  const error = line.search(/error|fail/i);
  const start = error > half / 2 && error < line.length - 2 * half ? error - Math.floor(half / 4) : 0;
  const shortened = `${start > 0 ? '…' : ''}${line.slice(start, start + half)} … ${line.slice(line.length - half)}`;
  return shortened.replace(/[\ud800-\udfff]/gu, '');
}

const gapMark = (count: number) => `[… ${count} ${count === 1 ? 'line' : 'lines'} left out]`;

/** The lines to keep, with an upper bound on the size of the text that they and the marks between them make. */
class KeptLines {
  private readonly lines: string[];
  private readonly kept: Uint8Array;
  private readonly markSize: number;
  private size: number;

  constructor(lines: string[]) {
    this.lines = lines;
    this.kept = new Uint8Array(lines.length);
    this.markSize = gapMark(lines.length).length + 1;
    this.size = this.markSize;
  }

  has(index: number): boolean {
    return this.kept[index] === 1;
  }

  keep(index: number, room: number): boolean {
    const line = this.lines[index];
    if (line === undefined) return false;
    if (this.has(index)) return true;
    const gapsBeside = Number(this.kept[index - 1] === 0) + Number(this.kept[index + 1] === 0);
    const size = this.size + line.length + 1 + (gapsBeside - 1) * this.markSize;
    if (size > room) return false;
    this.size = size;
    this.kept[index] = 1;
    return true;
  }

  /** Keeps gaps of a line or two, since the mark for a gap would be no shorter. */
  closeSmallGaps(room: number): void {
    let last = -1;
    for (let index = 0; index < this.lines.length; index++) {
      if (!this.has(index)) continue;
      if (index - last - 1 <= SMALL_GAP) for (let gap = last + 1; gap < index; gap++) this.keep(gap, room);
      last = index;
    }
  }

  render(): { text: string; omittedLines: number } {
    const parts: string[] = [];
    let omittedLines = 0;
    let gap = 0;
    for (const [index, line] of this.lines.entries()) {
      if (this.has(index)) {
        if (gap > 0) parts.push(gapMark(gap));
        parts.push(line);
        gap = 0;
      } else {
        gap++;
        omittedLines++;
      }
    }
    if (gap > 0) parts.push(gapMark(gap));
    return { text: parts.join('\n'), omittedLines };
  }
}
