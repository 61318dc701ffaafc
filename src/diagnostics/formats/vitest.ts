import type { LineReader, OutputFormat, OutputReader } from '../output-reader.ts';
import { stableMessage } from '../stable-text.ts';
import { readTestFailure } from '../test-failure.ts';

const FAIL = ' FAIL  ';
const PROJECT = /^(?:\|([^|]+)\| | (\S+) {2})/;
const isRule = (line: string) => line.startsWith('⎯');

const read: LineReader = (log) => {
  let running = false;
  return (text) => {
    if (/^ RUN {2}v\d/.test(text)) running = true;
    if (isRule(text)) {
      running = true;
      return readSection(log, text);
    }
    if (!running) return false;
    if (text.startsWith(FAIL)) return readFailures(log, text);
    if (/^std(?:out|err) \| /.test(text)) {
      log.takeWhile((line) => line !== '' && !isRule(line) && !/^ +(?:[✓❯] |Test Files )/.test(line));
      return true;
    }
    // The list of files and tests only announces what the sections below it say in full.
    if (/^ +[❯×→] /.test(text)) {
      log.count('vitest run');
      return true;
    }
    return readSummary(log, text);
  };
};

function readFailures(log: OutputReader, first: string): boolean {
  // Tests that failed with the same error share one report.
  const titles = [first, ...log.takeWhile((line) => line.startsWith(FAIL))].map(readTitle);
  const block = log.takeWhile((line) => !isRule(line) && !line.startsWith(FAIL));
  const { file: reported, line, column, ...failure } = readTestFailure(block, titles[0]?.file);
  // Shortened once here, not once for each of what may be thousands of titles.
  const message = stableMessage(failure.message);
  for (const { file, rule, project } of titles) {
    const where = file === reported && line ? { file, line, column } : { file };
    log.diagnostics.push({
      tool: 'vitest',
      severity: 'error',
      ...where,
      ...(rule && { rule }),
      ...(project && { project }),
      ...failure,
      message,
    });
    log.count('vitest');
  }
  return true;
}

function readTitle(title: string): { file: string; rule: string; project?: string } {
  const [subject = '', ...names] = title.slice(FAIL.length).split(' > ');
  const [label = '', piped, padded] = PROJECT.exec(subject) ?? [];
  const file = subject.slice(label.length).split(' [ ')[0] ?? '';
  const project = piped ?? padded;
  // A project's run in a browser has the browser's name after its own.
  return { file, rule: [project ?? [], names].flat().join(' > '), project: project?.replace(/ \(\w+\)$/, '') };
}

function readSection(log: OutputReader, text: string): boolean {
  const title = text.replaceAll('⎯', '').trim();
  const suites = /^Failed Suites (\d+)$/.exec(title)?.[1];
  if (suites) log.total('vitest', suites);
  else if (title === 'Unhandled Errors') log.takeWhile((line) => /^(?:$|Vitest caught|This might cause)/.test(line));
  else if (/^Un(?:handled|caught) /.test(title)) {
    const block = log.takeWhile((line) => !isRule(line));
    const failure = readTestFailure(block.filter((line) => !/^(?:This error originated|The latest test)/.test(line)));
    log.add({ tool: 'vitest', severity: 'error', rule: title, ...failure }, 'vitest');
  } else return /^(?:$|Failed Tests \d|\[\d+\/\d+\]$)/.test(title);
  return true;
}

function readSummary(log: OutputReader, text: string): boolean {
  const [, subject, counts = ''] = /^ *(Test Files|Tests|Errors|Type Errors|Snapshots) {2}(.{1,200})$/.exec(text) ?? [];
  if (!subject) return false;
  if (subject === 'Errors') log.total('vitest', /^\d+/.exec(counts)?.[0]);
  if (subject === 'Tests') log.total('vitest', /^(\d+) failed/.exec(counts)?.[1]);
  if (subject === 'Tests' || subject === 'Test Files') {
    log.total('vitest run', 0);
    // After --bail, the counts add up to less than the number in brackets.
    const numbers = (counts.match(/\d+/g) ?? []).map(Number);
    const all = numbers.pop() ?? 0;
    if (numbers.reduce((sum, count) => sum + count, 0) < all) log.stoppedEarly = true;
  }
  return true;
}

export const vitest: OutputFormat = { id: 'vitest', recognises: /^(?: RUN {2}v\d|⎯)/m, read };
