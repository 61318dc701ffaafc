import { indentOf, type LineReader, type OutputFormat, sourceLocation } from '../output-reader.ts';

const FINDING = /^ {2}(\S.*?):(\d+):(\d+) - (error|warning|information|note): (.*)$/;

const read: LineReader = (log) => (text) => {
  const total = /^(\d+) errors?, \d+ warnings?, \d+ (?:information|note)s?$/.exec(text)?.[1];
  if (total) {
    log.total('pyright', total);
    return true;
  }
  const [, file, line, column, level, headline] = FINDING.exec(text) ?? [];
  if (headline === undefined) return FINDING.test(log.peek());
  const words = [headline, ...log.takeWhile((next) => indentOf(next) > 2)].join('\n');
  if (level !== 'error' && level !== 'warning') return true;
  const [suffix = '', rule] = / \((report\w+)\)$/.exec(words) ?? [];
  const message = words.slice(0, words.length - suffix.length);
  log.add(
    { tool: 'pyright', severity: level, ...sourceLocation(file, line, column), ...(rule && { rule }), message },
    level === 'error' ? 'pyright' : undefined,
  );
  return true;
};

export const pyright: OutputFormat = {
  id: 'pyright',
  recognises: /^ {2}\S.*\.pyi?:\d+:\d+ - (?:error|warning): |^\d+ errors?, \d+ warnings?, \d+ (?:information|note)/m,
  read,
};
