import type { Diagnostic } from '../diagnostic.ts';
import { type LineReader, type OutputFormat, type OutputReader, sourceLocation } from '../output-reader.ts';
import { detailOf } from '../test-failure.ts';

const SECTION = /^There (?:was|were) (\d+) (.+):$|^(\d+) tests? (triggered .+):$/;
const TITLE = /^\d+\) (.+)$/;
const FRAME = /^(\S.*\.php):(\d+)$/;
const VERDICT = /^(?:FAILURES!|ERRORS!|WARNINGS!|OK, but .*|OK \(\d+ tests?, .*)$/;
const PROGRESS = /^[.FEWRISDN]+(?: +\d+ \/ \d+ \( *(\d+)%\))?$/;

const read: LineReader = (log) => {
  let running = false;
  let done = true;
  let suite = '';
  return (text) => {
    if (/^PHPUnit \d/.test(text)) {
      running = true;
      log.count('phpunit run');
      return true;
    }
    const progress = running && PROGRESS.exec(text);
    if (progress) {
      done = progress[1] === '100';
      return true;
    }
    if (/^Time: [\d:.]+(?: \w+)?, Memory: /.test(text)) {
      if (!done) log.stoppedEarly = true;
      running = false;
      log.total('phpunit run', 0);
      return true;
    }
    if (/^Tests: \d+, Assertions: \d/.test(text)) {
      for (const [, count] of text.matchAll(/, (?:Errors|Failures): (\d+)/g)) log.total('phpunit', count);
      return true;
    }

    // --testdox lists each class with its tests, and prints a failure right there.
    if (running && /^\S/.test(text) && /^ [✔✘☢↩∅⚠] /.test(log.peek())) {
      suite = text;
      return true;
    }
    const [, mark, name] = (running && /^ ([✔✘☢↩∅⚠]) (.+)$/.exec(text)) || [];
    if (name) {
      const block = log.takeWhile((line) => /^ {3}[│┐├╵┴]/.test(line)).map((line) => line.slice(5));
      if (mark === '✘') addProblem(log, `${suite} > ${name}`, block, 'error');
      return true;
    }

    const section = SECTION.exec(text);
    if (!section) return VERDICT.test(text);
    const kind = section[2] ?? section[4] ?? '';
    log.takeWhile((line) => line === '');
    while (TITLE.test(log.peek())) {
      const title = TITLE.exec(log.next() ?? '')?.[1] ?? '';
      const block = log.takeWhile((line) => !TITLE.test(line) && line !== '--' && !VERDICT.test(line));
      if (/^(?:error|failure)s?$/.test(kind)) addProblem(log, title, block, 'error');
      else if (!/skipped|incomplete/.test(kind)) addProblem(log, title, block, 'warning');
    }
    return true;
  };
};

function addProblem(log: OutputReader, rule: string, block: string[], severity: Diagnostic['severity']): void {
  const frames = block.map((line) => FRAME.exec(line)).filter((frame) => frame && !/[\\/]vendor[\\/]/.test(frame[0]));
  const inTest = frames.find((frame) => frame?.[1]?.endsWith('Test.php')) ?? frames[0];
  const [, file, line] = inTest ?? [];
  const thrownAt = frames[0] && frames[0] !== inTest ? [`at ${frames[0][0]}`] : [];
  const lines = block.filter((text) => !FRAME.test(text));
  const diffStart = lines.indexOf('--- Expected');
  const diff = diffStart < 0 ? [] : lines.splice(diffStart);
  const message = [...lines, ...diff.slice(2).filter((text) => /^[-+]/.test(text))].join('\n').trim() || 'Test failed';
  log.add(
    {
      tool: 'phpunit',
      severity,
      ...sourceLocation(file, line),
      rule: rule.replace(/(?<=\.php):\d+$/, ''),
      message,
      ...detailOf([...thrownAt, ...diff]),
    },
    severity === 'error' ? 'phpunit' : undefined,
  );
}

export const phpunit: OutputFormat = {
  id: 'phpunit',
  recognises: /^PHPUnit \d\S* .*by Sebastian|^Tests: \d+, Assertions: /m,
  read,
  brokeOff: /^PHPUnit \d\S* .*by Sebastian(?![\s\S]*^(?:Time: |No tests executed|Available test))/m,
};
