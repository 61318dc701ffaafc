import { type OutputFormat, type OutputReader, parseLocation } from '../output-reader.ts';
import { detailOf, withoutQuotedCode } from '../test-failure.ts';
import { FOUND_ERRORS } from './found-errors.ts';

const TYPE_ERROR = /^(?:error: )?(TS\d+) \[(ERROR|WARN)\]: (.*)$/;
const LINT = /^(error|warning)\[([a-z][\w/-]*)\]: (.+)$/;
const AT = /^ {4}at (\S+:\d+:\d+)$/;

function readTypeError(log: OutputReader, text: string): boolean {
  if (/^error: Type checking failed/.test(text)) {
    // Only a command that would have gone on to run the code, such as `deno test`, adds this hint.
    if (log.takeWhile((line) => /^(?:$| {2}(?:info|hint): )/.test(line)).some(Boolean)) log.stoppedEarly = true;
    return true;
  }
  const [, rule, level, headline] = TYPE_ERROR.exec(text) ?? [];
  const syntax = /^error: (SyntaxError: .+|The module's source code could not be parsed.*)$/.exec(text)?.[1];
  const message = headline ?? syntax;
  if (message === undefined) return false;
  const block = log.take(
    log.distanceTo(
      (line) => AT.test(line),
      (line) => TYPE_ERROR.test(line) || line.startsWith('error: '),
    ) + 1,
  );
  const where = AT.exec(block.pop() ?? '')?.[1];
  const reasons = syntax ? [] : withoutQuotedCode(block);
  // Related places follow, indented.
  log.takeIndented(4);
  if (syntax) log.stoppedEarly = true;
  log.add({
    tool: 'deno check',
    severity: level === 'WARN' ? 'warning' : 'error',
    ...(where && parseLocation(where)),
    rule: rule ?? 'syntax',
    message: [message, ...reasons].join('\n'),
  });
  if (rule) log.countIfTotalled(FOUND_ERRORS);
  return true;
}

function readLint(log: OutputReader, text: string): boolean {
  const total = /^Found (\d+) problems?(?: \(|$)/.exec(text)?.[1];
  if (total) {
    log.total('deno lint', total);
    return true;
  }
  const [, level, rule, message] = LINT.exec(text) ?? [];
  const where = message && /^ *--> (.+)$/.exec(log.peek())?.[1];
  if (!where) return false;
  const frame = log.takeWhile((line) => /^(?:$| *--> |[ \d]*\|| +(?:= )?(?:hint|info|docs): )/.test(line));
  const hint = detailOf(frame.filter((line) => line.includes('= hint: ')));
  const severity = level === 'error' ? 'error' : 'warning';
  log.add({ tool: 'deno lint', severity, ...parseLocation(where), rule, message, ...hint }, 'deno lint');
  return true;
}

function readFormatting(log: OutputReader, text: string): boolean {
  const total = /^error: Found (\d+) not formatted files? in /.exec(text)?.[1];
  if (total) {
    log.total('deno fmt', total);
    return true;
  }
  const file = /^from (.+\.\w+):$/.exec(text)?.[1];
  if (!file) return false;
  const diff = detailOf(log.takeWhile((line) => /^(?:$| *\d+ \|| +\| Text differed)/.test(line)));
  log.add(
    { tool: 'deno fmt', severity: 'error', file, rule: 'format', message: 'The file is not formatted.', ...diff },
    'deno fmt',
  );
  return true;
}

/** `deno check`, `deno lint` and `deno fmt --check`. */
export const deno: OutputFormat = {
  id: 'deno',
  recognises:
    /^(?:error: )?TS\d+ \[ERROR\]: |docs: https:\/\/(?:docs\.deno\.com|lint\.deno\.land)|^error: Found \d+ not formatted|^error: SyntaxError: .*\n +\|$/m,
  read: (log) => (text) => readTypeError(log, text) || readLint(log, text) || readFormatting(log, text),
};
