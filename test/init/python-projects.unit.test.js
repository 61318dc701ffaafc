import { describe, expect, it } from 'vitest';
import { ci, runsOf } from './detect.js';

const runs = async (files) => (await runsOf(files)).runs;
const pytest = 'pytest --continue-on-collection-errors';
const tests = { 'tests/unit/test_a.py': '' };
const manifest = (text) => ({ 'pyproject.toml': text });

describe('the tools of a Python project', () => {
  it.each([
    ['mypy that would install stubs', { ...manifest(''), ...ci('mypy --install-types --non-interactive') }, ['mypy']],
    [
      'mypy where src holds no Python',
      { ...manifest('[tool.mypy]'), 'src/lib.rs': '', 'shop/__init__.py': '' },
      ['mypy shop'],
    ],
    ['an extra for users', manifest('[project.optional-dependencies]\nflake8 = ["flake8"]'), []],
    [
      'an extra for developers',
      { ...manifest('[project.optional-dependencies]\ndev = ["pytest"]'), ...tests },
      [pytest],
    ],
    [
      'ruff that fixes by its settings, behind a target',
      { ...manifest('[tool.ruff]\nfix = true'), Makefile: 'lint:\n\truff check .' },
      ['ruff check --no-fix .'],
    ],
    ['ruff that fixes by its settings', manifest('[tool.ruff]\nfix = true'), ['ruff check --no-fix']],
    [
      'flake8 over everything, with options',
      { ...manifest(''), ...ci('flake8 . --count') },
      ['flake8 . --count --extend-exclude .venv,venv'],
    ],
    ["bash's braces", { ...manifest(''), ...ci('flake8 {shop,tests}/') }, ['flake8 shop/ tests/']],
    [
      'the variables that tox gives the tests',
      {
        ...tests,
        'tox.ini': '[testenv]\nsetenv =\n  APP_MODE = test\n  RUN_LIVE = 1\ncommands = pytest',
        ...ci('tox'),
      },
      [`APP_MODE=test ${pytest}`],
    ],
    ['pytest without tests', manifest('[dependency-groups]\ndev = ["pytest"]'), []],
    ['only the settings of pytest', { 'pytest.ini': '', ...tests }, [pytest]],
    ['only requirements for tests', { 'test-requirements.txt': 'attrs', ...tests }, [pytest]],
    ['only a folder of requirements', { 'requirements/dev.txt': 'attrs', ...tests }, [pytest]],
    [
      'the paths that tox gives',
      {
        ...tests,
        'requirements.txt': 'flake8',
        'tox.ini': '[testenv]\ncommands = pytest tests\n[testenv:lint]\ncommands = flake8 shop',
      },
      ['flake8 shop', 'pytest tests --continue-on-collection-errors'],
    ],
    [
      'two runs of ruff with other rules',
      { ...manifest(''), ...ci('ruff check . --select I', 'ruff check .') },
      ['ruff check --no-fix . --select I', 'ruff check --no-fix .'],
    ],
    [
      'two formatters, of which CI runs one',
      { ...manifest('[tool.black]\n[tool.ruff.format]'), ...ci('black --check .') },
      ['ruff check --no-fix', 'black --check .'],
    ],
    ['a checker that CI starts with uvx', { ...manifest(''), ...ci('uvx ty check shop') }, ['uvx ty check shop']],
    [
      'a checker that CI adds to the environment',
      { ...manifest(''), 'uv.lock': '', ...ci('uv run --with ty ty check') },
      ['uv run --frozen --with ty ty check'],
    ],
    [
      'a target under Poetry, without a lockfile',
      { ...manifest(''), Makefile: 'typecheck:\n\tmypy shop\n', ...ci('poetry run make typecheck') },
      ['poetry run make typecheck'],
    ],
    ['no manifest', { 'shop.py': '', ...ci('ruff check shop.py') }, ['ruff check --no-fix shop.py']],
    ['only requirements for development', { 'requirements-dev.txt': 'pytest', ...tests }, [pytest]],
    [
      "a task of Pixi's",
      { ...manifest('[tool.pixi.feature.dev.tasks]\ntypes = { cmd = "mypy shop" }'), ...ci('pixi run types') },
      ['pixi run --frozen types'],
    ],
  ])('%s', async (_, files, expected) => {
    expect(await runs(files)).toEqual(expected);
  });

  it("takes those of Django's checks that need no production settings", async () => {
    const steps = ['check', 'check --deploy', 'makemigrations --check'].map((each) => `python manage.py ${each}`);
    const found = await runsOf({ 'requirements.txt': 'django', ...ci(...steps) });
    expect(found.runs).toEqual(['python manage.py check', 'python manage.py makemigrations --check --dry-run']);
  });
});

describe('hooks that CI does not run', () => {
  it('reads prek.toml', async () => {
    const config = '[[repos]]\nrepo = "local"\nhooks = [{ id = "tidy", entry = "ruff format", types = ["python"] }]';
    expect(await runs({ 'prek.toml': config, 'shop.py': '' })).toEqual(['ruff format . --check']);
  });

  it("leaves out a program that needs the hook's own packages", async () => {
    const hook = { id: 'links', entry: 'python check_log.py', additional_dependencies: ['markdown-it-py'] };
    const config = { repos: [{ repo: 'local', hooks: [hook] }] };
    expect(await runs({ '.pre-commit-config.yaml': config, 'check_log.py': 'import markdown_it' })).toEqual([]);
  });
});
