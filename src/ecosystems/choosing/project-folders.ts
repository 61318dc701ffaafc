/** The folders of a repository that may each hold a project of their own. */
import { posix } from 'node:path';
import { isNonSourceFolder } from '../index.ts';
import type { ProjectFiles } from '../project-files.ts';
import { fileNameTest } from '../registry.ts';

const maxDepth = 3;

/** What such a folder holds is shown, tested or copied from elsewhere. It is not what the repository makes. */
const sideFolder =
  /^(?:\..*|_.*|(?:.*[-_.])?(?:examples?|samples?|demos?|fixtures?|templates?|tests?|testdata|e2e|bench(?:es|marks?)?|playgrounds?|docs?)|documentation|website|fuzz|vendor(?:ed)?|third[-_]?party|external|deps|archived?|legacy|deprecated|contrib|scripts?|tools|hack|ci|requirements|dist|build|target)$/i;

/** Relative to `files`, outermost first. `markers` are file names, in which `*` stands for any text. */
export function projectFolders(files: ProjectFiles, markers: readonly string[]): string[] {
  const isMarker = fileNameTest(() => markers);
  const below = new Set(
    files.paths().flatMap((path) => (path.includes('/') && isMarker(path) ? posix.dirname(path) : [])),
  );
  const wanted = [...below]
    .map((folder) => folder.split('/'))
    .filter(
      (names) => names.length <= maxDepth && !names.some((name) => sideFolder.test(name) || isNonSourceFolder(name)),
    )
    .sort((a, b) => a.length - b.length);
  return ['.', ...wanted.map((names) => names.join('/'))];
}
