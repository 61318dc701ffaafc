import { type LineReader, MARKER, type OutputFormat, type OutputReader, sourceLocation } from '../output-reader.ts';
import { FOUND_ERRORS } from './found-errors.ts';

const FINDING = /^(\S.*?\.pyi?)(?::(\d+))?(?::(\d+))?(?::\d+:\d+)?: (error|note):( .*|)$/;
const MOST_WRAPPED_LINES = 20;

const read: LineReader = (log) => (text) => {
  const [, file, line, column, level, start] = FINDING.exec(text) ?? [];
  if (start === undefined) return false;
  const words = [start.trim(), ...prettyLines(log)].join(' ').trim();
  if (level === 'note') return true;

  const [code = '', rule] = / +\[([a-z-]+)\]$/.exec(words) ?? [];
  const message = words.slice(0, words.length - code.length);
  log.add({ tool: 'mypy', severity: 'error', ...sourceLocation(file, line, column), ...(rule && { rule }), message });
  // The total can be switched off.
  log.countIfTotalled(FOUND_ERRORS);
  return true;
};

/** With --pretty a message is wrapped, and the source line and a marker follow it. Returns the rest of the message. */
function prettyLines(log: OutputReader): string[] {
  for (
    let ahead = 0;
    ahead < MOST_WRAPPED_LINES && !FINDING.test(log.peek(ahead)) && !/^(?:$|Found \d)/.test(log.peek(ahead));
    ahead++
  ) {
    if (log.peek(ahead).startsWith('    ') && MARKER.test(log.peek(ahead + 1))) return log.take(ahead + 2).slice(0, -2);
  }
  return [];
}

export const mypy: OutputFormat = { id: 'mypy', recognises: /\.pyi?(?::\d+){0,4}: (?:error|note):\s/, read };
