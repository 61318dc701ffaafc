import type { Diagnostic, ParsedOutput } from './diagnostic.ts';
import { stableMessage } from './stable-text.ts';

/**
 * Set up once per command's output, and then offered each line that no other format took.
 * It returns whether the line is its own, and consumes the following lines that belong with it.
 */
export type LineReader = (log: OutputReader) => (line: string) => boolean;

export interface OutputFormat {
  /** The name by which a check's `format` asks for it. */
  id: string;
  /** Matches somewhere in this format's output, even in one that broke off, and in no other's. */
  recognises: RegExp;
  read: LineReader;
  /** Matches a run that ended before its summary, for a tool that the tested code can end with exit code 0. */
  brokeOff?: RegExp;
}

export type SourceLocation = Pick<Diagnostic, 'file' | 'line' | 'column'>;

/** The line that points at a place in the code above it. */
export const MARKER = /^\s*[~^][~^\s.]*$/;
const AVA_OR_MOCHA_LINE = /^ {2}(?:✘ \[fail\]: |\d+ passing \()/;
const XO_ROW = /^ {2}[✖⚠] {2,}\d+:\d+ {2}/;
const PNPM_CLOSING_LINE = /^\s(?:ELIFECYCLE|ERR_PNPM_\w+)\s/;

/** A cursor over the lines of one command's output, which collects what the formats find in them. */
export class OutputReader implements ParsedOutput {
  readonly diagnostics: Diagnostic[] = [];
  readonly unexplained: string[] = [];
  stoppedEarly = false;
  incomplete = false;
  /** The list so far is just as long as a tool's limit allows. One more diagnostic would show that there is no limit. */
  atSilentLimit = false;

  private readonly lines: string[];
  private position = 0;
  private readonly counted = new Map<string, number>();
  private readonly stated = new Map<string, number>();

  constructor(lines: string[]) {
    this.lines = lines;
  }

  next(): string | undefined {
    return this.position < this.lines.length ? this.lines[this.position++] : undefined;
  }

  /** A line still to come, or '' past the end. */
  peek(ahead = 0): string {
    return this.lines[this.position + ahead] ?? '';
  }

  takeWhile(belongs: (line: string) => boolean): string[] {
    const start = this.position;
    while (this.position < this.lines.length && belongs(this.peek()) && !this.atOtherOutput()) {
      this.position++;
    }
    return this.lines.slice(start, this.position);
  }

  take(count: number): string[] {
    const taken = this.lines.slice(this.position, this.position + count);
    this.position += taken.length;
    return taken;
  }

  /** How many lines come before the one that is looked for, or -1 if the output or the block ends first. */
  distanceTo(isWanted: (line: string) => boolean, endsBlock?: (line: string) => boolean): number {
    for (let index = this.position; index < this.lines.length; index++) {
      const line = this.lines[index] ?? '';
      if (isWanted(line)) return index - this.position;
      if (endsBlock?.(line)) break;
    }
    return -1;
  }

  /** Takes a compiler's quote of the source: a line of code, which may hold any word, and the marker under it. */
  takeQuotedCode(): void {
    if (MARKER.test(this.peek(1))) this.take(2);
  }

  /** Some tools indent all that they print, which could be mistaken for part of the block above. */
  private atOtherOutput(): boolean {
    return (
      PNPM_CLOSING_LINE.test(this.peek()) ||
      AVA_OR_MOCHA_LINE.test(this.peek()) ||
      (/^ {2}\S/.test(this.peek()) && XO_ROW.test(this.peek(1))) ||
      (/^ {2}[x×!⚠] /.test(this.peek()) && /^ +(?:,-|╭─)\[/.test(this.peek(1)))
    );
  }

  /** Takes the lines that are empty or indented by at least `depth`. */
  takeIndented(depth: number): string[] {
    return this.takeWhile((line) => line === '' || indentOf(line) >= depth);
  }

  /** `tally` names a total that the tool prints at its end and that includes this diagnostic. */
  add(diagnostic: Diagnostic, tally?: string): Diagnostic {
    const stable = { ...diagnostic, message: stableMessage(diagnostic.message) };
    this.diagnostics.push(stable);
    if (tally) this.count(tally);
    return stable;
  }

  count(tally: string): void {
    this.counted.set(tally, (this.counted.get(tally) ?? 0) + 1);
  }

  /** For a tool that does not always print its total. */
  countIfTotalled(tally: string): void {
    this.count(tally);
    this.total(tally, 0);
  }

  /** Notes a total that the tool printed. */
  total(tally: string, amount: string | number | undefined): void {
    this.stated.set(tally, (this.stated.get(tally) ?? 0) + Number(amount ?? 0));
  }

  /** Either the tool found more than was read, or it never got as far as its total. */
  missesDiagnostics(): boolean {
    const short = [...this.stated].some(([tally, amount]) => amount > (this.counted.get(tally) ?? 0));
    return short || this.atSilentLimit || [...this.counted.keys()].some((tally) => !this.stated.has(tally));
  }
}

export function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}

export function sourceLocation(file: string | undefined, line?: string, column?: string): SourceLocation {
  return {
    ...(file && { file: withoutFileScheme(file) }),
    ...(line && { line: Number(line) }),
    ...(column && { column: Number(column) }),
  };
}

/** Reads `file`, `file:line` or `file:line:column`. */
export function parseLocation(text: string): SourceLocation {
  const [, file, line, column] = /^(.+?):(\d+)(?::(\d+))?$/.exec(text) ?? [];
  return sourceLocation(file ?? text, line, column);
}

function withoutFileScheme(file: string): string {
  if (!file.startsWith('file://')) return file;
  const path = file.replace(/^file:\/\/(?:\/(?=[A-Za-z]:))?/, '');
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}
