import type { LineReader, OutputFormat } from '../output-reader.ts';
import { readTestFailure } from '../test-failure.ts';

const FAILED = /^(?:\(fail\)|✗) (.+?)(?: \[[\d.]+m?s\])?$/;
const FILE = /^(?:::group::)?(\S.*\.[cm]?[jt]sx?):$/;
const CODE = /^ *\d+ \|/;
const DASHES = /^-{31}$/;
const endsTest = (line: string): boolean =>
  /^(?:\((?:pass|skip|todo)\) |✓ |# Unhandled error| *\d+ pass$)/.test(line) || FILE.test(line);

const read: LineReader = (log) => {
  let file: string | undefined;
  let running = false;
  let repeating = false;
  const add = (rule: string, block: string[]): void => {
    // The error follows the quoted code. What comes before that, the test itself has printed.
    const error = block.slice(
      block.findLastIndex((line, index) => /^ *\^$/.test(line) && CODE.test(block[index - 1] ?? '')) + 1,
    );
    const lines = error.filter((line) => !line.startsWith('::error ')).map((line) => line.replace(/^error: /, ''));
    // Bun puts a diff's legend below it.
    const legend = lines.find((line) => /^- Expected +- \d/.test(line));
    if (legend) lines.splice(1, 0, '- Expected');
    log.add({ tool: 'bun test', severity: 'error', rule, ...readTestFailure(lines, file) }, 'bun test');
  };

  return (text) => {
    if (text.startsWith('bun test v')) {
      [running, repeating] = [true, false];
      log.count('bun test run');
      return true;
    }
    if (text.startsWith('Bailed out after ')) {
      log.stoppedEarly = true;
      log.total('bun test', 0);
      return true;
    }
    if (!running) return false;
    if (/^Ran \d+ tests? across /.test(text)) {
      running = false;
      log.total('bun test run', 0);
      return true;
    }
    const [, count, kind] = /^ *(\d+) (fail|errors?|tests? failed:)$/.exec(text) ?? [];
    if (kind === 'fail') log.total('bun test', count);
    else if (kind) repeating = true;
    if (kind || repeating) return true;

    file = FILE.exec(text)?.[1] ?? file;
    if (text.startsWith('# Unhandled error')) {
      log.takeWhile((line) => DASHES.test(line));
      add('Unhandled error', log.take(log.distanceTo((line) => DASHES.test(line), endsTest) + 1).slice(0, -1));
      return true;
    }
    // A failure's report stands above its test's name.
    const startsReport = CODE.test(text) || /^(?:error|\w*Error): /.test(text);
    const length = startsReport ? log.distanceTo((line) => FAILED.test(line), endsTest) + 1 : 0;
    const block = [text, ...log.take(length)];
    const rule = FAILED.exec(block.pop() ?? '')?.[1];
    if (!rule) return endsTest(text);
    add(rule, [...block, ...log.takeWhile((line) => line.startsWith('  ^ ')).map((line) => line.slice(4))]);
    return true;
  };
};

export const bunTest: OutputFormat = { id: 'bun-test', recognises: /^bun test v\d/m, read };
