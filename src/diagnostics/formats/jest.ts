import type { LineReader, OutputFormat } from '../output-reader.ts';
import { readTestFailure } from '../test-failure.ts';

const SUITE = /^ ?(FAIL|PASS) +(\S.*)$/;
const BROKEN_SUITE = 'Test suite failed to run';

const read: LineReader = (log) => {
  let file: string | undefined;
  let repeating = false;
  const reported = new Set<string | undefined>();

  return (text) => {
    const [, verdict, subject] = SUITE.exec(text) ?? [];
    if (subject) {
      file = pathIn(subject);
      if (verdict === 'FAIL') log.count('jest run');
      // Skips the list of test names, in which words such as "error" mean nothing.
      log.takeWhile((line) => /^ {2,}[^ ●]/.test(line));
      return true;
    }
    if (text === 'Summary of all failing tests') {
      repeating = true;
      return true;
    }

    const [, unit, counts = ''] = /^(Test Suites|Tests|Snapshots): +(\d.*)$/.exec(text) ?? [];
    if (unit) {
      repeating = false;
      const failed = /^(\d+) failed/.exec(counts)?.[1];
      if (unit !== 'Snapshots') log.total(`jest ${unit}`, failed);
      log.total('jest run', 0);
      if (/\d of \d+ total$/.test(counts) && !counts.includes('skipped')) log.stoppedEarly = true;
      return true;
    }
    if (file === undefined) return false;
    if (/^ › \d+ snapshots? failed/.test(text)) return true;

    const rule = /^ {2}● (.+)$/.exec(text)?.[1];
    if (!rule) return false;
    const block = log.takeIndented(3);
    if (repeating || rule === 'Console') return true;
    if (!reported.has(file)) log.count('jest Test Suites');
    reported.add(file);
    const tally = rule === BROKEN_SUITE ? undefined : 'jest Tests';
    log.add({ tool: 'jest', severity: 'error', rule, ...readTestFailure(block, file) }, tally);
    return true;
  };
};

/** The path may follow a project's name, and be followed by the time taken. */
function pathIn(subject: string): string {
  const words = subject.replace(/ \(\d[^()]*\)$/, '').split(' ');
  return words.slice(words.length > 1 && !words[0]?.includes('/') ? 1 : 0).join(' ');
}

export const jest: OutputFormat = { id: 'jest', recognises: /^(?: ?FAIL (?! )|Test Suites: | {2}● )/m, read };
