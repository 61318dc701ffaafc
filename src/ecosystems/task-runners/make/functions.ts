/** Those of Make's functions that only work on text. */
export const wordsOf = (text = ''): string[] => text.match(/\S+/g) ?? [];

/** What `%` stands for, if the word fits the pattern. */
export function stemOf(pattern: string, word: string): string | undefined {
  const [before = '', after] = pattern.split('%');
  if (after === undefined) return pattern === word ? '' : undefined;
  const fits = word.startsWith(before) && word.slice(before.length).endsWith(after);
  return fits ? word.slice(before.length, word.length - after.length) : undefined;
}

const eachWord = (text: string | undefined, change: (word: string) => string): string =>
  wordsOf(text).map(change).filter(Boolean).join(' ');

const fitsAny = (patterns: string | undefined, word: string): boolean =>
  wordsOf(patterns).some((pattern) => stemOf(pattern, word) !== undefined);

export function replacePattern(from = '', to = '', text = ''): string {
  return eachWord(text, (word) => {
    const stem = stemOf(from.trim(), word);
    return stem === undefined ? word : to.replace('%', () => stem);
  });
}

export const textFunctions = new Map<string, (...args: string[]) => string>([
  ['subst', (from = '', to = '', text = '') => (from ? text.split(from).join(to) : text)],
  ['patsubst', replacePattern],
  ['strip', (text) => wordsOf(text).join(' ')],
  ['findstring', (part = '', text = '') => (text.includes(part) ? part : '')],
  ['filter', (patterns, text) => eachWord(text, (word) => (fitsAny(patterns, word) ? word : ''))],
  ['filter-out', (patterns, text) => eachWord(text, (word) => (fitsAny(patterns, word) ? '' : word))],
  ['sort', (text) => [...new Set(wordsOf(text))].sort().join(' ')],
  ['word', (place, text) => wordsOf(text)[Number(place) - 1] ?? ''],
  ['firstword', (text) => wordsOf(text)[0] ?? ''],
  ['lastword', (text) => wordsOf(text).at(-1) ?? ''],
  ['addprefix', (prefix, text) => eachWord(text, (word) => prefix + word)],
  ['addsuffix', (suffix, text) => eachWord(text, (word) => word + suffix)],
  ['dir', (text) => eachWord(text, (word) => word.slice(0, word.lastIndexOf('/') + 1) || './')],
  ['notdir', (text) => eachWord(text, (word) => word.slice(word.lastIndexOf('/') + 1))],
  ['basename', (text) => eachWord(text, (word) => word.replace(/\.[^./]*$/, ''))],
  ['or', (...values) => values.find((value) => value.trim()) ?? ''],
  ['and', (...values) => (values.every((value) => value.trim()) ? (values.at(-1) ?? '') : '')],
]);
