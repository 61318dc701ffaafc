import { indentOf, type LineReader, type OutputFormat, type OutputReader } from '../output-reader.ts';
import { isStackFrame, readTestFailure } from '../test-failure.ts';

const TITLE = /^ {2}\d+\) (.+)$/;
const LISTED_TEST = /^ {2,}(?:[✔✓√-]|\d+\)) /;

const read: LineReader = (log) => {
  let unread = 0;
  return (text) => {
    const [, count, verdict] = /^ {2}(\d+) (passing(?= \()|failing$|pending$)/.exec(text) ?? [];
    if (verdict) {
      if (verdict === 'failing') unread = Number(count);
      log.total('mocha', verdict === 'failing' ? count : 0);
      log.total('mocha run', 0);
      return true;
    }
    const first = unread > 0 && TITLE.exec(text)?.[1];
    if (!first) {
      if (/^ {2,}\d+\) /.test(text)) log.count('mocha run');
      return LISTED_TEST.test(text) || isSuiteName(log, text);
    }

    unread--;
    const names = [first];
    while (!names.at(-1)?.endsWith(':') && /^ {7}/.test(log.peek())) names.push(log.next()?.trim() ?? '');
    const rule = names.join(' > ').replace(/:$/, '');
    // An assertion's message is not indented, so the report is read up to its stack trace.
    const message = log.take(log.distanceTo(isStackFrame, (line) => TITLE.test(line)) + 1);
    const block = [...message, ...log.takeIndented(3)];
    // The tests behind a failed hook do not run.
    if (/"before (?:all|each)" hook|"after each" hook/.test(rule)) log.stoppedEarly = true;
    // A hook is named after the test that happens to come first.
    log.add(
      {
        tool: 'mocha',
        severity: 'error',
        rule: rule.replace(/(" hook.*?) (?:for|in) ".*"$/, '$1'),
        ...readTestFailure(block),
      },
      'mocha',
    );
    return true;
  };
};

/** A suite's name, which may hold a word such as "error", stands above its tests or its inner suites. */
function isSuiteName(log: OutputReader, text: string): boolean {
  const depth = indentOf(text);
  for (let ahead = 0; depth >= 2 && indentOf(log.peek(ahead)) === depth + 2 * (ahead + 1); ahead++)
    if (LISTED_TEST.test(log.peek(ahead))) return true;
  return false;
}

export const mocha: OutputFormat = { id: 'mocha', recognises: /^ {2}\d+ passing \(\d/m, read };
