import { describe, expect, it } from 'vitest';
import { startsServer } from '../../src/ecosystems/choosing/automation/services.ts';
import { decisiveLines, linesOf } from '../../src/ecosystems/choosing/shell-lines.ts';
import { expand } from '../../src/ecosystems/task-runners/make/expansion.ts';
import { ci, detect, runsOf, withScripts } from './detect.js';

const python = { 'pyproject.toml': '[project]\nname = "a"', 'app/a.py': '', 'gen/b.py': '' };

describe('a command in a condition', () => {
  it.each([
    ['if lint bad; then echo no; exit 1; fi', false],
    ['if lint bad; then FAILED=1; fi; exit $FAILED', false],
    ['if ! lint bad; then echo fine; else exit 1; fi', false],
    ['lint bad && exit 1', false],
    ['lint bad && { echo no; exit 1; } || true', false],
    ['if ! lint bad; then exit 1; fi', true],
    ['if lint bad; then echo fine; else exit 1; fi', true],
    ['lint bad && echo fine || exit 1', true],
    ['lint bad && exit 0', true],
  ])('%s has to succeed: %s', (text, counts) => {
    const lines = linesOf({ text, folder: '.' }).flatMap(decisiveLines);
    expect(lines.some((line) => line.text === 'lint bad')).toBe(counts);
  });
});

it.each([
  [['create', 'status', 'delete'], 0],
  [['names', 'sizes'], 2],
])("of the calls %j of a project's program, %i are checks", async (verbs, count) => {
  const steps = verbs.map((verb) => `python scripts/check_shop.py ${verb}`);
  const { runs } = await runsOf({ ...python, 'scripts/check_shop.py': 'import sys\nsys.exit(1)', ...ci(...steps) });
  expect(runs.filter((run) => run.includes('check_shop'))).toHaveLength(count);
});

it.each([
  ["hashFiles('setup.py') != ''", false],
  ["hashFiles('setup.py') != '' || hashFiles('**/*.py') != ''", true],
  ["hashFiles('setup.py', 'app/*.py')", true],
  ["success() && hashFiles('setup.py')", false],
  ["hashFiles('pyproject.toml') == ''", false],
  ["!hashFiles('setup.py')", true],
  ["hashFiles('setup.py') != env.LAST", true],
  ["!(hashFiles('setup.py') != '')", true],
])('a step with the condition %s counts: %s', async (condition, counts) => {
  const { runs } = await runsOf({ ...python, ...ci({ if: condition, run: 'pylint app' }) });
  expect(runs.includes('pylint app')).toBe(counts);
});

describe('a linter over a list of files', () => {
  const changed = 'git diff --name-only origin/main';
  it.each([
    [`for f in \`${changed} | grep '\\.py$'\`; do echo "$f"; pylint -E $f; done`, ['**/*.py']],
    [`for f in $(${changed} -- 'app/*.py'); do\n  pylint -E "$f"\ndone`, ['app/**/*.py']],
    [`ALL=$(${changed} | grep -E '\\.py$' | grep -v ^gen/ || true)\npylint -E $ALL`, ['**/*.py', '!gen/**']],
    [`ALL=$(${changed})\nfor f in $ALL; do pylint -E $f; done`, ['**/*.py']],
    [`${changed} | grep '\\.py$' | xargs -r pylint -E`, ['**/*.py']],
    [`for f in $(${changed} | sed s/a/b/); do pylint -E $f; done`, undefined],
    [`for f in $(${changed}); do case $f in app/*) pylint -E $f;; esac; done`, undefined],
    [`for f in $(${changed}); do python -m py_compile $f; done`, undefined],
  ])('%s gets %j', async (run, wanted) => {
    const check = (await detect({ ...python, ...ci(run) })).checks.find((each) => each.run.includes('{files}'));
    expect(check?.run).toBe(wanted && 'pylint -E {files}');
    expect(check?.inputs?.filter((glob) => /\.py$|^!/.test(glob))).toEqual(wanted);
  });
});

it.each(['for d in $(ls parts); do pushd parts/$d; X; popd; done', 'for d in parts/*/; do (cd $d && X); done'])(
  'a loop over folders is followed into each: %s',
  async (loop) => {
    const justfile = `lint:\n  ${loop.replace('X', 'ruff check --fix .')}\n  cd {{justfile_directory()}}/app && ruff check --fix .`;
    const parts = { 'parts/one/a.py': '', 'parts/two/a.py': '', 'parts/README': '' };
    const { checks } = await detect({ ...python, ...parts, justfile, ...ci('just lint') });
    expect(checks.map(({ cwd }) => cwd)).toEqual(expect.arrayContaining(['parts/one', 'parts/two', 'app']));
  },
);

it.each([
  ['ruff check app', true],
  ['#MISE depends=["db:wipe"]\nruff check app', false],
])('a task of mise in a file with %j is taken whole: %s', async (code, isWhole) => {
  const tasks = { '.mise/tasks/style': `#!/bin/sh\n${code}`, '.mise/tasks/db/wipe': '#!/bin/sh\ndropdb shop' };
  const { runs } = await runsOf({ ...python, 'mise.toml': '[tools]', ...tasks, ...ci('mise run style') });
  expect(runs.includes('mise run style')).toBe(isWhole);
});

it("takes a script whose name is given to another repository's workflow", async () => {
  const jobs = { main: { uses: 'some/where/.github/workflows/node.yml@v1', with: { extra_command: 'spelling' } } };
  const files = { 'pnpm-lock.yaml': '', '.github/workflows/ci.yml': JSON.stringify({ on: 'push', jobs }) };
  const { runs } = await runsOf(withScripts({ spelling: 'cspell .' }, files, { devDependencies: { cspell: '9' } }));
  expect(runs).toContain('pnpm run spelling');
});

it.each([
  ['docker run --network ci -e A=1 shop sh -c "\n go test ./..."', false],
  ['docker compose run --rm shop go test ./...', false],
  ['docker compose run --no-deps shop go test ./...', true],
  ['docker run shop go test ./...', true],
])('tests with a database of their own that CI starts with %j stay: %s', async (run, stay) => {
  const { runs } = await runsOf({
    'go.mod': 'module a\nrequire github.com/lib/pq v1.0.0',
    'compose.yml': 'services:\n  db:\n    image: postgres',
    'store.go': 'package a\nimport "database/sql"\nfunc open(name string) { sql.Open("postgres", name) }',
    'store_test.go': 'package a\nfunc TestA(t *testing.T) { open(dbName) }',
    'config.go': 'package a\nconst dbName = "shop_testing"',
    ...ci('docker compose up -d db', run),
  });
  expect(runs.some((each) => each.includes('go test'))).toBe(stay);
});

it.each([
  ['', false],
  ['./serve &\nAPP=$!\nkill $APP\n', true],
])('a script with a watchdog and %j starts a server: %s', (more, starts) => {
  const watchdog = '(\n  sleep 60\n  kill -TERM $$\n) &\nTIMER=$!\ntrap "kill $TIMER" EXIT\n';
  expect(startsServer(`${watchdog}${more}lint &\nwait $!`)).toBe(starts);
});

it('keeps the quotes of a command that Make runs from ending those around its output', () => {
  expect(expand("v='$(shell list -f '{{.V}}')'", new Map())).toBe(`v='$(list -f "{{.V}}")'`);
});

it("takes a formatter's difference out of a test of its output", async () => {
  const Makefile = 'fmt-check:\n\tgo install a.b/c@v1\n\ttest -z "$$(bin/golangci-lint fmt --diff 2>/dev/null)"';
  const { runs } = await runsOf({ 'go.mod': 'module a', 'a.go': 'package a', Makefile, ...ci('make fmt-check') });
  expect(runs).toContain('golangci-lint fmt --diff');
});

it.each([
  ['export DATABASE_URL=postgres://me@127.0.0.1/shop', false],
  ['export DEBUG=1', true],
])("Django's tests beside a database, in a script with %s, stay: %s", async (line, stay) => {
  const steps = [{ run: './s/test' }];
  const jobs = { main: { services: { db: { image: 'postgres' } }, steps } };
  const { runs } = await runsOf({
    'pyproject.toml': '[project]\nname = "a"\ndependencies = ["django", "psycopg", "pytest"]',
    'tests/test_a.py': 'def test_a(db): pass',
    's/test': `#!/bin/sh\n${line}\npytest`,
    '.github/workflows/ci.yml': JSON.stringify({ on: 'push', jobs }),
  });
  expect(runs.some((run) => /test/.test(run))).toBe(stay);
});
