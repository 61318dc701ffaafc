import { type Format, place } from '../reading.ts';

const ROW = /^ +(\d+):(\d+) +(error|warning) +(\S.*)$/;
const RULE = /^[@\w][\w@/-]*$/;

/** The default format, "stylish". */
export const eslint: Format = (log) => (text) => {
  const total = /^✖ (\d+) problems? \(\d+ errors?, \d+ warnings?\)$/.exec(text);
  if (total) {
    log.total('eslint', total[1]);
    return true;
  }
  if (/^ +\d+ errors? and \d+ warnings? potentially fixable|^ESLint found too many warnings/.test(text)) return true;
  if (text.startsWith(' ') || !ROW.test(log.peek())) return false;

  while (ROW.test(log.peek())) {
    const [, line, column, severity, first = ''] = ROW.exec(log.next() ?? '') ?? [];
    // A message may run over several lines, and the rule then follows the last of them.
    const more = log.takeWhile((next) => next !== '' && !ROW.test(next) && !ROW.test(log.peek(1)));
    if (log.peek() !== '' && !ROW.test(log.peek())) more.push(log.next() ?? '');
    const row = [first, ...more].join('\n');
    const gap = row.lastIndexOf('  ');
    const rule = gap > 0 && RULE.test(row.slice(gap + 2)) ? row.slice(gap + 2) : undefined;
    // No rule runs on a file that does not parse.
    if (row.startsWith('Parsing error')) log.stoppedEarly = true;
    log.add(
      {
        tool: 'eslint',
        severity: severity === 'error' ? 'error' : 'warning',
        ...place(text, line, column),
        ...(rule && { rule }),
        message: rule ? row.slice(0, gap) : row,
      },
      'eslint',
    );
  }
  return true;
};
