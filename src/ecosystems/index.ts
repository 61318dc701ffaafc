/**
 * The questions that turngate asks about a project without naming an ecosystem. Paths are relative to the project's
 * root and have forward slashes. Every prompt loads this file, so costlier questions have files of their own:
 * toolchain.ts, faults.ts, workspace.ts and detection.ts.
 */
import { existsSync } from 'node:fs';
import { join, posix, relative } from 'node:path';
import type { Environment } from '../platform/environment.ts';
import { foldersAbove, isInside, withSlashes } from '../platform/paths.ts';
import { foldersUpToTop } from '../platform/repository.ts';
import { namesIn } from './folder-listing.ts';
import { collect, ecosystems, fileNameTest } from './registry.ts';

/** The names of all manifests, in which `*` stands for any text. */
export const manifestNames = (): string[] => collect(({ manifests }) => manifests);

export const isManifest = fileNameTest(manifestNames);

export const isLockfile = fileNameTest(() => collect(({ lockfiles }) => lockfiles));

const isTaskFile = fileNameTest(() => collect(({ taskFiles }) => taskFiles));

/** Whether every check depends on this file, whatever its `inputs` say: it defines scripts or pins dependencies. */
export const definesChecks = (path: string): boolean => isTaskFile(path) || isLockfile(path);

/** Whether a changed file may ask for other dependencies than it did. The texts are read only for a manifest. */
export function changesDependencies(
  path: string,
  before: () => string | undefined,
  after: () => string | undefined,
): boolean {
  if (isLockfile(path)) return true;
  return (
    isManifest(path) &&
    ecosystems.some(
      ({ manifests = [], declaredDependencies: declared }) =>
        fileNameTest(() => manifests)(path) && (!declared || declared(before()) !== declared(after())),
    )
  );
}

/** Whether a folder of this name holds only installed or generated files. */
export const isNonSourceFolder = (name: string): boolean =>
  ecosystems.some(({ nonSourceFolders }) => nonSourceFolders?.includes(name));

/** The folders of the manifests among these files, sorted. Those of installed packages do not count. */
export function manifestFolders(paths: Iterable<string>): string[] {
  const folders = new Set<string>();
  for (const path of paths) if (isManifest(path)) folders.add(posix.dirname(path));
  return [...folders].filter((folder) => !folder.split('/').some(isNonSourceFolder)).sort();
}

export interface ProjectLayout {
  root: string;
  /** The top of the repository. */
  top: string;
  /** From `manifestFolders`. */
  manifestFolders: readonly string[];
}

/** Where dependencies may be installed: the root, the folders above it up to the top, and beside every manifest. */
export function installFolders({ root, top, manifestFolders }: ProjectLayout): string[] {
  const above = foldersAbove(root).filter((folder) => isInside(top, folder));
  return [...new Set(['.', ...above.map((folder) => withSlashes(relative(root, folder)) || '.'), ...manifestFolders])];
}

/**
 * A text that changes with what checks read and git ignores: installed dependencies and local settings.
 * A folder in which nothing is installed adds nothing, so a new manifest alone leaves it as it was.
 */
export function installedFingerprint(layout: ProjectLayout, env: NodeJS.ProcessEnv): string {
  const states = ecosystems.flatMap(({ installed }) => installed ?? []);
  const inProject = installFolders(layout)
    .sort()
    .flatMap((name) => {
      const folder = join(layout.root, name);
      const names = new Set(namesIn(folder));
      const lines = states.flatMap((state) => state.fingerprint(folder, names));
      return lines.length > 0 ? [`[${name}]`, ...lines] : [];
    });
  return [...inProject, ...states.flatMap((state) => state.externalFingerprint?.(env) ?? [])].join('\n');
}

export function variablesInCopy(root: string, projects: string[] = []): NodeJS.ProcessEnv {
  return Object.assign({}, ...ecosystems.map(({ variables }) => variables?.inCopy?.({ root, projects })));
}

export const variablesOffline = (env: NodeJS.ProcessEnv): NodeJS.ProcessEnv =>
  Object.assign({}, ...ecosystems.map(({ variables }) => variables?.offline?.(env)));

/** The variables that may change what a check finds: all but those that are known to differ between two starts. */
export const decisiveVariables = (
  variables: NodeJS.ProcessEnv,
  { belongsToHost }: Environment,
): [string, string | undefined][] =>
  Object.entries(variables)
    .filter(([name]) => !belongsToHost(name) && !ecosystems.some(({ variables }) => variables?.incidental?.test(name)))
    .sort(([a], [b]) => (a < b ? -1 : 1));

/** The folders with a project's own programs, nearest first, from an absolute `folder` up to the repository's top. */
export function programFolders(folder: string): string[] {
  const names = collect((ecosystem) => ecosystem.programFolders);
  return foldersUpToTop(folder)
    .flatMap((each) => names.map((name) => join(each, name)))
    .filter((path) => existsSync(path));
}

/** Whether the file holds the settings of a linter, type checker or test runner. */
export const isToolSettings = (path: string): boolean =>
  ecosystems.some(({ settingsFile }) => settingsFile?.test(posix.basename(path)));
