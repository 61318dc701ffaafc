/** Names what is wrong with a config's encoding, where the parser would report only the effects. */
import { readFileSync } from 'node:fs';
import { createScanner, getLocation } from 'jsonc-parser';
import { decodeText } from '../platform/text.ts';
import { convertedText, utf16Of } from './legacy-encodings.ts';
import { type ConfigProblem, keyName, lineAt, maxProblems } from './problem.ts';

/** The text with U+FFFD only where a byte was not valid. The character itself may be meant, as in a pattern. */
function withInvalidBytes(bytes: Buffer): string {
  if (utf16Of(bytes)) return '';
  return decodeText(Buffer.from(bytes.toString('latin1').replaceAll('\xef\xbf\xbd', '?'), 'latin1'));
}

export function encodingProblems(file: string, text: string): ConfigProblem[] {
  // Bytes in another encoding always leave one of these characters.
  if (!/^\uFEFF|[\0\uFFFD]/.test(text)) return [];
  const bytes = readFileSync(file);
  // The text of a planned conversion is not on disk yet.
  if (decodeText(bytes) !== text) return [];
  const canConvert = convertedText(bytes) !== undefined;
  const fix = canConvert ? 'Run `turngate install` to convert the file to UTF-8.' : 'Save the file as UTF-8.';
  const wholeFile = (cause: string): ConfigProblem[] => [{ file, message: `${cause}. ${fix}` }];

  if (text.startsWith('\uFEFF')) return wholeFile('starts with more than one byte order mark');
  if (utf16Of(bytes)) {
    if (canConvert)
      return wholeFile(text.includes('\0') ? 'is UTF-16 without a byte order mark' : 'is UTF-16 with a byte left over');
    if (text.includes('\0')) return wholeFile('is neither UTF-8 nor UTF-16');
  }

  const invalid = withInvalidBytes(bytes);
  const problems: ConfigProblem[] = [];
  // The scanner skips comments, where such a byte does no harm.
  const scanner = createScanner(invalid.includes('\uFFFD') ? invalid : '', true);
  while (scanner.scan() && scanner.getTokenLength() > 0 && problems.length < maxProblems) {
    const start = scanner.getTokenOffset();
    const token = invalid.slice(start, scanner.getPosition());
    if (!token.includes('\uFFFD')) continue;
    const { path, isAtPropertyKey } = getLocation(text, start + 1);
    const key = `${isAtPropertyKey ? 'the key ' : ''}"${keyName(path)}"`;
    problems.push({
      file,
      line: lineAt(text, start),
      message: `${token.startsWith('"') ? key : 'this line'} holds a byte that is not valid UTF-8, as in a file saved as Windows-1252. ${fix}`,
    });
  }
  return problems;
}
