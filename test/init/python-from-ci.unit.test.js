import { describe, expect, it } from 'vitest';
import { detectProject } from '../../src/ecosystems/detection.ts';
import { scratch } from '../support/scratch.js';
import { ci, runsOf, workflow } from './detect.js';

const runs = async (files) => (await runsOf(files)).runs;

describe("a project's own script for its tests", () => {
  const script = 'from django.test.runner import DiscoverRunner\nDiscoverRunner().run_tests(["."])';
  const project = {
    'requirements.txt': 'django\npytest',
    'quicktest.py': script,
    'tests/test_a.py': 'from django.test import TestCase',
  };

  it.each([
    ['runs in CI', ci('coverage run quicktest.py'), ['python quicktest.py']],
    ['is the only way to set Django up', {}, ['python3 quicktest.py']],
    [
      'gives way to a pytest that works',
      { 'requirements.txt': 'django\npytest-django' },
      ['pytest --continue-on-collection-errors'],
    ],
    [
      'also starts a container',
      { 'quicktest.py': `import subprocess\nsubprocess.run(["docker", "run", "db"])\n${script}` },
      [],
    ],
    ['has a test that drives a browser', { 'tests/test_b.py': 'from selenium import webdriver' }, []],
  ])('%s', async (_, files, expected) => {
    expect(await runs({ ...project, ...files })).toEqual(expected);
  });
});

it("does not ask for CI's version of Python", async () => {
  expect(await runs({ 'pyproject.toml': '', ...ci('python3.11 -m flake8 shop') })).toEqual(['python3 -m flake8 shop']);
});

const rest = '--continue-on-collection-errors';
const tested = { 'requirements.txt': 'pytest-cov', 'tests/test_a.py': '' };

describe("CI's threshold for coverage", () => {
  const strict = ci('pytest --cov shop --cov-report=xml --cov-fail-under 90');
  const kept = `pytest --cov=shop --cov-fail-under=90 --cov-report= ${rest}`;
  const inSettings = { '.coveragerc': '[report]\nfail_under = 90' };
  const always = { 'pytest.ini': '[pytest]\naddopts = --cov=shop --cov-fail-under=90' };
  const browser = { 'tests/test_b.py': 'from selenium import webdriver' };

  it.each([
    ['a flag', strict, kept],
    ['the settings', { ...inSettings, ...ci('pytest --cov=shop') }, kept],
    ['a report', ci('pytest --cov=shop', 'coverage report --fail-under=90'), kept],
    [
      'coverage run',
      { ...inSettings, ...ci('coverage run --source=shop -m pytest', 'coverage report') },
      `python -m ${kept}`,
    ],
    ['a second job', workflow({ a: ['pytest'], b: ['pytest --cov=shop --cov-fail-under=90'] }), kept],
    ['a target that does not measure', { ...strict, Makefile: 'test:\n\tpytest' }, kept],
    ['addopts', { ...always, ...ci('pytest') }, `pytest ${rest}`],
    ['nothing that measures', { ...inSettings, ...ci('pytest') }, `pytest ${rest}`],
    ['no threshold', ci('pytest --cov=shop', 'coverage report'), `pytest ${rest}`],
  ])('with %s', async (_, files, run) => {
    const found = await runsOf({ ...tested, ...files });
    expect(found.runs).toEqual([run]);
    expect(found.notes).not.toContain('threshold');
  });

  it.each([
    ['does not declare pytest-cov', { ...strict, 'requirements.txt': 'pytest' }, 'pytest'],
    ['may not reach it', { ...strict, ...browser }, 'pytest --ignore=tests/test_b.py'],
    ['may not reach it', { ...always, ...browser, ...ci('pytest') }, 'pytest --ignore=tests/test_b.py --no-cov'],
  ])('goes with a note: %s', async (why, files, run) => {
    const found = await runsOf({ ...tested, ...files });
    expect(found.runs).toEqual([`${run} ${rest}`]);
    expect(found.notes).toContain(why);
  });

  it('goes if git would see what it writes', async () => {
    const { checks, notes } = await detectProject(scratch({ files: { ...tested, ...strict } }).root, process.env);
    expect(checks.map(({ run }) => run)).toEqual([`pytest ${rest}`]);
    expect(notes.join()).toContain('git does not ignore .coverage');
  });
});

describe("Python's steps of CI", () => {
  it.each([
    ['a flag that stops early, among others', ci('py.test -xv'), [`py.test -v ${rest}`]],
    ['a check of the syntax', ci('python -m compileall -q .'), ['python -m compileall -x venv -q .', `pytest ${rest}`]],
    ['a formatter with a short flag', ci('yapf -d -r .', 'autopep8 -i -r .'), ['yapf -d -r .', `pytest ${rest}`]],
    ['new recordings', ci('pytest --record-mode=rewrite'), [`pytest ${rest}`]],
    [
      'the oldest versions',
      { 'uv.lock': '', ...ci('uv run --resolution lowest-direct pytest') },
      [`uv run --frozen pytest ${rest}`],
    ],
    ['two lockfiles', { 'uv.lock': '', 'poetry.lock': '', ...ci('poetry run pytest') }, [`poetry run pytest ${rest}`]],
    [
      "Pipenv's scripts",
      {
        Pipfile: '[scripts]\ntest = "pytest -q"\nlint = "pip install flake8"',
        ...ci('pipenv run lint', 'pipenv run test'),
      },
      ['pipenv run test'],
    ],
    [
      'a tuple without brackets in a noxfile',
      {
        'requirements.txt': 'pylint',
        'noxfile.py': 'PATHS = "a", "b"\n@nox.session\ndef lint(s):\n  s.run("pylint", *PATHS, *s.posargs)',
        ...ci('nox -s lint'),
      },
      ['pylint a b', `pytest ${rest}`],
    ],
    [
      'a target that rewrites old data of coverage',
      { '.coverage': '', Makefile: 'test:\n\tpytest --cov' },
      [`pytest ${rest}`],
    ],
    [
      'settings that rewrite an old report',
      { 'coverage.xml': '', 'pytest.ini': '[pytest]\naddopts = --cov --cov-report=xml' },
      [`pytest --no-cov ${rest}`],
    ],
    ["CI's own folders", ci('pytest --rootdir=/home/ci --basetemp=/data'), [`pytest ${rest}`]],
    [
      'a check of the lockfile',
      { 'uv.lock': '', ...ci('uv lock', 'uv lock --locked') },
      ['uv lock --locked', `uv run --frozen pytest ${rest}`],
    ],
    [
      'a private task',
      {
        'poetry.lock': '',
        'pyproject.toml':
          '[tool.poe.tasks]\n_a = "flake8 a"\nb = "pylint b"\nlint = ["_a", "b"]\nall = ["lint", "fix"]\nfix = "pip install x"',
        ...ci('poe all'),
      },
      ['poetry run flake8 a', 'poetry run poe b', `poetry run pytest ${rest}`],
    ],
    [
      'a module of the project that checks',
      {
        'src/shop/schema.py': 'print("--check")',
        'src/shop/seed.py': '',
        ...ci('python -m shop.schema --check', 'python -m shop.seed'),
      },
      ['python -m shop.schema --check', `pytest ${rest}`],
    ],
    ['shards', ci('pytest --splits 2 --group 1', 'pytest --splits 2 --group 2'), [`pytest ${rest}`]],
    [
      "tox's name for the interpreter",
      {
        'requirements.txt': 'pylint',
        'tox.ini': '[testenv:lint]\ncommands = {basepython} -m pylint shop',
        ...ci('tox -e lint'),
      },
      ['pylint shop', `pytest ${rest}`],
    ],
  ])('%s', async (_, files, expected) => {
    expect(await runs({ ...tested, ...files })).toEqual(expected);
  });

  it('sees a project with settings for its tests below one with only a linter', async () => {
    const files = { 'pyproject.toml': '[tool.ruff]', 'api/requirements.txt': 'mypy', 'api/pytest.ini': '' };
    expect(await runs(files)).toContain('mypy .');
  });
});

describe('a runner that cannot leave tests out', () => {
  const project = {
    'requirements.txt': 'attrs',
    'a/__init__.py': '',
    'a/tests.py': 'import unittest',
    'b/__init__.py': '',
    'b/test_one.py': 'import unittest',
    'b/test_page.py': 'import selenium',
    'loose/test_script.py': '',
  };

  it.each([
    [
      'python manage.py test --settings a.ci --parallel',
      'python manage.py test --noinput a b.test_one --settings a.ci --parallel',
    ],
    ['python manage.py test b', 'python manage.py test --noinput b.test_one'],
    ['python -m unittest discover -v', 'python -m unittest -v a.tests b.test_one'],
  ])('lists those that stay: %s', async (step, run) => {
    const found = await runsOf({ ...project, ...ci(step) });
    expect(found.runs).toEqual([run]);
    expect(found.notes).toContain('Add new apps');
  });

  it('is judged only by the modules that it names', async () => {
    expect(await runs({ ...project, ...ci('python -m unittest b.test_one.One') })).toEqual([
      'python -m unittest b.test_one.One',
    ]);
  });

  it('is judged by the files that its pattern names', async () => {
    const files = { 'requirements.txt': '', 'check_page.py': 'import selenium' };
    expect(await runs({ ...files, ...ci("python -m unittest discover -p 'check_*.py'") })).toEqual([]);
  });
});

it("judges the files that pytest's settings name as tests", async () => {
  const files = {
    ...tested,
    'pytest.ini': '[pytest]\npython_files = tests.py test_*.py',
    'shop/tests.py': 'import selenium',
  };
  expect(await runs(files)).toEqual([`pytest --ignore=shop/tests.py ${rest}`]);
});

it('takes both hooks with the same id', async () => {
  const hooks = [
    { id: 'flake8', files: '^shop/' },
    { id: 'flake8', files: '^tools/', args: ['--ignore=E1'] },
  ];
  const files = { 'requirements.txt': 'flake8', 'shop/a.py': '', 'tools/b.py': '', ...ci('pre-commit run -a') };
  const found = await runs({ ...files, '.pre-commit-config.yaml': { repos: [{ repo: 'x', hooks }] } });
  expect(found).toEqual(['flake8 shop', 'flake8 --ignore=E1 tools']);
});

describe('what a Python check needs and leaves behind', () => {
  it.each([
    ['[dependency-groups]\nlint = ["ruff>=1"]', '--group lint '],
    ['[project.optional-dependencies]\ndev = ["ruff"]', '--extra dev '],
    ['[dependency-groups]\nlint = ["ruff"]\ndev = [{ include-group = "lint" }]', ''],
    ['[dependency-groups]\nlint = ["ruff"]\n[tool.uv]\ndefault-groups = "all"', ''],
  ])('asks uv for a tool in %j', async (manifest, flag) => {
    const { runs } = await runsOf({ 'pyproject.toml': manifest, 'uv.lock': '', 'a.py': '' });
    expect(runs).toEqual([`uv run --frozen ${flag}ruff check --no-fix`]);
  });

  it.each([
    ['python -m xdoctest a', 'python -m xdoctest a'],
    ['pixi run tests -v --html=a.html --self-contained-html --cov-report=xml', 'pixi run --frozen tests -v'],
  ])('takes `%s`', async (step, run) => {
    const files = { 'pyproject.toml': '', 'pixi.toml': '[tasks]\ntests = "pytest"', 'a.py': '', ...ci(step) };
    expect((await runsOf(files)).runs).toContain(run);
  });
});
