import { type LineReader, type OutputFormat, sourceLocation } from '../output-reader.ts';
import { detailOf } from '../test-failure.ts';

const HUNK = /^Diff in (.+?)(?::| at line )(\d+):$/;

const read: LineReader = (log) => (text) => {
  const [, file, start] = HUNK.exec(text) ?? [];
  if (!file) return false;
  const hunk = log.takeWhile((line) => /^(?:$|[ +-])/.test(line));
  const isChange = (line: string) => /^[+-]/.test(line);
  log.add({
    tool: 'cargo',
    severity: 'error',
    ...sourceLocation(file, String(Number(start) + Math.max(0, hunk.findIndex(isChange)))),
    rule: 'format',
    message: 'The code is not formatted.',
    ...detailOf(hunk.filter(isChange)),
  });
  return true;
};

export const rustfmt: OutputFormat = { id: 'rustfmt', recognises: /^Diff in .+\d:$/m, read };
