/** The one secret detector, for prompts, context, follow-ups and the log. Pure, and linear in the text's size. */
import { isReference, looksRandom } from './looks.ts';
import { findNamedValues, isSecretName } from './named-values.ts';
import { findPrivateKeys } from './private-keys.ts';
import { isPublicKey } from './public-keys.ts';
import type { Span } from './span.ts';
import { findTokens } from './tokens.ts';
import { findUrlPasswords } from './url-passwords.ts';

export interface Secret {
  kind: string;
  /** Counted from 1. */
  line: number;
  start: number;
  end: number;
}

const mask = '[masked]';

/** The finders that name a kind most exactly come first. */
const scan = (text: string): Span[] =>
  [findPrivateKeys, findTokens, findUrlPasswords, findNamedValues].flatMap((find) => find(text));

/** In the order of the text, with spans that overlap made one. */
function joined(spans: Span[]): Span[] {
  const result: Span[] = [];
  for (const span of spans.sort((a, b) => a.start - b.start)) {
    const last = result.at(-1);
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end);
    else result.push(span);
  }
  return result;
}

/** The secrets that are beyond reasonable doubt, in the order of the text. */
export function findSecrets(text: string): Secret[] {
  let line = 1;
  let nextBreak = text.indexOf('\n');
  return joined(scan(text).filter((span) => span.certain && !isPublicKey(text, span))).map(({ kind, start, end }) => {
    for (; nextBreak !== -1 && nextBreak < start; nextBreak = text.indexOf('\n', nextBreak + 1)) line++;
    return { kind, line, start, end };
  });
}

/** Hides what `findSecrets` finds, what is merely likely to be a secret, and the `known` values. Keeps every line. */
export function maskSecrets(text: string, known: readonly string[] = []): string {
  const spans = scan(text);
  for (const value of known.filter(Boolean)) {
    for (let start = text.indexOf(value); start !== -1; start = text.indexOf(value, start + value.length))
      spans.push({ kind: 'known value', start, end: start + value.length, certain: true });
  }
  let masked = '';
  let from = 0;
  for (const { start, end } of joined(spans)) {
    masked += text.slice(from, start) + text.slice(start, end).replace(/[^\r\n]+/g, mask);
    from = end;
  }
  return masked + text.slice(from);
}

/** Masking a word, a number or a path wherever it appears would mangle honest output. */
function isDistinctive(value: string): boolean {
  if (value.length < 8 || isReference(value) || /^(?:[/~.]|[A-Za-z]:[\\/]|\w+:\/\/)/.test(value)) return false;
  return (
    (/\d/.test(value) && /[A-Za-z]/.test(value)) ||
    /[!@#$%^&*+=?]/.test(value) ||
    value.length >= 20 ||
    looksRandom(value)
  );
}

/** The secrets in an environment: the values of variables with telling names, and secrets inside any other value. */
export function secretValues(env: Readonly<Record<string, string | undefined>>): string[] {
  const values = Object.entries(env).flatMap(([name, raw = '']) => {
    const value = raw.trim();
    if (isSecretName(name) || (/_(?:KEY|PAT)$/.test(name) && !/PUBLI|CACHE/.test(name) && looksRandom(value)))
      return value;
    return findSecrets(value).map(({ start, end }) => value.slice(start, end));
  });
  return [...new Set(values.filter(isDistinctive))];
}
