import { type LineReader, type OutputFormat, sourceLocation } from '../output-reader.ts';
import { FOUND_ERRORS } from './found-errors.ts';

const FINDING = /^(\S.*?\.pyi?)(?::(\d+))?(?::(\d+))?(?::\d+:\d+)?: (error|note): (.*)$/;

const read: LineReader = (log) => (text) => {
  const [, file, line, column, level, words] = FINDING.exec(text) ?? [];
  if (words === undefined) return false;
  // With --pretty, the source line and a marker follow.
  if (log.peek().startsWith('    ') && /^ +\^~*$/.test(log.peek(1))) log.takeWhile((next) => next.startsWith('    '));
  if (level === 'note') return true;

  const [code = '', rule] = / {2}\[([a-z-]+)\]$/.exec(words) ?? [];
  const message = words.slice(0, words.length - code.length);
  log.add({ tool: 'mypy', severity: 'error', ...sourceLocation(file, line, column), ...(rule && { rule }), message });
  // The total can be switched off.
  log.countIfTotalled(FOUND_ERRORS);
  return true;
};

export const mypy: OutputFormat = { id: 'mypy', recognises: /\.pyi?(?::\d+){0,4}: (?:error|note): /, read };
