/** The middle layer of the parser: values and operators. */
import { Scanner } from './scanner.ts';
import type { Block, Node } from './syntax.ts';

export const numeral =
  /(?:0x[\da-f]+|0b[01]+|(?:\d+(?:\.(?!\.)\d*)?|\.\d+)(?:e[+-]?\d+)?)(?:u?[lsy]|[udn])?(?:[kmgtp]b)?(?![\w\\])/iy;

/** From the loosest to the tightest. */
const binaryOperators = [
  /[-–—](?:and|or|xor)\b/iy,
  /[-–—]b(?:and|or|xor)\b/iy,
  /[-–—](?:[ci]?(?:eq|ne|[gl][et]|(?:not)?(?:like|match|contains|in)|replace|split)|join|is(?:not)?|as|sh[lr])(?![a-z])/iy,
  /\?\?(?!=)/y,
  /\+(?![+=])|[-–—](?![-=a-z])/iy,
  /\*(?![=>])|[/%](?!=)/y,
  /[-–—]f(?![a-z])/iy,
  /\.\./y,
];
const unaryOperator = /[-–—](?:b?not|join|[ci]?split)(?![a-z])|\+\+|--|[!+]|[-–—](?![a-z])/iy;

const operation = (operator: string, ...operands: Node[]): Node => ({
  type: 'operation',
  operator: operator.toLowerCase().replace(/[–—]/, '-'),
  operands,
});

export abstract class ExpressionParser extends Scanner {
  protected abstract statement(): Node;
  /** Reads a script block after its `{`. */
  protected abstract block(): Block;

  /** Among a method's arguments a comma separates, and elsewhere it makes a list. */
  protected expression(withLists = true): Node {
    const test = this.binary(0, withLists);
    if (!this.take('?')) return test;
    this.skipLines();
    const first = this.deeper(() => this.expression(withLists));
    this.expect(':');
    this.skipLines();
    const second = this.deeper(() => this.expression(withLists));
    return { type: 'choice', tests: [test], bodies: [[first], [second]] };
  }

  private binary(level: number, withLists: boolean): Node {
    const pattern = binaryOperators[level];
    if (!pattern) return this.listOf(() => this.unary(), withLists);
    let left = this.binary(level + 1, withLists);
    for (let operator = this.take(pattern); operator; operator = this.take(pattern)) {
      this.skipLines();
      left = operation(operator, left, this.binary(level + 1, withLists));
    }
    return left;
  }

  /** Reads one item, or several with commas between them, and the space after the last. */
  protected listOf(read: () => Node, withLists = true): Node {
    const first = read();
    const items = [first];
    for (this.skipSpace(); withLists && this.take(','); this.skipSpace()) {
      this.skipLines();
      items.push(read());
    }
    return items.length > 1 ? { type: 'list', items } : first;
  }

  private unary(): Node {
    return this.deeper((): Node => {
      const operator = this.take(',') ?? this.take(unaryOperator);
      if (operator) {
        this.skipLines();
        return operator === ',' ? { type: 'list', items: [this.unary()] } : operation(operator, this.unary());
      }
      if (this.char !== '[') return this.withMembers(this.primary() ?? this.fail('a value'));
      const name = this.typeOrAttribute();
      if (name === undefined) this.skipLines();
      else if (this.sees(/::|\./y)) return this.withMembers({ type: 'type', name });
      this.skipSpace();
      const isCast = this.sees(/[$@(['"‘“{\d!]|-(?:\d|\$|not\b|join\b)/iy);
      return isCast ? { type: 'cast', name: name ?? '', operand: this.unary() } : { type: 'type', name: name ?? '' };
    });
  }

  /** Reads `[Type]`, or `[Attribute(…)]`, for which it returns nothing. */
  protected typeOrAttribute(): string | undefined {
    this.expect('[');
    if (!this.take(/\s*[\w.]+\s*\(/y)) return this.typeName();
    this.separated(')', () => {
      const named = this.take(/[a-z_]\w*/iy);
      if (named && !this.takeAhead('=')) return;
      this.skipLines();
      this.expression(false);
    });
    this.expect(']');
    return undefined;
  }

  /** Reads items with commas between them, up to and including a closing bracket. */
  protected separated<Item>(close: string, read: () => Item): Item[] {
    const items: Item[] = [];
    if (this.takeAhead(close)) return items;
    do {
      this.skipLines();
      items.push(read());
    } while (this.takeAhead(','));
    this.expect(close);
    return items;
  }

  /** Reads what stands in round brackets, after the first of them. */
  protected parenthesised(): Node {
    this.skipLines();
    const inner = this.statement();
    this.expect(')');
    // In brackets, an assignment also gives its value.
    const gives = inner.type === 'assignment' && inner.target.type === 'variable';
    return { type: 'group', body: gives ? [inner, inner.target] : [inner] };
  }

  protected primary(): Node | undefined {
    if (this.take('(')) return this.parenthesised();
    const opening = this.take(/[$@]\(/y);
    if (opening) return { type: 'group', body: this.statementsUntil(')'), isList: opening === '@(' };
    if (this.take('@{')) return this.table();
    if (this.take('{')) return this.block();
    const number = this.take(numeral);
    return number ? { type: 'text', text: number } : (this.variable() ?? this.string());
  }

  private table(): Node {
    const entries: [Node, Node][] = [];
    for (;;) {
      while (this.takeAhead(';'));
      if (this.takeAhead('}')) return { type: 'table', entries };
      this.skipLines();
      const name = this.take(/[a-z_\u00c0-\u1fff][\w\u00c0-\u1fff]*/iy);
      const key: Node = name ? { type: 'text', text: name } : this.unary();
      this.expect('=');
      this.skipLines();
      entries.push([key, this.statement()]);
    }
  }

  protected withMembers(start: Node): Node {
    for (let target = start; ; ) {
      if (this.take(/\??\[/y)) {
        this.skipLines();
        target = { type: 'index', target, index: this.deeper(() => this.expression()) };
        this.expect(']');
      } else if (this.take(/::|\??\.(?=\s*[a-z_$('"])/iy)) {
        this.skipLines();
        const word = this.take(/\w+/y);
        const name: Node = word ? { type: 'text', text: word } : (this.primary() ?? this.fail("a member's name"));
        this.take(/\[[a-z][\w., ]*\](?=\()/iy);
        const args = this.take('(')
          ? this.separated(')', () => this.expression(false))
          : this.take('{')
            ? [this.block()]
            : undefined;
        target = { type: 'member', target, name, args };
      } else return this.take(/[ \t]*(?:\+\+|--)(?=[ \t]*(?:[\r\n;),\]}#]|$))/y) ? operation('++', target) : target;
    }
  }
}
