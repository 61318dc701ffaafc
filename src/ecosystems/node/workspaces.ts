/** The packages of an npm, pnpm, Yarn or Bun workspace. */
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import picomatch from 'picomatch/posix';
import type * as Yaml from 'yaml';
import { declaredVersions, readManifest } from './manifest.ts';

export interface WorkspacePackage {
  name: string;
  /** Relative to the root, with forward slashes. */
  dir: string;
  /** The names of the workspace packages that it depends on directly. */
  dependencies: string[];
  /** Unknown when its package.json does not parse. */
  scripts?: Record<string, string>;
}

function workspaceGlobs(root: string): string[] {
  const pnpmFile = join(root, 'pnpm-workspace.yaml');
  let listed: unknown;
  try {
    if (existsSync(pnpmFile)) listed = (require('yaml') as typeof Yaml).parse(readFileSync(pnpmFile, 'utf8'))?.packages;
  } catch {
    // With no packages known, everything counts as a root file; pnpm itself will name the fault.
    return [];
  }
  const workspaces = readManifest(root)?.workspaces;
  listed ??= Array.isArray(workspaces) ? workspaces : workspaces?.packages;
  return Array.isArray(listed)
    ? listed
        .map((glob) =>
          String(glob)
            .replace(/^(!?)\.\//, '$1')
            .replace(/\/+$/, ''),
        )
        .filter(Boolean)
    : [];
}

function foldersUnder(root: string, folder: string, depth: number): string[] {
  if (depth <= 0) return [folder];
  try {
    const inner = readdirSync(join(root, folder), { withFileTypes: true }).filter(
      (entry) => entry.isDirectory() && entry.name !== 'node_modules' && !entry.name.startsWith('.'),
    );
    return [folder, ...inner.flatMap((entry) => foldersUnder(root, posix.join(folder, entry.name), depth - 1))];
  } catch {
    return [];
  }
}

/** Without the root itself; empty when the project is no workspace. */
export function workspacePackages(root: string): WorkspacePackage[] {
  const globs = workspaceGlobs(root);
  const isExcluded = picomatch(globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1)));
  const dirs = globs
    .filter((glob) => !glob.startsWith('!'))
    .flatMap((glob) => {
      const { base, glob: rest } = picomatch.scan(glob);
      const depth = rest.includes('**') ? 12 : rest ? rest.split('/').length : 0;
      const matches = picomatch(glob);
      return foldersUnder(root, base, depth).filter(
        (dir) => dir !== '' && dir !== '.' && matches(dir) && !isExcluded(dir),
      );
    });
  const found = [...new Set(dirs)].sort().flatMap((dir) => {
    // A package whose manifest the agent broke is still a package, and its check will say so.
    const manifest = readManifest(join(root, dir));
    return existsSync(join(root, dir, 'package.json')) ? [{ name: manifest?.name ?? dir, dir, manifest }] : [];
  });
  return found.map(({ name, dir, manifest }) => {
    const targets = new Set(
      Object.entries(declaredVersions(manifest)).flatMap(([key, version]) => {
        const path = /^(?:workspace:(?=\.)|file:|link:|portal:)(.+)/.exec(version)?.[1];
        const alias = /^(?:workspace|npm):(@?[^@]+)@/.exec(version)?.[1];
        return [alias ?? key, ...(path ? [`./${posix.join(dir, path, '.')}`] : [])];
      }),
    );
    const dependencies = found.filter(
      (other) => other.dir !== dir && (targets.has(other.name) || targets.has(`./${other.dir}`)),
    );
    return {
      name,
      dir,
      dependencies: dependencies.map((other) => other.name),
      scripts: manifest && (manifest.scripts ?? {}),
    };
  });
}

/** The package and all that it depends on, each after its own dependencies. */
export function withDependencies(
  start: WorkspacePackage,
  all: readonly WorkspacePackage[],
  seen = new Set<WorkspacePackage>(),
): WorkspacePackage[] {
  if (seen.has(start)) return [];
  seen.add(start);
  return [
    ...all
      .filter(({ name }) => start.dependencies.includes(name))
      .flatMap((other) => withDependencies(other, all, seen)),
    start,
  ];
}
