import { describe, expect, it } from 'vitest';
import { cleanOutput } from '../../src/diagnostics/clean.ts';
import { parseOutput } from '../../src/diagnostics/parse.ts';
import { fixtureNames, output, parsed, rawOutput } from './tool-output.js';

const EARLY = { stoppedEarly: true };
const CAPPED = { incomplete: true };
const CRASH = { unexplained: expect.arrayContaining([expect.stringContaining("Cannot find module './nope'")]) };

/** Fixture, number of findings, place and rule of the last one, and what else the output shows. */
const CASES = [
  ['tsc.after', 4, 'src/user.ts:8 TS2322'],
  ['tsc-pretty.after', 4, 'src/user.ts:8 TS2322'],
  ['eslint.after', 4, '/home/dev/app/src/user.js:4 no-dupe-keys'],
  ['eslint-parse', 2, '/home/dev/app/d.js:1 no-debugger', EARLY],
  ['oxlint.after', 4, 'src/user.js:4 eslint(no-dupe-keys)'],
  ['oxlint-parse', 2, 'd.js:1 eslint(no-debugger)'],
  ['oxlint-agent', 2, 'd.js:1 eslint(no-debugger)'],
  ['oxlint-github', 1, 'd.js:1 eslint(no-debugger)'],
  ['biome.after', 4, 'src/user.js:4 lint/suspicious/noDuplicateObjectKeys'],
  ['biome-check', 7, 'package.json format'],
  ['biome-ci', 2, 'a.test.js format'],
  ['biome-capped', 20, 'd.js:20 lint/suspicious/noDebugger', CAPPED],
  ['prettier.after', 3, 'src/user.js format'],
  ['prettier-error', 5, 'eslint.config.mjs format'],
  ['vitest.after', 4, 'test/cart.test.js:24 discount > adds a negative'],
  ['vitest-unhandled', 4, 'a.test.js:3 Unhandled Rejection'],
  ['vitest-bail', 1, 'a.test.js:2 same 1', EARLY],
  ['vitest-github', 3, 'a.test.js:3 Unhandled Rejection'],
  ['vitest-project-colour', 3, 'a.test.js:3 Unhandled Rejection'],
  ['jest.after', 4, 'test/cart.test.js:23 discount › adds a negative'],
  ['jest-suites', 2, './b.test.js:1 Test suite failed to run'],
  ['node-test.after', 4, '/home/dev/app/test/cart.test.js:25 discount > adds a negative'],
  ['node-test-spec.after', 4, 'test/cart.test.js:25 adds a negative'],
  ['node22-tap', 3, '/home/dev/app/n.test.mjs:5 s > deep'],
  ['node22-spec', 3, 'n.test.mjs:5 deep'],
  ['node-test-crash', 1, '/home/dev/app/b.test.js:1', CRASH],
  ['node-test-spec-crash', 1, 'b.test.js:1', CRASH],
  ['vite-build.after', 3, 'src/main.js:6 MISSING_EXPORT', EARLY],
  ['vite-rollup', 1, '/home/dev/app/m.js:1', EARLY],
  ['ruff.after', 4, 'app/cart.py:13 F821'],
  ['ruff-concise', 6, 'tests/test_a.py:1 I001'],
  ['ruff-syntax', 2, 'b.py:1 invalid-syntax'],
  ['ruff-format', 3, 'tests/test_a.py format'],
  ['mypy.after', 4, 'app/cart.py:12 assignment'],
  ['mypy-syntax', 1, 'b.py:1 syntax', EARLY],
  ['pytest.after', 3, 'tests/test_cart.py:20 test_adds_a_negative'],
  ['pytest-classes', 3, 'tests/test_a.py:8 TestCart.test_n[2]'],
  ['pytest-x', 1, 'tests/test_a.py:8 TestCart.test_n[a - b]', EARLY],
  ['pytest-collect', 1, 'tests/test_b.py:1 tests/test_b.py', EARLY],
  ['cargo-check.after', 3, 'src/lib.rs:13 E0308', EARLY],
  ['cargo-clippy', 2, 'src/lib.rs:1 clippy::needless_return', EARLY],
  ['cargo-doc', 1, 'src/lib.rs:1', EARLY],
  ['cargo-fmt', 1, '/home/dev/app/src/lib.rs:1 format'],
  ['cargo-test', 3, 'src/lib.rs:3 adds', EARLY],
  ['cargo-test-all', 3, 'src/lib.rs:3 adds'],
  ['go-build', 3, 'broken/a.go:6'],
  ['go-vet', 2, 'vet/a.go:3', CAPPED],
  ['go-test', 7, 'vet/a.go:3', EARLY],
  ['go-test-verbose', 2, 'example.com/app/cart cart_test.go:4 example.com/app/cart.TestTable/zero'],
  ['npm-run.after', 4, 'app src/user.ts:8 TS2322'],
  ['npm-workspaces', 2, '@app/web src/index.ts:1 TS2322', EARLY],
  ['pnpm-r.after', 1, 'packages/web src/index.ts:8 TS2322', EARLY],
  ['pnpm-r-no-bail.after', 4, 'packages/web src/index.ts:8 TS2322'],
  ['pnpm-serial', 2, '@app/web src/index.ts:1 TS2322', EARLY],
  ['yarn-workspaces', 1, '@app/api src/index.ts:1 TS2322', EARLY],
  ['yarn-foreach', 1, '@app/api src/index.ts:1 TS2322', EARLY],
  ['yarn-foreach-all', 2, '@app/web src/index.ts:1 TS2322'],
  ['turbo-github', 2, '@app/web src/index.ts:1 TS2322'],
  ['nx', 1, '@shop/web src/a.ts:1 TS2322'],
  ['nx-github', 1, '@shop/core src/a.ts:1 TS2322', EARLY],
  ['bun-run', 1, 'src/index.ts:1 TS2322', EARLY],
  ['bun-filter', 2, '@app/web src/index.ts:1 TS2322'],
  ['turbo.after', 4, '@app/web src/index.ts:8 TS2322', EARLY],
  ['turbo-continue.after', 4, '@app/api src/index.ts:10 TS2322'],
];

const brief = ({ workspace, file, line, rule }) =>
  [workspace, line ? `${file}:${line}` : file, rule].filter(Boolean).join(' ');
const identity = ({ workspace, file, rule, message }) => JSON.stringify([workspace, file, rule, message]);
const without = (name, pattern) => parseOutput(output(name).replace(pattern, ''));

describe('real output', () => {
  it.each(CASES)('%s', (name, count, last, shown = {}) => {
    const { diagnostics, ...rest } = parsed(name);
    expect(diagnostics).toHaveLength(count);
    expect(brief(diagnostics.at(-1))).toBe(last);
    expect(rest).toEqual({ unexplained: [], stoppedEarly: false, incomplete: false, ...shown });
  });

  const pairs = fixtureNames.filter((name) => name.endsWith('.before')).map((name) => name.replace('.before', ''));
  it.each(pairs)('%s: old findings keep their identity when lines shift', (name) => {
    const left = parsed(`${name}.after`).diagnostics.map(identity);
    for (const old of parsed(`${name}.before`).diagnostics.map(identity)) {
      expect(left).toContain(old);
      left.splice(left.indexOf(old), 1);
    }
    // xo also objects to the comment that shifts the lines, and the .NET sample gains two failing tests.
    expect(left).toHaveLength({ 'pnpm-r': 0, xo: 2, 'dotnet-test': 2 }[name] ?? 1);
  });
});

describe('several tools in one log', () => {
  const tools = CASES.slice(
    0,
    CASES.findIndex(([name]) => name === 'npm-run.after'),
  );

  it('reads each of any two that follow one another', () => {
    for (const [first, firstCount] of tools) {
      const before = rawOutput(first);
      for (const [second, secondCount] of tools) {
        const { diagnostics } = parseOutput(cleanOutput(before + rawOutput(second)));
        expect(diagnostics.length, `${first}, then ${second}`).toBe(firstCount + secondCount);
      }
    }
  });

  it.each(tools.map(([name]) => name))('reads %s without its empty lines, as pnpm passes it on', (name) => {
    const lines = rawOutput(name).split('\n').filter(Boolean);
    const log = ['web check$ run', '> web@1.0.0 inner /web', '> run', ...lines].join('\nweb check: ');
    const { diagnostics, ...rest } = parsed(name);
    expect(parseOutput(cleanOutput(log))).toEqual({
      ...rest,
      diagnostics: diagnostics.map((found) => ({ ...found, workspace: 'web' })),
    });
  });

  it.each([
    ['pnpm', (name) => `${name} check$ run-all`, (name) => `${name} check: `],
    ['Turborepo', (name) => `${name}:check:all: cache miss, executing 1f`, (name) => `${name}:check:all: `],
    ['Yarn', (name) => `[${name}]: Process started`, (name) => `[${name}]: `],
  ])('takes apart what %s interleaved line by line', (_runner, announce, prefix) => {
    const logs = tools.map(([name]) => [
      announce(name),
      ...output(name)
        .split('\n')
        .map((line) => prefix(name) + line),
    ]);
    const longest = Math.max(...logs.map((lines) => lines.length));
    const mixed = Array.from({ length: longest }, (_, index) => logs.flatMap((lines) => lines[index] ?? [])).flat();
    expect(parseOutput(mixed.join('\n')).diagnostics).toEqual(
      tools.flatMap(([name]) => parsed(name).diagnostics.map((found) => ({ ...found, workspace: name }))),
    );
  });
});

describe('failures that the findings do not account for', () => {
  const crashes = [
    'FATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory',
    'TypeError: x is not a function',
    'Segmentation fault (core dumped)',
    'sh: 1: knip: not found',
    'npm error signal SIGKILL',
    ' ELIFECYCLE  Command failed with exit code 137.',
    'ERROR: Coverage for lines (71%) does not meet global threshold (80%)',
  ];
  it.each(CASES.map(([name]) => name))('shows a crash after %s', (name) => {
    for (const crash of crashes) {
      for (const gap of ['\n', '\n\n']) {
        expect(parseOutput(output(name) + gap + crash).unexplained).toContain(crash.trim());
      }
    }
  });

  it('shows a package that failed in words that sound harmless', () => {
    const docs = 'docs lint$ spell\ndocs lint: "teh" in README\ndocs lint: Failed';
    expect(parseOutput(`${docs}\n${output('pnpm-r-no-bail.after')}`).unexplained).toEqual([
      '"teh" in README',
      'docs failed',
    ]);
  });

  it.each([
    ['pnpm-serial', /src\/index.ts\(.*/, '@app/api typecheck failed'],
    ['npm-workspaces', /src\/index.ts\(.*/, '@app/api typecheck failed'],
    ['nx', /^(?:src\/a.ts|npm error).*\n/gm, '@shop/web build failed'],
    ['bun-filter', /.*src\/index.*/, '@app/api failed'],
    ['turbo-continue.after', /@app\/api:typecheck: (src| ELIFE).*\n/g, '@app/api typecheck failed'],
    ['go-test', /--- FAIL: TestAdd[\s\S]*?second line\n/, 'FAIL example.com/app/cart'],
  ])('shows a package that failed without a word in %s', (name, findings, line) => {
    expect(without(name, findings).unexplained).toEqual([line]);
  });

  it.each([
    ['eslint.after', /.*no-dupe-keys/],
    ['tsc-pretty.after', /.*TS2339.*/],
    ['biome.after', /src\/user.js:4.*/],
    ['prettier.after', /.*order.js/],
    ['oxlint-parse', /.*Unexpected token/],
    ['vitest.after', / FAIL .*adds prices/],
    ['jest.after', /.*● cart › adds prices/],
    ['node-test.after', /.*not ok 2 - loads.*/],
    ['node-test-spec.after', /test at .*:9:3\n.*/],
    ['mypy.after', /.*arg-type\]/],
    ['ruff.after', /F841.*/],
    ['pytest.after', /_+ test_adds_prices[\s\S]*?AssertionError\n|FAILED \S+test_adds_prices.*/g],
    ['cargo-check.after', /error\[E0599\].*/],
    ['cargo-test', /---- errs stdout ----/],
    ['vite-build.after', /.*"count" is not.*/],
  ])('notices that %s counts more than was read', (name, finding) => {
    expect(without(name, finding).incomplete).toBe(true);
  });

  it.each([
    ['eslint.after', /✖[\s\S]*/],
    ['vitest.after', /⎯[\s\S]*/],
    ['jest.after', /Test Suites[\s\S]*/],
    ['node-test.after', /1\.\.2[\s\S]*/],
    ['node-test-spec.after', /ℹ tests[\s\S]*/],
    ['pytest.after', /=+ short[\s\S]*/],
    ['cargo-test', /failures:[\s\S]*/],
    ['go-test-verbose', /\nFAIL\n[\s\S]*/],
  ])('notices that %s broke off before its summary', (name, end) => {
    expect(without(name, end).incomplete).toBe(true);
  });

  it("notices Go's limit of ten errors", () => {
    expect(parseOutput('./a.go:3:2: undefined: x\n./a.go:14:2: too many errors')).toMatchObject({
      diagnostics: [{ message: 'undefined: x' }],
      incomplete: true,
    });
  });

  it('takes no harmless line for a failure', () => {
    const lines = [' ✓ throws an error', 'dist/errors.js  1.2 kB', '0 errors', '12:30:45 done', 'ok 1 - fails well'];
    expect(parseOutput(lines.join('\n'))).toMatchObject({ diagnostics: [], unexplained: [] });
  });
});

describe("a finding's identity", () => {
  it.each([
    ['vitest.after', '"name": "Ann"', '"name": "Eve"'],
    ['jest.after', 'Received: -1', 'Received: 0'],
    ['node-test.after', '-1 !== 3', '0 !== 3'],
    ['node-test-spec.after', '-1 !== 3', '0 !== 3'],
    ['pytest.after', 'assert -1', 'assert 0'],
    ['cargo-test', 'left: -1', 'left: 0'],
    ['go-test', 'got -1', 'got 0'],
  ])('changes when a test in %s fails differently', (name, was, now) => {
    const old = parsed(name).diagnostics.map(identity);
    const found = parseOutput(output(name).replaceAll(was, now)).diagnostics.map(identity);
    expect(found.filter((entry) => !old.includes(entry))).toHaveLength(1);
  });

  const messageOf = (text) => parseOutput(`a.c:1:1: error: ${text}`).diagnostics[0].message;

  it('ignores addresses, times and line numbers', () => {
    expect(messageOf('0x7f5c027014f0 took 1.25s at 2031-01-02T03:04:05.678Z, see b.c:12:3 on line 4')).toBe(
      messageOf('0x7f22da4d14d0 took 13.5s at 2032-11-12T13:14:15.000Z, see b.c:14:3 on line 6'),
    );
  });

  it('tells long messages apart by their ends, though it shortens them', () => {
    const long = 'word '.repeat(5000);
    expect(messageOf(`${long}a`)).not.toBe(messageOf(`${long}b`));
    expect(messageOf(`${long}a`).length).toBeLessThan(500);
  });
});

it('reads an ESLint message of several lines', () => {
  const rows = [
    '/a.js',
    '  1:1  error  Impure call',
    '',
    '> 1 | now()  react-hooks/purity',
    '  2:1  error  Next  no-var',
  ];
  expect(parseOutput([...rows, '', '✖ 2 problems (2 errors, 0 warnings)'].join('\n'))).toMatchObject({
    diagnostics: [{ rule: 'react-hooks/purity', message: 'Impure call > 1 | now()' }, { rule: 'no-var' }],
    incomplete: false,
  });
});

it('reads plain file:line:column', () => {
  const log =
    'src/a.c:3:5: warning: unused\nsrc/a.c:3:1: note: here\nC:\\app\\b.rb:7: bad name\nREADME.md:2:81 MD013 Long';
  expect(parseOutput(log).diagnostics).toEqual([
    { tool: 'plain', severity: 'warning', file: 'src/a.c', line: 3, column: 5, message: 'unused' },
    { tool: 'plain', severity: 'error', file: 'C:\\app\\b.rb', line: 7, message: 'bad name' },
    { tool: 'plain', severity: 'error', file: 'README.md', line: 2, column: 81, message: 'MD013 Long' },
  ]);
});
