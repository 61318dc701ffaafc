import { existsSync } from 'node:fs';
import { delimiter, join, posix } from 'node:path';
import type { Ecosystem } from '../ecosystem.ts';
import { namesIn } from '../folder-listing.ts';

/** The manifests of a package that can be installed. */
const packageManifests = ['pyproject.toml', 'setup.cfg', 'setup.py'];
export const manifests = [...packageManifests, 'Pipfile', 'requirements.txt'];
const virtualEnvironments = ['.venv', 'venv'];
const toolTables = /^\[tool\.(ruff|mypy|pytest|pyright|black|pylint|coverage).*(\n(?!\[).*)*/gm;

/** The name of a package's metadata folder holds its version. */
function installedPackages(environment: string): string[] {
  const lib = join(environment, 'lib');
  return [join(environment, 'Lib'), ...namesIn(lib).map((python) => join(lib, python))]
    .flatMap((folder) => namesIn(join(folder, 'site-packages')))
    .filter((name) => !name.startsWith('.') && name !== '__pycache__');
}

export const python: Ecosystem = {
  id: 'python',
  manifests,
  lockfiles: ['uv.lock', 'poetry.lock', 'pdm.lock', 'Pipfile.lock', 'requirements*.txt'],
  scriptFiles: ['pyproject.toml', 'requirements*.txt'],
  automationFiles: ['tox.ini', 'noxfile.py'],
  installed: {
    fingerprint: (folder, names) =>
      virtualEnvironments.flatMap((name) => (names.has(name) ? installedPackages(join(folder, name)) : [])),
    externalFingerprint: ({ VIRTUAL_ENV, CONDA_PREFIX }) =>
      [VIRTUAL_ENV, CONDA_PREFIX].flatMap((folder) => (folder ? installedPackages(folder) : [])),
    linked: virtualEnvironments,
  },
  nonSourceFolders: [...virtualEnvironments, '__pycache__'],
  programFolders: virtualEnvironments.map((name) => `${name}/${process.platform === 'win32' ? 'Scripts' : 'bin'}`),
  variables: {
    affectResults: ['PYTHONPATH'],
    inCopy({ root, paths, env }) {
      // An editable install points at the working tree, and PYTHONPATH comes before it.
      const importable = paths
        .filter((path) => packageManifests.includes(posix.basename(path)))
        .map((path) => join(root, posix.dirname(path)))
        .map((folder) => (existsSync(join(folder, 'src')) ? join(folder, 'src') : folder));
      return {
        PYTHONPATH: [env.PYTHONPATH, ...new Set(importable)].filter(Boolean).join(delimiter) || undefined,
        // uv must not change the shared environment to suit the copy.
        UV_NO_SYNC: '1',
      };
    },
  },
  faults: {
    command: [
      /^\S*python[\d.]*(?:\.exe)?: No module named (\S+)$/m,
      /^error: Failed to spawn: `([^`]+)`/m,
      /^Command not found: (\S+)/m,
    ],
    module: [/(?:ModuleNotFoundError: No module named '|library stub for module named ")(\w+)/g],
  },
  weakenings: {
    suppression:
      /(?<=#\s*(?:\w+:\s*)?)noqa\b|(?<=#\s*)(?:type|pyright|mypy):\s*ignore|\bpylint:\s*disable|pragma: no cover/g,
    skip: /\bpytest\.(?:mark\.)?(?:skip|skipif|xfail)\b|\bunittest\.(?:skip|expectedFailure)/g,
    testCase: /^\s*(?:async )?def test/,
    testFile: /(^|\/)(test_[^/]*|[^/]*_test)\.py$/,
    settingsFile: /^(\.?ruff\.toml|\.?(mypy|pytest|tox)\.ini|setup\.cfg|\.flake8|pyrightconfig\.json)$/,
    manifestSettings: { file: 'pyproject.toml', read: (text) => ({ '': text?.match(toolTables)?.join().trim() }) },
    interpreters: ['python', 'python3'],
  },
  detection: { rootFiles: ['pyproject.toml', 'setup.py', 'requirements.txt'], load: () => import('./detect.ts') },
  advice: () => import('./advice.ts'),
};
