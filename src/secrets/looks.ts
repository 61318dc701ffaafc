/** What a value looks like: a placeholder from documentation, or the output of a random generator. */

const placeholderWord =
  /example|placeholder|redacted|masked|change[-_]?(?:me|this|it)|replace[-_]?(?:me|this|with)|dummy|sample|your[-_]|your[a-z]{0,9}(?:key|token|secret|pass)|[-_]here$|goes[-_]?here|not[-_]?(?:a[-_]?)?real|(?:^|[-_])fake|x{5}|\*{3}|\.{3}|…/i;

/** A variable or a template's slot, where a value would stand. */
export const isReference = (value: string): boolean =>
  /^(?:\$[{(]|\$[A-Za-z_]+$|\$[A-Z_][A-Z\d_]*$|\$env:|[{<[]|#\{|%[(s]|%\w+%$|\*+$)/.test(value);

export const isPlaceholder = (value: string): boolean =>
  isReference(value) || placeholderWord.test(value) || /(.)\1{11}/.test(value);

/**
 * Random text keeps changing between digits, capitals and small letters; words, paths and names seldom do.
 * `likely` lowers the bar, for a value that already has a token's prefix and length.
 */
export function looksRandom(value: string, likely = false): boolean {
  const sample = value.slice(0, 200);
  if (/^[\da-f]{20,}$/.test(sample)) return /\d/.test(sample) && /[a-f]/.test(sample);
  const pieces = sample.match(/[A-Z][a-z]{2,}|[A-Z]+|[a-z]+|\d+/g) ?? [];
  const size = pieces.join('').length;
  return size >= 12 && size / pieces.length < (likely ? 4 : /\d/.test(sample) ? 3.4 : 2.6) && new Set(sample).size >= 9;
}

/** A commit hash, a UUID or a lockfile's integrity value. */
export const isIdentifier = (value: string): boolean =>
  /^(?:[\da-f]{40}$|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$|sha\d{1,3}[-:])/i.test(value);
