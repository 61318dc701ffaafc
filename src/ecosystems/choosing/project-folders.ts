/** The folders of a repository that may each hold a project of their own. */
import { posix } from 'node:path';
import { isNonSourceFolder } from '../index.ts';
import type { ProjectFiles } from '../project-files.ts';
import { collect, fileNameTest } from '../registry.ts';

const maxDepth = 3;

/** What such a folder holds is shown, tested or copied from elsewhere. It is not what the repository makes. */
const sideFolder =
  /^(?:\..*|_(?!(?:front|back)end$|(?:client|server|web|app|api|ui)$).*|(?:.*[-_.])?(?:examples?|samples?|demos?|fixtures?|templates?|tests?|testing|testdata|e2e|playwright|cypress|bench(?:es|marks?)?|playgrounds?|docs?)|documentation|website|fuzz|vendor(?:ed)?|third[-_]?party|external|deps|archived?|legacy|deprecated|contrib|scripts?|tools|hack|ci|requirements|dist|build|target)$/i;

export const isSideFolder = (path: string): boolean =>
  path !== '.' && path.split('/').some((name) => sideFolder.test(name) || isNonSourceFolder(name));

/** A folder's path from an outer one, if it lies there. Both are relative to the root. */
export function pathWithin(outer: string, folder: string): string | undefined {
  const path = posix.relative(`/${outer}`, `/${folder}`) || '.';
  return path.startsWith('..') ? undefined : path;
}

/** For a note: where something runs, unless that is the root. */
export const inFolder = (folder: string): string => (folder === '.' ? '' : ` in ${folder}`);

/** The copies of other repositories: the subtrees that the project pulls, and never pushes. */
function subtreesIn(files: ProjectFiles): string[] {
  const text =
    files.read(
      ...collect(({ detection }) => detection?.rootFiles),
      'README.md',
      'CONTRIBUTING.md',
      'AGENTS.md',
      'CLAUDE.md',
    ) + files.automation();
  const named = (verb: string): string[] =>
    [...text.matchAll(new RegExp(`git subtree ${verb} .*?(?:--prefix|-P)[= ]["']?([\\w./-]*\\w)`, 'g'))].map(
      ([, path = '']) => path,
    );
  return named('pull').filter((path) => !named('push').includes(path));
}

/** Relative to `files`, outermost first. `markers` are file names, in which `*` stands for any text. */
export function projectFolders(files: ProjectFiles, markers: readonly string[]): string[] {
  const isMarker = fileNameTest(() => markers);
  const below = new Set(
    files.paths().flatMap((path) => (path.includes('/') && isMarker(path) ? posix.dirname(path) : [])),
  );
  const depthOf = (folder: string): number => folder.split('/').length;
  const copies = below.size > 0 ? subtreesIn(files) : [];
  const isCopy = (folder: string): boolean => copies.some((copy) => pathWithin(copy, folder) !== undefined);
  const wanted = [...below].filter((folder) => depthOf(folder) <= maxDepth && !isSideFolder(folder) && !isCopy(folder));
  return ['.', ...wanted.sort((a, b) => depthOf(a) - depthOf(b))];
}
