import { expect, test } from 'vitest';
import { convertedText } from '../../src/config/legacy-encodings.ts';

/** A string stands for its bytes one to one, and a string in a list for its UTF-8. */
const bytes = (...parts) =>
  Buffer.concat(parts.map((part) => (Array.isArray(part) ? Buffer.from(part[0]) : Buffer.from(part, 'latin1'))));

test.each([
  ['Windows-1252 punctuation', bytes('\x93a\x94 \x96 5\x80'), '“a” – 5€'],
  ['a German quotation', bytes('\x84Gru\xdf\x93'), '„Gruß“'],
  ['a French quotation', bytes('\xab\xa0caf\xe9\xa0\xbb'), '«\u00a0café\u00a0»'],
  ['a stray byte beside UTF-8', bytes(['données 日本語 я 🙂'], '\xe9', ['é']), 'données 日本語 я 🙂éé'],
  ['more stray bytes than UTF-8', bytes('d\xe9j\xe0 \xe9t\xe9 ', ['é']), 'déjà été é'],
  ['letters that look like a mark', bytes('a \xff\xfe'), 'a ÿþ'],
  ['a stray byte after a mark', bytes(['\uFEFFé '], '\xe9'), 'é é'],
  ['UTF-16 with a byte left over', bytes('\xff\xfe{\0}\0\n'), '{}'],
  ['UTF-8', bytes(['données']), undefined],
  ['UTF-32', bytes('{\0\0\0}\0\0\0'), undefined],
  ['an empty file', bytes(''), undefined],
])('converting %s', (_, input, text) => {
  expect(convertedText(input)).toBe(text);
});
