import { type LineReader, type OutputFormat, sourceLocation } from '../output-reader.ts';

const ROW = /^(\d+):(\d+) {2}(Error|Warning): (.*)$/;

const read: LineReader = (log) => (text) => {
  if (!ROW.test(log.peek())) return false;
  while (ROW.test(log.peek())) {
    const [, line, column, level, words = ''] = ROW.exec(log.next() ?? '') ?? [];
    const [suffix = '', rule] = / {2}([@\w][\w@/-]*)$/.exec(words) ?? [];
    // No rule runs on a file that does not parse.
    if (words.startsWith('Parsing error')) log.stoppedEarly = true;
    const severity = level === 'Error' ? 'error' : 'warning';
    const message = words.slice(0, words.length - suffix.length);
    log.add({ tool: 'next', severity, ...sourceLocation(text, line, column), ...(rule && { rule }), message });
  }
  return true;
};

/** `next lint`, and the lint step of `next build` before Next.js 16. */
export const nextLint: OutputFormat = { id: 'next-lint', recognises: /^\d+:\d+ {2}(?:Error|Warning): /m, read };
