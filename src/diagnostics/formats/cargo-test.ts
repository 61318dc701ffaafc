import { type LineReader, type OutputFormat, parseLocation } from '../output-reader.ts';

const REPORT = /^---- (.+) stdout ----$/;
const PANIC = /^thread '.* panicked at (.+):$/;

const read: LineReader = (log) => {
  let stoppedBefore = false;
  let stopped = false;
  return (text) => {
    if (/^test .+ \.\.\. FAILED$/.test(text)) {
      log.count('cargo test run');
      return true;
    }
    if (/^test .+ \.\.\. (?:ok|ignored)/.test(text)) return true;
    if (text === 'failures:') {
      log.takeWhile((line) => line.startsWith('    '));
      return true;
    }
    const total = /^test result: \w+\. \d+ passed; (\d+) failed/.exec(text);
    if (total) {
      log.total('cargo test', total[1]);
      log.total('cargo test run', 0);
      return true;
    }
    if (/^error: (?:doc)?test failed, to rerun pass/.test(text)) {
      if (!stopped) stoppedBefore = log.stoppedEarly;
      stopped = true;
      log.stoppedEarly = true;
      return true;
    }
    // Only --no-fail-fast prints this list.
    if (/^error: \d+ targets? failed:$/.test(text)) {
      log.stoppedEarly = stoppedBefore;
      log.takeWhile((line) => line.startsWith('    '));
      return true;
    }

    const name = REPORT.exec(text)?.[1];
    if (!name) return false;
    const block = log.takeWhile((line) => line !== 'failures:' && !REPORT.test(line));
    const panic = block.findLastIndex((line) => line.startsWith("thread '") && line.includes(' panicked at '));
    const where = block[panic]?.endsWith(':') ? PANIC.exec(block[panic])?.[1] : undefined;
    const after = block.slice(where ? panic + 1 : Math.max(panic, 0));
    const end = after.findIndex((line) => /^(?:stack backtrace:|note: run with)/i.test(line));
    log.add(
      {
        tool: 'cargo',
        severity: 'error',
        ...(where && parseLocation(where)),
        rule: name.replace(/ \(line \d+\)$/, ''),
        message: (end < 0 ? after : after.slice(0, end)).join('\n').trim() || 'Test failed',
      },
      'cargo test',
    );
    return true;
  };
};

export const cargoTest: OutputFormat = {
  id: 'cargo-test',
  recognises: /^(?:running \d+ tests?$|test result: |test \S+ \.\.\. FAILED$|---- .+ stdout ----$)/m,
  read,
};
