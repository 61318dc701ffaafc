/** A Python environment outside the project serves a copy and the working tree alike, so a copy is not on its own. */
import { spawnSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { findProgram } from '../../exec/find-program.ts';
import { pathFolders } from '../../platform/environment.ts';
import { isInside } from '../../platform/paths.ts';
import { readText } from '../../platform/text.ts';
import type { OutsideState } from '../copying.ts';
import { namesIn } from '../folder-listing.ts';
import { isAnalyser } from '../scripts.ts';
import { editablePointer, sitePackages, virtualEnvironments } from './index.ts';

const importsCode = /^(?:python[\d.]*|pytest|unittest|mypy|pyright|basedpyright|pylint|ty|coverage|tox|nox)$/;
const installs = /^(?:pip[\d.]*|uv pip|poetry|pdm|pipenv) (?:install|sync)(?: |$)/;
/** They keep a project's environment elsewhere, by the project's path, unless there is one in the project. */
const environmentManagers = ['poetry', 'pipenv', 'pdm', 'hatch', 'conda', 'mamba', 'micromamba'];

function pointsInto(top: string, folder: string): boolean {
  return namesIn(folder).some((name) => {
    try {
      return editablePointer.test(name) && readText(join(folder, name)).includes(top);
    } catch {
      return false;
    }
  });
}

/** Only the interpreter knows its package folders, if it is the system's or stands behind a version manager's shim. */
function packageFoldersOf(python: string, cwd: string, env: NodeJS.ProcessEnv): string[] {
  const code = 'import site; print(*site.getsitepackages(), site.getusersitepackages(), sep="\\n")';
  const { stdout } = spawnSync(python, ['-I', '-c', code], {
    cwd,
    env,
    encoding: 'utf8',
    timeout: 5000,
    windowsHide: true,
  });
  return stdout?.split(/\r?\n/).filter(Boolean) ?? [];
}

export const outside: OutsideState = ({ top, folder, env, commands }) => {
  const hasOwn = [folder, top].some((each) => virtualEnvironments.some((name) => existsSync(join(each, name))));
  const managers = hasOwn ? [] : environmentManagers;
  const usesPython = commands.some(({ words: [program = ''] }) => importsCode.test(program));
  // Any other program may start Python, which matters only where an environment was chosen for it.
  if (!usesPython && commands.every(isAnalyser)) return { programs: managers };

  const programs = usesPython ? ['python3', 'python', 'pytest'] : [];
  const onPath = programs.flatMap((name) => findProgram(name, pathFolders(env)) ?? []);
  const named = commands.flatMap(({ words, path }) => [path, ...words.slice(1, 2)]);
  if (
    named.some(
      (word) => /^(?:\/|~|\$|\.\.\/).*\/bin\/activate$/.test(word) && !word.includes('PWD') && !word.startsWith(top),
    )
  )
    return { leaves: 'it activates a Python environment outside the project' };

  // An install from the copy would leave that environment pointing at the copy.
  const isOutside = (prefix?: string): boolean => Boolean(prefix) && !isInside(top, resolve(folder, prefix ?? ''));
  const installsOutside = (text: string): boolean =>
    /^uv sync/.test(text)
      ? isOutside(text.includes('--active') ? env.VIRTUAL_ENV : env.UV_PROJECT_ENVIRONMENT)
      : installs.test(text) && (!hasOwn || isOutside(env.VIRTUAL_ENV));
  if (commands.some(({ words }) => installsOutside(words.join(' '))))
    return { leaves: 'it installs into a Python environment outside the project' };

  const launchers = [...onPath, ...named.filter((word) => /^\/.*\/bin\/py[^/]*$/.test(word))];
  const prefixes = [
    ...[env.VIRTUAL_ENV, env.CONDA_PREFIX, env.UV_PROJECT_ENVIRONMENT],
    ...launchers.map((file) => dirname(dirname(file))),
  ];
  const folders = [...new Set(prefixes)].flatMap((prefix) =>
    prefix && !isInside(top, prefix) ? sitePackages(prefix) : [],
  );
  if (onPath[0] && !isInside(top, onPath[0])) folders.push(...packageFoldersOf(onPath[0], folder, env));
  if (folders.some((each) => pointsInto(top, each)))
    return { leaves: 'an editable install outside the project points at the working tree' };
  const hasNone = !hasOwn && !env.VIRTUAL_ENV && !env.UV_PROJECT_ENVIRONMENT;
  return {
    // Then uv makes an environment in the copy, which would otherwise stay empty.
    ifIsolated: hasNone ? { UV_NO_SYNC: env.UV_NO_SYNC } : {},
    programs: [...managers, ...(folders.length > 0 ? ['pip', 'pip3'] : [])],
    installedAt: Math.max(0, ...folders.map((each) => newestPackageIn(each))),
  };
};

function newestPackageIn(folder: string): number {
  const metadata = namesIn(folder).filter((name) => /\.(?:dist|egg)-info$/.test(name));
  return Math.max(0, ...metadata.map((name) => statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0));
}
