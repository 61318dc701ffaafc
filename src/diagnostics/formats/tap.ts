import { indentOf, type LineReader, type OutputFormat, parseLocation } from '../output-reader.ts';
import { readTestFailure } from '../test-failure.ts';

const RESULT = /^ *(not )?ok \d+(?: - | |$)(.*)$/;
const DEEPEST_SUITE = 20;

const read: LineReader = (log) => {
  const suites: string[] = [];
  return (text) => {
    const depth = Math.min(DEEPEST_SUITE, indentOf(text) >> 2);
    const subtest = /^ *# Subtest: (.*)$/.exec(text)?.[1];
    if (subtest !== undefined) {
      suites[depth] = subtest.slice(0, 300);
      return true;
    }
    const total = /^# (?:fail|cancelled) +(\d+)$/.exec(text)?.[1];
    if (total) {
      log.total('tap', total);
      return true;
    }
    if (text.startsWith('Bail out!')) log.stoppedEarly = true;

    const [, failed, name] = RESULT.exec(text) ?? [];
    if (name === undefined) return false;
    const hasFields = log.peek().trim() === '---';
    const fields = readFields(hasFields ? log.takeIndented(indentOf(text) + 2) : []);
    if (!failed || / # (?:TODO|SKIP)\b/i.test(name)) return true;
    const field = (key: string) => fields.get(key) ?? [];

    if (field('type')[0] !== 'suite') log.count('tap');
    if (field('failureType')[0] === 'subtestsFailed') return true;
    const declared = field('location').map(parseLocation)[0];
    // Other producers of TAP have no `error` field.
    const error = fields.get('error') ?? ['operator', 'expected', 'actual', 'message'].flatMap(field);
    const failure = readTestFailure([...error, ...field('stack').map((frame) => `at ${frame.trim()}`)], declared?.file);
    // A file that fails as a whole is named by its path.
    const rule = declared?.file?.endsWith(name) ? undefined : [...suites.slice(0, depth), name].join(' > ');
    log.add({ tool: 'node:test', severity: 'error', ...declared, ...(rule && { rule }), ...failure });
    return true;
  };
};

/** The top-level keys of a result's YAML block, each with its lines. */
function readFields(block: string[]): Map<string, string[]> {
  const fields = new Map<string, string[]>();
  const margin = indentOf(block[0] ?? '');
  let lines: string[] = [];
  for (const line of block) {
    const [, key, value = ''] = /^(\w+):(?: (.*))?$/.exec(line.slice(margin)) ?? [];
    if (key) {
      lines = /^(?:[|>]-?)?$/.test(value) ? [] : [value.replace(/^(['"`])(.*)\1$/, '$2')];
      fields.set(key, lines);
    } else if (indentOf(line) > margin) lines.push(line);
  }
  return fields;
}

export const tap: OutputFormat = {
  id: 'tap',
  recognises: /^(?:TAP version \d+|1\.\.\d+)$|^ *(?:not ok \d|# Subtest: )/m,
  read,
};
