import { type LineReader, type OutputFormat, sourceLocation } from '../output-reader.ts';

const OFFENSE = /^(\S.*?):(\d+):(\d+): ([IRCWEF]): (?:\[Correct(?:able|ed)\] )?(?:([A-Z]\w*(?:\/\w+)+): )?(.*)$/;

/** These are about a whole file. They point at its first line, which changes whenever one is put above it. */
const WHOLE_FILE = /^(?:Style\/FrozenStringLiteralComment|Naming\/FileName|Layout\/EndOfLine|Sorbet\/\w+Sigil)$/;

const read: LineReader = (log) => (text) => {
  const total = /^\d+ files? inspected, (\d+|no) offenses? detected/.exec(text)?.[1];
  if (total) {
    log.total('rubocop', total === 'no' ? 0 : total);
    return true;
  }
  const [, file, line, column, level, rule, message] = OFFENSE.exec(text) ?? [];
  if (message === undefined) return /^Inspecting \d+ files?$/.test(text);
  if (log.peek().startsWith('(Using Ruby ')) log.next();
  if (!OFFENSE.test(log.peek())) log.takeQuotedCode();
  // No other cop runs on a file that does not parse.
  if (rule === 'Lint/Syntax') log.stoppedEarly = true;
  // Every level but "info" fails the run.
  const severity = level === 'I' ? 'warning' : 'error';
  const where = WHOLE_FILE.test(rule ?? '') ? sourceLocation(file) : sourceLocation(file, line, column);
  log.add({ tool: 'rubocop', severity, ...where, ...(rule && { rule }), message });
  // The one-line formats have no total.
  log.countIfTotalled('rubocop');
  return true;
};

export const rubocop: OutputFormat = {
  id: 'rubocop',
  recognises: /^\d+ files? inspected, |:\d+:\d+: [IRCWEF]: (?:\[Correct\w+\] )?[A-Z]\w*\/\w/m,
  read,
};
