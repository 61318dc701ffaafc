import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathFolders } from '../../platform/environment.ts';
import type { Ecosystem } from '../ecosystem.ts';
import { namesIn } from '../folder-listing.ts';
import type { Command } from '../scripts.ts';

/** The manifests of a package that can be installed. */
const packageManifests = ['pyproject.toml', 'setup.cfg', 'setup.py'];
export const manifests = [...packageManifests, 'Pipfile', 'requirements.txt'];
export const virtualEnvironments = ['.venv', 'venv'];

/** The files by which an editable install leads to a project's own code. */
export const editablePointer = /(?:\.pth|\.egg-link|(?:^|\/)_+editable[^/]*\.py)$/;

export function sitePackages(environment: string): string[] {
  const lib = join(environment, 'lib');
  const pythons = namesIn(lib).filter((name) => /^py(?:thon|py)/.test(name));
  return [join(environment, 'Lib'), ...pythons.map((python) => join(lib, python))]
    .map((folder) => join(folder, 'site-packages'))
    .filter((folder) => existsSync(folder));
}

/** The name of a package's metadata folder holds its version. */
const installedPackages = (environment: string): string[] =>
  sitePackages(environment)
    .flatMap(namesIn)
    .filter((name) => !name.startsWith('.') && name !== '__pycache__');

/** An environment is active if a variable names it, or if it is first on PATH. */
function activeEnvironments(env: NodeJS.ProcessEnv): string[] {
  const onPath = pathFolders(env)
    .map((folder) => dirname(folder))
    .find((folder) => existsSync(join(folder, 'pyvenv.cfg')));
  const named = [env.VIRTUAL_ENV, env.CONDA_PREFIX, env.UV_PROJECT_ENVIRONMENT, onPath];
  return [...new Set(named)].flatMap((folder) => folder || []);
}

const uvIsOffline = /Network connectivity is disabled|because the network was disabled/;
const choosesEnvironment =
  /--(?:frozen|locked|all-\w+|(?:no-)?dev)\b|--(?:with[\w-]*|(?:only-|no-)?(?:group|extra)|package|project|python)[= ][\w./=,-]+/g;

/** The same call of `uv sync`, or of `uv run` with a program that does nothing. */
function syncOf({ launcher, words }: Command, check: string): string | undefined {
  const call = launcher ?? words.join(' ');
  const [start] = /^uv (?:--?[\w-]+ )*(?:run|sync)\b/.exec(call) ?? [];
  const flags = call.match(choosesEnvironment) ?? [];
  const nothing = start?.endsWith('run') ? 'python -c pass' : [];
  return start && [/\bUV_FROZEN=\w+/.exec(check) ?? [], start, flags, nothing].flat().join(' ');
}

export const python: Ecosystem = {
  id: 'python',
  manifests,
  lockfiles: ['uv.lock', 'poetry.lock', 'pdm.lock', 'Pipfile.lock', 'requirements*.txt'],
  automationFiles: ['tox.ini', 'noxfile.py'],
  installed: {
    fingerprint: (folder, names) =>
      virtualEnvironments.flatMap((name) => (names.has(name) ? installedPackages(join(folder, name)) : [])),
    externalFingerprint: (env) => activeEnvironments(env).flatMap(installedPackages),
    folders: virtualEnvironments,
    caches: ['__pycache__'],
    holdsOwnPath: [/(?:^|\/)\.?venv\/(?:bin|Scripts)\/[^/]+$/, editablePointer, /\/(?:direct_url\.json|pyvenv\.cfg)$/],
  },
  ignored: {
    leftovers: ['.pytest_cache', '.mypy_cache', '.ruff_cache', '.hypothesis', '.tox', '.nox', '.coverage*', 'htmlcov'],
    typeDeclarations: [/\.pyi$/],
    settings: ['local_settings.py', '.flaskenv'],
  },
  tools: {
    analysers: [/^(?:ruff|black|isort|flake8|pyflakes|pylint|mypy|pyright|basedpyright|ty|bandit|codespell)(?: |$)/],
    downloads: [{ lacking: uvIsOffline, fetch: syncOf }],
  },
  nonSourceFolders: [...virtualEnvironments, '__pycache__'],
  programFolders: virtualEnvironments.map((name) => `${name}/${process.platform === 'win32' ? 'Scripts' : 'bin'}`),
  variables: {
    incidental: /^(?:VIRTUAL_ENV_PROMPT|CONDA_(?:SHLVL|PROMPT_MODIFIER))$/,
    offline: () => ({ UV_OFFLINE: '1' }),
    // uv must not look for packages, or change an environment outside the copy.
    inCopy: () => ({ UV_NO_SYNC: '1' }),
  },
  faults: {
    command: [
      /^\S*python[\d.]*(?:\.exe)?: No module named (\S+)$/m,
      /^error: Failed to spawn: `([^`]+)`/m,
      /^Command not found: (\S+)/m,
    ],
    network: [/Failed to resolve '([\w.-]+)'/, uvIsOffline],
    module: [/(?:ModuleNotFoundError: No module named '|library stub for module named ")(\w+)/g],
  },
  settingsFile:
    /^(\.?ruff\.toml|\.?(mypy|pytest|tox)\.ini|setup\.cfg|\.flake8|\.coveragerc|\.?pylintrc|pyrightconfig\.json)$/,
  footprint: () => import('./footprint.ts'),
  weakenings: () => import('./weakenings.ts'),
  detection: {
    rootFiles: ['pyproject.toml', 'setup.py', 'requirements.txt', 'Pipfile'],
    load: () => import('./detect.ts'),
  },
  scripts: () => import('./scripts.ts'),
  outside: () => import('./outside.ts'),
  advice: () => import('./advice.ts'),
  catalog: () => import('./catalog.ts'),
};
