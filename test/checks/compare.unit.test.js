import { expect, test } from 'vitest';
import { isEmpty, remainder } from '../../src/checks/compare.ts';
import { passed } from '../../src/checks/report.ts';
import { parseOutput } from '../../src/diagnostics/parse.ts';
import { listFindings } from '../../src/render/findings.ts';

const error = (fields) => ({
  tool: 'tsc',
  severity: 'error',
  file: 'a.ts',
  line: 5,
  column: 1,
  rule: 'TS2339',
  message: 'No x.',
  source: 'user.x',
  ...fields,
});
const red = (findings, rest) => ({ ...passed, exitCode: 1, findings, ...rest });
const unchanged = { changes: [], hunks: new Map() };
const shifted = {
  changes: [],
  hunks: new Map([['a.ts', [{ oldStart: 1, removed: [], newStart: 1, added: ['', ''] }]]]),
};
const renamed = { changes: [{ kind: 'renamed', from: 'a.ts', path: 'b.ts' }], hunks: new Map() };
const warning = error({ severity: 'warning', line: 9, source: 'log()' });
const testWith = (message, rule = 'saves') => error({ tool: 'vitest', rule, message });
const issueIn = (file, source) => error({ tool: 'golangci-lint', file, source });

test.each([
  ['moved down', [error()], [error({ line: 7 })], shifted],
  ['is in a renamed file', [error()], [error({ file: 'b.ts' })], renamed],
  ['is a test of a renamed module', [error({ rule: 'x::a::t' })], [error({ file: 'b.ts', rule: 'x::b::t' })], renamed],
  [
    'is such a test and has no file',
    [error({ file: undefined, rule: 'a::t' })],
    [error({ file: undefined, rule: 'b::t' })],
    renamed,
  ],
  ['is told from two other checkouts in turn', [issueIn('../x/b/a.go')], [issueIn('../../y/b/a.go')]],
  ['was told from the cache of another checkout', [issueIn('../other/a.go')], [issueIn('a.go', 'f()')]],
  ['is told from the cache of a checkout inside this one', [issueIn('a.go', 'f()')], [issueIn('trees/x/a.go', 'f()')]],
  [
    'names a type that grew',
    [error({ message: "No x on '{ a: 1 }'." })],
    [error({ message: "No x on '{ a: 1; b: 2 }'." })],
  ],
  ['holds a random id', [testWith("expected '0egvbxldq'")], [testWith("expected 'kzqwx7'")]],
  ['prints a set in another order', [testWith("extra: 'a' 'b' 'c'")], [testWith("extra: 'c' 'a' 'b'")]],
  ['is one of two that were there', [error(), error({ line: 9 })], [error()]],
  ['has a new warning beside it', [error()], [error(), warning]],
])('an error is old when it %s', (_, before, now, diff = unchanged) => {
  expect(isEmpty(remainder(red(now), red(before), diff, false))).toBe(true);
});

test.each([
  ['is a second copy', [error()], [error(), error({ line: 9 })]],
  ['is in another file', [error()], [error({ file: 'b.ts' })]],
  ['is a test of another module', [error({ rule: 'a::t' })], [error({ rule: 'b::t' })]],
  ['is an issue of a second file with that name', [issueIn('a.go')], [issueIn('a.go'), issueIn('x/a.go')]],
  ['is about another name', [error()], [error({ message: 'No y.' })]],
  ['has another value', [testWith('expected 3 to be 4')], [testWith('expected 5 to be 4')]],
  ['is of another dated case', [testWith('failed', 'on[2024-01-31]')], [testWith('failed', 'on[2024-02-29]')]],
  ['is of another timed case', [testWith('failed', 'waits 100ms')], [testWith('failed', 'waits 5s')]],
  ['is of another test', [testWith('failed', 'getUserById')], [testWith('failed', 'setUserById')]],
])('an error is new when it %s', (_, before, now) => {
  expect(remainder(red(now), red(before), unchanged, false).findings).toEqual(now.slice(-1));
});

test.each([true, false])('new warnings explain a first failure only where they are limited: %s', (isLimited) => {
  expect(remainder(red([warning]), { ...red([]), exitCode: 0 }, unchanged, isLimited).exitCode).toBe(!isLimited);
});

test('a new warning counts where the tool limits its warnings', () => {
  expect(remainder(red([error(), warning]), red([error()]), unchanged, true).findings).toEqual([warning]);
});

test('a crash or another exit code beside the old errors is new', () => {
  const against = (rest) => remainder(red([error()], rest), red([error()]), unchanged, false);
  expect(against({ unexplained: ['RangeError: too deep'] }).lines).toEqual(['RangeError: too deep']);
  expect(against({ exitCode: 134 }).exitCode).toBe(true);
});

test('where the tool cuts its list, a higher total is new', () => {
  const cut = (total) => red([error()], { incomplete: true, output: `Found ${total} errors.` });
  expect(isEmpty(remainder(cut(30), cut(31), unchanged, false))).toBe(true);
  expect(remainder(cut(32), cut(31), unchanged, false).lines).toEqual(['Found 32 errors.']);
});

test('a line that no format reads stays old when its file is renamed', () => {
  const unread = (file) => red([], { output: `${file} is not sorted` });
  expect(remainder(unread('b.ts'), unread('a.ts'), renamed, false).lines).toEqual([]);
  expect(remainder(unread('c.ts'), unread('a.ts'), renamed, false).lines).toEqual(['c.ts is not sorted']);
});

const thirty = (make) => Array.from({ length: 30 }, (_, index) => make(index));

test('one cause in thirty tests is listed once, with a count, and hides no other', () => {
  const findings = [...thirty((index) => testWith('db is undefined', `test ${index}`)), testWith('expected 1', 'sums')];
  const { text, omitted } = listFindings(findings, 10_000);
  expect(text.match(/db is undefined/g)).toHaveLength(1);
  expect(text).toMatch(/The same error in 29 more[\s\S]*sums: expected 1/);
  expect(omitted).toBe(0);
});

test("a linter's rule is listed at each place, since each needs a fix", () => {
  const { text } = listFindings(
    thirty((index) => error({ line: index + 1 })),
    10_000,
  );
  expect(text.match(/No x\./g)).toHaveLength(30);
});

test.each([
  ['ruff', (line) => `a.py:${line + 4}:5: F811 Redefinition of unused \`f\` from line ${line}\nFound 1 error.\n`],
  [
    'a doctest',
    (line) =>
      `=== FAILURES ===\n___ [doctest] a.add ___\n00${line} Adds.\n00${line + 1}     >>> add(1, 2)\nExpected:\n    4\nGot:\n    3\n\na.py:${line + 1}: DocTestFailure\n1 failed in 0.01s\n`,
  ],
])('the line numbers in a message of %s are no part of it', (_, output) => {
  const [before, now] = [1, 3].map((line) => parseOutput(output(line)).diagnostics.map(({ message }) => message));
  expect(before).toHaveLength(1);
  expect(now).toEqual(before);
});

const redWith = (output) => {
  const { diagnostics, ...rest } = parseOutput(output);
  return red(diagnostics, { output, ...rest });
};
const isOldOutput = (before, after) => isEmpty(remainder(redWith(after), redWith(before), unchanged, false));

test.each([
  'ERROR: Coverage failure: total of N is less than fail-under=90',
  'FAIL Required test coverage of 90% not reached. Total coverage: N%',
  'ERROR: Coverage for lines (N%) does not meet global threshold (90%)',
  'Jest: "global" coverage threshold for statements (90%) not met: N%',
  'ℹ Error: N% line coverage does not meet threshold of 90%.',
  'Line coverage (N%) is below the expected minimum coverage (90.00%).',
  'Line coverage by file (N%) is below the expected minimum coverage (90.00%) in a.rb.',
  '[WARNING] Rule violated for bundle a: lines covered ratio is N, but expected minimum is 90',
])('too little coverage is old unless it has fallen: %s', (line) => {
  const at = (...numbers) => numbers.map((number) => line.replace(/\bN\b/, number)).join('\n');
  expect(isOldOutput(at(50), `new.js | 100 | 100 |\n${at(60.5)}`)).toBe(true);
  expect(isOldOutput(at(50, 80), at(55, 80))).toBe(true);
  expect(isOldOutput(at(50), at(49.9))).toBe(false);
  expect(isOldOutput(at(50), at(50, 80))).toBe(false);
  expect(isOldOutput(at(50, 80), at(70))).toBe(false);
  expect(isOldOutput(at(50), `${at(60)}\nfatal: no report`)).toBe(false);
});
