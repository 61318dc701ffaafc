import type { Catalog, HazardInSettings } from '../choosing/catalog.ts';
import { runsMarkedTests } from './markers.ts';
import { linesBehind, sessionCommands } from './sessions.ts';
import { readSettings } from './settings.ts';
import { suite } from './suite.ts';

const reportOnly = { add: '--check' };

const needsMoreOfDjango: HazardInSettings = ({ words }) => {
  if (words.includes('--deploy')) return { why: 'needs the settings of production' };
  return words.some((word) => /^(?:makemigrations|--database)/.test(word)) ? { why: 'reads the database' } : undefined;
};

/** With `-p`, mypy reads one package, whichever paths another run names. */
const overPaths = /^(?!.* (?:-p|--package)[= ])/;

export const catalog: Catalog = {
  suite,
  manifests: suite.database?.manifests,
  helpers: [
    /^coverage (?:report|combine|erase|xml|html|json|lcov)\b/,
    /^(?:compileall|py_compile|(?:poetry|twine|pip) check)\b/,
  ],
  // uvx and pipx only fill their own cache, which is fine for a known checker that the project starts that way.
  downloadsItself: ({ words, launcher = '', folder }, root) =>
    /^(?:uvx|uv tool run|pipx run) /.test(launcher) &&
    !catalog.tools.some(({ match }) => match.test(words.join(' '))) &&
    !readSettings(root.below(folder)).requires(words[0] ?? ''),
  hazardInSettings: (command, files) => needsMoreOfDjango(command, files) ?? runsMarkedTests(command, files),
  commandsInSettings: sessionCommands,
  linesBehind,
  tools: [
    { match: /^[rm]uff format/, role: 'format', fixing: reportOnly },
    {
      match: /^[rm]uff/,
      role: 'lint',
      fixing: { drop: /--fix(?:-only)?|--unsafe-fixes|--exit-non-zero-on-fix|--show-fixes/ },
    },
    { match: /^(?:black|isort|blue|pyink|hatch fmt)/, role: 'format', fixing: reportOnly },
    {
      match:
        /^(?:(?:yapf|autopep8|autoflake|docformatter|mdformat|pyproject-fmt)(?= .*--(?:check|diff))|u(?:sort|fmt) (?:check|diff))/,
      role: 'format',
    },
    { match: /^(?:(?:python[\d.]* \S*)?manage\.py|django-admin) check/, name: 'django-check', role: 'lint' },
    {
      match: /^(?:(?:python[\d.]* \S*)?manage\.py|django-admin) makemigrations(?= .*--check)/,
      name: 'migrations',
      role: 'lint',
    },
    {
      match:
        /^(?:flake8|pylint|pyflakes|pycodestyle|pydocstyle|bandit|lint-imports|deptry|vulture|pydoclint|interrogate|refurb|slotscheck|sqlfluff lint|fixit lint|tach check|pylama|prospector|xenon|darglint|codespell(?!.* (?:-w|--write-changes))|djlint(?!.* --reformat)|cython-lint|doc8|rstcheck|sphinx-lint|numpydoc lint|validate-pyproject)/,
      role: 'lint',
    },
    { match: /^mypy(?!\.)/, role: 'types', stricter: [overPaths, / --strict(?: |$)/, / --check-untyped-defs/] },
    {
      match:
        /^(?:(?:based)?pyright|ty(?= check)|pyre(?:fly)?(?= check)|pytype|zuban(?= check)|mypy\.stubtest|stubtest)/,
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
      /^(?:[rm]uff format|hatch fmt|black|blue|pyink|isort|mdformat|pyproject-fmt|yapf|autopep8|autoflake|pyupgrade|docformatter)\b(?!.* (?:--check|--diff|-c)\b)/,
      /^[rm]uff .*--(?:fix-only|add-noqa)(?: |$)/,
      /^pytest .*--(?:snapshot-update|inline-snapshot=(?:fix|create|update))/,
      /^pre_commit run\b/,
    ],
    // tox and nox build an environment for each Python version first.
    'installs or downloads something': [
      /^(?:pip3?|pipx|uv(?: pip| tool)?|poetry|pdm|pipenv|conda) (?:install|sync|lock|update|add|venv)\b(?!.*--check)/,
      /^(?:tox|nox|venv|virtualenv|maturin develop|pixi install|hatch (?:test|env create))(?: |$)/,
    ],
    'packages an application': [/^(?:(?:maturin|uv|poetry|pdm|hatch|flit) build|cibuildwheel|pyinstaller)(?: |$)/],
  },
  equivalents: {
    'astral-sh/ruff-action': 'ruff [check]',
    'chartboost/ruff-action': 'ruff [check]',
    'psf/black': 'black [.]',
    'isort/isort-action': 'isort --check [.]',
    'pre-commit/action': 'pre-commit run [--all-files]',
    'j178/prek-action': 'prek run [--all-files]',
    'py-actions/flake8': 'flake8',
    'jakebailey/pyright-action': 'pyright',
  },
};
