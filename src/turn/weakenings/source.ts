/** Source text in any language, read just far enough to tell code from comments and strings, and where a block ends. */
import type { Syntax } from '../../ecosystems/weakenings.ts';

export interface Span {
  start: number;
  end: number;
}

const blank = (text: string): string => text.replace(/[^\n]/g, ' ');

export const allMatches = (text: string, pattern: RegExp | undefined): RegExpExecArray[] =>
  pattern ? [...text.matchAll(new RegExp(pattern.source, pattern.ignoreCase ? 'gmi' : 'gm'))] : [];

/** The three texts have the same length, so an offset into one holds for all. */
export class Source {
  readonly text: string;
  /** Without comments. */
  readonly plain: string;
  /** Without comments, and with each string as spaces between double quotes, on one line. */
  readonly code: string;
  readonly comments: Span[] = [];

  constructor(text: string, syntax?: Syntax) {
    let [plain, code, at] = ['', '', 0];
    const literals = syntax && new RegExp(`(${syntax.comment.source})|${syntax.string.source}`);
    for (const { 0: literal, 1: comment, index } of allMatches(text, literals)) {
      const between = text.slice(at, index);
      at = index + literal.length;
      if (comment) this.comments.push({ start: index, end: at });
      plain += between + (comment ? blank(literal) : literal);
      code += between + (comment ? blank(literal) : `"${' '.repeat(literal.length - 2)}"`);
    }
    this.text = text;
    this.plain = plain + text.slice(at);
    this.code = code + text.slice(at);
  }

  /** Counted from 1. */
  lineNumber(offset: number): number {
    let line = 1;
    for (let at = this.text.indexOf('\n'); at >= 0 && at < offset; at = this.text.indexOf('\n', at + 1)) line++;
    return line;
  }

  lineStart(offset: number): number {
    return offset <= 0 ? 0 : this.code.lastIndexOf('\n', offset - 1) + 1;
  }

  lineEnd(offset: number): number {
    const end = this.code.indexOf('\n', offset);
    return end < 0 ? this.code.length : end;
  }

  line(offset: number): string {
    return this.code.slice(this.lineStart(offset), this.lineEnd(offset));
  }

  indent(offset: number): number {
    return this.line(offset).search(/\S|$/);
  }

  /** The start of the nearest line above that is indented less: the one that opens the block. */
  parentLine(offset: number): number | undefined {
    const indent = this.indent(offset);
    for (let at = this.lineStart(offset); at > 0; ) {
      at = this.lineStart(at - 1);
      if (/^\s*[^\s){]/.test(this.line(at)) && this.indent(at) < indent) return at;
    }
    return undefined;
  }

  /** A statement goes on while a bracket is open or the next line is indented more, which covers its block too. */
  statementEnd(start: number): number {
    const { code } = this;
    const indent = this.indent(start);
    const nextLine = /\s*\n([ \t]*)(\S)/y;
    let depth = 0;
    for (let at = start; at < code.length; at++) {
      const char = code.charAt(at);
      if ('([{'.includes(char)) depth++;
      else if (')]}'.includes(char) && --depth < 0) return at;
      else if (depth === 0 && char === ';') return at;
      else if (depth === 0 && char === '\n') {
        nextLine.lastIndex = at;
        const [, space = '', first = ''] = nextLine.exec(code) ?? [];
        if (space.length <= indent && first !== '{' && first !== '.') return at;
        at = nextLine.lastIndex - 2;
      }
    }
    return code.length;
  }
}
