import { type LineReader, type OutputFormat, type OutputReader, sourceLocation } from '../output-reader.ts';

const ROW = /^ +(\d+):(\d+) +(error|warning) +(\S.*)$/;
const MOST_MESSAGE_LINES = 60;
const RULE = /^[@\w][\w@/-]*$/;

const read: LineReader = (log) => (text) => {
  const total = /^✖ (\d+) problems? \(\d+ errors?, \d+ warnings?\)$/.exec(text);
  if (total) {
    log.total('eslint', total[1]);
    return true;
  }
  if (/^ +\d+ errors? and \d+ warnings? potentially fixable|^ESLint found too many warnings/.test(text)) return true;
  if (text.startsWith(' ') || !ROW.test(log.peek())) return false;

  while (ROW.test(log.peek())) {
    const [, line, column, severity, first = ''] = ROW.exec(log.next() ?? '') ?? [];
    const row = [first, ...restOfMessage(log, first)].join('\n');
    const rule = ruleIn(row);
    // No rule runs on a file that does not parse.
    if (row.startsWith('Parsing error')) log.stoppedEarly = true;
    log.add(
      {
        tool: 'eslint',
        severity: severity === 'error' ? 'error' : 'warning',
        ...sourceLocation(text, line, column),
        ...(rule && { rule }),
        message: rule ? row.slice(0, -rule.length) : row,
      },
      'eslint',
    );
  }
  return true;
};

function ruleIn(row: string): string | undefined {
  const gap = row.lastIndexOf('  ');
  return gap > 0 && RULE.test(row.slice(gap + 2)) ? row.slice(gap + 2) : undefined;
}

/** A message may run over several lines, empty ones too. The rule then follows the last of them. */
function restOfMessage(log: OutputReader, first: string): string[] {
  if (ruleIn(first)) return [];
  for (let ahead = 0; ahead < MOST_MESSAGE_LINES; ahead++) {
    const line = log.peek(ahead);
    if (ROW.test(line) || line.startsWith('✖ ')) break;
    if (ruleIn(line)) return Array.from({ length: ahead + 1 }, () => log.next() ?? '');
  }
  return [];
}

/** The default format, "stylish". */
export const eslint: OutputFormat = {
  id: 'eslint',
  recognises: /^ +\d+:\d+ +(?:error|warning) |^✖ \d+ problems? \(/m,
  read,
};
