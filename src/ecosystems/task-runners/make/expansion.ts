/** Turns Make's variables and functions into shell code. What only a run can tell becomes the shell's `$NAME` or `$(command)`. */
import { type } from 'node:os';
import { posix } from 'node:path';
import { computedFrom, isComputed, ownFolder, type Variables } from '../task-file.ts';
import { replacePattern, textFunctions, wordsOf } from './functions.ts';

/** These end variables that refer to each other, or that grow without bounds. */
const maxReferences = 5000;
const maxDepth = 30;
const maxLength = 20_000;

/** A variable that is there for the caller to add something, and is empty otherwise. */
const optional = /ARG|FLAG|OPT|PARAM|EXTRA|VERBOSE|^[QV]$|^\d$/i;

/** The place of the first of `signs` that is outside all brackets, or -1. */
export function indexOutside(text: string, signs: string, start = 0): number {
  for (let at = start, depth = 0; at < text.length; at++) {
    const sign = text.charAt(at);
    if (depth === 0 && signs.includes(sign)) return at;
    if ('({'.includes(sign)) depth++;
    else if (')}'.includes(sign) && depth > 0) depth--;
  }
  return -1;
}

export function argumentsIn(text: string): string[] {
  const comma = indexOutside(text, ',');
  return comma < 0 ? [text] : [text.slice(0, comma), ...argumentsIn(text.slice(comma + 1))];
}

/** As the value of a variable, it expands to the text itself. */
export const escaped = (text: string): string => text.split('$').join('$$');

export function outputOf(command: string): string {
  if (command === 'pwd') return ownFolder;
  if (command === 'uname' || command === 'uname -s') return type();
  // Go's tools take the pattern as well as the list, and the pattern shows which packages are meant.
  if (/^go list(?: -f '[^']*')? \.\/\.\.\.$/.test(command)) return './...';
  const setting = /^go env (\w+)$/.exec(command)?.[1];
  // A tool that is looked up on PATH is as good as its name.
  const program = /^(?:which|command -v) ([\w-]+)(?: 2> ?\/dev\/null)?$/.exec(command)?.[1];
  return setting ? `\${${setting}}` : (program ?? `$(${command})`);
}

class Expansion {
  private references = 0;
  private depth = 0;
  private readonly variables: Variables;

  constructor(variables: Variables) {
    this.variables = variables;
  }

  /** `locals` are the arguments of a call, and the like. */
  of(text: string, locals: Variables): string {
    if (this.depth > maxDepth) return computedFrom([]);
    this.depth++;
    let [result, from] = ['', 0];
    for (let at = text.indexOf('$'); at >= 0; at = text.indexOf('$', from)) {
      const next = text.charAt(at + 1);
      const end = next === '(' || next === '{' ? indexOutside(text, ')}', at + 2) : at + 1;
      if (end < 0) break;
      const inner = end > at + 1 ? text.slice(at + 2, end) : next;
      const value = next === '$' ? '$' : this.reference(inner, locals);
      // Make puts in a command's output, so the command's own quotes must not end those around it.
      const isQuoted = value.startsWith('$(') && text[at - 1] === "'" && text[end + 1] === "'";
      result += text.slice(from, at) + (isQuoted ? value.replaceAll("'", '"') : value);
      from = end + 1;
    }
    this.depth--;
    return result + text.slice(from);
  }

  private reference(inner: string, locals: Variables): string {
    if (++this.references > maxReferences) return computedFrom([]);
    const [, name, args = ''] = /^([a-z-]+)\s+(.*)$/s.exec(inner) ?? [];
    const value = name ? this.call(name, args, locals) : this.variable(this.of(inner, locals), locals);
    return value.length > maxLength ? computedFrom([]) : value;
  }

  private variable(reference: string, locals: Variables): string {
    const [, name = reference, from, to] = /^([^:]+):([^=]*)=(.*)$/.exec(reference) ?? [];
    const written = locals.get(name) ?? this.variables.get(name);
    if (written === undefined) return optional.test(name) ? '' : `\${${name.replace(/\W/g, '_')}}`;
    const value = this.of(written, locals);
    if (from === undefined) return value;
    return from.includes('%') ? replacePattern(from, to, value) : replacePattern(`%${from}`, `%${to}`, value);
  }

  private call(name: string, text: string, locals: Variables): string {
    if (name === 'shell') return outputOf(this.of(text, locals).trim());
    if (name === 'info' || name === 'warning' || name === 'error') return '';
    const written = argumentsIn(text);
    const argument = (at: number, more: [string, string][] = []): string =>
      this.of(written[at] ?? '', new Map([...locals, ...more]));
    const first = argument(0).trim();
    if (name === 'call') {
      const values = written.map((_, at): [string, string] => [String(at), escaped(argument(at))]);
      return this.variable(first, new Map([...locals, ...values]));
    }
    if (name === 'if' && !isComputed(first)) return argument(first ? 1 : 2);
    // A tool is taken from the project's folder if it is there, or else from PATH.
    if (name === 'if' && /bin\/[\w.-]+$/.test(argument(1)) && /^[\w.-]+$/.test(argument(2))) return argument(2);
    if (name === 'foreach' && !isComputed(argument(1)))
      return wordsOf(argument(1))
        .map((word) => argument(2, [[first, word]]))
        .join(' ');
    if (name === 'abspath' || name === 'realpath')
      return /^[$/]/.test(first) ? first : `${ownFolder}/${posix.normalize(first)}`.replace(/\/\.?\/?$/, '');
    const values = written.map((_, at) => argument(at));
    // A command's output has words that cannot be counted, while a variable is taken for one word.
    const compute = values.some((value) => value.includes('$(')) ? undefined : textFunctions.get(name);
    return compute ? compute(...values) : computedFrom(values);
  }
}

export const expand = (text: string, variables: Variables, locals: Variables = new Map()): string =>
  new Expansion(variables).of(text, locals);
