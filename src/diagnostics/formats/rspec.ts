import type { Diagnostic } from '../diagnostic.ts';
import { type LineReader, type OutputFormat, type OutputReader, sourceLocation } from '../output-reader.ts';
import { withoutQuotedCode } from '../test-failure.ts';

const TITLE = /^ {2}\d+\) (.+)$/;
const FRAME = /^ *# (\S.*?):(\d+)(?::in .*)?$/;
const SUMMARY = /^\d+ examples?, (\d+) failures?(?:, \d+ pending)?(?:, (\d+) errors? occurred outside)?/;
const OUTSIDE =
  /^(?:An error occurred (?:while loading (.+)|in an? .+ hook)|While loading (.+) a `raise SyntaxError`.*)\.$/;

const read: LineReader = (log) => {
  let section = '';
  return (text) => {
    const total = SUMMARY.exec(text);
    if (total) {
      log.total('rspec', Number(total[1]) + Number(total[2] ?? 0));
      // A file that does not load keeps every example from running.
      if (total[2]) log.stoppedEarly = true;
      section = '';
      return true;
    }
    if (/^(?:Failures:$|Pending: \(Failures listed)/.test(text)) {
      section = text;
      return true;
    }
    const outside = OUTSIDE.exec(text);
    if (outside) {
      const block = log.take(
        log.distanceTo(
          (line) => FRAME.test(line),
          (line) => SUMMARY.test(line) || OUTSIDE.test(line),
        ) + 1,
      );
      const file = outside[1] ?? outside[2];
      addFailure(log, [...block, ...log.takeWhile((line) => FRAME.test(line))], file ? { file } : { rule: text });
      return true;
    }

    const rule = section && TITLE.exec(text)?.[1];
    if (!rule) return /^(?:Failed examples:$|rspec '?\.\/\S+ # )/.test(text) || isListedExample(log, text);
    const block = log.takeIndented(4);
    if (section === 'Failures:') addFailure(log, block, { rule });
    return true;
  };
};

/** The documentation format lists groups and examples by name, and a name may hold a word such as "error". */
function isListedExample(log: OutputReader, text: string): boolean {
  const isListed = (line: string) => line === '' || /^ {2,}[^ #]/.test(line);
  if (!/^\S/.test(text) || !/^ {2}[^ \d]/.test(log.peek())) return false;
  const length = log.distanceTo((line) => !isListed(line));
  const next = log.peek(length);
  if (
    length < 0 ||
    !(/^(?:Failures:$|Pending: |Finished in \d)/.test(next) || /^ {2}[^ \d]/.test(log.peek(length + 1)))
  )
    return false;
  const list = Array.from({ length }, (_, ahead) => log.peek(ahead));
  if (list.some((line) => /^ +(?:at |[×●✖!] |\d+:\d+ )/.test(line))) return false;
  log.take(length);
  return true;
}

function addFailure(log: OutputReader, block: string[], known: Pick<Diagnostic, 'file' | 'rule'>): void {
  const frames = block.map((line) => FRAME.exec(line)).filter((frame) => frame?.[1]?.startsWith('./'));
  const [, file, line] = frames.find((frame) => frame?.[1]?.endsWith('_spec.rb')) ?? frames[0] ?? [];
  const lines = withoutQuotedCode(block).filter((text) => text !== '' && !/^ *# /.test(text));
  // The failing statement is quoted after "Failure/Error:", on that line or indented below it.
  const statement = lines.findIndex((text) => /^ *Failure\/Error:/.test(text));
  const message = lines.filter((_, index) => index !== statement).join('\n');
  log.add(
    { tool: 'rspec', severity: 'error', ...sourceLocation(file, line), ...known, message: message || 'Test failed' },
    'rspec',
  );
}

export const rspec: OutputFormat = {
  id: 'rspec',
  recognises: /^\d+ examples?, \d+ failures?|^ *Failure\/Error:/m,
  read,
};
