/** The syntax of cmd.exe. Words keep their quotes, since each of its commands reads its own arguments. */
import { limits } from '../../limits.ts';

export interface Redirection {
  operator: string;
  target: string;
}

export type Node =
  /** `rest` is the text after the name, without redirections and escapes. */
  | { type: 'command'; name: string; rest: string; redirections: Redirection[] }
  | { type: 'group'; body: Node[]; redirections: Redirection[] }
  | { type: 'pipeline'; stages: Node[] }
  /** At most one of the bodies runs. */
  | { type: 'choice'; bodies: Node[] }
  | { type: 'for'; kind: string; variable: string; set: string; body: Node };

export class ParseError extends Error {}

const operand = '(?:"[^"\\n]*"|[^\\s"=])+';
const condition = new RegExp(
  `if\\s+(?:/i\\s+)?(?:not\\s+)?(?:(?:exist|defined|errorlevel|cmdextversion)\\s+|${operand}(?:\\s*==\\s*|\\s+(?:equ|neq|lss|leq|gtr|geq)\\s+))${operand}`,
  'iy',
);
const loop =
  /for\s+((?:\/[dlrf]\s+(?:"[^"\n]*"\s+|[^\s%/]+\s+)?)*)%%?(\S)\s+in\s*\(((?:"[^"\n]*"|'[^'\n]*'|[^)"'])*)\)\s*do\b/iy;

class Parser {
  private readonly text: string;
  private at = 0;
  private depth = 0;
  private brackets = 0;

  constructor(text: string) {
    this.text = text;
  }

  private take(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.text) ?? undefined;
    if (found) this.at = pattern.lastIndex;
    return found;
  }

  /** Each line is handed over before the next is read, as cmd runs the lines before an error. */
  *lines(): Generator<Node> {
    for (this.take(/[\s&]*/y); this.at < this.text.length; this.take(/[\s&]*/y)) yield this.line();
  }

  private line(): Node {
    const body = [this.pipeline()];
    for (let next = this.take(/[ \t]*(&&?|\|\|)/y); next; next = this.take(/[ \t]*(&&?|\|\|)/y))
      body.push(next[1] === '||' ? { type: 'choice', bodies: [this.pipeline()] } : this.pipeline());
    return { type: 'group', body, redirections: [] };
  }

  private pipeline(): Node {
    if (++this.depth > limits.depth) throw new ParseError('it is nested too deeply');
    const first = this.stage();
    const stages = [first];
    while (this.take(/[ \t]*\|(?!\|)/y)) stages.push(this.stage());
    this.depth--;
    return stages.length > 1 ? { type: 'pipeline', stages } : first;
  }

  private stage(): Node {
    this.take(/[ \t@,;]*/y);
    if (this.take(/(?:rem(?![^\s.:/])|:)[^\n]*/iy)) return { type: 'choice', bodies: [] };
    if (this.take(/\(/y)) return this.group();
    if (this.take(condition)) {
      const bodies = [this.line()];
      return { type: 'choice', bodies: this.take(/[ \t]*else\b/iy) ? [...bodies, this.line()] : bodies };
    }
    const [, kind = '', variable, set = ''] = this.take(loop) ?? [];
    if (variable) return { type: 'for', kind: kind.toLowerCase(), variable, set, body: this.line() };
    if (this.take(/(?:if|for)\s(?!\/\?)/iy)) throw new ParseError('an "if" or a "for" is incomplete');
    return this.command();
  }

  private group(): Node {
    const body: Node[] = [];
    this.brackets++;
    while (!this.take(/\s*\)/y)) {
      this.take(/\s*/y);
      if (this.at >= this.text.length) throw new ParseError('a ")" is missing');
      body.push(this.line());
    }
    this.brackets--;
    const redirections: Redirection[] = [];
    while (this.redirectionInto(redirections));
    return { type: 'group', body, redirections };
  }

  private redirectionInto(redirections: Redirection[]): boolean {
    const [, operator, target = ''] =
      this.take(/[ \t]?((?:(?<!\S)\d)?(?:>>?|<))[ \t]*(&\d|(?:"[^"\n]*"?|[^\s"&|<>)])*)/y) ?? [];
    if (operator) redirections.push({ operator, target: target.replaceAll('"', '') });
    return operator !== undefined;
  }

  private command(): Node {
    const redirections: Redirection[] = [];
    let text = '';
    for (;;) {
      if (this.redirectionInto(redirections)) continue;
      const piece = this.take(this.brackets > 0 ? /"[^"\n]*"?|\^\r?\n?.?|[^\n&|)]/y : /"[^"\n]*"?|\^\r?\n?.?|[^\n&|]/y);
      if (!piece) break;
      text += piece[0].replace(/^\^\r?\n?/, '');
    }
    // The shell's own commands need no space before their arguments: `cd..`, `rd/s/q a`, `echo.`.
    const [whole = '', name = ''] =
      /^\s*((?:cd|chdir|rd|rmdir|del|erase|type|dir|copy|move|md|set|cmd)(?=[/,;]|\.\.|\\\s*$)|cd(?=\\)|echo(?=[.:(])|(?:"[^"]*"?|[^\s",;])*)/i.exec(
        text,
      ) ?? [];
    return { type: 'command', name: name.replaceAll('"', ''), rest: text.slice(whole.length), redirections };
  }
}

export const parseLines = (text: string): Generator<Node> => new Parser(text.replaceAll('\r\n', '\n')).lines();

/** Splits arguments as most Windows programs do. For the shell's own commands, a backslash escapes no quote. */
export function splitArguments(text: string, own: boolean): string[] {
  const words = text.match(own ? /(?:"[^"]*"?|[^\s",;])+/g : /(?:\\"|"(?:\\"(?!\s*$)|[^"])*"?|[^\s"])+/g) ?? [];
  return words.map((word) => word.replace(own ? /"/g : /\\(")(?!$)|"/g, own ? '' : '$1'));
}
