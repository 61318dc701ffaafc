import type { Catalog, HazardInSettings } from '../choosing/catalog.ts';
import { withBoth } from '../choosing/suites/judge.ts';
import type { Unfitness } from '../choosing/suites/signs.ts';
import { valuesOfFlag } from '../scripts.ts';
import { tableAt, tomlTable } from '../tables.ts';
import { rewritesCoverage } from './coverage.ts';
import { manifests, virtualEnvironments } from './index.ts';
import { runsMarkedTests } from './markers.ts';
import { doesMoreThanTest, runnerScript } from './runner-scripts.ts';
import { linesBehind, sessionCommands } from './sessions.ts';
import { readSettings } from './settings.ts';
import { suite } from './suite.ts';

const reportOnly = { add: '--check' };

const needsMoreOfDjango: HazardInSettings = ({ words }) => {
  if (words.includes('--deploy')) return { why: 'needs the settings of production' };
  return words.some((word) => word.startsWith('--database')) ? { why: 'reads the database' } : undefined;
};

const cannotFail: HazardInSettings = ({ words }) =>
  words.includes('--exit-zero') || /^(?:black|blue|pyink|isort)(?!.* (?:--check|-c\b)) .*--diff/.test(words.join(' '))
    ? { why: 'cannot fail' }
    : undefined;

const fixesBySettings: HazardInSettings = ({ words }, files) => {
  if (!/^ruff (?!format)(?!.*--(?:no-fix|diff)\b)/.test(words.join(' '))) return undefined;
  const [named] = valuesOfFlag(words, /^--config$/);
  const file = files.find(...(named ? [named] : []), '.ruff.toml', 'ruff.toml', 'pyproject.toml');
  const settings = tomlTable(file && files.read(file));
  return (settings.fix ?? tableAt(settings, 'tool', 'ruff').fix) === true ? { why: 'rewrites files' } : undefined;
};

/** These load the project's packages, so they have to be installed among them. CI or a task may add them there. */
const isNotLocked: HazardInSettings = ({ words: [program = ''], launcher = '' }, files) => {
  if (!/^(?:pytest|mypy|pyright)$/.test(program) || /--with|uvx|tool run|pipx/.test(launcher)) return undefined;
  const lockfile = files.find('uv.lock', 'poetry.lock', 'pdm.lock', 'pixi.lock');
  const locked = lockfile ? files.read(lockfile) : '';
  const isAbsent =
    /^[ -]*name(?: =|:) /m.test(locked) &&
    !new RegExp(`(?:name = "|name: |/)${program}(?:"|$|-\\d)`, 'm').test(locked) &&
    !readSettings(files).requires(program) &&
    !files.automation().includes(program) &&
    !files.find(
      ...virtualEnvironments.flatMap((each) => [`${each}/bin/${program}`, `${each}/Scripts/${program}.exe`]),
    ) &&
    !(program !== 'pytest' && files.hasProgram(program));
  return isAbsent ? { why: `needs ${program}, which ${lockfile} does not have` } : undefined;
};

/** A workflow from a template may have a step for each language. Settings, flags and plug-ins make tests of other files too. */
const findsNoTests: HazardInSettings = ({ words: [program, ...args], mayRunElsewhere }, files) => {
  if (
    program !== 'pytest' ||
    mayRunElsewhere ||
    args.some((word) => /^--(?:doctest|nb|pyargs)|\$|\.py|\.\./.test(word))
  )
    return undefined;
  const folders = args.filter((word) => /^\w/.test(word) && files.find(word));
  const paths = folders.flatMap((folder) => files.below(folder.replace(/\/$/, '')).paths());
  const isEmpty = paths.length > 0 && !paths.some((path) => /\.(?:py|ipynb)$/.test(path));
  return isEmpty && !files.find(...manifests, 'pytest.ini', 'conftest.py') ? { why: 'would find no tests' } : undefined;
};

const hazardsInSettings = [
  findsNoTests,
  cannotFail,
  fixesBySettings,
  isNotLocked,
  needsMoreOfDjango,
  doesMoreThanTest,
  runsMarkedTests,
  rewritesCoverage,
];

/** Their names, with the subcommand that only reports. */
const linters = [
  'flake8p?|pflake8|flakeheaven lint|pylint|pyflakes|pycodestyle|pylama|prospector|refurb|fixit lint|cython-lint',
  'pydocstyle|pydoclint|darglint2?|interrogate|docsig|docstr-coverage|numpydoc lint',
  'lint-imports|deptry|tach check|fawltydeps|creosote|pip-(?:missing|extra)-reqs|vulture|slotscheck|bandit',
  'xenon|complexipy|lizard|tryceratops|vermin',
  'doc8|rstcheck|rst-lint|sphinx-lint|pymarkdown(?:lnt)?(?= .*\\bscan\\b)|sqlfluff lint|curlylint|j2lint|validate-pyproject',
  'codespell(?!.* (?:-w|--write-changes))|djlint(?!.* --reformat)',
].join('|');

const testRunners = [
  String.raw`py\.?test|unittest|nose2|nosetests|green`,
  String.raw`(?:(?:python[\d.]* \S*)?manage\.py|django(?:-admin)?) test`,
  String.raw`(?:python[\d.]* )?${runnerScript}`,
].join('|');

/** With `-p`, mypy reads one package, whichever paths another run names. */
const overPaths = /^(?!.* (?:-p|--package)[= ])/;

export const catalog: Catalog = {
  suite,
  // Others, such as pylint, also take the name of an installed package.
  needs: { paths: /^(?:bandit|flake8|black|isort|ruff (?:check|format)|mypy|pyright|pytest) / },
  manifests: suite.database?.manifests,
  helpers: [
    /^coverage (?:report|combine|erase|xml|html|json|lcov)\b/,
    // It prints figures, and never fails.
    /^radon (?:cc|mi|raw|hal)\b/,
    /^(?:twine|pip) check\b/,
  ],
  // uvx and pipx only fill their own cache, which is fine for a known checker that the project starts that way.
  downloadsItself: ({ words, launcher = '', folder }, root) =>
    /^(?:uvx|uv tool run|pipx run) /.test(launcher) &&
    !catalog.tools.some(({ match }) => match.test(words.join(' '))) &&
    !readSettings(root.below(folder)).requires(words[0] ?? ''),
  hazardInSettings: (command, files) =>
    hazardsInSettings
      .flatMap((find) => find(command, files) ?? [])
      .reduceRight<Unfitness | undefined>((rest, each) => (rest ? withBoth(each, rest) : each), undefined),
  commandsInSettings: sessionCommands,
  linesBehind,
  tools: [
    { match: /^(?:[rm]uff|uv) format/, role: 'format', fixing: reportOnly },
    {
      match: /^[rm]uff/,
      role: 'lint',
      // These ask for rules that the settings may lack.
      stricter: [/ --select[= ]/, / --extend-select[= ]/],
      fixing: { drop: /--fix(?:-only)?|--unsafe-fixes|--exit-non-zero-on-fix|--show-fixes/, add: '--no-fix' },
    },
    { match: /^(?:black|isort|blue|pyink|hatch fmt)/, role: 'format', fixing: reportOnly },
    {
      match:
        /^(?:(?:yapf|autopep8|autoflake|docformatter|mdformat|pyproject-fmt|toml-sort|pycln|ssort|docstrfmt|blacken-docs|darker|snakefmt|djhtml|djcss|djjs)(?= .*--(?:check|diff))|(?:yapf|autopep8)(?=.* -d\b)|(?:autoflake|docformatter)(?=.* -c\b)|u(?:sort|fmt) (?:check|diff))/,
      role: 'format',
    },
    { match: /^(?:(?:python[\d.]* \S*)?manage\.py|django-admin) check/, name: 'django-check', role: 'lint' },
    {
      match: /^(?:(?:python[\d.]* \S*)?manage\.py|django-admin) makemigrations(?= .*--check)/,
      name: 'migrations',
      role: 'lint',
    },
    { match: /^djlint(?=.* --check)(?!.* --(?:lint|reformat))/, name: 'djlint format', role: 'format' },
    { match: new RegExp(`^(?:${linters})`), role: 'lint' },
    {
      match: /^(?:(?:uv|poetry|pdm) lock(?=.* --(?:check|locked)(?: |$))|poetry check)/,
      name: 'lockfile',
      role: 'check',
    },
    // With -b, the compiled files would lie beside the sources.
    { match: /^(?:compileall(?!.* -b)|py_compile)/, role: 'lint' },
    { match: /^mypy(?!\.)/, role: 'types', stricter: [overPaths, / --strict(?: |$)/, / --check-untyped-defs/] },
    {
      match:
        /^(?:(?:based)?pyright|ty(?= check)|pyre(?:fly)?(?= check)|pytype|zuban(?= check)|mypy\.stubtest|stubtest)/,
      role: 'types',
    },
    { match: /^x?doctest/, role: 'test' },
    {
      match: new RegExp(`^(?:${testRunners})`),
      name: 'pytest',
      stricter: [/ -m .*\bnot /, / -k .*\bnot /, / --(?:ignore|deselect)/],
      role: 'test',
    },
  ],
  hazards: {
    'watches for changes': [/^(?:ptw|pytest-watch|watchfiles)\b/],
    'starts a server': [/^(?:uvicorn|gunicorn|http\.server|flask run|mkdocs serve)\b|manage\.py runserver/],
    'rewrites files': [
      /^(?:(?:[rm]uff|uv) format|hatch fmt|black|blue|pyink|isort|mdformat|pyproject-fmt|yapf|autopep8|autoflake|pyupgrade|docformatter|djhtml|djcss|djjs)\b(?!.* (?:--check|--diff|-c)\b)(?!(?<=yapf|autopep8).* -d\b)/,
      /^[rm]uff .*--(?:fix-only|add-noqa)(?: |$)/,
      /^pytest .*--(?:snapshot-update|inline-snapshot[= ]\S*(?:fix|create|update|review)|force-regen|regen-all|(?:vcr-record|record-mode)[= ](?:all|rewrite|new_episodes))/,
      /^pre_commit run\b/,
    ],
    // tox and nox build an environment for each Python version first.
    'installs or downloads something': [
      /^(?:pip3?|pipx|uv(?: pip| tool)?|poetry|pdm|pipenv|conda) (?:install|sync|lock|update|add|venv)\b(?!(?<!sync).*--check)(?!(?<=uv lock).* --locked)/,
      /^(?:tox|nox|riot|venv|virtualenv|maturin develop|pixi install|hatch (?:test|env create))(?: |$)/,
    ],
    'packages an application': [/^(?:(?:maturin|uv|poetry|pdm|hatch|flit) build|cibuildwheel|pyinstaller)(?: |$)/],
  },
  equivalents: {
    ruff: 'ruff [check]',
    'psf/black': 'black [.]',
    isort: 'isort --check [.]',
    'pre-commit/action': 'pre-commit run [--all-files]',
    'j178/prek-action': 'prek run [--all-files]',
    'validate-pyproject': 'validate-pyproject pyproject.toml',
    'pyproject-fmt': 'pyproject-fmt --check pyproject.toml',
    flake8: 'flake8',
    pyright: 'pyright',
  },
};
