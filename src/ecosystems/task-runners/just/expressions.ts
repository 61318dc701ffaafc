/** The values of just's expressions. What only a run can tell becomes the shell's `$NAME` or `$(command)`. */
import { computedFrom, isComputed, knownEnvironment, ownFolder } from '../task-file.ts';

export type Lookup = (name: string) => string | undefined;

/** A string, a command in backticks, a name, or an operator. */
const token = /"(?:\\.|[^"\\])*"|'[^']*'|`[^`]*`|[A-Za-z_][\w-]*|[=!][=~]|&&|\|\||\S/g;
export const tokensOf = (text: string): string[] => text.match(token) ?? [];

export const system = { darwin: 'macos', win32: 'windows' }[process.platform as string] ?? process.platform;
export const family = system === 'windows' ? 'windows' : 'unix';

function resultOf(name: string, args: string[]): string {
  const [first = '', fallback] = args;
  if (/^env(?:_var(?:_or_default)?)?$/.test(name)) return knownEnvironment.get(first) ?? fallback ?? `\${${first}}`;
  if (/^(?:justfile|source|invocation)_dir(?:ectory)?$/.test(name)) return ownFolder;
  if (name === 'just_executable') return 'just';
  if (name === 'os') return system;
  if (name === 'os_family') return family;
  if (name === 'quote') return /^[\w./-]+$/.test(first) ? first : `"${first}"`;
  if (name === 'shell') return `$(${first})`;
  return name === 'require' || name === 'which' || name === 'trim' ? first.trim() : computedFrom(args);
}

/** Takes one expression from the start of `tokens`. */
export function takeExpression(tokens: string[], lookup: Lookup): string {
  let value = takeValue(tokens, lookup);
  while (tokens[0] === '+' || tokens[0] === '/')
    value += (tokens.shift() === '/' ? '/' : '') + takeValue(tokens, lookup);
  return value;
}

/** Takes the expressions up to a closing bracket, and that bracket. */
export function takeList(tokens: string[], lookup: Lookup): string[] {
  const values: string[] = [];
  while (tokens.length > 0 && tokens[0] !== ')' && tokens[0] !== '}')
    if (tokens[0] === ',') tokens.shift();
    else values.push(takeExpression(tokens, lookup));
  tokens.shift();
  return values;
}

export function takeValue(tokens: string[], lookup: Lookup): string {
  const first = tokens.shift() ?? '';
  if (first === '(' || first === '{') return takeList(tokens, lookup).join(' ');
  if (first === 'if') return takeConditional(tokens, lookup);
  if (first.startsWith('`')) return `$(${first.slice(1, -1)})`;
  if (/^["']/.test(first)) return first.slice(1, -1).replaceAll('\\"', '"');
  const value = lookup(first);
  if (value !== undefined || tokens[0] !== '(') return value ?? computedFrom([]);
  tokens.shift();
  return resultOf(first, takeList(tokens, lookup));
}

function takeConditional(tokens: string[], lookup: Lookup): string {
  const [left, operator, right] = [takeExpression(tokens, lookup), tokens.shift(), takeExpression(tokens, lookup)];
  const [whenTrue, , whenFalse] = [takeValue(tokens, lookup), tokens.shift(), takeValue(tokens, lookup)];
  if (isComputed(left + right) || operator?.endsWith('~')) return computedFrom([whenTrue, whenFalse]);
  return (left === right) === (operator === '==') ? whenTrue : whenFalse;
}

/** A recipe's line without its `{{ … }}`. An empty one takes the space before it along. */
export const filled = (line: string, lookup: Lookup): string =>
  line.replace(/\{\{\{\{|( ?)\{\{(.*?)\}\}(?!\})/g, (_, space = '', inner: string | undefined, at: number) => {
    if (inner === undefined) return '{{';
    const value = takeExpression(tokensOf(inner), lookup);
    const isWord = /^\s?$/.test(line.charAt(at + space.length + inner.length + 4));
    return value || !isWord ? space + value : '';
  });
