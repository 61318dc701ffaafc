import type { Catalog } from '../choosing/catalog.ts';
import { runsMarkedTests } from './markers.ts';
import { sessionCommands } from './sessions.ts';
import { readSettings } from './settings.ts';
import { suite } from './suite.ts';

const reportOnly = { add: '--check' };

export const catalog: Catalog = {
  suite,
  manifests: suite.database?.manifests,
  helpers: [
    /^coverage (?:report|combine|erase|xml|html|json|lcov)\b/,
    /^(?:compileall|py_compile|(?:poetry|twine|pip) check)\b/,
  ],
  downloadsItself: ({ words: [program = ''], launcher = '', folder }, root) =>
    /^(?:uvx|pipx run) /.test(launcher) && !readSettings(root.below(folder)).requires(program),
  hazardInSettings: runsMarkedTests,
  commandsInSettings: sessionCommands,
  tools: [
    { match: /^ruff format/, role: 'format', fixing: reportOnly },
    {
      match: /^ruff/,
      role: 'lint',
      fixing: { drop: /--fix(?:-only)?|--unsafe-fixes|--exit-non-zero-on-fix|--show-fixes/ },
    },
    { match: /^(?:black|isort)/, role: 'format', fixing: reportOnly },
    {
      match:
        /^(?:flake8|pylint|pyflakes|pycodestyle|pydocstyle|bandit|lint-imports|deptry|vulture|pydoclint|interrogate|refurb|slotscheck|sqlfluff lint|fixit lint|tach check|pylama|prospector|xenon|darglint|codespell(?!.* (?:-w|--write-changes))|djlint(?!.* --reformat)|cython-lint|doc8|rstcheck|sphinx-lint|numpydoc lint|validate-pyproject)/,
      role: 'lint',
    },
    {
      match:
        /^(?:mypy|(?:based)?pyright|ty(?= check)|pyre(?:fly)?(?= check)|pytype|zuban(?= check)|mypy\.stubtest|stubtest)/,
      role: 'types',
    },
    {
      match: /^(?:py\.?test|unittest|nose2|nosetests|green|(?:python[\d.]* \S*)?manage\.py test)/,
      name: 'pytest',
      stricter: [/ -m .*\bnot /, / --(?:ignore|deselect)/],
      role: 'test',
    },
  ],
  hazards: {
    'watches for changes': [/^(?:ptw|pytest-watch|watchfiles)\b/],
    'starts a server': [/^(?:uvicorn|gunicorn|http\.server|flask run|mkdocs serve)\b|manage\.py runserver/],
    'rewrites files': [
      /^(?:ruff format|black|isort|yapf|autopep8|autoflake|pyupgrade|docformatter)\b(?!.* (?:--check|--diff|-c)\b)/,
      /^pytest .*--(?:snapshot-update|inline-snapshot=(?:fix|create|update))/,
      /^pre_commit run\b/,
    ],
    // tox and nox build an environment for each Python version first.
    'installs or downloads something': [
      /^(?:pip3?|pipx|uv(?: pip| tool)?|poetry|pdm|pipenv|conda) (?:install|sync|lock|update|add|venv)\b(?!.*--check)/,
      /^(?:tox|nox|venv|virtualenv)(?: |$)/,
    ],
  },
  equivalents: {
    ruff: 'ruff check [.]',
    'ruff-check': 'ruff check [.]',
    'ruff-format': 'ruff format --check [.]',
    black: 'black --check [.]',
    isort: 'isort --check [.]',
    flake8: 'flake8',
    'astral-sh/ruff-action': 'ruff [check]',
    'chartboost/ruff-action': 'ruff [check]',
    'psf/black': 'black --check [.]',
    'isort/isort-action': 'isort --check [.]',
    'jakebailey/pyright-action': 'pyright',
  },
};
