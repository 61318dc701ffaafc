import { type LineReader, type OutputFormat, sourceLocation } from '../output-reader.ts';

const SYNTAX_ERROR = /^\[error\] (.+?): (\w*Error: .*)$/;

const read: LineReader = (log) => {
  let checking = false;
  return (text) => {
    if (text === 'Checking formatting...') checking = true;
    const total = /^\[warn\] Code style issues found in (?:(\d+) files|the above file)/.exec(text);
    if (total) {
      log.total('prettier', total[1] ?? 1);
      return true;
    }
    if (text.startsWith('Error occurred when checking code style')) {
      log.total('prettier', 0);
      return true;
    }

    const [, broken, message] = SYNTAX_ERROR.exec(text) ?? [];
    if (message) {
      const [, line, column] = /\((\d+):(\d+)\)$/.exec(message) ?? [];
      log.takeWhile((next) => /^\[error\] [> ][ \d]*\|/.test(next));
      log.add({
        tool: 'prettier',
        severity: 'error',
        ...sourceLocation(broken, line, column),
        rule: 'syntax',
        message,
      });
      return true;
    }

    // Prettier's other warnings are sentences; a path with spaces in it still has an extension.
    const file = /^\[warn\] (.+)$/.exec(text)?.[1];
    if (!file || !(/\.\w+$/.test(file) || (checking && !file.includes(' ')))) return false;
    if (!checking && file.includes(' ')) return false;
    log.add(
      { tool: 'prettier', severity: 'error', file, rule: 'format', message: 'The file is not formatted.' },
      'prettier',
    );
    return true;
  };
};

export const prettier: OutputFormat = {
  id: 'prettier',
  recognises: /^(?:Checking formatting\.\.\.$|\[warn\] |\[error\] .+: \w*Error: )/m,
  read,
};
