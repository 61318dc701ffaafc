/** A fingerprint of what checks read but git ignores: installed dependencies and local settings. */
import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileStamp } from '../platform/files.ts';
import { statInTree } from '../snapshots/git.ts';

/** Each package manager rewrites one of these when it installs. */
const receipts = ['.package-lock.json', '.modules.yaml', '.pnpm/lock.yaml', '.yarn-integrity', '.yarn-state.yml'];
export const localSettings = ['.env', '.env.local', '.env.test'];

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder)
      .filter((name) => !/^(\.|__pycache__$)/.test(name))
      .sort();
  } catch {
    return [];
  }
}

function pythonPackages(venv: string): string[] {
  const folders = [join(venv, 'Lib'), ...namesIn(join(venv, 'lib')).map((python) => join(venv, 'lib', python))];
  return folders.flatMap((folder) => namesIn(join(folder, 'site-packages')));
}

function installedIn(folder: string): string[] {
  const modules = join(folder, 'node_modules');
  const names = namesIn(modules);
  const stamps = receipts.map((receipt) => fileStamp(join(modules, receipt)));
  // Bun leaves no receipt. Links are passed over, since a workspace package's manifest is part of the tree.
  const packages = stamps.some(Boolean)
    ? []
    : names.flatMap((name) =>
        name.startsWith('@') ? namesIn(join(modules, name)).map((inner) => `${name}/${inner}`) : name,
      );
  return [
    ...stamps,
    ...['.pnp.cjs', 'vendor/composer/installed.json', ...localSettings].map((name) => fileStamp(join(folder, name))),
    ...names,
    ...namesIn(join(modules, '.bin')),
    ...namesIn(join(modules, '.bun')),
    ...packages.map((name) =>
      statInTree(modules, name)?.isSymbolicLink() ? name : fileStamp(join(modules, name, 'package.json')),
    ),
    ...['.venv', 'venv'].flatMap((venv) => pythonPackages(join(folder, venv))),
  ];
}

/** Covers the project's folder and those above it, up to `top`. */
export function installedFingerprint(root: string, top: string): string {
  const folders = [root];
  for (let folder = root; folder.length > top.length; folder = dirname(folder)) folders.push(dirname(folder));
  const { VIRTUAL_ENV, CONDA_PREFIX } = process.env;
  return [
    ...folders.flatMap(installedIn),
    ...[VIRTUAL_ENV, CONDA_PREFIX].flatMap((venv) => (venv ? pythonPackages(venv) : [])),
  ].join('\n');
}
