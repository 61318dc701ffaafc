import {
  type LineReader,
  type OutputFormat,
  type OutputReader,
  type SourceLocation,
  sourceLocation,
} from '../output-reader.ts';

const TOTAL = /^FOUND (\d+) ERRORS?(?: AND (\d+) WARNINGS?)? AFFECTING \d+ LINES?$/;
const ROW = /^ *(\d+) \| (?:ERROR|WARNING) *\| (?:\[[x ]\] )?(.*)$/;
const ROW_GOES_ON = /^ +\| +\|/;
/** A line of `--report=emacs`. */
const ONE_LINE = /^(\S.*?):(\d+):(\d+): (?:error|warning) - (.*)$/;
const SNIFF = /^(.*) \((\w+(?:\.\w+){2,3})\)$/;

const read: LineReader = (log) => {
  let file: string | undefined;
  return (text) => {
    const [, path, line, column, words] = ONE_LINE.exec(text) ?? [];
    if (words !== undefined) {
      addViolation(log, words, sourceLocation(path, line, column));
      return true;
    }
    if (text.startsWith('FILE: ') && TOTAL.test(log.peek(1))) {
      // A path that is too long for the table loses its start.
      file = text.slice('FILE: '.length).replace(/^\.{3}[^\\/]*[\\/]/, '');
      const [, errors, warnings] = TOTAL.exec(log.take(2)[1] ?? '') ?? [];
      log.total('phpcs', Number(errors) + Number(warnings ?? 0));
      return true;
    }
    const row = file && ROW.exec(text);
    if (!row) return text.startsWith('PHPCBF CAN FIX THE ');
    const rest = log.takeWhile((next) => ROW_GOES_ON.test(next)).map((next) => next.replace(ROW_GOES_ON, '').trim());
    addViolation(log, [row[2], ...rest].join(' '), sourceLocation(file, row[1]));
    log.count('phpcs');
    return true;
  };
};

function addViolation(log: OutputReader, words: string, where: SourceLocation): void {
  const [, message = words, rule] = SNIFF.exec(words) ?? [];
  // A warning fails the run too.
  log.add({ tool: 'phpcs', severity: 'error', ...where, ...(rule && { rule }), message });
}

export const phpcs: OutputFormat = {
  id: 'phpcs',
  recognises: /^FOUND \d+ ERRORS? .*AFFECTING \d+ LINE|\.(?:php|inc|phtml|module):\d+:\d+: (?:error|warning) - /m,
  read,
};
