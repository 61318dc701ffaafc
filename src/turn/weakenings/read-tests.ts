/** The tests in one version of a file, with their assertions and the marks that keep them from running. */
import type { Language } from '../../ecosystems/weakenings.ts';
import type { ChangedFile, Side } from './diff.ts';
import { allMatches, type Source, type Span } from './source.ts';

export interface Assertion {
  /** Without white space, and with one kind of quote. */
  text: string;
  words: Set<string>;
  /** False if it is never reached, or if its failure is swallowed. */
  isLive: boolean;
}

/** The span includes decorators and attributes. */
export interface Test extends Span {
  file: ChangedFile;
  name: string;
  line: number;
  /** The names and values in it, apart from its own name. */
  words: Set<string>;
  /** The names of the functions that it calls. */
  calls: Set<string>;
  assertions: Assertion[];
  /** Whether its first statement is a return under a condition. */
  mayReturnAtOnce: boolean;
}

export interface Mark {
  kind: 'skipped-test' | 'focused-test';
  mark: string;
  start: number;
  /** The whole line, to know a mark again that stands outside any test. */
  line: string;
  isConditional: boolean;
  /** Whether it is a statement under a condition, which outside a test belongs to some helper. */
  isInBranch: boolean;
  test?: Test;
}

export const wordsIn = (text: string): Set<string> => new Set(text.match(/[\p{L}\p{N}_$]+/gu));

const compact = (text: string): string =>
  text
    .replace(/\s/g, '')
    .replace(/['`]/g, '"')
    .replace(/,(?=[)\]}])/g, '');

const branch = /^[\s}]*(?:if|else|elif|elsif|unless|except|catch|case|default|switch|match|when)\b/;
const neverTrue = /^[ \t]*if\s*\(?\s*(?:false|False|0)\s*(?:[):{]|&&|and\b)/;
const swallowing =
  /\btry\b(?:(?!\btry\b)[\s\S])*?(?:\bcatch\s*(?:\([^)]*\))?\s*\{\s*\}|\bexcept(?: (?:Assertion|Base)?(?:Error|Exception)[^:\n]*)?:\s*pass\b)/;
const bareReturn = /\breturn(?: (?:None|nil|undefined|Ok\(\(\)\)))?[ \t]*(?=[;}]|\r?$)/;

function decoratorsStart(source: Source, header: number): number {
  const indent = source.indent(header);
  let start = header;
  for (let at = source.lineStart(header); at > 0; ) {
    at = source.lineStart(at - 1);
    const line = source.line(at);
    if (source.indent(at) === indent && /^\s*(?:@|#?\[)/.test(line)) start = at;
    else if (source.text.slice(at, at + line.length).trim() === '') break;
    else if (source.indent(at) <= indent && !/^\s*(?:[)\]]+\s*)?$/.test(line)) break;
  }
  return start;
}

/** Where the string is that a call such as `it.each(rows)('name', …)` starts with. */
function nameSpan({ code }: Source, { start, end }: Span): Span | undefined {
  const opening = /\(\s*("\s*")/y;
  for (let [at, depth] = [start, 0]; at < end; at++) {
    opening.lastIndex = at;
    const name = depth === 0 ? opening.exec(code)?.[1] : undefined;
    if (name) return { start: opening.lastIndex - name.length, end: opening.lastIndex };
    if (depth === 0 && /^ +" *"/.test(code.slice(at, at + 300))) return nameAfter(code, at);
    if (code[at] === '(') depth++;
    else if (code[at] === ')') depth--;
  }
  return undefined;
}

function nameAfter(code: string, at: number): Span {
  const start = code.indexOf('"', at);
  return { start, end: code.indexOf('"', start + 1) + 1 };
}

/** The parts of a test in which an assertion cannot make it fail. */
function deadSpans(source: Source, { start, end }: Span): Span[] {
  const body = source.code.slice(start, end);
  const opensBody = (line: number | undefined): boolean =>
    line === undefined || line <= start || source.indent(line) <= source.indent(start);
  const returns = allMatches(body, bareReturn)
    .map(({ index }) => start + index)
    .filter((at) => {
      const before = source.code.slice(Math.max(start, source.lineStart(at)), at);
      const isOnFirstLine = source.lineStart(at) <= start;
      return isOnFirstLine ? /^[^{]*\{\s*$/.test(before) : before.trim() === '' && opensBody(source.parentLine(at));
    });
  return [
    ...returns.map((at) => ({ start: at, end })),
    ...allMatches(body, swallowing).map(({ 0: text, index }) => ({
      start: start + index,
      end: start + index + text.length,
    })),
    ...allMatches(body, neverTrue).map(({ 0: text, index }) => ({
      start: start + index,
      end: source.statementEnd(start + index + text.indexOf('if')),
    })),
  ];
}

const maxLineChars = 5000;

function assertionsIn(source: Source, span: Span, language: Language): Assertion[] {
  // Minified code has no statements to tell apart, and would take long.
  if (source.line(span.start).length > maxLineChars) return [];
  const dead = deadSpans(source, span);
  return allMatches(source.code.slice(span.start, span.end), language.assertion).map(({ index }) => {
    const at = span.start + index;
    const end = Math.min(span.end, source.statementEnd(at));
    // In `if got != want { fail() }` the condition is what is asserted.
    const parent = source.parentLine(at);
    const condition = parent !== undefined && /^\s*if\b/.test(source.line(parent)) ? parent : undefined;
    const context = condition === undefined ? '' : source.plain.slice(condition, source.lineEnd(condition));
    return {
      text: compact(source.plain.slice(at, end)),
      words: wordsIn(`${context} ${source.plain.slice(source.lineStart(at), end)}`),
      isLive: !dead.some(({ start, end }) => at >= start && at < end),
    };
  });
}

const returnsAtOnce = new RegExp(`(?<![^])[^\\n]*\\n(?:\\s*"\\s*")?\\s*if\\b[^\\n]*?\\s*${bareReturn.source}`, 'm');

export function readTests(file: ChangedFile, side: Side): Test[] {
  const { language } = file;
  if (!language || !file.mayHoldTests(side)) return [];
  const source = file.source(side);
  const tests: Test[] = [];
  for (const { 0: header, index, groups } of allMatches(source.code, language.testCase)) {
    if (index < (tests.at(-1)?.end ?? 0)) continue;
    const opening = Math.max(index, source.lineStart(index + header.length));
    const body = {
      start: opening,
      end: source.statementEnd(opening + source.code.slice(opening, opening + 200).search(/\S/)),
    };
    const start = decoratorsStart(source, index);
    const literal = groups?.name ? undefined : nameSpan(source, body);
    const name = literal
      ? source.text.slice(literal.start + 1, literal.end - 1)
      : (groups?.name ?? source.text.slice(index, source.lineEnd(index)));
    const code = source.code.slice(body.start, body.end);
    tests.push({
      file,
      name: name.replace(/\s+/g, ' ').trim(),
      line: source.lineNumber(opening),
      start,
      end: body.end,
      words: wordsIn(source.plain.slice(start, body.end).replace(name, '')),
      calls: new Set(code.slice(header.length - (opening - index)).match(/[\w$]+(?=!?\()/g)),
      assertions: assertionsIn(source, body, language),
      mayReturnAtOnce: returnsAtOnce.test(code),
    });
  }
  return tests;
}

export function readMarks(file: ChangedFile, side: Side, tests: Test[]): Mark[] {
  const { language } = file;
  if (!language || !file.mayHoldTests(side)) return [];
  const source = file.source(side);
  const conditional = language.conditionalSkip && new RegExp(`^(?:${language.conditionalSkip.source})`);
  const marks = (kind: Mark['kind'], pattern: RegExp | undefined): Mark[] =>
    allMatches(source.code, pattern).map(({ 0: mark, index }) => {
      const parent = source.parentLine(index);
      const isInBranch = branch.test(source.line(index)) || (parent !== undefined && branch.test(source.line(parent)));
      return {
        kind,
        mark: mark.replace(/\s+/g, ' '),
        start: index,
        line: compact(source.plain.slice(source.lineStart(index), source.lineEnd(index))),
        isConditional: isInBranch || conditional?.test(source.code.slice(index, index + 200)) === true,
        isInBranch,
        test: tests.find(({ start, end }) => index >= start && index < end),
      };
    });
  return [...marks('skipped-test', language.skip), ...marks('focused-test', language.focus)];
}
