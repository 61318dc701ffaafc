import { type LineReader, type OutputFormat, sourceLocation } from '../output-reader.ts';

const read: LineReader = (log) => (text) => {
  if (/^(?:\d+ files? would (?:be reformatted|be left unchanged|fail to reformat)(?:, |\.$))+$/.test(text)) {
    for (const [, count] of text.matchAll(/(\d+) files? would (?:be reformatted|fail)/g)) log.total('black', count);
    return true;
  }
  // With --diff, each file's changes come before its name.
  if (/^--- .+\t\d{4}-/.test(text) && log.peek().startsWith('+++ ')) {
    log.takeWhile((line) => /^(?:$|[ +@\\-])/.test(line));
    return true;
  }
  const file = /^would reformat (.+)$/.exec(text)?.[1];
  if (file) {
    log.add({ tool: 'black', severity: 'error', file, rule: 'format', message: 'The file is not formatted.' }, 'black');
    return true;
  }
  const [, broken, reason] = /^error: cannot format (.+?): (.+)$/.exec(text) ?? [];
  if (!reason) return false;
  // Newer releases quote the line, and name the parser's error below it.
  log.takeQuotedCode();
  log.takeWhile((line) => /^(?:Parse|Token)Error: /.test(line));
  const [place = '', line, column] = /: (\d+):(\d+)/.exec(reason) ?? [];
  log.add(
    {
      tool: 'black',
      severity: 'error',
      ...sourceLocation(broken, line, column),
      rule: 'syntax',
      message: reason.replace(place, ''),
    },
    'black',
  );
  return true;
};

export const black: OutputFormat = {
  id: 'black',
  recognises: /^(?:would reformat |error: cannot format |Oh no! 💥)/m,
  read,
};
