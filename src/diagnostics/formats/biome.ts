import { type LineReader, type OutputFormat, parseLocation } from '../output-reader.ts';
import { detailOf } from '../test-failure.ts';
import { FOUND_ERRORS } from './found-errors.ts';

const HEADLINE = /^ {2}([×✖!⚠iℹ]) (.*)$/;
const TAGS = new Set(['', 'FIXABLE', 'INTERNAL', 'DEPRECATED', 'VERBOSE', 'FATAL']);
const CLOSING_WORDS = /^Some (?:errors|warnings) were emitted/;

const read: LineReader = (log) => (text) => {
  if (/^(?:Diagnostics not shown: \d|The number of diagnostics exceeds)/.test(text)) {
    log.incomplete = true;
    return true;
  }
  if (!text.endsWith('━')) return false;
  // pnpm drops the empty lines of the output that it prefixes.
  const gap = log.peek() === '' ? 1 : 0;
  const [, mark = '', headline] = HEADLINE.exec(log.peek(gap)) ?? [];
  if (headline === undefined) return false;

  const block = log.takeIndented(2).slice(gap + 1);
  if ('iℹ'.includes(mark) || CLOSING_WORDS.test(headline)) return true;
  const title = text.slice(0, text.indexOf('━')).split(' ');
  const words = title.filter((word) => !TAGS.has(word));
  const rule = words.pop();
  if (words.length === 0) {
    log.unexplained.push(headline);
    return true;
  }

  const isFormat = rule === 'format' && /^(?:Formatter would have|File content differs)/.test(headline);
  const severity = '×✖'.includes(mark) ? 'error' : 'warning';
  const changes = block.filter((line) => /^[ \d]+│ [-+] /.test(line)).map((line) => line.replaceAll('·', ' '));
  const advice = block.filter((line) => /^ {2}[iℹ] /.test(line)).map((line) => line.slice(4));
  log.add(
    {
      tool: 'biome',
      severity,
      ...parseLocation(words.join(' ')),
      rule,
      message: isFormat ? 'The file is not formatted.' : headline,
      ...detailOf(isFormat ? changes : advice.slice(0, 2)),
    },
    severity === 'error' ? FOUND_ERRORS : undefined,
  );
  return true;
};

export const biome: OutputFormat = { id: 'biome', recognises: /━$|^Diagnostics not shown: \d/m, read };
