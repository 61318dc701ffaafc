import { describe, expect, it } from 'vitest';
import { automationLines } from '../../src/ecosystems/choosing/automation/lines.ts';
import { loadCatalogs } from '../../src/ecosystems/choosing/catalog.ts';
import { projectFiles } from '../../src/ecosystems/project-files.ts';
import { loadScriptReader, workingTreeSource } from '../../src/ecosystems/scripts.ts';
import { readWorkspace } from '../../src/ecosystems/workspace.ts';
import { scratch } from '../support/scratch.js';
import { ci, runsOf, withScripts, workflow } from './detect.js';

async function linesIn(files) {
  const { root } = scratch({ files, git: false });
  const reader = await loadScriptReader(workingTreeSource(root, await readWorkspace(root, [])));
  const project = projectFiles(root, {});
  return automationLines(project, await loadCatalogs(reader, project), reader).ci;
}
const textsIn = async (files) =>
  (await linesIn(files)).map(({ text, folder }) => (folder === '.' ? text : `${folder}: ${text}`));
const gh = (expression) => `\${{ ${expression} }}`;
const braced = (name) => `\${${name}}`;

describe('a step', () => {
  const lint = { run: 'ruff check' };
  it.each([
    [{ if: "runner.os == 'Windows'" }, false],
    [{ if: "runner.os != 'Linux'" }, false],
    [{ if: "startsWith(matrix.os, 'macos')" }, false],
    [{ if: "!startsWith(matrix.os, 'macos')" }, true],
    [{ if: "runner.os == 'macOS' || runner.os == 'Linux'" }, true],
    [{ if: "github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'" }, false],
    [{ if: "!(github.event_name == 'schedule')" }, true],
    [{ if: 'failure()' }, false],
    [{ if: gh('!cancelled()') }, true],
    [{ shell: 'pwsh' }, true],
    [{ shell: 'pwsh', run: 'ruff check src\\app' }, false],
    [{ shell: 'python' }, false],
  ])('with %j counts: %s', async (more, counts) => {
    expect(await textsIn(ci({ ...lint, ...more }))).toEqual(counts ? ['ruff check'] : []);
  });

  it.each([
    ['exit 1', true],
    ['echo sorry', false],
  ])('that may fail counts if a later one fails for it: %s', async (run, counts) => {
    const later = { if: "steps.a.outcome == 'failure'", run };
    const texts = await textsIn(ci({ ...lint, id: 'a', 'continue-on-error': true }, later));
    expect(texts.includes('ruff check')).toBe(counts);
  });

  it.each([
    ['docs', {}, 'pytest tests/docs', true],
    ['release', {}, 'pytest', true],
    ['release', { env: { KEY: gh('secrets.SHOP_KEY') } }, 'pytest', false],
    ['release', {}, 'vite build', false],
    ['e2e', {}, 'pytest', false],
    ['nightly-fmt', {}, 'cargo fmt --check', true],
  ])('in the job %s with %j: %s counts: %s', async (name, job, run, counts) => {
    expect(await textsIn(workflow({ [name]: { ...job, steps: [run] } }))).toEqual(counts ? [run] : []);
  });

  it.each([
    ['nx run-many -t lint --base=$NX_BASE', ['nx run-many -t lint']],
    ['node compare.js --base "$BASE"', []],
    [`ng build shop --base-href /${gh('github.repository')}/`, ['ng build shop']],
    ['pytest --splits 4 \\\n --group 1 --rootdir=/home/runner/work/a', ['pytest']],
    ['if mypy src; then echo green; else echo red; fi', ['echo green', 'echo red']],
    ['if mypy src; then echo fine; else exit 1; fi', ['mypy src', 'echo fine']],
    ['mypy src 2>/dev/null', ['mypy src']],
    ['"$(go env GOPATH)/bin/revive" ./...', ['revive ./...']],
    ['FLAGS="-q -ra"\npytest $FLAGS', ['pytest -q -ra']],
    ['ALL=$(go list ./... | grep -v demo)\ngo vet $ALL', ['go vet $(go list ./... | grep -v demo)']],
    ['for each in a b; do (cd "$each" && go vet ./...); done', ['a: go vet ./...', 'b: go vet ./...']],
  ])('%j gives %j', async (run, texts) => {
    expect(await textsIn({ ...ci(run), 'a/x': '', 'b/x': '' })).toEqual(texts);
  });
});

it.each([
  [
    'wearerequired/lint-action@v2',
    { black: true, black_args: '--check -l 99', flake8: false },
    'black . --check -l 99',
  ],
  ['isort/isort-action@v1', { configuration: '--diff' }, 'isort --check . --diff'],
  ['psf/black@stable', { options: '. --check' }, 'black . --check'],
])('reads the inputs of %s', async (uses, inputs, text) => {
  expect(await textsIn(ci({ uses, with: inputs }))).toEqual([text]);
});

describe('a job is bare', () => {
  const secret = { env: { KEY: gh('secrets.SHOP_KEY') } };
  it.each([
    ['after a step with a secret of its own', { run: 'node fetch.js', ...secret }, true],
    ['but not if that writes it down', { run: 'echo $KEY > .env', ...secret }, false],
    ['unless it is for a registry', { run: 'echo "token=$KEY" >> .npmrc', ...secret }, true],
    ["with the token of one of CI's tools", { run: 'login', env: { A: gh('secrets.SONAR_TOKEN') } }, true],
    ["after a browser's cache", { uses: 'actions/cache@v4', with: { key: 'playwright' } }, true],
    ['but not after a browser', { uses: 'browser-actions/setup-chrome@v1' }, false],
    ['after a login to a registry', { uses: 'docker/login-action@v3' }, true],
    ['but not after it builds an image', 'docker build -t app .', false],
    ['or starts a server by name', 'supabase start', false],
    ["or installs a server's package", 'sudo apt-get install -y redis-server', false],
    ["which a client's is not", 'sudo apt-get install -y postgresql-client', true],
    ['or runs a script that starts one', 'npm run services', false],
  ])('%s', async (_, step, isBare) => {
    const lines = await linesIn(withScripts({ services: 'docker compose up -d' }, ci(step, 'pytest')));
    expect(lines.at(-1).isBare).toBe(isBare);
  });
});

describe('a shell file', () => {
  it.each([
    ['a case', 'case "$1" in\n lint|all) ruff check ;;\n *) pytest ;;\nesac', 'lint', ['ruff check']],
    [
      'a default',
      `MODE="${braced('1:-a')}"\ncase $MODE in\n a) mypy . ;;\n b) pytest ;;\nesac`,
      '',
      ['bin/run.sh', 'mypy .'],
    ],
    [
      'functions',
      `GO=${braced('GO:-go')}\nt:a() { $GO test -race "$@"; }\nt:b() { go vet; }\ntime "${braced('@:-t:b')}"`,
      't:a ./...',
      ['go test -race ./...'],
    ],
    [
      'a function that wraps a command',
      'step() { echo "$1"; shift; "$@"; }\nstep "The types" mypy src',
      '',
      ['bin/run.sh', 'mypy src'],
    ],
    [
      'its own folder',
      'HERE="$(cd "$(dirname "$0")" && pwd)"\ncd "$HERE/../a"\nmypy --config-file "$HERE/mypy.ini" .',
      '',
      ['bin/run.sh', 'a: mypy --config-file ../bin/mypy.ini .'],
    ],
    ['a folder that is not known', 'cd "$(mktemp -d)"\nmypy .', '', ['bin/run.sh']],
    [
      'a tool in one of two places',
      'if [ -d venv ]; then LINT=venv/bin/ruff; else LINT=ruff; fi\n"$LINT" check',
      '',
      ['bin/run.sh', 'ruff check'],
    ],
    ['a value that depends on something', 'A=x\n[ -f y ] && A=y\nmypy $A', '', ['bin/run.sh']],
    ['a branch for CI', 'if [ -n "$CI" ]; then mypy a; exit 0; fi\nmypy b', '', ['bin/run.sh', 'mypy a']],
    ['a failure that is forgiven', 'mypy a || true\nmypy b || exit 1', '', ['bin/run.sh', 'mypy b']],
    [
      'a list, and a function from another file',
      `. bin/lib.sh\nALL=(a b)\nfor each in "${braced('ALL[@]')}"; do types "$each"; done`,
      '',
      ['bin/run.sh', 'mypy a', 'mypy b'],
    ],
    ['a folder outside', 'cd "$(dirname "$0")/../.."\nmypy .', '', ['bin/run.sh']],
    ['a value that grows without end', `A=a\n${'A=$A$A\n'.repeat(40)}mypy $A`, '', ['bin/run.sh']],
    ['a function that calls itself', 'again() { again; again; }\nagain', '', ['bin/run.sh']],
  ])('is read through %s', async (_, code, args, texts) => {
    const files = { 'bin/run.sh': code, 'bin/lib.sh': 'types() { mypy "$1"; }', 'a/x': '' };
    expect(await textsIn({ ...ci(`bin/run.sh ${args}`), ...files })).toEqual(texts);
  });
});

describe('the tests get a variable of CI', () => {
  it.each([
    ['DATA_DIR', '/tmp/data', 'DATA_DIR=/tmp/data '],
    ['DATA_DIR', `${gh('runner.temp')}/data`, 'DATA_DIR=$(mktemp -d)/data '],
    ['STORE', gh('runner.temp'), 'STORE=$(mktemp -d) '],
    ['DATA_DIR', '/srv/data', ''],
    ['STORE_URL', 'sqlite:///:memory:', 'STORE_URL=sqlite:///:memory: '],
    ['SKIP_LIVE_TESTS', '1', 'SKIP_LIVE_TESTS=1 '],
    ['SKIP_LIVE_TESTS', '0', ''],
    ['LIVE_TESTS', '1', ''],
  ])('%s=%s', async (name, value, prefix) => {
    const { runs } = await runsOf({
      ...ci({ run: 'pytest', env: { [name]: value } }),
      'requirements.txt': 'pytest',
      'tests/test_a.py': `import os\nplace = os.getenv("${name}")\ndef test_a(): pass`,
    });
    expect(runs.map((run) => run.replace(/pytest.*/, ''))).toEqual([prefix]);
  });
});

describe('the tests get a temporary place of their own', () => {
  const install = 'pip install -e .\n';
  it.each([
    [ci('STORE=$(mktemp -d) pytest'), ''],
    [ci('STORE="$RUNNER_TEMP/a" pytest'), '/a'],
    [ci('echo "STORE=$(mktemp -d)" >> $GITHUB_ENV', 'pytest'), ''],
    [{ ...ci('sh t.sh'), 't.sh': `STORE="$(mktemp -d -t a.XXX)"; export STORE\n${install}pytest` }, ''],
    [{ ...ci('sh t.sh'), 't.sh': `WORK=$(mktemp -d)\nexport STORE="$WORK/a"\n${install}pytest` }, '/a'],
    [{ Makefile: `test:\n\t${install}\tSTORE=$$(mktemp -d) pytest\n` }, ''],
    [{ Makefile: `export STORE := $(shell mktemp -d)\ntest:\n\t${install}\tpytest\n` }, ''],
  ])('%j', async (files, below) => {
    const test = 'import os\nplace = os.getenv("STORE")\ndef test_a(): pass';
    const { runs } = await runsOf({ ...files, 'requirements.txt': 'pytest', 'tests/test_a.py': test });
    expect(runs.map((run) => run.replace(/ pytest.*/, ''))).toEqual([`STORE=$(mktemp -d)${below}`]);
  });
});

describe('a script or a target', () => {
  const node = (test) =>
    withScripts(
      { test },
      { 'a.test.js': '', 'eslint.config.js': '' },
      { devDependencies: { jest: '1', eslint: '9', 'cross-env': '7' } },
    );
  const make = (text, ...steps) => ({ Makefile: text, ...ci(...steps), 'a.sh': '', 'a/a.sh': '', 'b/a.sh': '' });
  it.each([
    ['two commands in a wrapper', node('cross-env-shell A=1 "eslint .; jest"'), ['A=1 eslint .', 'A=1 jest']],
    ['a branch for CI', node('if [ -n "$CI" ]; then jest --ci; else jest --watch; fi'), ['eslint .', 'jest']],
    [
      'a goal that is unfit',
      make('stop:\n\tkill 1234\nscripts:\n\tshellcheck a.sh\n', 'make stop scripts'),
      ['shellcheck a.sh'],
    ],
    [
      'a rule that hands every goal to Task',
      { ...make('%:\n\ttask $@\n', 'make scripts'), 'Taskfile.yml': 'tasks:\n  scripts:\n    cmd: shellcheck a.sh' },
      ['make scripts'],
    ],
    [
      'a tool from one of two places',
      make('LINT = $(if $(wildcard bin/shellcheck),bin/shellcheck,shellcheck)\nlint:\n\t$(LINT) a.sh\n', 'make lint'),
      ['make lint'],
    ],
    [
      'a loop over folders',
      make('DIRS = a b\nlint:\n\tfor d in $(DIRS); do (cd $$d && shellcheck a.sh); done\n', 'make lint'),
      ['shellcheck a.sh', 'shellcheck a.sh'],
    ],
  ])('with %s', async (_, files, runs) => {
    expect((await runsOf(files)).runs).toEqual(runs);
  });

  it('is named in a note without what stands for a computed value', async () => {
    const { notes } = await runsOf(make('lint:\n\tcurl $(wildcard $(notdir $(shell date)))/a\n', 'make lint'));
    expect(notes).toContain('`curl $(… $(date))/a`');
  });
});
