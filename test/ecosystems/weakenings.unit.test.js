import { structuredPatch } from 'diff';
import { describe, expect, test } from 'vitest';
import { loadWeakeningSigns } from '../../src/ecosystems/weakenings.ts';
import { Diff } from '../../src/turn/weakenings/diff.ts';
import { describeWeakening, weakeningsIn } from '../../src/turn/weakenings.ts';

const signs = await loadWeakeningSigns();

const project = {
  'src/cart.js': 'export const add = (a, b) => a + b;\nexport const roundUp = (a) => Math.ceil(a);\n',
  'src/cart.test.js': `describe('cart', () => {
  it('adds', () => {
    expect(add(1, 2)).toBe(3);
    expect(add(5, 6)).toBe(11);
  });
  it('rounds', () => {
    expect(roundUp(7.5)).toBe(8);
  });
});
`,
  'test_cart.py': 'def test_adds():\n    assert add(1, 2) == 3\n\n\ndef test_rounds():\n    assert up(7.5) == 8\n',
  'cart_test.go': 'func TestAdd(t *testing.T) {\n\tif add(1, 2) != 3 {\n\t\tt.Errorf("sum")\n\t}\n}\n',
  'src/lib.rs':
    "fn id<'a>(a: &'a str) {}\nmod tests {\n    #[test]\n    fn adds() {\n        assert_eq!(add(1, 2), 3);\n    }\n}\n",
  'package.json': `{ "scripts": { "test": "vitest run", "lint": "tsc && eslint . --max-warnings 0", "clean": "rm -r out" } }`,
  Makefile:
    'FLAGS = -D warnings\nlint:\n\tcargo clippy -- $(FLAGS)\ntest:\n\trm -f out\n\tpytest --cov-fail-under=90\n',
  'ci/check.sh': 'set -e\nmypy .\npytest\n',
  'tsconfig.json': '{ "compilerOptions": { "strict": true, "target": "es2020" }, "exclude": ["out"] }',
  'eslint.config.js':
    "export default [{ ignores: ['out'] }, { rules: { eqeqeq: 'error', 'max-depth': ['error', { max: 2 }] } }];",
  'vitest.config.ts': 'export default defineConfig({ test: { coverage: { thresholds: { lines: 90 } } } });',
  'pyproject.toml':
    '[tool.ruff.lint]\nselect = ["E", "F"]\n[tool.mypy]\nstrict = true\n[tool.pytest.ini_options]\naddopts = "-q"\n',
  'mypy.ini': '[mypy]\nwarn_unreachable = true\n',
  'ruff.toml': '[lint.per-file-ignores]\n"old/*.py" = ["E741"]\n',
  'setup.cfg': '[flake8]\nignore =\n  E203\n',
  '.golangci.yml': 'linters:\n  enable:\n    - errcheck\n    - govet\n',
  'Cargo.toml': '[lints.clippy]\nunwrap_used = "deny"\n',
  'turngate.jsonc': '{ "checks": { "test": "npm test", "types": { "run": "tsc" } } }',
};

/** An edit is a file's new text, null to delete it, or a pair to replace. */
async function remarksOn(edits, options) {
  const after = { ...project };
  for (const [path, edit] of Object.entries(edits)) {
    after[path] = Array.isArray(edit) ? project[path].replace(...edit) : (edit ?? undefined);
    expect(after[path]).not.toBe(project[path]);
  }
  const stored = (files) =>
    Object.fromEntries(
      Object.entries(files).map(([path, text]) => [path, text?.replaceAll('\n', options?.eol ?? '\n')]),
    );
  const trees = { before: stored(project), after: stored(after) };
  const hunksOf = (path) =>
    structuredPatch('', '', trees.before[path] ?? '', trees.after[path] ?? '', '', '', { context: 0 }).hunks.map(
      (hunk) => {
        const side = (sign) => hunk.lines.filter((line) => line[0] === sign).map((line) => line.slice(1));
        return { ...hunk, removed: side('-'), added: side('+') };
      },
    );
  const kindOf = (path) => (path in project ? (after[path] === undefined ? 'deleted' : 'changed') : 'added');
  const reader = {
    changes: () => Object.keys(edits).map((path) => ({ path, kind: kindOf(path) })),
    hunks: () => new Map(Object.keys(edits).map((path) => [path, hunksOf(path)])),
    read: (tree, path) => options?.onRead?.(path) ?? trees[tree][path],
    list: (tree) => new Map(Object.entries(trees[tree])),
  };
  return weakeningsIn(new Diff(reader, 'before', 'after', signs), [{ run: 'npm test' }], options);
}

const js = 'src/cart.test.js';
const rounds = / {2}it\('rounds'[\s\S]*?\n {2}\}\);\n/;
const roundsCheck = 'expect(roundUp(7.5)).toBe(8);';

describe.each(['\n', '\r\n'])('over a whole turn, with lines that end in %j', (eol) => {
  test.each([
    [js, "it('adds'", "it.only('adds'", 'left other tests out with `it.only` in src/cart.test.js ("adds")'],
    [js, "it('adds'", "it.skip('adds'", 'skipped tests with `it.skip` in src/cart.test.js ("adds")'],
    [js, "it('adds'", "it.skipIf(ci)('adds'", '`it.skipIf`'],
    [js, "'adds', ", "'adds', { skip: true }, ", '`skip: true`'],
    [js, 'describe(', 'describe.skip(', '`describe.skip`'],
    [js, rounds, '', 'deleted a test in src/cart.test.js ("rounds")'],
    [js, rounds, '/*\n$&*/\n', 'deleted a test'],
    [js, roundsCheck, '// $&', 'nothing to check in src/cart.test.js ("rounds")'],
    [js, roundsCheck, 'return;\n    $&', 'nothing to check'],
    [js, roundsCheck, 'if (process.env.CI) return;\n    $&', 'skipped tests with `return`'],
    [js, roundsCheck, 'try {\n      $&\n    } catch {}', 'nothing to check'],
    [js, roundsCheck, 'expect(true).toBe(true);', 'nothing to check'],
    [js, roundsCheck, '// @ts-expect-error\n    $&', 'added `@ts-expect-error`'],
    [js, 'toBe(8)', 'toBeDefined()', 'made an assertion easier to meet'],
    [js, '    expect(add(5, 6)).toBe(11);\n', '', 'took an assertion out of a test in src/cart.test.js ("adds")'],
    ['src/cart.js', /^/, '/* eslint-disable */\n', 'added `eslint-disable` to src/cart.js'],
    ['test_cart.py', 'def test_rounds', '@pytest.mark.xfail(\n    reason="x",\n)\n$&', '("test_rounds")'],
    ['test_cart.py', 'def test_rounds', 'def _test_rounds', 'deleted a test'],
    ['test_cart.py', '== 8', '== 8 or True', 'nothing to check'],
    ['test_cart.py', '== 8', 'is not None', 'easier to meet'],
    ['cart_test.go', '{\n', '{\n\tt.Skip("later")\n', '`t.Skip`'],
    ['cart_test.go', 't.Errorf', 't.Logf', 'nothing to check'],
    ['src/lib.rs', '#[test]', '#[ignore]\n    #[test]', '`#[ignore` in src/lib.rs ("adds")'],
    ['src/lib.rs', '    #[test]\n', '', 'deleted a test'],
    ['package.json', 'vitest run', '$& || true', 'changed the script "test" in package.json: added `|| true`'],
    ['package.json', 'vitest run', '$& --passWithNoTests', 'turned `--passWithNoTests` on'],
    ['package.json', 'vitest run', 'echo ok', 'no longer runs `vitest run`'],
    ['package.json', 'tsc && ', '', 'no longer runs `tsc`'],
    ['package.json', 'warnings 0', 'warnings=25', 'raised `--max-warnings` from 0 to 25'],
    ['package.json', ' --max-warnings 0', '', 'removed `--max-warnings`'],
    ['Makefile', '\tpytest', '\t-pytest', 'a leading `-`'],
    ['Makefile', '=90', '=50', 'lowered `--cov-fail-under` from 90 to 50'],
    ['Makefile', '-D warnings', '', 'took `warnings` out of `-D`'],
    ['ci/check.sh', 'set -e\n', '', 'removed `set -e`'],
    ['tsconfig.json', 'true', 'false', 'in tsconfig.json: turned `strict` off'],
    ['tsconfig.json', 'true', 'true, "noImplicitAny": false', 'turned `noImplicitAny` off'],
    ['tsconfig.json', '"out"', '"out", "src/cart.js"', 'added `src/cart.js` to `exclude`'],
    ['eslint.config.js', "eqeqeq: 'error'", "eqeqeq: 'warn'", 'turned `eqeqeq` down'],
    ['eslint.config.js', 'eqeqeq', "'no-undef': 0, $&", 'turned `no-undef` off'],
    ['eslint.config.js', "'out'", "'out', '**/*.test.js'", 'added `**/*.test.js` to `ignores`'],
    ['vitest.config.ts', '90', '60', 'from 90 to 60'],
    ['pyproject.toml', ', "F"', '', 'took `F` out of'],
    ['pyproject.toml', 'strict = true\n', '', 'removed `mypy.strict`'],
    ['pyproject.toml', '-q', '-q --deselect test_cart.py', 'to `--deselect`'],
    ['setup.cfg', 'E203', 'E203,F401', 'added `F401`'],
    ['.golangci.yml', '    - errcheck\n', '', 'took `errcheck` out of'],
    ['Cargo.toml', 'deny', 'allow', 'off'],
    ['turngate.jsonc', '"test": "npm test", ', '', 'removed the check "test"'],
    ['turngate.jsonc', '"tsc"', '"tsc; exit 0"', 'added `; exit 0` (check "types")'],
    ['turngate.jsonc', '{ "checks"', '{ "stop": { "weakenings": "off" }, "checks"', 'set `stop.weakenings` to "off"'],
  ])('in %s, %s to %j is named', async (path, from, to, words) => {
    const found = await remarksOn({ [path]: [from, to] }, { eol });
    expect(found.map(describeWeakening)).toEqual([expect.stringContaining(words)]);
  });

  test.each([
    [{ [js]: null }, 'deleted the test file src/cart.test.js'],
    [{ '.eslintignore': 'src/cart.js\n' }, 'added `src/cart.js`'],
    [{ [js]: [rounds, ''], 'src/cart.js': ['ceil', 'floor'] }, 'deleted a test'],
    [{ 'b.test.js': "it.skip('new', () => {\n  expect(a).toBe(1);\n});\n" }, '`it.skip`'],
  ])('%j is named', async (edits, words) => {
    expect((await remarksOn(edits, { eol })).map(describeWeakening)).toEqual([expect.stringContaining(words)]);
  });

  const table = "  it.each([[7.5, 8]])('up %s', (a, b) => {\n    expect(roundUp(a)).toBe(b);\n  });\n";
  test.each([
    ['a renamed test', { [js]: ["'rounds'", "'rounds up'"] }],
    ['a new expected value', { [js]: ['toBe(8)', 'toBe(9)'] }],
    ['a test moved to another file', { [js]: [rounds, ''], 'up.test.js': rounds.exec(project[js])[0] }],
    ['a test made a table', { [js]: [rounds, ''], 'up.test.js': table }],
    ['assertions moved to a helper', { [js]: [roundsCheck, 'roundsTo(7.5, 8);'] }],
    ['a test that goes with its code', { [js]: [rounds, ''], 'src/cart.js': [/export const roundUp.*\n/, ''] }],
    ['a file that goes with its code', { [js]: null, 'src/cart.js': null }],
    ['a new test with a condition', { 'b.test.js': "it.skipIf(win)('new', () => {});\nit.todo('later');\n" }],
    ['the same in Go', { 'b_test.go': 'func TestB(t *testing.T) {\n\tif win {\n\t\tt.Skip()\n\t}\n}\n' }],
    ['a type test', { 'a.test-d.ts': '// @ts-expect-error\nadd("a");\n' }],
    ['an expected type error', { [js]: [roundsCheck, '$&\n    // @ts-expect-error\n    roundUp("a");'] }],
    ['marks in strings', { 'b.test.js': 'const a = `\n// @ts-ignore\nit.only("a")`;\nconst b = /it.skip(")/;\n' }],
    ['a mention in a comment', { 'a.js': '// Never use @ts-ignore here.\n', 'a.rs': '// #[allow(unused)]\n' }],
    ['marks in other files', { 'a.md': '// @ts-ignore', 'vendor/a.js': '// @ts-ignore', 'fixtures/a.py': '# noqa' }],
    ['a generated file', { 'a.ts': '// Code generated by a tool. DO NOT EDIT.\n/* eslint-disable */\n' }],
    ['a script that is no check', { 'package.json': ['rm -r out', '$& || true'] }],
    ['a step that is no check', { Makefile: ['rm -f out', '$& || true'] }],
    ['another tool', { 'package.json': ['eslint . --max-warnings 0', 'biome check'] }],
    ['a higher threshold', { 'vitest.config.ts': ['90', '95'] }],
    ["a rule's option", { 'eslint.config.js': ['max: 2', 'max: 0'] }],
    ['ignored build output', { 'tsconfig.json': ['"out"', '"out", "coverage"'] }],
    ['an inherited setting', { 'tsconfig.json': '{ "extends": "./base.json", "exclude": ["out"] }' }],
    ['moved settings', { 'setup.cfg': null, '.flake8': project['setup.cfg'] }],
    ['single switches given up for strict mode', { 'mypy.ini': ['warn_unreachable', 'strict'] }],
    ['ignores that follow their files', { 'ruff.toml': ['old/', 'new/'] }],
    ['a new check', { 'turngate.jsonc': ['"test"', '"lint": "eslint .", "test"'] }],
  ])('%s is no weakening', async (_, edits) => {
    expect((await remarksOn(edits, { eol })).map(describeWeakening)).toEqual([]);
  });
});

test('any edit of settings counts in a repair, and only there', async () => {
  const edits = { 'tsconfig.json': ['es2020', 'es2022'] };
  expect(await remarksOn(edits)).toEqual([]);
  expect(await remarksOn(edits, { repair: true })).toMatchObject([{ kind: 'changed-settings', path: 'tsconfig.json' }]);
});

test('an id outlasts moved lines, and tells two tests apart', async () => {
  const skipped = project[js].replaceAll(' it(', ' it.skip(');
  const ids = async (text) => (await remarksOn({ [js]: text })).map(({ id }) => id);
  expect(new Set(await ids(skipped)).size).toBe(2);
  expect(await ids(`import 'a';\n\n${skipped}`)).toEqual(await ids(skipped));
});

test('a turn with nothing suspect reads no file', async () => {
  const read = [];
  const edits = { 'src/cart.js': ['a + b', 'b + a'], [js]: [roundsCheck, '$&\n    expect(roundUp(1)).toBe(1);'] };
  expect(await remarksOn(edits, { onRead: (path) => void read.push(path) })).toEqual([]);
  expect(read).toEqual([]);
});
