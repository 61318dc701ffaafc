/** Reads the Python expressions from which a task file builds its commands: texts, lists, and names for them. */
import type { CodeToken } from '../../effects/inline/tokens.ts';

/** The lists of words that an expression may come to. There are none if it cannot be read. */
export type Choices = string[][];
export type Names = Map<string, Choices>;

const isMark = (token: CodeToken | undefined, marks: string): boolean =>
  token?.type === 'mark' && marks.includes(token.text);

/** Splits at a mark or a keyword outside brackets, and stops at a bracket that closes an outer one. */
export function splitAt(separator: string, tokens: CodeToken[]): CodeToken[][] {
  const parts: CodeToken[][] = [[]];
  let depth = 0;
  for (const token of tokens) {
    depth += Number(isMark(token, '([{')) - Number(isMark(token, ')]}'));
    if (depth < 0) break;
    if (depth === 0 && token.type !== 'string' && token.text === separator) parts.push([]);
    else if (token.type !== 'mark' || token.text !== '\n') parts.at(-1)?.push(token);
  }
  return parts.filter((part) => part.length > 0);
}

export const joined = (parts: Choices[]): Choices =>
  parts.reduce((all, part) => all.flatMap((start) => part.map((end) => [...start, ...end])), [[]]);

export function choicesOf(tokens: CodeToken[], names: Names): Choices {
  const [first, ...rest] = tokens;
  if (!first) return [];
  const read = (part: CodeToken[]): Choices => choicesOf(part, names);
  const items = splitAt(',', tokens);
  if (items.length > 1) return joined(items.map(read));
  const [options, terms] = [splitAt('or', tokens), splitAt('+', tokens)];
  if (options.length > 1) return options.map(read).find((each) => each[0]?.length) ?? [];
  if (terms.length > 1) return joined(terms.map(read));
  if (isMark(first, '*')) return read(rest);
  if (isMark(first, '([')) return isMark(rest.at(-1), ')]') ? joined(splitAt(',', rest).map(read)) : [];
  // Any value of a dictionary may be the one that is looked up.
  if (isMark(first, '{')) return splitAt(',', rest).flatMap((entry) => read(entry.slice(2)));
  const text = tokens.map((token) => token.text).join('');
  if (tokens.every(({ type }) => type === 'string')) return [[text]];
  if (first.type !== 'template') return names.get(text.replace(/\[\w+\]$/, '')) ?? [];
  const filled = text.replace(/\$\{(\w+)\}/g, (whole, name) => names.get(name)?.[0]?.join(' ') ?? whole);
  return filled.includes('${') ? [] : [[filled]];
}
