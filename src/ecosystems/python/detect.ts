import type { Detect, DetectedCheck, Formatter } from '../detection.ts';
import type { ProjectFiles } from '../project-files.ts';
import { pythonEnvironment } from './environment.ts';
import { manifests } from './index.ts';

const TEST_FOLDERS = ['tests', 'test', '.'];

export const detect: Detect = (files) => {
  if (!files.find(...manifests)) return undefined;
  const requirements = [
    ...files.list('.').filter((name) => /requirements.*\.txt$/.test(name)),
    ...files.list('requirements').map((name) => `requirements/${name}`),
  ].filter((name) => /^[\w./-]+\.txt$/.test(name));
  const declared = files.read(...manifests, ...requirements, 'tox.ini').replace(/^\s*#.*/gm, '');
  const uses = (tool: string, ...settings: string[]) =>
    Boolean(files.find(...settings)) || new RegExp(`(?<![\\w-])${tool}\\b`).test(declared);

  const commands: [name: string, command: string][] = [];
  const ruff = uses('ruff', 'ruff.toml', '.ruff.toml');
  // --no-fix overrides `fix = true` in the project's settings.
  if (ruff) commands.push(['lint', 'ruff check --no-fix']);
  else if (uses('flake8', '.flake8')) commands.push(['lint', 'flake8 --extend-exclude .venv,venv']);

  const ruffSettings = declared + files.read('ruff.toml', '.ruff.toml') + files.automation();
  const ruffFormats = ruff && /ruff[ .-]format|^\[format\]/m.test(ruffSettings);
  const formatter = ruffFormats ? 'ruff format' : uses('black') ? 'black' : undefined;
  if (formatter) commands.push(['format', `${formatter} --check .`]);

  if (uses('mypy', 'mypy.ini', '.mypy.ini')) commands.push(['types', `mypy${mypyTargets(files)}`]);
  else if (uses('pyright', 'pyrightconfig.json')) commands.push(['types', 'pyright']);

  const tests = testCommand(files, uses('pytest', 'pytest.ini', 'conftest.py', 'tests/conftest.py'));
  if (tests) commands.push(['test', tests]);

  const programs = commands.map(([, command]) => command.split(' ')[0] ?? '');
  const tools = [...new Set(programs)].filter((program) => !program.startsWith('python'));
  const { label, runner, setup } = pythonEnvironment(files, requirements, tools);
  return {
    label,
    checks: commands.map(([name, command]): DetectedCheck => ({ name, run: runner + command, heavy: name === 'test' })),
    formatter: formatter ? formatterFor(formatter, runner) : undefined,
    notes: (runner ? [runner.split(' ')[0] ?? ''] : tools)
      .filter((program) => !files.hasProgram(program))
      .map(
        (program) => `${program} is neither on PATH nor in .venv. Install it, or the checks that need it cannot run.`,
      ),
    setup,
  };
};

function formatterFor(command: string, runner: string): Formatter {
  // Without --force-exclude, Ruff formats a file given by name even if its settings exclude it.
  const flags = command === 'black' ? '--quiet' : '--force-exclude';
  return { name: command, extensions: ['py', 'pyi'], format: `${runner}${command} ${flags} {file}` };
}

function mypyTargets(files: ProjectFiles): string {
  const settings = `${files.read('mypy.ini', '.mypy.ini', 'pyproject.toml', 'setup.cfg')}\n[`;
  const section = /^\[(?:tool\.)?mypy\]([\s\S]*?)^\[/m.exec(settings)?.[1] ?? '';
  if (/^(?:files|packages|modules)\s*=/m.test(section)) return '';
  if (files.find('src')) return ' src';
  const packages = files
    .list('.')
    .filter((name) => /^\w+$/.test(name) && !TEST_FOLDERS.includes(name) && files.find(`${name}/__init__.py`));
  return ` ${packages.join(' ') || '.'}`;
}

function testCommand(files: ProjectFiles, usesPytest: boolean): string | undefined {
  const program = files.find('.venv', 'venv') || process.platform === 'win32' ? 'python' : 'python3';
  if (!usesPytest && files.find('manage.py')) return `${program} manage.py test --noinput`;
  const testsIn = (folder: string) => files.list(folder).filter((name) => /^test.*\.py$|_test\.py$/.test(name));
  const folder = TEST_FOLDERS.find((name) => testsIn(name).length > 0);
  if (!usesPytest) {
    if (!folder) return undefined;
    const sample = files.read(`${folder}/${testsIn(folder)[0]}`);
    if (/\bunittest\b/.test(sample) && !sample.includes('pytest'))
      return `${program} -m unittest discover -s ${folder}`;
  }
  // One broken test file, or -x in the settings, would otherwise hide every other failure.
  const stopsEarly = /^addopts.*(?:[\s"']-x|--exitfirst|--maxfail)/m.test(
    files.read('pyproject.toml', 'pytest.ini', 'setup.cfg', 'tox.ini'),
  );
  return `pytest --continue-on-collection-errors${stopsEarly ? ' --maxfail=0' : ''}`;
}
