import { chainOf } from '../../effects/commands.ts';
import type { Chosen } from '../choosing/chooser.ts';
import type { Detect, DetectedCheck, Formatter } from '../detection.ts';
import type { ProjectFiles } from '../project-files.ts';
import { withVariables } from '../test-environment.ts';
import { catalog } from './catalog.ts';
import { pythonEnvironment } from './environment.ts';
import { manifests, virtualEnvironments } from './index.ts';
import { type PythonSettings, readSettings } from './settings.ts';

const TEST_FOLDERS = ['tests', 'test', '.'];

/** What is usual for the tools that the project has. Its own commands for them go first. */
function usualChecks(files: ProjectFiles, settings: PythonSettings): DetectedCheck[] {
  const uses = (tool: string, ...names: string[]) =>
    Boolean(settings.requires(tool) || settings.of(tool) || files.find(...names));
  const ruff = uses('ruff', 'ruff.toml', '.ruff.toml');
  const scripts = files.list('scripts').map((name) => `scripts/${name}`);
  const tasks = JSON.stringify(['poe', 'pdm', 'hatch', 'tox', 'taskipy'].map(settings.of));
  const elsewhere =
    `${files.read('ruff.toml', '.ruff.toml', ...scripts)}\n${files.automation()}`.replace(/#.*/g, '') + tasks;
  const ruffFormats = ruff && (settings.of('ruff')?.format || /ruff[ -]format|^\[format\]/m.test(elsewhere));
  const pyright = settings.requires('basedpyright') ? 'basedpyright' : 'pyright';
  const commands = {
    lint: ruff ? 'ruff check' : uses('flake8', '.flake8') && 'flake8',
    format: ruffFormats ? 'ruff format --check .' : uses('black') && 'black --check .',
    isort: settings.requires('isort') && /\bisort .*(?:--check|-c\b)/.test(elsewhere) && 'isort --check .',
    types: uses('mypy', 'mypy.ini', '.mypy.ini')
      ? `mypy${mypyTargets(files, settings)}`
      : uses(pyright, 'pyrightconfig.json') && pyright,
    pyright: uses('mypy') && settings.requires(pyright) && pyright,
    ty: settings.requires('ty') && settings.of('ty') && 'ty check',
    test:
      !hasOnlyUncollected(files, settings) &&
      testCommand(files, uses('pytest', 'pytest.ini', 'conftest.py', 'tests/conftest.py')),
  };
  return Object.entries(commands).flatMap(([name, run]) =>
    run
      ? { name, run, unless: name === 'types' && !settings.of(run.split(' ')[0] ?? '') ? 'tool-or-role' : 'tool' }
      : [],
  );
}

/** Makes a tool report everything and write nothing. */
function reporting(step: string, settings: PythonSettings): string {
  // --no-fix overrides `fix = true` in the project's settings.
  if (/\bruff check\b/.test(step))
    return step.replace(/ --(?:no-fix|output-format[= ]\S+)/g, '').replace('ruff check', 'ruff check --no-fix');
  if (/\bflake8(?: \.)?$/.test(step)) return `${step} --extend-exclude ${virtualEnvironments.join(',')}`;
  if (/\bmypy /.test(step)) return step.replace(/ --(?:[\w-]+-report|junit-xml)[= ]\S+/g, '');
  if (!/(?:^| )pytest(?: |$)/.test(step)) return step;
  // One broken test file, or -x in the settings, would otherwise hide every other failure.
  const stopsEarly = /[\s"']-x|--exitfirst|--maxfail/.test(JSON.stringify(settings.of('pytest') ?? {}));
  const plain = step.replace(
    / (?:--(?:cov-(?:report|config|context|fail-under|precision)|junit-?xml|maxfail)[= ]\S+|--cov-(?:append|branch|reset)|--cov(?:=\S+| [^-]\S*)?|-x|--exitfirst)(?= |$)/g,
    '',
  );
  return `${plain} --continue-on-collection-errors${stopsEarly ? ' --maxfail=0' : ''}`;
}

/** Another version of Python would replace the person's environment, and a plain `uv run` may rewrite the lockfile. */
function inOwnEnvironment(step: string, runner: string): string {
  const [, flags, command] =
    /^uv run((?: (?:(?:-p|--(?:python|extra|(?:only-|no-)?group|with|package)) \S+|-\S+))*)( .*)/.exec(step) ?? [];
  if (flags === undefined) return step;
  const kept = flags.replace(/ (?:-p|--python)[= ]\S+/g, '');
  const freezes = runner.includes('--frozen') && !/--(?:frozen|locked|no-sync)/.test(kept);
  return `uv run${freezes ? ' --frozen' : ''}${kept}${command}`;
}

export const detect: Detect = (files) => {
  if (!files.find(...manifests)) return undefined;
  const settings = readSettings(files);
  const checks = usualChecks(files, settings);
  const tools = [...new Set(checks.map(({ run }) => run.split(' ')[0] ?? ''))].filter(
    (name) => !name.startsWith('python'),
  );
  const { label, runner, setup } = pythonEnvironment(files, settings.requirements, tools);
  const runnerFor = (command: string): string => (settings.isOnlyHook(command.split(' ')[0] ?? '') ? '' : runner);
  const finishStep = (found: string): string => {
    const step = inOwnEnvironment(found, runner);
    // A target's own `uv run` takes no flag from here, and would rewrite the lockfile.
    if (runner.startsWith('uv ') && /^(?:make|just|task|mise) /.test(step))
      return withVariables({ UV_FROZEN: '1' }, step);
    const bare = step.replace(/^uv run (?:--(?:frozen|locked|no-sync) )*(?!-)|^(?:poetry|pdm|pipenv) run /, '');
    const isTool =
      /^(?:python|coverage|(?:(?:ba)?sh |\.\/)?scripts\/)/.test(bare) ||
      catalog.tools.some(({ match }) => match.test(bare));
    // An environment on Windows has no `python3`.
    return reporting(
      isTool ? runnerFor(bare) + (runner ? bare.replace(/^python3 /, 'python ') : bare) : step,
      settings,
    );
  };
  return {
    label,
    checks,
    formatter: (chosen) => formatterFor(chosen, runnerFor, settings),
    notes: (runner ? [runner.split(' ')[0] ?? '', ...tools.filter(settings.isOnlyHook)] : tools)
      .filter((program) => !files.hasProgram(program))
      .map((program) =>
        settings.isOnlyHook(program)
          ? `${program} is only in pre-commit's own environment. Add it to the project's dependencies, or its checks cannot run.`
          : `${program} is neither on PATH nor in .venv. Install it, or the checks that need it cannot run.`,
      ),
    setup,
    covers: (folder) =>
      checks.length > 0 &&
      !files.below(folder).find('uv.lock', 'poetry.lock', 'pdm.lock', 'Pipfile.lock', ...virtualEnvironments),
    finish: (command) => chainOf(command).map(finishStep).join(' && '),
  };
};

/** The formatter that a check asks for, with the options that it has there. */
function formatterFor(
  checks: Chosen[],
  runnerFor: (command: string) => string,
  settings: PythonSettings,
): Formatter | undefined {
  const lines = checks.flatMap(({ commands }) => commands.map(({ words }) => words.join(' ')));
  const line = lines.find((each) => /^(?:ruff format|black)\b/.test(each));
  if (!line) return undefined;
  const name = line.startsWith('ruff') ? 'ruff format' : 'black';
  const style =
    line.match(/ (?:(?:-l|-t|--line-length|--target-version|--config)[= ]?[\w./-]+|-[SC]|--skip-[\w-]+|--preview)/g) ??
    [];
  // Both format a file that is given by name even if the settings exclude it, unless they are forced not to.
  const flags = name === 'black' ? `--quiet${blackExcludes(settings)}` : '--force-exclude';
  return { name, extensions: ['py', 'pyi'], format: `${runnerFor(name)}${name} ${flags}${style.join('')} {file}` };
}

function blackExcludes(settings: PythonSettings): string {
  const patterns = ['exclude', 'extend-exclude', 'extend_exclude', 'force-exclude']
    .flatMap((key) => settings.of('black')?.[key] ?? [])
    .map(String)
    .filter(Boolean)
    // Black reads a pattern of several lines in verbose mode.
    .map((pattern) => (pattern.includes('\n') ? pattern.replace(/(?<!\\)#.*|\s/g, '') : pattern));
  return patterns.length > 0 ? ` --force-exclude "${patterns.join('|').replace(/["`]/g, '.')}"` : '';
}

function mypyTargets(files: ProjectFiles, settings: PythonSettings): string {
  if (['files', 'packages', 'modules'].some((key) => settings.of('mypy')?.[key])) return '';
  if (files.find('src')) return ' src';
  const packages = files
    .list('.')
    .filter((name) => /^\w+$/.test(name) && !TEST_FOLDERS.includes(name) && files.find(`${name}/__init__.py`));
  return ` ${packages.join(' ') || '.'}`;
}

/** The folder of tests holds only files that no runner finds by their names, so that a run would fail for lack of tests. */
function hasOnlyUncollected(files: ProjectFiles, settings: PythonSettings): boolean {
  const options = JSON.stringify(settings.of('pytest') ?? {}) + files.read('pytest.ini');
  const sources = files.paths().filter((path) => /(?<!conftest|__init__)\.py$/.test(path));
  return (
    !/python_files|doctest/.test(options) &&
    sources.some((path) => /^tests?\//.test(path)) &&
    !sources.some((path) => /(?:^|\/)(?:run)?test[^/]*$|_test\.py$/.test(path))
  );
}

function testCommand(files: ProjectFiles, usesPytest: boolean): string | undefined {
  if (usesPytest) return 'pytest';
  const program = files.find(...virtualEnvironments) ? 'python' : 'python3';
  if (files.find('manage.py')) return `${program} manage.py test --noinput`;
  if (files.find('runtests.py')) return `${program} runtests.py`;
  const testsIn = (folder: string) => files.list(folder).filter((name) => /^test.*\.py$|_test\.py$/.test(name));
  const folder = TEST_FOLDERS.find((name) => testsIn(name).length > 0);
  if (!folder) return undefined;
  const sample = files.read(`${folder}/${testsIn(folder)[0]}`);
  return /\bunittest\b/.test(sample) && !sample.includes('pytest')
    ? `${program} -m unittest discover -s ${folder}`
    : 'pytest';
}
