import { type LineReader, type OutputFormat, parseLocation, sourceLocation } from '../output-reader.ts';
import { detailOf } from '../test-failure.ts';

const HEADLINE = /^ {2}([x×!⚠]) (?:([\w@/-]+\([\w/-]+\)): )?(.+)$/;
const LOCATION = /^ +(?:,-|╭─)\[(.+)\]$/;
/** What oxlint prints when it takes its caller for a coding agent. */
const ONE_LINE = /^(\S.*?):(\d+):(\d+): (error|warning) ([\w@/-]+\([\w/-]+\)): (.*)$/;

const read: LineReader = (log) => (text) => {
  const total = /^Found (\d+) warnings? and (\d+) errors?\.$/.exec(text);
  if (total) {
    // Warnings are counted even where --quiet hides them.
    log.total('oxlint', total[2]);
    return true;
  }
  if (text.startsWith('Exceeded maximum number of warnings')) return true;

  const [, file, line, column, level, name, words] = ONE_LINE.exec(text) ?? [];
  if (words !== undefined) {
    const [message = '', ...help] = words.split(' help: ');
    const severity = level === 'error' ? 'error' : 'warning';
    log.add({
      tool: 'oxlint',
      severity,
      ...sourceLocation(file, line, column),
      rule: name,
      message,
      ...detailOf(help),
    });
    return true;
  }

  const [, mark = '', rule, headline] = HEADLINE.exec(text) ?? [];
  if (!headline) return false;
  let wrapped = 0;
  while (wrapped < 10 && /^ {2}[|│] /.test(log.peek(wrapped))) wrapped++;
  const where = LOCATION.exec(log.peek(wrapped))?.[1];
  if (!where) return false;

  const block = log.takeWhile((next) => /^ |^\d+ [|│]/.test(next) && !HEADLINE.test(next));
  const severity = 'x×'.includes(mark) ? 'error' : 'warning';
  log.add(
    {
      tool: 'oxlint',
      severity,
      ...parseLocation(where.trim()),
      ...(rule && { rule }),
      message: [headline, ...block.slice(0, wrapped).map((next) => next.slice(4))].join(' '),
      ...detailOf(block.filter((next) => next.startsWith('  help: '))),
    },
    severity === 'error' ? 'oxlint' : undefined,
  );
  return true;
};

export const oxlint: OutputFormat = {
  id: 'oxlint',
  recognises:
    /^Found \d+ warnings? and \d+ errors?\.$|^ {2}[x×!⚠] .*\n(?: {2}[|│] .*\n){0,10} +(?:,-|╭─)\[|:\d+: (?:error|warning) [\w@/-]+\([\w/-]+\): /m,
  read,
};
