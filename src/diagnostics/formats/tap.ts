import { cleanOutput } from '../clean.ts';
import { indentOf, type LineReader, type OutputFormat, parseLocation } from '../output-reader.ts';
import { isStackFrame, readTestFailure, withoutQuotedCode } from '../test-failure.ts';

const RESULT = /^ *(not )?ok \d+(?: - | |$)(.*)$/;
const OTHER_FIELDS = ['operator', 'expected', 'actual', 'found', 'wanted', 'message', 'details'];
const DEEPEST_SUITE = 20;

const read: LineReader = (log) => {
  const suites: string[] = [];
  /** tape names a test in a comment above its assertions. */
  let heading: string | undefined;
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
    const plan = /^1\.\.(\d+)/.exec(text)?.[1];
    if (plan) {
      // Results that are planned and never come mean that the run broke off.
      log.total('tap plan', plan);
      log.total('tap', 0);
      return true;
    }
    if (text.startsWith('Bail out!')) log.stoppedEarly = true;
    if (text.startsWith('# ') && RESULT.test(log.peek())) {
      heading = text.slice(2);
      return true;
    }

    const [, failed, name] = RESULT.exec(text) ?? [];
    if (name === undefined) return false;
    if (indentOf(text) === 0) log.count('tap plan');
    const hasFields = log.peek().trim() === '---';
    const isComment = (line: string) => line.startsWith('# ') && !/^# (?:tests|pass|fail|Subtest:) /.test(line);
    const isBelow = (line: string) =>
      (line === '' || indentOf(line) > indentOf(text) || isComment(line)) &&
      !RESULT.test(line) &&
      !/^ *# Subtest/.test(line);
    const end = hasFields
      ? log.distanceTo(
          (line) => line.trim() === '...' && indentOf(line) === indentOf(log.peek()),
          (line) => line !== '' && indentOf(line) <= indentOf(text),
        )
      : -1;
    const block =
      end >= 0
        ? log.take(end + 1)
        : hasFields
          ? log.takeIndented(indentOf(text) + 2)
          : failed
            ? log.takeWhile(isBelow)
            : [];
    const fields = readFields(hasFields ? block : []);
    if (!failed || / # (?:TODO|SKIP)\b/i.test(name)) return true;
    const field = (key: string) => fields.get(key) ?? [];

    if (field('type')[0] !== 'suite') log.count('tap');
    if (field('failureType')[0] === 'subtestsFailed') return true;
    const isNodes = fields.has('duration_ms');
    const declared = field('location').map(parseLocation)[0];
    // Only Node has an `error` field. Other producers have fields of their own, or free text.
    const error =
      fields.get('error') ??
      (hasFields
        ? withoutQuotedCode(
            OTHER_FIELDS.flatMap((key) =>
              field(key).map((line, index) =>
                index > 0 || /^(?:message|details)$/.test(key) ? line : `${key}: ${line.trim()}`,
              ),
            ),
          )
        : block.map((line) => line.replace(/^# /, '')));
    const frames = isNodes ? field('stack').map((frame) => `at ${frame.trim()}`) : field('stack').filter(isStackFrame);
    const failure = readTestFailure([...error, ...frames], declared?.file);
    // A file that fails as a whole is named by its path.
    const rule = declared?.file?.endsWith(name)
      ? undefined
      : [...(isNodes ? [] : [heading]), ...suites.slice(0, depth), name].filter(Boolean).join(' > ');
    log.add({ tool: isNodes ? 'node:test' : 'tap', severity: 'error', ...declared, ...(rule && { rule }), ...failure });
    return true;
  };
};

/** The top-level keys of a result's YAML block, each with its lines. */
function readFields(block: string[]): Map<string, string[]> {
  const fields = new Map<string, string[]>();
  const margin = indentOf(block[1] ?? '');
  // Deno writes the block as one line of JSON.
  const message = /^ *\{"message":("(?:\\.|[^"\\])*")/.exec(block[1] ?? '')?.[1];
  if (message) return fields.set('message', parseString(message).split('\n'));
  let lines: string[] = [];
  for (const line of block) {
    const [, key, value = ''] = /^(\w+):(?: +(.*))?$/.exec(line.slice(margin)) ?? [];
    if (key) {
      lines = /^(?:[|>]-?)?$/.test(value) ? [] : [value.replace(/^(['"`])(.*)\1$/, '$2')];
      fields.set(key, lines);
    } else if (indentOf(line) > margin) lines.push(line);
  }
  return fields;
}

function parseString(json: string): string {
  try {
    return cleanOutput(JSON.parse(json));
  } catch {
    return json;
  }
}

export const tap: OutputFormat = {
  id: 'tap',
  recognises: /^(?:TAP version \d+|1\.\.\d+)$|^ *(?:not ok \d|# Subtest: )/m,
  read,
};
