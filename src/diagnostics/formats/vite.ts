import {
  type LineReader,
  type OutputFormat,
  parseLocation,
  type SourceLocation,
  sourceLocation,
} from '../output-reader.ts';

const STACK_FRAME = /^\s+at /;
const ROLLDOWN_HEADLINE = /^\s*\[([A-Z_]+|plugin [^\]]+)\] (.*)$/;
const ESBUILD_ERROR = /^(\S.*?):(\d+):(\d+): ERROR: (.*)$/;

const read: LineReader = (log) => (text) => {
  if (/^[✗x] Build failed in \d/.test(text)) {
    log.total('vite', 1);
    return true;
  }
  if (text !== 'error during build:') return false;
  // A build ends in the first phase that fails.
  log.stoppedEarly = true;
  const add = (found: SourceLocation & { rule?: string; message: string }) =>
    log.add({ tool: 'vite', severity: 'error', ...found }, 'vite');

  const block = log.takeWhile((line) => !STACK_FRAME.test(line));
  // The error may contain empty lines, so it is read up to the end of its stack trace.
  if (log.takeWhile((line) => /^\s+(?:at |errors: \[|\}$)|^\}$/.test(line)).length === 0) log.incomplete = true;

  const before = log.diagnostics.length;
  for (const [index, line] of block.entries()) {
    const [, rule, headline] = ROLLDOWN_HEADLINE.exec(line) ?? [];
    const [, file, row, column, message] = ESBUILD_ERROR.exec(line) ?? [];
    const next = block[index + 1] ?? '';
    const where = /^\s*╭─\[(.*)\]$/.exec(next)?.[1];
    if (headline && where) add({ ...parseLocation(where.trim()), rule, message: headline });
    else if (headline) add({ rule, message: `${headline} ${next}` });
    else if (message) add({ ...sourceLocation(file, row, column), message });
  }
  if (log.diagnostics.length === before) add(readRollupError(block));

  const stated = /failed with (\d+) errors?:/.exec(block[0] ?? '')?.[1];
  log.total('vite', 0);
  if (Number(stated) > log.diagnostics.length - before) log.incomplete = true;
  return true;
};

function readRollupError(block: string[]): SourceLocation & { message: string } {
  const where = block.find((line) => line.startsWith('file: '))?.slice('file: '.length);
  const end = block.findIndex((line, index) => index > 0 && /^(?:$|file: |\d+ ?[:|])/.test(line));
  const message = (end < 0 ? block : block.slice(0, end)).join('\n').replace(/^\S+ \(\d+:\d+\): /, '');
  return { ...(where && parseLocation(where)), message: message.trim() || 'The build failed.' };
}

export const vite: OutputFormat = {
  id: 'vite',
  recognises: /^(?:error during build:$|[✗x] Build failed in \d)/m,
  read,
};
