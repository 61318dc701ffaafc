import { type LineReader, type OutputFormat, sourceLocation } from '../output-reader.ts';

/** A name may hold spaces only where it starts with a folder and has a column. */
const FINDING = /^\s*((?:[A-Za-z]:)?(?:[^\s:]+|[^\s:/]+\/[^:]+(?=:\d+:\d+: ))):(\d+)(?::(\d+))?(?:: | - | )\s*(\S.*)$/;
const LEVEL = /^(?:fatal )?(error|warning|warn|note|info)\b:? */i;

const read: LineReader = (log) => (text) => {
  const [, file = '', line, column, words] = FINDING.exec(text) ?? [];
  // Neither a time of day nor a host and port is a location in a file.
  if (!words || !/\.[A-Za-z]\w*$|\/[A-Za-z]+$|file$/.test(file)) return false;
  if (!column && !text.includes(`:${line}: `)) return false;

  const [label = '', level = 'error'] = LEVEL.exec(words) ?? [];
  if (/^(?:note|info)$/i.test(level)) return true;
  log.add({
    tool: 'plain',
    severity: /^warn/i.test(level) ? 'warning' : 'error',
    ...sourceLocation(file, line, column),
    message: words.slice(label.length) || words,
  });
  return true;
};

/** `file:line:column: message`, as compilers and many linters print it. */
export const plain: OutputFormat = { id: 'plain', recognises: /:\d+(?:: | - |:\d+[: ])/, read };
