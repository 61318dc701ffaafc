import { expect, test } from 'vitest';
import { failureCounts, newLines, withoutNoise, withoutOpaqueWords } from '../../src/diagnostics/comparable-text.ts';

test.each([
  ['Compiled in 8.4s', 'Compiled in 1m 950ms'],
  ['wrote 12.5 kB', 'wrote 980 B'],
  ["open '/tmp/t-abcdef/out.txt'", "open '/tmp/t-Zq81xx/out.txt'"],
  ["open '/tmp/ci/t-abcdef/out.txt'", "open '/tmp/ci/t-kEmeyw/out.txt'"],
  ["open '.tmp/run-abcdef/out.txt'", "open '.tmp/run-4v56pp/out.txt'"],
  ['/var/folders/x1/abc/T/tmpab_cd/a', '/var/folders/x1/abc/T/tmpzzzzz/a'],
  ['[10:01:02] worker 3 (pid 4411) died', '[23:59:59] worker 1 (pid 87) died'],
  ['request 9f8e7d6c5b failed', 'request 0a1b2c3d4e failed'],
  ['no row V1StGXR8Z5jdHi6B', 'no row xKqTmWzPbNcRfLhD'],
  ['user 3f2b8c1e-1111-4222-8333-abcdefabcdef', 'user 00000000-aaaa-4bbb-8ccc-123456789012'],
])('the same fault: %s, %s', (one, other) => {
  expect(withoutNoise(one)).toBe(withoutNoise(other));
});

test.each([
  ['getUserById is not defined', 'setUserById is not defined'],
  ['utf8ToBase64 failed', 'utf8ToBase32 failed'],
  ['error TS2304', 'error TS2305'],
  ['expected 1000000 to be 3', 'expected 2000000 to be 3'],
  ["open '/tmp/t-abcdef/in.txt'", "open '/tmp/t-abcdef/out.txt'"],
  ["expected 'alpha'", "expected 'gamma'"],
  ['case12 failed', 'case13 failed'],
])('another fault: %s, %s', (one, other) => {
  expect(withoutNoise(one)).not.toBe(withoutNoise(other));
  expect(withoutOpaqueWords(one)).not.toBe(withoutOpaqueWords(other));
});

test('ids with few digits are taken out only where the place is known to be the same', () => {
  expect(withoutNoise('got 0egvbxldq')).not.toBe(withoutNoise('got kzqwx7'));
  expect(withoutOpaqueWords('got 0egvbxldq')).toBe(withoutOpaqueWords('got kzqwx7'));
});

test.each([
  ['Found 3 errors in 2 files.', [3]],
  ['1 error', [1]],
  ['Tests run: 9, Failures: 2, Errors: 0', [2, 0]],
  ['Failed:     4, Passed: 10', [4]],
  ['FAILED (failures=2)', [2]],
  ['# fail 5', [5]],
  [' 2 fail', [2]],
  ['404 Client Error: Not Found', []],
  ['Error: 503', []],
  ['Request failed: 503 Service Unavailable', []],
  ['a.txt:1:2: error: 5 is too many', []],
])('the counts in "%s"', (line, counts) => {
  expect(failureCounts(line)).toEqual(counts);
});

test.each([
  [
    'nothing but timings differs',
    ['built 14 modules in 2s', 'KEY is not set'],
    ['built 15 modules in 9ms', 'KEY is not set'],
    [],
  ],
  [
    'Turborepo has a task in its cache',
    ['a:build: cache miss, executing a65e83222e50bae2', 'b:test: no settings'],
    ['a:build: cache hit, replaying logs a65e83222e50bae2', 'b:test: no settings'],
    [],
  ],
  [
    'Nx has one',
    ['> nx run a:build'],
    [
      '> nx run a:build  [local cache]',
      'Nx read the output from the cache instead of running the command for 1 out of 2 tasks.',
    ],
    [],
  ],
  [
    'Gradle has one',
    ['> Task :compileJava', '2 actionable tasks: 2 executed'],
    ['> Task :compileJava UP-TO-DATE', '2 actionable tasks: 1 executed, 1 up-to-date'],
    [],
  ],
  ['Cargo compiles a crate anew', ['boom'], ['   Compiling shop v0.1.0', 'boom'], []],
  ['a failure speaks of a cache', ['boom'], ['boom', 'Error: cache miss for "a"'], ['Error: cache miss for "a"']],
  ['the order differs', ['a is bad', 'b is bad'], ['b is bad', 'a is bad'], []],
  ['there are fewer', ['a failed', 'b failed', '2 errors'], ['a failed', '1 error'], []],
  ['a stack moved', ['boom', '  at f (a.js:1:2)'], ['boom', '  at g (b.js:9:2)'], []],
  ['one more test passes', ['✓ a', 'b failed'], ['✓ a', '✓ c', 'b failed'], []],
  ['only the total grew', ['1 of 2 rows invalid'], ['1 of 3 rows invalid'], []],
  ['the share grew', ['1 of 2 rows invalid'], ['2 of 3 rows invalid'], ['2 of 3 rows invalid']],
  ['a line comes twice', ['a failed'], ['a failed', 'a failed'], ['a failed']],
  ['the count went up', ['2 errors'], ['3 errors'], ['3 errors']],
  ['a value differs', ['expected 3, got 4'], ['expected 3, got 5'], ['expected 3, got 5']],
  ['a status is lower', ['Error: 503 from the API'], ['Error: 401 from the API'], ['Error: 401 from the API']],
])('new lines, when %s', (_, earlier, current, fresh) => {
  expect(newLines(current, earlier)).toEqual(fresh);
});
