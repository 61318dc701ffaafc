import { describe, expect, it, vi } from 'vitest';
import { formatNames } from '../../src/config/format-names.ts';
import { FORMATS, formatsFor } from '../../src/diagnostics/formats/index.ts';
import { parseOutput } from '../../src/diagnostics/parse.ts';
import { fixtureNames, output, parsed } from './tool-output.js';

const EARLY = { stoppedEarly: true };
const CAPPED = { incomplete: true };

/** By format: fixture, number of findings, place and rule of the last one, and what else the output shows. */
const CASES = {
  'astro-check': [['astro-check.after', 4, 'src/pages/index.astro:5 ts(6133)']],
  ava: [
    ['ava-crash', 4, 'test/cart.js:7 loads', EARLY],
    ['ava-fail-fast', 1, 'test/cart.js:5 adds prices', EARLY],
    ['ava.after', 3, 'test/cart.js:7 loads'],
  ],
  black: [
    ['black-diff', 2, 'app/cart.py format'],
    ['black-error', 3, 'app/cart.py format'],
    ['black.after', 2, 'app/cart.py format'],
  ],
  'bun-test': [
    ['bun-test-agent', 3, 'cart.test.ts:8 cart > loads'],
    ['bun-test-bail', 1, 'cart.test.ts:6 cart > adds prices', EARLY],
    ['bun-test-crash', 2, 'x/slow.ts waits'],
    ['bun-test.after', 3, 'cart.test.ts:8 cart > loads'],
  ],
  gcc: [
    ['clang-limit', 2, 'many.c:2', CAPPED],
    ['clang-link', 1, 'l.c link'],
    ['clang.after', 3, 'cart.c:8'],
    ['gcc-fatal', 1, 'x.c:1', EARLY],
    ['gcc-limit', 2, 'many.c:2', CAPPED],
    ['gcc-link', 1, 'l.c link'],
    ['gcc-werror', 1, 'w.c:1 unused-variable'],
    ['gcc.after', 7, 'cart.h:4 unused-function'],
  ],
  deno: [
    ['deno-check.after', 3, 'cart.ts:6 TS2322'],
    ['deno-fmt.after', 2, 'cart_test.ts format'],
    ['deno-import', 1, 'x/i.ts:1 TS2307'],
    ['deno-lint.after', 3, 'cart.ts:6 no-explicit-any'],
    ['deno-syntax', 1, 'x/s.ts:1 syntax', EARLY],
    ['deno-test-types', 1, 'x/t.ts:1 TS2322', EARLY],
  ],
  'deno-test': [
    ['deno-test-crash', 1, './x/b.ts:1'],
    ['deno-test-fail-fast', 1, './cart_test.ts:3 adds prices', EARLY],
    ['deno-test.after', 3, './cart_test.ts:7 cart ... loads'],
  ],
  dotnet: [
    ['dotnet-build.after', 4, 'Cart.cs:7 CS0029', EARLY],
    ['dotnet-format.after', 2, 'Cart.cs:7 WHITESPACE'],
    ['dotnet-syntax', 1, 'B.cs:1 CS1525', EARLY],
  ],
  'dotnet-test': [
    ['dotnet-test-normal', 3, 'CartTests.cs:10 Shop.CartTests.Loads'],
    ['dotnet-test.after', 3, 'CartTests.cs:10 Shop.CartTests.Loads'],
  ],
  gradle: [['gradle-test.after', 3, 'CartTest.java:8 CartTest > addsPrices']],
  'golangci-lint': [
    ['golangci-lint-capped', 5, 'cart.go:7 unused', CAPPED],
    ['golangci-lint-typecheck', 1, './m.go:2 typecheck', EARLY],
    ['golangci-lint.after', 3, 'cart.go:7 unused'],
  ],
  javac: [
    ['gradle-compile.after', 3, 'src/main/java/shop/Cart.java:7', EARLY],
    ['kotlinc.after', 2, 'Cart.kt:4'],
  ],
  junit: [
    ['junit-deno', 4, 'cart_test.ts:7 ./cart_test.ts > cart > loads'],
    ['junit-mocha.after', 3, 'test/cart.js:9 cart error handling > loads'],
    ['junit-node.after', 3, 'test/cart.test.js:10 cart > error handling > test > loads'],
    ['junit-playwright', 3, 'tests/cart.spec.js:8 cart.spec.js > cart › loads'],
    ['junit-pytest.after', 4, 'tests/test_cart.py:10 pytest > tests.test_cart.CartTest > test_loads'],
    ['junit-rubocop', 3, 'lib/cart.rb:7 rubocop > lib.cart > Style/StringLiterals'],
    ['junit-surefire', 3, 'shop.CartTest > addsPrices'],
  ],
  maven: [
    ['maven-compile.after', 3, 'src/main/java/shop/Cart.java:7', EARLY],
    ['maven-test-quiet', 3, 'shop/CartTest.java:8 shop.CartTest.addsPrices'],
    ['maven-test.after', 3, 'shop/CartTest.java:8 shop.CartTest.addsPrices'],
  ],
  minitest: [['minitest.after', 3, 'test/cart_test.rb:7 CartTest#test_loads']],
  mocha: [
    ['mocha-dot', 3, 'test/cart.js:9 cart > error handling > loads'],
    ['mocha-hook', 1, 'x/hook.js:1 db > "before all" hook', EARLY],
    ['mocha.after', 3, 'test/cart.js:9 cart > error handling > loads'],
  ],
  mypy: [['mypy-pretty.after', 3, 'app/cart.py:7 assignment']],
  'next-lint': [['next-lint.after', 3, './lib/a.js:5 no-debugger']],
  'next-build': [
    ['next15-build-import', 1, './app/b/page.tsx', EARLY],
    ['next15-build-prerender', 1, '/', EARLY],
    ['next15-build-types', 1, './app/page.tsx:3', { ...EARLY, ...CAPPED }],
    ['next16-build-missing-env', 1, 'src/app/shop/page.tsx:1 /shop', EARLY],
    ['next16-build-server-component', 1, './src/app/team/page.tsx:1', EARLY],
  ],
  phpcs: [
    ['phpcs-emacs', 6, 'src/Cart.php:10'],
    [
      'phpcs-long-path',
      6,
      'Checkout/Payments/Providers/Invoices/Reminders/Cart.php:10 Generic.Files.LineLength.TooLong',
    ],
    ['phpcs.after', 6, 'src/Cart.php:10'],
  ],
  phpunit: [
    ['phpunit-parse', 1, 'tests/CalcTest.php:9 Tests\\CalcTest::testAdd'],
    ['phpunit-stop', 1, 'tests/CartTest.php:6 CartTest::testAddsPrices', EARLY],
    ['phpunit-testdox', 3, 'tests/CartTest.php:8 Cart > Loads'],
    ['phpunit.after', 4, 'tests/CartTest.php:9 CartTest::testNothing'],
  ],
  playwright: [
    ['playwright-bail', 1, 'tests/cart.spec.js:6 [api] › cart › adds prices', EARLY],
    ['playwright-retries', 3, 'tests/cart.spec.js:8 [api] › cart › loads'],
    ['playwright.after', 3, 'tests/cart.spec.js:8 [api] › cart › loads'],
  ],
  pyright: [['pyright.after', 3, 'app/cart.py:7 reportAssignmentType']],
  rspec: [
    ['rspec-crash', 1, './x/b_spec.rb:1', EARLY],
    ['rspec-documentation', 4, './spec/cart_spec.rb:10 Cart error handling is expected to be nil'],
    ['rspec.after', 4, './spec/cart_spec.rb:10 Cart error handling is expected to be nil'],
  ],
  rubocop: [
    ['rubocop-syntax', 1, 'x/s.rb:2 Lint/Syntax', EARLY],
    ['rubocop.after', 3, 'lib/cart.rb:10 Lint/UnusedMethodArgument'],
  ],
  sarif: [
    ['sarif-eslint.after', 3, 'cart.js:5 no-undef'],
    ['sarif-golangci-lint', 3, 'cart.go:7 unused'],
  ],
  stylelint: [
    ['stylelint-syntax', 1, 'x/c.css:1 CssSyntaxError', EARLY],
    ['stylelint.after', 5, 'b.css:3 property-no-unknown'],
  ],
  'svelte-check': [
    ['svelte-check-human', 4, 'src/A.svelte:6'],
    ['svelte-check-machine', 4, 'src/A.svelte:6'],
    ['svelte-check-pnpm', 8, 'src/routes/sverdle/+page.svelte:193 action_deprecated'],
    ['svelte-check.after', 4, 'src/A.svelte:6'],
  ],
  tap: [
    ['tap-ava.after', 3, 'cart › loads'],
    ['tap-deno', 4, './cart_test.ts > cart'],
    ['tap-mocha.after', 3, 'test/cart.js:9 cart error handling loads'],
    ['tap-tape.after', 3, 't.js:6 loads > should be deeply equivalent'],
  ],
  unittest: [
    ['unittest-verbose', 4, 'tests/test_cart.py:13 test_each (tests.test_cart.CartTest.test_each) (n=2)'],
    ['unittest.after', 4, 'tests/test_cart.py:13 test_each (tests.test_cart.CartTest.test_each) (n=2)'],
  ],
  xo: [['xo.after', 5, 'cart.js:5 no-undef']],
};
const cases = Object.entries(CASES).flatMap(([id, rows]) => rows.map((row) => [id, ...row]));
const brief = ({ file, line, rule }) =>
  [file && (line ? `${file}:${line}` : file).replace('/home/dev/app/', ''), rule].filter(Boolean).join(' ');
const identity = ({ file, rule, message }) => JSON.stringify([file, rule, message]);
const changed = (name, pattern, replacement = '') => parseOutput(output(name).replace(pattern, replacement));

/** The formats that report a diagnostic of their own while the text is read. */
function readersOf(text) {
  const readers = new Set();
  const spies = FORMATS.map((format) => {
    const { read } = format;
    return vi.spyOn(format, 'read').mockImplementation((log) => {
      const readLine = read(log);
      return (line) => {
        const before = log.diagnostics.length;
        const taken = readLine(line);
        if (log.diagnostics.length > before) readers.add(format.id);
        return taken;
      };
    });
  });
  parseOutput(text);
  for (const spy of spies) spy.mockRestore();
  return [...readers];
}

describe('real output', () => {
  it.each(cases)('%s reads %s', (id, name, count, last, shown = {}) => {
    const { diagnostics, ...rest } = parsed(name);
    expect(diagnostics).toHaveLength(count);
    expect(brief(diagnostics.at(-1))).toBe(last);
    expect(rest).toEqual({ unexplained: [], stoppedEarly: false, incomplete: false, ...shown });
    expect(readersOf(output(name))).toEqual([id]);
  });

  it.each(cases)('%s reads %s without its empty lines, as pnpm passes it on', (_id, name) => {
    const { diagnostics, ...rest } = changed(name, /\n+/g, '\n');
    const whole = parsed(name);
    expect({ ...rest, diagnostics: diagnostics.map(identity) }).toEqual({
      ...whole,
      diagnostics: whole.diagnostics.map(identity),
    });
  });

  it.each(cases)('%s shows a crash after %s', (_id, name) => {
    for (const crash of [
      'TypeError: x is not a function',
      'Segmentation fault (core dumped)',
      'sh: 1: knip: not found',
    ])
      expect(parseOutput(`${output(name)}\n${crash}`).unexplained).toContain(crash);
  });
});

describe("no format takes another's output", () => {
  it('gives every fixture to one format, and every format a fixture', () => {
    const readers = fixtureNames.map((name) => [name, readersOf(output(name))]);
    // Two test runners print their compiler's diagnostics too, and oxlint a syntax error in the plain form.
    const shared = readers.filter(([, ids]) => ids.length > 1).map(([, ids]) => ids.sort().join(' '));
    expect(new Set(shared)).toEqual(new Set(['cargo cargo-test', 'go go-test', 'oxlint plain']));
    const recognised = fixtureNames.flatMap((name) => formatsFor(output(name)).map(({ id }) => id));
    expect(formatNames.filter((id) => !recognised.includes(id))).toEqual([]);
  });

  // Behind another tool's output, the formats of both are offered every line.
  const byReader = new Map(
    fixtureNames.filter((name) => name.endsWith('.after')).map((name) => [readersOf(output(name))[0], name]),
  );
  const samples = [...byReader.values()].filter((name) => !/^(?:npm|pnpm|turbo)/.test(name)).concat('tsc.after');
  const alone = new Map(samples.map((name) => [name, [output(name), parsed(name)]]));
  it.each(samples)('reads %s, and then any other', (first) => {
    const [before, one] = alone.get(first);
    for (const [second, [after, other]] of alone) {
      const { diagnostics, unexplained } = parseOutput(`${before}\n\n${after}`);
      expect(diagnostics.map(identity), second).toEqual([...one.diagnostics, ...other.diagnostics].map(identity));
      expect(unexplained, second).toEqual([...one.unexplained, ...other.unexplained]);
    }
  });

  it('offers a log of no known tool to none', () => {
    expect(formatsFor('building\nerror: it went wrong\n  at once\ndone')).toEqual([]);
  });
});

describe('a format that a check names', () => {
  it('can be any that reads diagnostics', () => {
    expect(FORMATS.map(({ id }) => id).sort()).toEqual([...formatNames, 'found-errors'].sort());
  });

  it('reads output that it would not recognise', () => {
    const log = "a.c:3:5: error: unused variable 'n' [-Werror=unused-variable]";
    expect(parseOutput(log).diagnostics).toMatchObject([{ tool: 'plain' }]);
    expect(parseOutput(log, 'gcc').diagnostics).toMatchObject([{ tool: 'gcc', rule: 'unused-variable' }]);
  });
});

describe('a list that is not whole', () => {
  it.each([
    ['mocha.after', / {2}2\) cart\n/],
    ['ava.after', /\n {2}cart › loads\n/],
    ['bun-test.after', /\(fail\) cart > loads.*/],
    ['playwright.after', / {2}1\) .*/],
    ['deno-lint.after', /error\[no-var\].*/],
    ['deno-check.after', /TS2322.*/],
    ['stylelint.after', /.*Empty block.*\n/],
    ['black.after', /would reformat .*/],
    ['pyright.after', /.*:6:10 - .*/],
    ['unittest.after', /ERROR: .*/],
    ['maven-test.after', /.*loads -- Time.*/],
    ['rubocop.after', /.*UselessAssignment.*/],
    ['rspec.after', / {2}2\) .*/],
    ['minitest.after', / {2}3\) .*/],
    ['dotnet-test.after', /Failed Shop.CartTests.Loads.*/],
    ['gradle-test.after', /.*loads FAILED/],
    ['phpcs.after', /.*Inline control.*/],
    ['phpunit.after', /There was 1 error:/],
    ['tap-tape.after', /\nok 2 .*/],
  ])('notices that %s counts more than was read', (name, finding) => {
    expect(changed(name, finding).incomplete).toBe(true);
  });

  it.each([
    ['ava.after', / {2}─[\s\S]*/],
    ['bun-test.after', / 1 pass[\s\S]*/],
    ['playwright.after', / {2}3 failed[\s\S]*/],
    ['deno-test.after', / ERRORS[\s\S]*/],
    ['unittest.after', /Ran 5[\s\S]*/],
    ['maven-test.after', /\[INFO\] Results[\s\S]*/],
    ['rspec.after', /Finished in[\s\S]*/],
    ['phpunit.after', /ERRORS![\s\S]*/],
    ['tap-mocha.after', /# tests[\s\S]*/],
    ['junit-node.after', /<\/testsuite>[\s\S]*/],
    ['sarif-golangci-lint', /"ruleId":"unused".*/],
  ])('notices that %s broke off', (name, end) => {
    expect(changed(name, end).incomplete).toBe(true);
  });
});

it.each([
  ['mocha.after', '-1 !== 3', '0 !== 3'],
  ['ava.after', '- -1', '- 0'],
  ['bun-test.after', 'Received: -1', 'Received: 0'],
  ['playwright.after', 'Received: -1', 'Received: 0'],
  ['deno-test.after', 'got -1', 'got 0'],
  ['unittest.after', '-1 != 3', '0 != 3'],
  ['maven-test.after', '<-1>', '<0>'],
  ['rspec.after', 'got: -1', 'got: 0'],
  ['minitest.after', 'Actual: -1', 'Actual: 0'],
  ['dotnet-test.after', 'Actual:   -1', 'Actual:   0'],
  ['phpunit.after', 'that -1', 'that 0'],
  ['tap-tape.after', '  -1', '  0'],
  ['junit-pytest.after', '-1 != 3', '0 != 3'],
])('sees that a test in %s fails differently', (name, was, now) => {
  const old = parsed(name).diagnostics.map(identity);
  const found = parseOutput(output(name).replaceAll(was, now)).diagnostics.map(identity);
  expect(found.filter((entry) => !old.includes(entry))).toHaveLength(1);
});

it.each(['junit-node.after', 'junit-pytest.after', 'sarif-golangci-lint', 'tap-tape.after'])(
  "reads %s behind a runner's banner, with standard error around and inside it",
  (name) => {
    const lines = output(name).split('\n');
    const inside = lines.findIndex((line) => /^(?:\t<testsuite |ok 2 )/.test(line));
    lines.splice(inside + 1, 0, 'Error: no cache');
    const log = ['> app@1.0.0 check', '> run', 'Warning: old plugin', ...lines, 'npm error code 1'].join('\n');
    const { diagnostics, ...rest } = parseOutput(log);
    expect(diagnostics.map(identity)).toEqual(parsed(name).diagnostics.map(identity));
    expect(rest).toEqual({ unexplained: ['Error: no cache'], stoppedEarly: false, incomplete: false });
  },
);

it('knows that the tests after a crash of their host did not run', () => {
  expect(parsed('dotnet-test-crash')).toMatchObject({
    stoppedEarly: true,
    unexplained: [expect.stringContaining('Test host process crashed')],
  });
});

it('says where the code under a PHPUnit test threw', () => {
  expect(parsed('phpunit-parse').diagnostics[0].detail).toBe('at /home/dev/app/src/Calc.php:9');
});

it("reads the same messages from PHP_CodeSniffer's table as from its lines", () => {
  expect(parsed('phpcs.after').diagnostics.map(identity)).toEqual(parsed('phpcs-emacs').diagnostics.map(identity));
});

it('gives no line to an offense that is about the whole file', () => {
  const [found] = parseOutput(
    'a.rb:1:1: C: [Correctable] Style/FrozenStringLiteralComment: Missing comment.',
  ).diagnostics;
  expect(brief(found)).toBe('a.rb Style/FrozenStringLiteralComment');
});
