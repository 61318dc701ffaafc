import { type Analysis, spend } from '../../analysis.ts';
import { limits } from '../../limits.ts';
import { UNKNOWN } from '../../value.ts';

/** Unquoted `{`, `,` and `}` inside a brace expansion. */
export const OPEN = '\x0e';
export const COMMA = '\x0f';
export const CLOSE = '\x10';

/** A long range such as `{1..100000}` is harmless, and its numbers are all alike to a guard, so it is not expanded. */
const maxRange = 32;

function range(body: string): string[] | undefined {
  const [, from, to, by = '1'] = /^(-?\d+|[a-zA-Z])\.\.(-?\d+|[a-zA-Z])(?:\.\.-?(\d+))?$/.exec(body) ?? [];
  if (from === undefined || to === undefined) return undefined;
  const letters = Number.isNaN(Number(from));
  const [first, last] = letters ? [from.charCodeAt(0), to.charCodeAt(0)] : [Number(from), Number(to)];
  const step = (Number(by) || 1) * (last < first ? -1 : 1);
  const length = Math.floor((last - first) / step) + 1;
  if (!letters && !(length <= maxRange)) return [from, UNKNOWN];
  return Array.from({ length }, (_, index) =>
    letters ? String.fromCharCode(first + index * step) : String(first + index * step),
  );
}

/** Expands the innermost group first. That may produce a word twice, which changes no verdict. */
export function expandBraces(text: string, analysis: Analysis): string[] {
  const done = new Set<string>();
  const pending = [text];
  for (let word = pending.pop(); word !== undefined; word = pending.pop()) {
    spend(analysis, 1 + (word.length >> 6));
    const close = word.indexOf(CLOSE);
    const open = close < 0 ? -1 : word.lastIndexOf(OPEN, close);
    if (open < 0) done.add(word.replaceAll(OPEN, '{').replaceAll(COMMA, ',').replaceAll(CLOSE, '}'));
    else {
      const body = word.slice(open + 1, close);
      const choices = body.includes(COMMA) ? body.split(COMMA) : (range(body) ?? [`{${body}}`]);
      for (const choice of choices.reverse()) pending.push(word.slice(0, open) + choice + word.slice(close + 1));
    }
    if (done.size > limits.braceWords) {
      analysis.limit ??= `a brace expansion gives more than ${limits.braceWords} words`;
      break;
    }
  }
  return [...done];
}
