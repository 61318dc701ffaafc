import type { Diagnostic } from '../diagnostic.ts';
import { type LineReader, type OutputFormat, sourceLocation } from '../output-reader.ts';
import { readTestFailure } from '../test-failure.ts';

const TITLE = /^ {2}\d+\) (?:(\[.+?\]) › )?(\S.*?):(\d+):(\d+) › (.+?)(?: ─*)?$/;
const NAMED = /^ {4}(?:\[.+?\] › )?\S.*?:\d+:\d+ › /;
const LISTED = /^(?: {2}(?:[✓✘°-]|ok|x) +\d+ |\[\d+\/\d+\] )/;
const nameOf = (line: string): string => line.replace(/^ +(?:\d+\) )?| ─*$/g, '');

const read: LineReader = (log) => {
  /** A test that passes on a retry has a report too, so reports wait for the summary to name the failed ones. */
  const reports = new Map<string, Diagnostic>();
  return (text) => {
    if (/^Running \d+ tests? using /.test(text)) {
      log.count('playwright run');
      return true;
    }
    const [, count, verdict] =
      /^ {2}(\d+) (failed|flaky|interrupted|did not run|skipped|passed|errors? w\w+ not a part)(?: |$)/.exec(text) ??
      [];
    if (verdict) {
      log.total('playwright run', 0);
      if (verdict === 'did not run' || verdict === 'interrupted') log.stoppedEarly = true;
      const names = log.takeWhile((line) => NAMED.test(line)).map(nameOf);
      if (verdict !== 'failed') return true;
      log.total('playwright', count);
      for (const name of names) {
        // A report's title goes on with the step that failed.
        const report = reports.get(name) ?? [...reports].find(([title]) => title.startsWith(`${name} › `))?.[1];
        if (report) log.add(report, 'playwright');
      }
      return true;
    }

    const [, project, file, line, column, names] = TITLE.exec(text) ?? [];
    if (!names) return LISTED.test(text) || text.startsWith('Testing stopped early after ');
    const block = log.takeIndented(4);
    // What follows differs between runs: the log of attempts, attachments and retries.
    const end = block.findIndex((next) => /^ +(?:Call log:$|attachment #\d|Retry #\d|Error Context: )/.test(next));
    const { message, ...rest } = readTestFailure(end < 0 ? block : block.slice(0, end), file);
    const rule = [project, names].filter(Boolean).join(' › ');
    reports.set(nameOf(text), {
      tool: 'playwright',
      severity: 'error',
      ...sourceLocation(file, line, column),
      rule,
      ...rest,
      message,
    });
    return true;
  };
};

export const playwright: OutputFormat = { id: 'playwright', recognises: /^Running \d+ tests? using \d+ worker/m, read };
