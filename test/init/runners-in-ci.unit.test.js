import { describe, expect, it } from 'vitest';
import { ci, runsOf } from './detect.js';

const runs = async (files) => (await runsOf(files)).runs.toSorted();
const code = { 'pyproject.toml': '', 'shop/a.py': '', 'tests/b.py': '', 'noxfile.py': '', 'docs/a.md': '', 'a.js': '' };
const hooks = (list, rest, repo = 'x') => ({ '.pre-commit-config.yaml': { repos: [{ repo, hooks: list }], ...rest } });
const everyHook = ci('pre-commit run --all-files');

describe('pre-commit in CI', () => {
  it.each([
    [{ id: 'mypy' }, "mypy --ignore-missing-imports --scripts-are-modules . --exclude '^(build/|venv/)'"],
    [
      { id: 'mypy', args: ['--strict'], exclude: '(?x)^(\n noxfile.py | # why\n tests/ )' },
      "mypy --strict . --exclude '^(noxfile\\.py|tests/|build/|venv/)'",
    ],
    [{ id: 'ruff', args: ['--fix', '--ignore', 'D'] }, 'ruff check --no-fix --ignore D .'],
    [{ id: 'ruff-format', files: '^shop/' }, 'ruff format --check --force-exclude shop'],
    [{ id: 'prettier', types_or: ['markdown'] }, "prettier --check '**/*.md'"],
  ])('keeps the arguments and the files of %j', async (hook, expected) => {
    expect(await runs({ ...code, ...hooks([hook]), ...everyHook })).toEqual([expected]);
  });

  const two = [{ id: 'vulture' }, { id: 'interrogate' }];
  it.each([
    ['an id', hooks(two), ci('uvx prek run -a vulture')],
    ['SKIP', hooks(two), ci({ uses: 'pre-commit/action@v3', env: { SKIP: 'interrogate' } })],
    ['an input', hooks(two), ci({ uses: 'pre-commit/action@v3', with: { extra_args: 'vulture --all-files' } })],
    ['pre-commit.ci', hooks(two, { ci: { skip: ['interrogate'] } }), {}],
    ['a stage', hooks([two[0], { ...two[1], stages: ['manual'] }]), everyHook],
    ['tox', { ...hooks([two[0]]), 'tox.ini': '[testenv:lint]\ncommands = pre-commit run -a' }, ci('tox -e lint')],
  ])('takes the hooks that are chosen by %s', async (_, config, workflow) => {
    expect(await runs({ ...code, ...config, ...workflow })).toEqual(['vulture']);
  });

  it('takes a local formatter as a check, and no hook that is not known', async () => {
    const local = [
      { id: 'a', entry: "sh -c 'black shop'" },
      { id: 'b', entry: 'tidy-up' },
    ];
    expect(await runs({ ...code, ...hooks(local, {}, 'local'), ...everyHook })).toEqual(['black shop --check']);
  });
});

it.each([
  ['astral-sh/ruff-action@v3', { src: 'shop' }, 'ruff check --no-fix shop'],
  ['psf/black@stable', { options: '-S', src: 'shop' }, 'black -S shop --check'],
])('keeps the inputs of %s', async (uses, inputs, expected) => {
  expect(await runs({ ...code, ...ci({ uses, with: inputs }) })).toEqual([expected]);
});

it('takes no generator from a hook', async () => {
  const project = {
    'package.json': { devDependencies: { eslint: '9' }, scripts: { client: 'openapi-ts' } },
    'a.js': '',
  };
  const local = ['npm run client', 'eslint .'].map((entry) => ({ id: entry, entry, pass_filenames: false }));
  expect(await runs({ ...project, ...hooks(local, {}, 'local'), ...everyHook })).toEqual(['eslint .']);
});

describe('tox in CI', () => {
  const ini = '[testenv]\ncommands =\n  py{310,311}-!slow: pylint {posargs:shop}\n  slow: vulture\n  - bandit';
  it.each([
    ['factors', { 'tox.ini': `[tox]\nenvlist = py{310,311}\n${ini}` }, 'tox'],
    ['setup.cfg', { 'setup.cfg': ini }, 'python -m tox -e py311'],
    ['legacy_tox_ini', { 'pyproject.toml': `[tool.tox]\nlegacy_tox_ini = """\n${ini}"""` }, 'tox -epy310'],
    ['tox.toml', { 'tox.toml': '[env_run_base]\ncommands = [["pylint", { replace = "posargs" }]]' }, 'tox -- shop'],
  ])('reads %s', async (_, files, step) => {
    expect(await runs({ ...code, ...files, ...ci(step) })).toEqual(['pylint shop']);
  });
});

describe('nox, Invoke and Hatch in CI', () => {
  it('reads the commands that a session puts together', async () => {
    const noxfile = `
PATHS = ["shop", "tests"]
@nox.session(name="types")
@nox.parametrize("tool", ["mypy", "pyright"])
def check_types(session, tool):
    args = session.posargs or PATHS
    session.run(
        tool, *args, external=True
    )
    session.run("pylint", somewhere())
`;
    const files = { ...code, 'noxfile.py': noxfile, ...ci('uvx --python $PYTHON nox --sessions types') };
    expect(await runs(files)).toEqual(['mypy shop tests', 'pyright shop tests']);
  });

  it("reads Invoke's tasks", async () => {
    const tasks = 'NAME = "shop"\n@task\ndef lint_all(c):\n    c.run(f"pylint {NAME}", pty=True)';
    expect(await runs({ ...code, 'tasks.py': tasks, ...ci('invoke lint-all') })).toEqual(['pylint shop']);
  });

  it("starts the tools of Hatch's matrix in the project's own Python", async () => {
    const hatch = '[envs.types.scripts]\ncheck = "mypy shop"';
    const files = { ...code, 'hatch.toml': hatch, ...ci('hatch run +py=3.9 types:check', 'hatch test -py 3.9 -v') };
    expect(await runs(files)).toEqual(['mypy shop', 'pytest -v --continue-on-collection-errors']);
  });
});
