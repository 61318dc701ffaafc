import { type LineReader, type OutputFormat, sourceLocation } from '../output-reader.ts';
import { detailOf } from '../test-failure.ts';

const DOUBLE_RULE = '='.repeat(70);
const RULE = '-'.repeat(70);
const FRAME = /^ {2}File "(.+)", line (\d+)/;

const read: LineReader = (log) => (text) => {
  if (/^Ran \d+ tests? in \d/.test(text)) {
    log.total('unittest', 0);
    return true;
  }
  if (/^(?:FAILED|OK) \((?:failures|errors|skipped|expected failures|unexpected successes)=/.test(text)) {
    for (const [, count] of text.matchAll(/(?:[(,] ?)(?:failures|errors|unexpected successes)=(\d+)/g))
      log.total('unittest', count);
    return true;
  }
  const title = text === DOUBLE_RULE && /^(?:FAIL|ERROR|UNEXPECTED SUCCESS): (.+)$/.exec(log.peek())?.[1];
  if (!title) return / \.\.\. (?:ok|FAIL|ERROR|skipped .*|expected failure|unexpected success)$/.test(text);

  // The title may be followed by the first line of the test's docstring.
  log.takeWhile((line) => line !== RULE);
  if (!log.peek(1).startsWith('Ran ')) log.next();
  const block = log.takeWhile((line) => line !== DOUBLE_RULE && line !== RULE);
  const frames = block
    .map((line) => FRAME.exec(line))
    .filter((frame) => frame && !/-packages|[\\/]lib[\\/]py/i.test(frame[0]));
  const [first, last] = [frames[0], frames.at(-1)];
  const trace = block.slice(block.findLastIndex((line) => FRAME.test(line)) + 1);
  const error = trace.slice(
    Math.max(
      0,
      trace.findIndex((line) => /^\S/.test(line)),
    ),
  );
  // A blank line or a diff ends the assertion. With --buffer, what the test printed follows.
  const end = error.findIndex((line) => /^(?:$|First differing|[-+?] |Std(?:out|err):$)/.test(line));
  log.add(
    {
      tool: 'unittest',
      severity: 'error',
      ...sourceLocation(first?.[1], first?.[2]),
      rule: title,
      message: (end < 0 ? error : error.slice(0, end)).join('\n') || 'Test failed',
      ...detailOf([
        ...error.filter((line) => /^[-+] /.test(line)),
        ...(last && last !== first ? [`at ${last[1]}:${last[2]}`] : []),
      ]),
    },
    'unittest',
  );
  return true;
};

export const unittest: OutputFormat = {
  id: 'unittest',
  recognises: /^Ran \d+ tests? in \d|^={70}\n(?:FAIL|ERROR): /m,
  read,
};
