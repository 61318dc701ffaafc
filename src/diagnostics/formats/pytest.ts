import { type LineReader, type OutputFormat, type OutputReader, sourceLocation } from '../output-reader.ts';

const SECTION = /^=+ (\S.*) =+$/;
const TEST_TITLE = /^_+ (\S.*) _+$/;
const FRAME = /^(\S+\.py):(\d+):(?: |$)/;
const SUMMARY = /^(?:\d+ [a-z]+(?: [a-z]+)?, )*\d+ [a-z]+(?: [a-z]+)? in \d[\d.]*s\b/;

const isTitle = (line: string) => line.endsWith('_') && !line.startsWith('_ _ ') && TEST_TITLE.test(line);
const isSection = (line: string) => line.endsWith('=') && SECTION.test(line);
const endsSection = (line: string) => isSection(line) || SUMMARY.test(line) || line.startsWith('!!!');

const read: LineReader = (log) => {
  /** The short summary names these tests again. */
  const reports = new Set<string>();
  let running = false;

  return (text) => {
    const section = isSection(text) ? SECTION.exec(text)?.[1] : undefined;
    if (SUMMARY.test(section ?? text)) {
      for (const [, count] of text.matchAll(/\b(\d+) (?:failed|errors?)\b/g)) log.total('pytest', count);
      return true;
    }
    if (section === 'FAILURES' || section === 'ERRORS') readReports(log, reports);
    else if (section === 'short test summary info') readShortSummary(log, reports);
    else if (section === 'warnings summary') log.takeWhile((line) => !endsSection(line) && !line.startsWith('-- Docs'));
    else if (section === 'test session starts') running = true;
    else if (/^!+ (?:stopping after|Interrupted|xdist\.dsession\.Interrupted)/.test(text)) log.stoppedEarly = true;
    else return running && /^(?:[^\s:]+\.py(?:::.* (?:FAILED|ERROR)\b| [.FEsxX]+)|collect(?:ed|ing) )/.test(text);
    return true;
  };
};

/** pytest prints the docstring with line numbers, up to the example that failed. */
function failedExample(trace: string[]): string[] {
  const example = trace.findLastIndex((line) => /^\d{3,} +>>> /.test(line));
  return trace.slice(Math.max(example, 0)).map((line) => line.replace(/^\d{3,} /, ''));
}

function readReports(log: OutputReader, reports: Set<string>): void {
  while (isTitle(log.peek())) {
    const title = TEST_TITLE.exec(log.next() ?? '')?.[1] ?? '';
    const block = log.takeWhile((line) => !isTitle(line) && !endsSection(line));
    const captured = block.findIndex((line) => /^-+ (?:Captured|coverage)/.test(line));
    const trace = captured < 0 ? block : block.slice(0, captured);
    const errors = trace.filter((line) => line.startsWith('E ')).map((line) => line.slice(1));
    const frames = trace
      .map((line) => FRAME.exec(line))
      .filter((frame) => frame && !/-packages|\/lib\/py/.test(frame[0]));
    const [first, last] = [frames[0], frames.at(-1)];
    const collected = /^ERROR collecting (.+)$/.exec(title)?.[1];
    const rule = title.replace(/^ERROR (?:at \w+ of|collecting) /, '');
    log.add(
      {
        tool: 'pytest',
        severity: 'error',
        ...sourceLocation(first?.[1] ?? collected, first?.[2]),
        rule,
        message:
          (errors.length > 0 ? errors : rule.startsWith('[doctest]') ? failedExample(trace) : trace)
            .join('\n')
            .trim() || 'Test failed',
        ...(last && last !== first && { detail: `at ${last[1]}:${last[2]}` }),
      },
      'pytest',
    );
    reports.add(rule);
  }
}

function readShortSummary(log: OutputReader, reports: Set<string>): void {
  for (const line of log.takeWhile((next) => !endsSection(next))) {
    const entry = /^(?:FAILED|ERROR) (.+)$/.exec(line)?.[1];
    if (!entry) continue;
    // A parameter may itself hold " - ".
    const dash = entry.indexOf(' - ');
    const bracket = entry.indexOf('[');
    const end = bracket >= 0 && bracket < dash ? entry.indexOf('] - ') + 1 || -1 : dash;
    const [file = '', ...names] = (end < 0 ? entry : entry.slice(0, end)).split('::');
    const rule = names.join('.') || file;
    if (reports.has(rule) || reports.has(names.join('::')) || reports.has(`[doctest] ${rule}`)) continue;
    const message = end < 0 ? 'Test failed' : entry.slice(end + ' - '.length);
    log.add({ tool: 'pytest', severity: 'error', file, rule, message }, 'pytest');
  }
}

export const pytest: OutputFormat = {
  id: 'pytest',
  recognises:
    /^=+ (?:test session starts|FAILURES|ERRORS|short test summary info) =+$|^(?:=+ )?\d+ (?:failed|passed|errors?)\b.* in \d[\d.]*s\b/m,
  read,
};
