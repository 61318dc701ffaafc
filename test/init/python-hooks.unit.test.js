import { describe, expect, it } from 'vitest';
import { ci, detect, runsOf } from './detect.js';

const paths = ['noxfile.py', 'shop/a.py', 'shop/a_pb2.py', 'docs/conf.py', 'README.md', 'logo.svg', 'pyproject.toml'];
const code = Object.fromEntries(paths.map((path) => [path, '']));
const hooks = (...list) => ({ '.pre-commit-config.yaml': { repos: [{ repo: 'x', hooks: list }] } });
const runs = async (files) =>
  (await runsOf(files)).runs.map((run) => run.replace(' --continue-on-collection-errors', ''));

describe('the files of a hook', () => {
  it.each([
    [{ id: 'codespell' }, 'codespell {files}', ['**']],
    [{ id: 'codespell', exclude: '\\.svg$' }, 'codespell {files}', ['**', '!**/*.svg']],
    [{ id: 'black', exclude: '_pb2\\.py$' }, 'black --check {files}', ['**/*.py', '!**/*_pb2.py']],
    [{ id: 'black', exclude: '^docs/conf.py' }, 'black --check {files}', ['**/*.py', '!docs/conf.py']],
    [{ id: 'ruff-format', exclude: '^docs/' }, 'ruff format --check --force-exclude {files}', ['**/*.py', '!docs/**']],
    [{ id: 'ruff', exclude: '^docs/' }, "ruff check --no-fix . '--extend-exclude=docs/**'", undefined],
    [{ id: 'autopep8', files: '^shop/' }, 'autopep8 --diff --exit-code --recursive shop', undefined],
    [{ id: 'bandit', files: '^shop/' }, 'bandit -r shop', undefined],
    [{ id: 'mypy', args: [], exclude: '^noxfile' }, "mypy . --exclude '^(noxfile\\.py|build/|venv/)'", undefined],
  ])('are those that its patterns mean, not those of today: %j', async (hook, run, inputs) => {
    const { checks } = await detect({ ...code, ...hooks(hook), ...ci('pre-commit run -a') });
    expect(checks.map((check) => [check.run, check.inputs])).toEqual([[run, inputs]]);
  });

  it('says of each tool that only pre-commit has it', async () => {
    const files = { ...code, 'uv.lock': '', ...hooks({ id: 'uv-lock' }, { id: 'darglint' }), ...ci('prek run -a') };
    expect((await runsOf(files)).notes.match(/\w+(?= is only in pre-commit)/g)).toEqual(['darglint']);
  });
});

describe('a hook without CI', () => {
  it('gives its arguments to the check and to the edit rule', async () => {
    const files = { ...code, 'requirements.txt': 'black', ...hooks({ id: 'black', args: ['--line-length=100'] }) };
    const { checks, formatters } = await detect(files);
    expect(checks.map(({ run }) => run)).toEqual(['black --check --line-length=100 .']);
    expect(formatters[0].format).toBe('black --quiet --line-length=100 {file}');
  });

  it('is only named if neither the project nor the machine has its tool', async () => {
    const tox = '[testenv:lint]\ndeps = darglint\ncommands = darglint shop';
    expect(await runsOf({ ...code, 'tox.ini': tox })).toEqual({
      runs: [],
      notes: expect.stringContaining("Left out `darglint shop`: darglint is only in tox's own environment"),
    });
  });
});

describe("Python's steps in CI", () => {
  it.each([
    ['coverage run --source shop -p -m pytest && coverage report', ['python -m pytest']],
    ['python -W error -m coverage run -m pytest', ['python -W error -m pytest']],
    ['conda run -n ci mypy shop', ['mypy shop']],
    ['python -m django test --settings=shop.a', ['python -m django test --noinput --settings=shop.a']],
    ['lizard -w shop && radon cc shop', ['lizard -w shop']],
    ['flake8 shop --exit-zero', []],
  ])('takes %s as %j', async (step, expected) => {
    expect(await runs({ ...code, ...ci(step) })).toEqual(expected);
  });

  it("uses the project's Django, with the settings that CI names", async () => {
    const step = { run: "uv run --with 'django~=4.2.0' pytest", env: { DJANGO_SETTINGS_MODULE: 'shop.testing' } };
    const files = { ...code, 'requirements.txt': 'django', 'shop/testing.py': '', ...ci(step) };
    expect(await runs(files)).toEqual(['env DJANGO_SETTINGS_MODULE=shop.testing PYTHONPATH=. pytest']);
  });

  it('takes the usual environments of tox for a computed name, and no text for a variable that is not set', async () => {
    const tox = '[tox]\nenvlist = py\n[testenv]\ncommands = pytest {env:COV} shop';
    expect(await runs({ ...code, 'tox.ini': tox, ...ci('tox -e $(tox -l | grep py)') })).toEqual(['pytest shop']);
  });

  it('runs a tool from the root only if it reaches more than it does in a project below', async () => {
    const files = { 'api/pyproject.toml': '', 'api/a.py': '', ...ci('pylint .', 'cd api && pylint .') };
    const folders = async (more) => (await detect({ ...files, ...more })).checks.map(({ cwd }) => cwd).sort();
    expect(await folders({})).toEqual(['api']);
    expect(await folders({ 'b.py': '' })).toEqual(['.', 'api']);
  });
});
