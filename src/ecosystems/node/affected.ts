/**
 * Tells Nx and Turborepo what a turn has changed. By themselves they compare with the default branch, and so find
 * nothing once the agent has committed there.
 */
import { posix } from 'node:path';
import picomatch from 'picomatch/posix';
import type { ScriptSource, ScriptSupport } from '../scripts.ts';
import { jsonIn } from './json-files.ts';
import { declaredVersions, parseManifest } from './manifest.ts';

/** Between double quotes, these mean nothing to any shell, nor to either runner's list of arguments. */
const isPlain = (path: string): boolean => /^[\w@./+()[\]-]+$/.test(path);
const maxArguments = 40;

/** Nx works out the projects from the files. Every project depends on its settings. */
function forNx(paths: string[] | undefined): string {
  const files = paths && paths.length <= maxArguments && paths.every(isPlain) ? paths : ['nx.json'];
  return files.map((file) => `"--files=${file}"`).join(' ');
}

/** Turborepo takes packages, and adds their dependents. Without a filter it runs all. */
function forTurbo(paths: string[] | undefined, folder: string, source: ScriptSource): string {
  const { workspace, read } = source;
  const owners = paths?.map((path) => workspace.containing(posix.join(folder, path)));
  // A new or renamed package is unknown at the start of the turn, where the same command has to run.
  if (
    !owners ||
    owners.some(({ length }) => length === 0) ||
    paths?.some((path) => /(?:package|turbo)\.jsonc?$/.test(path))
  )
    return '';
  const settings = [folder, ...workspace.packages.map(({ dir }) => dir)].map((dir) =>
    jsonIn(source, dir, 'turbo.json', 'turbo.jsonc'),
  );
  const affected = [...workspace.withDependents(owners.flat())];
  const ofRoot = declaredVersions(parseManifest(read(posix.join(folder, 'package.json'))));
  const reachesOthers =
    /#|\.\.\/|TURBO_ROOT/.test(JSON.stringify(settings)) ||
    paths?.some((path) => picomatch(settings[0].globalDependencies ?? [], { dot: true })(path)) ||
    affected.some(({ name }) => name in ofRoot);
  const dirs = affected.map(({ dir }) => posix.relative(`/${folder}`, `/${dir}`));
  if (reachesOthers || dirs.length > maxArguments || !dirs.every((dir) => /^\w[\w@./-]*$/.test(dir))) return '';
  return dirs.map((dir) => `"--filter=...{./${dir}}"`).join(' ');
}

export const affectedArguments: ScriptSupport['affectedArguments'] = (code, folder, changed, source) => {
  const inside = changed?.map((path) => posix.relative(`/${folder}`, `/${path}`));
  const paths = inside?.some((path) => path.startsWith('../')) ? undefined : inside;
  if (/\bnx affected\b/.test(code)) return forNx(paths);
  // Two filters add up, so another would bring back the packages that the first leaves out.
  const isFiltered = /(?:--filter|-F)[= ]["']?[^!"']/.test(code);
  return /\bturbo\b/.test(code) && !isFiltered ? forTurbo(paths, folder, source) : undefined;
};
