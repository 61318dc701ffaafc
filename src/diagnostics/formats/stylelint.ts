import { indentOf, type LineReader, type OutputFormat, sourceLocation } from '../output-reader.ts';

const ROW = /^ +(?:(\d+):(\d+) +)?([✖×⚠‼]) {2}(\S.*?) {2,}([@\w][\w@/-]*)$/;

const read: LineReader = (log) => (text) => {
  const total = /^[✖×⚠‼] (\d+) problems? \(\d+ errors?, \d+ warnings?\)$/.exec(text)?.[1];
  if (total && log.diagnostics.at(-1)?.tool === 'stylelint') {
    log.total('stylelint', total);
    log.takeWhile((line) => / potentially fixable with /.test(line));
    return true;
  }
  if (text.startsWith(' ') || !ROW.test(log.peek())) return text.startsWith('Max warnings exceeded: ');

  while (ROW.test(log.peek())) {
    const [, line, column, mark = '', first = '', rule] = ROW.exec(log.next() ?? '') ?? [];
    const wrapped = log.takeWhile((next) => indentOf(next) > 8 && !ROW.test(next));
    // No rule runs on a file that does not parse.
    if (rule === 'CssSyntaxError') log.stoppedEarly = true;
    const severity = '✖×'.includes(mark) ? 'error' : 'warning';
    log.add(
      {
        tool: 'stylelint',
        severity,
        ...sourceLocation(text, line, column),
        rule,
        message: [first, ...wrapped].join(' '),
      },
      'stylelint',
    );
  }
  return true;
};

export const stylelint: OutputFormat = { id: 'stylelint', recognises: /^ +\d+:\d+ +[✖×⚠‼] {2}\S/m, read };
