import { foldersAbove } from '../../platform/paths.ts';
import type { CiLine } from '../choosing/automation/jobs.ts';
import type { Chooser, Chosen } from '../choosing/chooser.ts';
import type { WorkflowStep } from '../detection.ts';
import type { ProjectFiles } from '../project-files.ts';
import { tableAt, textsIn, tomlTable } from '../tables.ts';
import { type PythonSettings, packageIn } from './settings.ts';

interface PythonEnvironment {
  label: string;
  /** Goes before a command so that it runs in the project's environment. */
  runner: string;
  setup: WorkflowStep[];
}

const MANAGERS = [
  { lockfile: 'poetry.lock', name: 'poetry', install: 'poetry install --all-extras' },
  { lockfile: 'pdm.lock', name: 'pdm', install: 'pdm install' },
  { lockfile: 'Pipfile.lock', name: 'pipenv', install: 'pipenv install --dev' },
];

/** Whether CI works through Hatch, whose default environment has all these tools. */
function isInHatch(files: ProjectFiles, settings: PythonSettings, tools: string[]): boolean {
  const packages = textsIn(tableAt(settings.of('hatch'), 'envs', 'default').dependencies).map(packageIn);
  return (
    /\bhatch (?:run|test)\b/.test(files.automation()) &&
    packages.length > 0 &&
    tools.every((tool) => packages.includes(tool))
  );
}

export function pythonEnvironment(files: ProjectFiles, settings: PythonSettings, tools: string[]): PythonEnvironment {
  const isInCi = (name: string): boolean => new RegExp(`\\b${name} (?:run|install|sync)\\b`).test(files.automation());
  // Of two lockfiles, one is left over.
  const prefersOther = !isInCi('uv') && MANAGERS.some(({ lockfile, name }) => files.find(lockfile) && isInCi(name));
  // The members of a uv workspace share the lockfile above them.
  if (!prefersOther && foldersAbove(files.folder).some((_, up) => files.find(`${'../'.repeat(up)}uv.lock`))) {
    return {
      label: 'Python (uv)',
      // --frozen keeps uv from rewriting its lockfile.
      runner: 'uv run --frozen ',
      setup: [{ uses: 'astral-sh/setup-uv@v7' }, { run: 'uv sync --locked --all-extras' }],
    };
  }

  const version: Record<string, string> = files.find('.python-version')
    ? { 'python-version-file': `${files.prefix}.python-version` }
    : { 'python-version': '3.x' };
  const interpreter = { uses: 'actions/setup-python@v6', with: version };
  // Libraries often keep their lockfile out of git.
  const manager =
    MANAGERS.find(({ lockfile }) => files.find(lockfile)) ??
    MANAGERS.find(({ name }) => isInCi(name) && files.find('pyproject.toml', 'Pipfile'));
  if (manager) {
    const { name, install } = manager;
    const setup = [interpreter, { run: `pipx install ${name}` }, { run: install }];
    return { label: `Python (${name})`, runner: `${name} run `, setup };
  }

  if (isInHatch(files, settings, tools))
    return { label: 'Python (hatch)', runner: 'hatch run ', setup: [interpreter, { run: 'pipx install hatch' }] };

  const wanted = [...settings.requirements.map((file) => `-r ${file}`), ...ownPackage(files), ...tools];
  const install = wanted.length > 0 ? [{ run: `python -m pip install ${wanted.join(' ')}` }] : [];
  return { label: 'Python', runner: '', setup: [interpreter, ...install] };
}

function ownPackage(files: ProjectFiles): string[] {
  const manifest = files.read('pyproject.toml');
  if (!files.find('setup.py') && !/^\[(?:project|build-system)\]/m.test(manifest)) return [];
  const extras = /^\[project\.optional-dependencies\]([\s\S]*?)^\[/m.exec(`${manifest}\n[`)?.[1] ?? '';
  const forDevelopment = extras.match(/^(?:dev|tests?|testing|lint|typing)(?=\s*=)/gm);
  return [forDevelopment ? `-e ".[${forDevelopment.join(',')}]"` : '-e .'];
}

const choosesPackages = /(?<= )--(?:(?:no-)?(?:extra|group)[= ][\w.-]+|all-(?:extras|groups|packages))(?= |$)/g;

/** pip only warns of an extra that the project lacks, while uv refuses it. */
function flagsOfInstall(line: string, manifest: string): string[] | undefined {
  if (/^uv sync\b/.test(line)) return line.match(choosesPackages)?.map((flag) => flag.replace('=', ' ')) ?? [];
  const declared = tableAt(tomlTable(manifest), 'project', 'optional-dependencies');
  return /^(?:uv )?pip3? install.* \.\/?\[([\w, -]+)\]/
    .exec(line)?.[1]
    ?.split(/, */)
    .flatMap((name) => (name in declared ? `--extra ${name}` : []));
}

/** The extras and groups that CI installs ahead of a program of the project, or of a tool that imports its code. */
export function syncedInCi({ commands, tools }: Chosen, chooser: Chooser, manifest: string): string[] {
  const loadsCode =
    tools.length === 0 || tools.some(({ role, name }) => role === 'test' || role === 'types' || name === 'pylint');
  const [own] = commands;
  if (!own || !loadsCode) return [];
  const lines: CiLine[] = chooser.required;
  const startsTool = (line: CiLine): boolean =>
    chooser.commandsOf(line).some(({ words, folder }) => folder === own.folder && words[0] === own.words[0]);
  const isSame = (line: CiLine): boolean =>
    chooser.commandsOf(line).some(({ words, folder }) => folder === own.folder && `${words}` === `${own.words}`);
  const step = lines.find(isSame) ?? lines.find(startsTool);
  if (!step?.job) return [];
  const installs = lines
    .slice(0, lines.indexOf(step))
    .filter(({ job }) => job === step.job)
    .flatMap((line) => chooser.commandsOf(line))
    .map(({ words, folder }) => (folder === own.folder ? flagsOfInstall(words.join(' '), manifest) : undefined));
  return installs.findLast(Boolean) ?? [];
}

/** A run that chooses its packages in another way is left as it is. uv refuses `--extra` beside `--all-extras`. */
export const withUvFlags = (command: string, flags: string[] = []): string =>
  command.replace(/(?<=\buv run --frozen)(?: --(?:extra|group) [\w.-]+)*(?= \w)/, (own) =>
    [...new Set([...(own.match(choosesPackages) ?? []), ...flags])]
      .filter((flag) => !(flag.startsWith('--extra') && flags.includes('--all-extras')))
      .filter((flag) => !(flag.startsWith('--group') && flags.includes('--all-groups')))
      .filter((flag) => flag !== '--group dev' || own.includes(flag))
      .map((flag) => ` ${flag}`)
      .join(''),
  );
