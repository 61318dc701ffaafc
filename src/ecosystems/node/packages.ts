/** The packages of an npm, pnpm, Yarn or Bun workspace. */
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import type * as Tinyglobby from 'tinyglobby';
import type * as Yaml from 'yaml';
import { commandsIn } from '../../effects/commands.ts';
import { readText } from '../../platform/text.ts';
import type { MissingScript, Package } from '../workspace.ts';
import { declaredVersions, readManifest } from './manifest.ts';
import { isPackageManager } from './package-manager.ts';

export { findLinks } from './source-links.ts';

function workspaceGlobs(root: string): string[] {
  const pnpmFile = join(root, 'pnpm-workspace.yaml');
  let listed: unknown;
  try {
    if (existsSync(pnpmFile)) listed = (require('yaml') as typeof Yaml).parse(readText(pnpmFile))?.packages;
  } catch {
    // With no packages known, every file counts as the root's. pnpm itself will report the broken file.
    return [];
  }
  const workspaces = readManifest(root)?.workspaces;
  listed ??= Array.isArray(workspaces) ? workspaces : workspaces?.packages;
  return Array.isArray(listed) ? listed.map(String).filter(Boolean) : [];
}

/** Goes by the presence of package.json: one that the agent broke still makes a package, whose check will say so. */
function packageFolders(root: string): string[] {
  const patterns = workspaceGlobs(root).map((glob) => `${glob.replace(/\/+$/, '')}/package.json`);
  // A project of Nx or moon needs no package.json.
  if (existsSync(join(root, 'nx.json'))) patterns.push('{*,*/*,*/*/*,*/*/*/*}/project.json');
  if (existsSync(join(root, '.moon'))) patterns.push('{*,*/*,*/*/*}/moon.yml');
  if (patterns.length === 0) return [];
  // Its ES module build needs `import.meta`, which the bundle lacks.
  const { globSync } = require('tinyglobby') as typeof Tinyglobby;
  const manifests = globSync(patterns, {
    cwd: root,
    ignore: ['**/node_modules/**'],
    expandDirectories: false,
  });
  return [...new Set(manifests.map((path) => posix.dirname(path)))].filter((dir) => dir !== '.').sort();
}

export function findPackages(root: string): Package[] {
  const found = packageFolders(root).map((dir) => {
    const manifest = readManifest(join(root, dir));
    return { name: manifest?.name ?? dir, dir, manifest };
  });
  const dirs = new Set(found.map(({ dir }) => dir));
  const dirsByName = new Map(found.map(({ name }): [string, string[]] => [name, []]));
  for (const { name, dir } of found) dirsByName.get(name)?.push(dir);

  return found.map(({ name, dir, manifest }) => {
    const targets = Object.entries(declaredVersions(manifest)).flatMap(([key, version]) => {
      const path = /^(?:workspace:(?=\.)|file:|link:|portal:)(.+?)\/*$/.exec(version)?.[1];
      const alias = /^(?:workspace|npm):(@?[^@]+)@/.exec(version)?.[1];
      return [...(dirsByName.get(alias ?? key) ?? []), ...(path ? [posix.join(dir, path)] : [])];
    });
    const dependsOn = [...new Set(targets)].filter((other) => other !== dir && dirs.has(other)).sort();
    const declares = Object.keys(declaredVersions(manifest));
    return { name, dir, dependsOn, declares, scripts: manifest && (manifest.scripts ?? {}) };
  });
}

export function scriptRunBy(command: string): string | undefined {
  const [first, ...others] = commandsIn(command);
  const [program, ...args] = first?.words ?? [];
  if (others.length > 0 || !isPackageManager(program)) return undefined;
  return args.find((word) => !['run', 'run-script', '-s', '--silent'].includes(word));
}

export function missingScript(words: string[], folders: string[]): MissingScript | undefined {
  const [program, verb, name] = words;
  // Yarn and Bun also run programs with `run`, and a flag may point at other packages.
  if ((program !== 'npm' && program !== 'pnpm') || verb !== 'run' || words.some((word) => word.startsWith('-')))
    return undefined;
  if (name === undefined || !/^\w[\w:.-]*$/.test(name)) return undefined;
  const manifests = folders.flatMap((folder) => readManifest(folder) ?? []);
  const isDefined = manifests.some(({ scripts }) => Object.hasOwn(scripts ?? {}, name));
  return manifests.length > 0 && !isDefined ? { name, file: 'package.json' } : undefined;
}
