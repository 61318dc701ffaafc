import { type LineReader, type OutputFormat, sourceLocation } from '../output-reader.ts';

const ROW = /^ {2}([✖×⚠‼]) +(?:(\d+):(\d+) +)?(\S.*)$/;

const read: LineReader = (log) => (text) => {
  const [, count, kind] = /^ {2}(\d+) (error|warning)s?$/.exec(text) ?? [];
  if (count) {
    log.total('xo', kind === 'error' ? count : 0);
    return true;
  }
  // The heading hides the first problem's position after the file's name, for terminals to link to.
  const file = /^ {2}([^\s✖×⚠‼].*?\.\w+)(?::\d+:\d+)?$/.exec(text)?.[1];
  if (!file || !ROW.test(log.peek())) return false;

  while (ROW.test(log.peek())) {
    const [, mark = '', line, column, words = ''] = ROW.exec(log.next() ?? '') ?? [];
    const [suffix = '', rule] = / {2}([@\w][\w@/-]*)$/.exec(words) ?? [];
    // No rule runs on a file that does not parse.
    if (words.startsWith('Parsing error')) log.stoppedEarly = true;
    const severity = '✖×'.includes(mark) ? 'error' : 'warning';
    const message = words.slice(0, words.length - suffix.length);
    log.add(
      { tool: 'xo', severity, ...sourceLocation(file, line, column), ...(rule && { rule }), message },
      severity === 'error' ? 'xo' : undefined,
    );
  }
  return true;
};

export const xo: OutputFormat = { id: 'xo', recognises: /^ {2}[✖×⚠‼] {2,}\d+:\d+ {2}/m, read };
