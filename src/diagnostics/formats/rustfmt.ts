import { type Format, place } from '../reading.ts';
import { detailOf } from '../test-failure.ts';

const HUNK = /^Diff in (.+?)(?::| at line )(\d+):$/;

export const rustfmt: Format = (log) => (text) => {
  const [, file, start] = HUNK.exec(text) ?? [];
  if (!file) return false;
  const hunk = log.takeWhile((line) => /^(?:$|[ +-])/.test(line));
  const isChange = (line: string) => /^[+-]/.test(line);
  log.add({
    tool: 'cargo',
    severity: 'error',
    ...place(file, String(Number(start) + Math.max(0, hunk.findIndex(isChange)))),
    rule: 'format',
    message: 'The code is not formatted.',
    ...detailOf(hunk.filter(isChange)),
  });
  return true;
};
