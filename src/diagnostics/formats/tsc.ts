import { type LineReader, type OutputFormat, sourceLocation } from '../output-reader.ts';
import { FOUND_ERRORS } from './found-errors.ts';

const PLAIN = /^(\S.*?)\((\d+),(\d+)\): (error|warning) (TS\d+): (.*)$/;
const PRETTY = /^(\S.*?):(\d+):(\d+) - (error|warning) (TS\d+): (.*)$/;
const WITHOUT_PLACE = /^()()()(error|warning) (TS\d+): (.*)$/;
/** After the common syntax errors, and errors in its options, tsc checks no types at all. */
const STOPS_CHECKING = /^TS(?:100[2359]|110[89]|112[678]|1160|1161|1434|17008|18003|2688|5\d{3}|6053)$/;

const read: LineReader = (log) => (text) => {
  if (text === 'Errors  Files') {
    log.takeWhile((line) => /^ +\d+ {2}\S/.test(line));
    return true;
  }
  if (!text.includes(' TS')) return false;
  const pretty = PRETTY.exec(text);
  const [, file, line, column, severity, rule, headline] = pretty ?? PLAIN.exec(text) ?? WITHOUT_PLACE.exec(text) ?? [];
  if (!rule) return false;

  const reasons = log.takeWhile((next) => /^ {2,}\S/.test(next));
  if (pretty) log.takeWhile((next) => /^(?:$|\d+ |\d+$| {2}|\.\.\.)/.test(next));
  if (STOPS_CHECKING.test(rule)) log.stoppedEarly = true;
  log.add(
    {
      tool: 'tsc',
      severity: severity === 'error' ? 'error' : 'warning',
      ...sourceLocation(file, line, column),
      rule,
      message: [headline, ...reasons].join('\n'),
    },
    pretty ? FOUND_ERRORS : undefined,
  );
  if (!file) log.countIfTotalled(FOUND_ERRORS);
  return true;
};

export const tsc: OutputFormat = { id: 'tsc', recognises: /(?:^|\): | - )(?:error|warning) TS\d+: /m, read };
