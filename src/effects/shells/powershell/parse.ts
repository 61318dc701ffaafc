/**
 * The top layer of the parser: statements and commands. It is written here because PowerShell's own needs .NET, and a
 * grammar compiled to WebAssembly has to be loaded anew by every hook.
 */
import { ExpressionParser, numeral } from './parse-expressions.ts';
import { ParseError } from './scanner.ts';
import type { Block, Command, Node, Redirection, Stage } from './syntax.ts';

/** Each error may have scanned all the text that follows it. */
const maxErrors = 20;

const keyword =
  /(?:if|foreach|for|while|do|switch|try|trap|function|filter|class|enum|using|return|throw|exit|break|continue|(?:begin|process|end|clean|dynamicparam|data)(?=\s*\{))(?=[\s({;})]|$)/iy;
const statementEnd = /[\r\n;)}]|$/y;
const commandEnd = /[\r\n;)}|&]|$/y;

const group = (body: Node[]): Node => ({ type: 'group', body });
const perhaps = (tests: Node[], ...bodies: Node[][]): Node => ({ type: 'choice', tests, bodies });

class Parser extends ExpressionParser {
  private inBackground = false;

  /** After an error it goes on with the next statement, so that syntax which it does not know hides no other. */
  script(): { script: Block; error?: string } {
    const script: Block = { type: 'block', parameters: [], body: [], text: this.text };
    const errors: string[] = [];
    while (this.char && errors.length < maxErrors) {
      let start = this.at;
      try {
        if (start === 0) script.parameters = this.parameterBlock();
        for (this.skipSeparators(); this.char; this.skipSeparators()) {
          start = this.at;
          this.statementInto(script.body);
        }
      } catch (error) {
        if (!(error instanceof ParseError)) throw error;
        errors.push(error.message);
        [this.at, this.depth] = [start, 0];
        this.take(/[^\n;]*[\n;]?/y);
      }
    }
    return { script, error: errors[0] };
  }

  private skipSeparators(): void {
    do this.skipLines();
    while (this.take(';'));
  }

  private statementInto(body: Node[]): void {
    const endsInBrace = this.sees(keyword) || this.char === ':';
    body.push(this.statement());
    this.skipSpace();
    const goesOn = this.inBackground || endsInBrace || this.text[this.at - 1] === '}';
    if (!goesOn && !this.sees(statementEnd)) this.fail('the end of a statement');
  }

  protected statementsUntil(close: string): Node[] {
    const body: Node[] = [];
    for (this.skipSeparators(); !this.take(close); this.skipSeparators()) {
      if (!this.char) this.fail(`"${close}"`);
      this.statementInto(body);
    }
    return body;
  }

  private body(): Node[] {
    this.expect('{');
    return this.statementsUntil('}');
  }

  private condition(): Node {
    this.expect('(');
    return this.parenthesised();
  }

  private skipTypes(): void {
    for (this.skipLines(); this.char === '['; this.skipLines()) this.typeOrAttribute();
  }

  private parameters(): Block['parameters'] {
    return this.separated(')', () => {
      const start = this.at;
      this.skipTypes();
      const isSwitch = /\[switch\]/i.test(this.text.slice(start, this.at));
      const variable = this.variable();
      if (variable?.type !== 'variable') return this.fail('a parameter');
      if (!this.takeAhead('=')) return { name: variable.name, isSwitch };
      this.skipLines();
      return { name: variable.name, isSwitch, fallback: this.expression(false) };
    });
  }

  private parameterBlock(): Block['parameters'] {
    const start = this.at;
    while (this.takeAhead(/using [^\r\n;]+;?/iy));
    for (this.skipLines(); this.sees(/\[\s*[\w.]+\s*\(/y); this.skipLines()) this.typeOrAttribute();
    if (this.take(/param\s*\(/iy)) return this.parameters();
    this.at = start;
    return [];
  }

  protected block(): Block {
    const start = this.at;
    const parameters = this.parameterBlock();
    const body = this.statementsUntil('}');
    return { type: 'block', parameters, body, text: this.text.slice(start, this.at - 1) };
  }

  protected statement(): Node {
    return this.deeper(() => {
      this.inBackground = false;
      this.take(/:\w+\s+(?=for|while|do|switch)/iy);
      const word = this.take(keyword)?.toLowerCase();
      return word ? this.keywordStatement(word) : this.chain();
    });
  }

  private keywordStatement(word: string): Node {
    this.skipSpace();
    switch (word) {
      case 'if':
        return this.ifStatement();
      case 'foreach':
        return this.foreachStatement();
      case 'for':
        this.expect('(');
        return perhaps(this.statementsUntil(')'), this.body());
      case 'while':
        return perhaps([this.condition()], this.body());
      case 'do': {
        const body = this.body();
        if (!this.takeAhead(/while|until/iy)) this.fail('"while" or "until"');
        return group([...body, perhaps([this.condition()])]);
      }
      case 'switch':
        return this.switchStatement();
      case 'try':
        return this.tryStatement();
      case 'trap':
        this.skipTypes();
        return perhaps([], this.body());
      case 'function':
      case 'filter': {
        const name = this.take(/[^\s(){};|&]+/y) ?? this.fail("a function's name");
        const parameters = this.takeAhead('(') ? this.parameters() : undefined;
        this.expect('{');
        const block = this.block();
        return { type: 'function', name, block: { ...block, parameters: parameters ?? block.parameters } };
      }
      case 'class':
        return this.classStatement();
      case 'enum':
      case 'using':
        if (!this.take(word === 'enum' ? /[^{}]+\{[^{}]*\}/y : /[^\r\n;]+/y)) this.fail('a name');
        return group([]);
      case 'break':
      case 'continue':
        this.take(/\$?\w+/y);
        return group([]);
      case 'return':
      case 'throw':
      case 'exit':
        return this.sees(statementEnd) ? group([]) : this.chain();
      default:
        return group(this.body());
    }
  }

  private ifStatement(): Node {
    const tests: Node[] = [];
    const bodies: Node[][] = [];
    do {
      tests.push(this.condition());
      bodies.push(this.body());
    } while (this.takeAhead(/elseif(?![\w-])/iy));
    if (this.takeAhead(/else(?![\w-])/iy)) bodies.push(this.body());
    return perhaps(tests, ...bodies);
  }

  private foreachStatement(): Node {
    this.expect('(');
    this.skipLines();
    const variable = this.variable();
    if (variable?.type !== 'variable' || !this.takeAhead(/in\b/iy)) return this.fail('"$name in"');
    return { type: 'foreach', variable: variable.name, items: this.parenthesised(), body: this.body() };
  }

  private switchStatement(): Node {
    let fromFile = false;
    for (let flag = this.takeAhead(/-\w+/y); flag; flag = fromFile ? undefined : this.takeAhead(/-\w+/y))
      fromFile = /^-f/i.test(flag);
    this.skipSpace();
    const items = fromFile ? this.argument() : this.condition();
    const tests: Node[] = [];
    const bodies: Node[][] = [];
    this.expect('{');
    for (this.skipSeparators(); !this.take('}'); this.skipSeparators()) {
      tests.push(this.argument());
      bodies.push(this.body());
    }
    return { type: 'foreach', variable: '_', items, body: [perhaps(tests, ...bodies)] };
  }

  private tryStatement(): Node {
    const body = this.body();
    const handlers: Node[][] = [];
    while (this.takeAhead(/catch(?![\w-])/iy)) {
      do this.skipTypes();
      while (this.take(','));
      handlers.push(this.body());
    }
    const last = this.takeAhead(/finally(?![\w-])/iy) ? this.body() : [];
    return group([...body, perhaps([], ...handlers), ...last]);
  }

  /** Calls of a class's methods are not followed, so each method counts as code that may run. */
  private classStatement(): Node {
    const bodies: Node[][] = [];
    if (!this.take(/[^{}]+\{/y)) this.fail('"{"');
    for (this.skipSeparators(); !this.take('}'); this.skipSeparators()) {
      do this.skipTypes();
      while (this.take(/(?:static|hidden)\b/iy));
      if (this.take(/\w+\s*\(/y)) {
        this.parameters();
        if (this.takeAhead(/:\s*base\s*\(/iy)) bodies.push(this.separated(')', () => this.expression(false)));
        bodies.push(this.body());
      } else bodies.push([this.statement()]);
    }
    return perhaps([], ...bodies);
  }

  private chain(): Node {
    const first = this.pipeline();
    const steps = [first];
    for (let operator = this.take(/&&|\|\|/y); operator; operator = this.take(/&&|\|\|/y)) {
      this.skipLines();
      steps.push(operator === '&&' ? this.pipeline() : perhaps([], [this.pipeline()]));
    }
    this.inBackground = this.take('&') !== undefined;
    return steps.length > 1 ? { type: 'group', body: steps, isChain: true } : first;
  }

  private get atExpression(): boolean {
    if (!this.sees(numeral)) return this.sees(/[$(['"‘’“”{!,+]|@[({'"]|[-–—](?:[-\d$(\s]|(?:b?not|join|split)\b)/iy);
    return !/^[-./]?[a-z]/i.test(this.text.slice(numeral.lastIndex, numeral.lastIndex + 2));
  }

  private pipeline(): Node {
    const first: Stage = this.atExpression ? { node: this.expression(), redirections: [] } : this.command();
    const operator = first.node.type === 'command' ? undefined : this.take(/(?:[-+*/%]|\?\?)?=/y);
    if (operator) {
      this.skipLines();
      return { type: 'assignment', target: first.node, operator, value: this.statement() };
    }
    while (this.redirectionInto(first.redirections)) this.skipSpace();
    const stages = [first];
    while (this.takeAhead(/\|(?!\|)/y)) {
      this.skipLines();
      if (this.atExpression) this.fail('a command');
      stages.push(this.command());
    }
    return stages.length > 1 || first.redirections.length > 0 ? { type: 'pipeline', stages } : first.node;
  }

  private redirectionInto(redirections: Redirection[]): boolean {
    if (this.char === '<') this.fail('something other than "<"');
    const operator = this.take(/[1-6*]>&[12]|[1-6*]?>>?/y);
    if (!operator) return false;
    this.skipSpace();
    redirections.push({ operator, target: operator.includes('&') ? undefined : this.argument() });
    return true;
  }

  private command(): Stage {
    const operator = this.take(/&(?!&)|\.(?=[\s$('"{])/y);
    this.skipSpace();
    const name = operator ? this.argument() : this.word();
    const node: Command = { type: 'command', name, args: [], dotted: operator === '.' };
    const redirections: Redirection[] = [];
    for (this.skipSpace(); !this.sees(commandEnd); this.skipSpace()) {
      if (this.redirectionInto(redirections)) continue;
      if (this.take(/--%(?=\s)/y)) {
        const rest = this.take(/(?:"[^"\r\n]*"|[^\r\n|&]|&(?!&))*/y) ?? '';
        for (const word of rest.match(/(?:"[^"]*"|\S)+/g) ?? [])
          node.args.push({ type: 'text', text: word.replaceAll('"', ''), bare: true });
        continue;
      }
      const parameter = this.take(/[-–—―][a-z_?][^\s{}();,|&.[:'"`]*(?::|(?=[\s{}();,|&]|`\s|$))/iy);
      if (!parameter) node.args.push(this.listOf(() => this.argument()));
      else if (!parameter.endsWith(':')) node.args.push({ type: 'parameter', name: parameter.slice(1) });
      else {
        this.skipSpace();
        node.args.push({ type: 'parameter', name: parameter.slice(1, -1), value: this.listOf(() => this.argument()) });
      }
    }
    return { node, redirections };
  }

  private argument(): Node {
    const splat = this.take(/@\w+(?=[\s;|)}]|$)/y);
    if (splat) return { type: 'variable', name: splat.slice(1), splat: true };
    const start = this.at;
    const value = this.sees(/[\d.]/y) ? undefined : this.primary();
    // In `$HOME\bin` the variable is only the start of a word.
    if (value && (value.type !== 'variable' || this.atWordEnd || this.sees(/\.[a-z_$('"]|\[|::/iy)))
      return this.withMembers(value);
    this.at = start;
    return this.word();
  }
}

/** `error` describes the first part that could not be read. The script then holds the other parts. */
export const parse = (text: string): { script: Block; error?: string } => new Parser(text).script();
