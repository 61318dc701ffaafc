import { type LineReader, type OutputFormat, sourceLocation } from '../output-reader.ts';
import { withoutQuotedCode } from '../test-failure.ts';

const HEADING = /^(?: *\d+\) )?(Failure|Error|Skipped):$/;
const TEST = /^(\S.*?#.+?)(?: \[(.+):(\d+)\])?:$/;
const SUMMARY = /^\d+ runs, \d+ assertions, (\d+) failures, (\d+) errors/;
/** Rails prints each failure as it happens, and closes it with the command that runs it again. */
const RERUN = /^(?:bin\/)?rails test \S+:\d+$/;

const read: LineReader = (log) => (text) => {
  const total = SUMMARY.exec(text);
  if (total) {
    log.total('minitest', Number(total[1]) + Number(total[2]));
    return true;
  }
  const kind = HEADING.exec(text)?.[1];
  const [, rule, file, line] = (kind && TEST.exec(log.peek())) || [];
  if (!rule) return RERUN.test(text);

  log.next();
  const block = log.takeWhile((next) => !HEADING.test(next) && !SUMMARY.test(next) && !RERUN.test(next));
  if (kind === 'Skipped') return true;
  const frames = block.map((next) => /^ {4}(\S+):(\d+):in /.exec(next));
  const frame = frames.find((found) => /_test\.rb$|\/test_/.test(found?.[1] ?? ''));
  const message = withoutQuotedCode(block.filter((_, index) => !frames[index])).join('\n');
  const where = file ? sourceLocation(file, line) : sourceLocation(frame?.[1], frame?.[2]);
  log.add({ tool: 'minitest', severity: 'error', ...where, rule, message }, 'minitest');
  return true;
};

export const minitest: OutputFormat = {
  id: 'minitest',
  recognises: /^Run options: .*--seed \d|^\d+ runs, \d+ assertions, /m,
  read,
};
