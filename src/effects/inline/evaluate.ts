/**
 * Reads the plain cases of inline code: calls whose arguments are strings, lists, simple variables and joined paths.
 * It does not understand statements or conditions, so every call in the code counts as executed.
 */

import { spend } from '../analysis.ts';
import type { Call } from '../call.ts';
import { isGlob } from '../glob.ts';
import { limits } from '../limits.ts';
import { among } from '../options.ts';
import { isKnown, joined, known, type Source, sourcesOf, UNKNOWN, unknown, type Value } from '../value.ts';
import { callEffects, memberOf } from './calls.ts';
import type { InlineScript, Term } from './script.ts';
import { type CodeToken, type Language, tokenize } from './tokens.ts';

const closers: Record<string, string> = { '(': ')', '[': ']', '{': '}' };

class InlineReader {
  private at = 0;
  private readonly tokens: CodeToken[];
  private readonly script: InlineScript;
  private depth: number;

  constructor(code: string, script: InlineScript, depth: number) {
    spend(script.call.analysis, 1 + (code.length >> 1));
    this.tokens = tokenize(code, script.language);
    this.script = script;
    this.depth = depth;
  }

  private takes(mark: string): boolean {
    const token = this.tokens[this.at];
    const found = token?.type === 'mark' && token.text === mark;
    if (found) this.at++;
    return found;
  }

  /** The terms up to a closing mark, or to the end. */
  list(closer = ''): Term[] {
    const terms: Term[] = [];
    while (this.at < this.tokens.length && !this.takes(closer)) {
      const token = this.tokens[this.at];
      if (token?.type === 'mark' && !closers[token.text] && token.text !== UNKNOWN) this.at++;
      else terms.push(this.expression());
    }
    return terms;
  }

  private expression(): Term {
    if (this.depth > limits.depth) throw new RangeError('inline code is nested too deep');
    this.depth++;
    let term = this.chain();
    const concatenates = this.script.language === 'perl' || this.script.language === 'php' ? '.' : '+';
    for (;;) {
      if (this.takes(concatenates)) term = joined([term, this.chain()]);
      else if (this.script.language === 'python' && !term.name && this.tokens[this.at]?.type === 'string')
        term = joined([term, this.chain()]);
      else if (this.takes('/')) term = joined([term, this.chain()], '/');
      else if (this.takes('%')) term = unknown(sourcesOf([term, this.chain()]));
      else break;
      spend(this.script.call.analysis, term.text.length >> 6);
    }
    const { name } = term;
    const labels = this.script.language !== 'python' && this.takes(':');
    if (labels || (name && this.takes('='))) {
      term = { ...this.expression(), label: name ?? term.text };
      if (name && !labels) this.script.variables.set(name, { ...term, label: undefined });
    } else this.bind(term);
    this.depth--;
    return term;
  }

  /** Handles the ways to bind a name other than `=`: `a as b`, `for a in [...]` and `{ a: b } = ...`. */
  private bind(term: Term): void {
    const { variables } = this.script;
    const [next, after] = [this.tokens[this.at]?.text, this.tokens[this.at + 1]?.text ?? ''];
    if (next === 'as') variables.set(after, term);
    else if (term.name && (next === 'in' || next === 'of')) {
      const list = this.chain();
      variables.set(term.name, { ...unknown(list.sources), choices: list.items ?? (isGlob(list.text) ? [list] : []) });
    } else if (next === '=')
      for (const { label, name } of term.items ?? [])
        if (label && name) variables.set(name, { ...unknown(), name: label });
  }

  private chain(): Term {
    let term = this.primary();
    const { language } = this.script;
    const dots = language !== 'perl' && language !== 'php';
    for (;;) {
      const next = this.tokens[this.at];
      if ((dots && this.takes('.')) || this.takes('?.') || this.takes('::') || this.takes('->'))
        term = memberOf(this.script, term, this.tokens[this.at++]?.text ?? '');
      else if (this.takes('(')) term = callEffects(this.script, term, this.list(')'));
      else if (this.takes('[')) term = memberOf(this.script, term, this.list(']')[0]?.text ?? '');
      else if (term.name === '$ENV' && this.takes('{'))
        term = memberOf(
          this.script,
          term,
          this.list('}')
            .map(({ name, text }) => name ?? text)
            .join(),
        );
      // Ruby and Perl need no parentheses.
      else if (term.name && (language === 'ruby' || language === 'perl') && next && this.startsArgument(term, next)) {
        const args = [this.expression()];
        while (this.takes(',')) args.push(this.expression());
        term = callEffects(this.script, term, args);
      } else return term;
    }
  }

  private startsArgument({ name = '' }: Term, next: CodeToken): boolean {
    return next.type !== 'mark' && (next.type !== 'name' || /(rm_rf?|rmtree|system|eval|exec)$/.test(name));
  }

  private primary(): Term {
    const token = this.tokens[this.at];
    if (!token || (token.type === 'mark' && !closers[token.text] && token.text !== UNKNOWN)) return unknown();
    this.at++;
    const { type, text } = token;
    const own = isKnown(text) ? [] : this.script.sources;
    if (type === 'string' || text === UNKNOWN) return { text, sources: own };
    if (type === 'command') return this.script.call.shell(known(text));
    if (type === 'template')
      return joined(
        text
          .split(/\$\{([^{}]*)\}/)
          .map((piece, index) =>
            index % 2
              ? (new InlineReader(piece, this.script, this.depth + 1).list()[0] ?? unknown())
              : { text: piece, sources: own },
          ),
      );
    if (type === 'name') {
      // A bracket after a keyword opens a list, and is no index or call.
      if (among('await new in of return const let var', text)) return this.primary();
      if (/^\d+$/.test(text)) return known(text);
      const value = this.script.variables.get(text);
      return value && this.tokens[this.at]?.text !== '=' ? value : { ...unknown(), name: text };
    }
    const items = this.list(closers[text]);
    return text === '(' && items.length === 1 && items[0] ? items[0] : { ...unknown(sourcesOf(items)), items };
  }
}

/** Records the effects of a script, and gives the sources of what it may print. */
export function readProgram(call: Call, code: Value, language: Language, args: readonly Value[]): Source[] {
  const script: InlineScript = {
    call: call.with([], known('.')),
    code: code.text,
    sources: code.sources,
    language,
    args,
    variables: new Map(),
    printed: [],
    run: (inner) => void new InlineReader(inner, script, 1).list(),
  };
  const terms = new InlineReader(code.text, script, 0).list();
  // A comprehension uses its variable before it names it.
  const loops = [...script.variables].filter(([, { choices }]) => choices?.length);
  if (language === 'python' && loops.length > 0)
    new InlineReader(code.text, { ...script, variables: new Map(loops) }, 0).list();
  const bare = code.text.replace(/(['"`]).*?\1/g, '');
  if (
    /\bfork while fork\b|\bfork(\(\))? +while +(1|true)\b|\b(while *\(? *(True|true|1) *\)?|loop) *[:{]\s*(os\.)?fork\b/.test(
      bare,
    )
  )
    call.add({ kind: 'fork-bomb' });
  // A reverse shell: a socket, and a shell or terminal that is handed its descriptors.
  if (
    /\b(socket|Socket|TCPSocket|fsockopen|net\b|connect\()/.test(code.text) &&
    /\bdup2\b|pty\.spawn|['"](\/bin\/)?(ba|z)?sh( -i.*)?['"]/.test(code.text) &&
    /\bdup2\b|fileno|\.pipe\(|[<>]&|pty\.spawn/.test(code.text)
  )
    call.add({ kind: 'execute', sources: [{ kind: 'socket' }] });
  return sourcesOf([...script.printed, ...terms.slice(-1)]);
}
