/** The lowest layer of the parser: a position in the text, white space, and the words and strings that start there. */
import { limits } from '../../limits.ts';
import type { Node } from './syntax.ts';

export class ParseError extends Error {}

// PowerShell takes typographic quotes for plain ones.
const singleQuotes = "'‘’‚‛";
const doubleQuotes = '"“”„';
const escapes: Record<string, string> = { n: '\n', r: '\r', t: '\t', 0: ' ', a: ' ', b: ' ', e: ' ', f: ' ', v: ' ' };
const variable =
  /\$(?:\{((?:[^}`]|`.)+)\}|([$^]|[\w?\u00c0-\u1fff\u3040-\ud7ff](?:[\w?\u00c0-\u1fff\u3040-\ud7ff]|:(?!:)(?=[\w?]))*))/y;

/** Collects the parts of a string, and joins the plain text among them. */
class Parts {
  private readonly parts: Node[] = [];

  add(part: Node | string): void {
    const last = this.parts.at(-1);
    if (typeof part !== 'string') this.parts.push(part);
    else if (last?.type === 'text') last.text += part;
    else this.parts.push({ type: 'text', text: part });
  }

  toNode(bare: boolean): Node {
    const [first = { type: 'text', text: '' }, second] = this.parts;
    return first.type === 'text' && !second ? { ...first, bare } : { type: 'template', parts: this.parts, bare };
  }
}

export abstract class Scanner {
  protected readonly text: string;
  protected at = 0;
  protected depth = 0;

  constructor(text: string) {
    this.text = text;
  }

  /** Reads statements up to and including a closing bracket. */
  protected abstract statementsUntil(close: string): Node[];

  protected get char(): string {
    return this.text.charAt(this.at);
  }

  protected fail(expected: string): never {
    throw new ParseError(`${expected} was expected on line ${this.text.slice(0, this.at).split('\n').length}`);
  }

  /** Patterns must be sticky. */
  protected sees(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    return pattern.test(this.text);
  }

  protected take(wanted: RegExp | string): string | undefined {
    const start = this.at;
    if (typeof wanted === 'string' ? !this.text.startsWith(wanted, start) : !this.sees(wanted)) return undefined;
    this.at = typeof wanted === 'string' ? start + wanted.length : wanted.lastIndex;
    return this.text.slice(start, this.at);
  }

  /** Takes what is wanted even from a later line. If it is not there, the position stays. */
  protected takeAhead(wanted: RegExp | string): string | undefined {
    const start = this.at;
    this.skipLines();
    const taken = this.take(wanted);
    if (taken === undefined) this.at = start;
    return taken;
  }

  protected expect(wanted: string): void {
    if (!this.takeAhead(wanted)) this.fail(`"${wanted}"`);
  }

  /** Skips spaces, comments and continued lines. */
  protected skipSpace(): void {
    for (;;) {
      if (this.take('<#')) {
        const end = this.text.indexOf('#>', this.at);
        if (end < 0) this.fail('"#>"');
        this.at = end + 2;
      } else if (!this.take(/[^\S\r\n]+|`\r\n|`\s|#[^\r\n]*/y)) return;
    }
  }

  protected skipLines(): void {
    do this.skipSpace();
    while (this.take(/[\r\n]+/y));
  }

  protected deeper<Result>(read: () => Result): Result {
    if (++this.depth > limits.depth * 2) this.fail('less nesting');
    const result = read();
    this.depth--;
    return result;
  }

  protected get atWordEnd(): boolean {
    return this.sees(/[\s&(),;{|}]|$/y);
  }

  protected variable(): Node | undefined {
    const name = this.take(variable);
    return name ? { type: 'variable', name: name.replace(/^\$\{?|\}$/g, '') } : undefined;
  }

  /** Reads one escape, variable, `$( )` or plain character of text in which those count. */
  private expandable(parts: Parts): void {
    if (this.take(/`(?!$)/y)) {
      const code = this.take(/u\{[\da-f]{1,5}\}/iy);
      const char = code ? String.fromCodePoint(Number.parseInt(code.slice(2), 16)) : this.text.charAt(this.at++);
      parts.add(code ? char.replace(/[\0-\x08\x0e-\x1f]/, '\ufffd') : (escapes[char] ?? char));
    } else if (this.take('$(')) parts.add({ type: 'group', body: this.statementsUntil(')') });
    else parts.add(this.variable() ?? this.take(/[\w./\\-]+/y) ?? this.text.charAt(this.at++));
  }

  private quoted(parts: Parts): boolean {
    const quotes = [singleQuotes, doubleQuotes].find((each) => this.char && each.includes(this.char));
    if (!quotes) return false;
    for (this.at++; ; ) {
      if (!this.char) this.fail('a closing quote');
      if (quotes.includes(this.char)) {
        this.at++;
        if (!this.char || !quotes.includes(this.char)) return true;
        parts.add(this.text.charAt(this.at++));
      } else if (quotes === doubleQuotes) this.expandable(parts);
      else parts.add(this.take(/[^'‘’‚‛]+/y) ?? '');
    }
  }

  private hereString(parts: Parts): boolean {
    const quote = this.take(/@['"][^\S\r\n]*\r?\n/y)?.[1];
    if (!quote) return false;
    if (this.take(`${quote}@`)) return true;
    while (!this.take(`\n${quote}@`) && !this.take(`\r\n${quote}@`)) {
      if (!this.char) this.fail(`${quote}@ at the start of a line`);
      if (quote === '"' && !this.sees(/`\r?\n"@/y)) this.expandable(parts);
      else parts.add(this.take(/[^\r\n]+|[\r\n]/y) ?? '');
    }
    return true;
  }

  protected string(): Node | undefined {
    const parts = new Parts();
    return this.quoted(parts) || this.hereString(parts) ? parts.toNode(false) : undefined;
  }

  /** A command's name or argument that does not start with a quote. */
  protected word(): Node {
    if (this.atWordEnd) this.fail('a word');
    const parts = new Parts();
    while (!this.atWordEnd && !this.sees(/`[\r\n]/y)) if (!this.quoted(parts)) this.expandable(parts);
    return parts.toNode(true);
  }

  /** The name between the brackets of `[IO.File]` or `[List[string]]`. */
  protected typeName(): string {
    const start = this.at;
    for (let open = 1; open > 0; ) {
      const piece = this.take(/[[\]]|[\w\s.,`+=]+/y) ?? this.fail('"]"');
      open += piece === '[' ? 1 : piece === ']' ? -1 : 0;
    }
    return this.text.slice(start, this.at - 1).trim();
  }
}
