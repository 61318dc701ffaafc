import { type LineReader, type OutputFormat, parseLocation } from '../output-reader.ts';
import { readTestFailure, withoutQuotedCode } from '../test-failure.ts';

const TITLE = /^(?:(.+) => (\S+:\d+:\d+)|(\S+) \(uncaught error\))$/;
const SUMMARY =
  /^(?:ok|FAILED) \| (\d+) passed(?: \(\d+ steps?\))? \| (\d+) failed(?: \(\d+ steps?\))?(?: \| (\d+) ignored)?/;

const read: LineReader = (log) => {
  let announced: number | undefined;
  return (text) => {
    const running = /^running (\d+) tests? from /.exec(text)?.[1];
    if (running) {
      announced = (announced ?? 0) + Number(running);
      log.count('deno test');
      return true;
    }
    const counts = SUMMARY.exec(text)?.slice(1);
    if (counts) {
      log.total('deno test', 0);
      if (counts.reduce((sum, count) => sum + Number(count ?? 0), 0) < (announced ?? 0)) log.stoppedEarly = true;
      announced = undefined;
      return true;
    }
    if (text === ' FAILURES') {
      log.total('deno test failures', log.takeWhile((line) => line === '' || TITLE.test(line)).filter(Boolean).length);
      return true;
    }
    if (text !== ' ERRORS')
      return (
        /^(?:error: Test failed|Uncaught error from \S+ FAILED)$/.test(text) ||
        (announced !== undefined && / \.\.\.(?:$| (?:ok|FAILED|ignored|cancelled)\b)/.test(text))
      );

    log.takeWhile((line) => line === '');
    while (TITLE.test(log.peek())) {
      const [, rule, declared = '', brokenFile] = TITLE.exec(log.next() ?? '') ?? [];
      const block = log.takeWhile(
        (line) => line !== ' FAILURES' && !(TITLE.test(line) && log.peek(1).startsWith('error: ')),
      );
      const where = brokenFile ? { file: brokenFile } : parseLocation(declared);
      const failure = readTestFailure(
        withoutQuotedCode(block).map((line) => line.replace(/^error: /, '')),
        where.file,
      );
      log.add(
        { tool: 'deno test', severity: 'error', ...where, ...(rule && { rule }), ...failure },
        'deno test failures',
      );
    }
    return true;
  };
};

export const denoTest: OutputFormat = {
  id: 'deno-test',
  recognises: /^running \d+ tests? from |^(?:ok|FAILED) \| \d+ passed/m,
  read,
};
