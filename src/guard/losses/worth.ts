/** What a file or folder is worth when git has no copy: a build makes it again, or nothing does. */
import { dataName, isRebuilt, resultName } from '../../ecosystems/file-kinds.ts';
import { baseName, childOf } from '../../effects/paths.ts';
import { listed } from '../../platform/wording.ts';
import type { FileSystemView } from '../file-system.ts';
import { secretFile } from '../secret-files.ts';

/** The files at and below a path, the nearest first, as far as a quick look goes. */
export function filesIn(path: string, view: FileSystemView, most = 2000): { files: string[]; whole: boolean } {
  const [queue, files] = [[path], [] as string[]];
  for (const [at, each] of queue.entries()) {
    if (at === most) return { files, whole: false };
    if (view.linkTarget(each) || !view.isFolder(each)) files.push(each);
    else for (const name of view.entries(each).slice(0, most + 1)) queue.push(childOf(each, name));
  }
  return { files, whole: true };
}

/** The first few paths, for a message. */
export const some = (paths: readonly string[], view: FileSystemView): string =>
  listed(
    paths.map((path, at) => (at < 3 ? view.show(path) : '')),
    3,
  );

/** Saving this much costs little, so nobody has to know what it is. */
const smallBytes = 5 * 1024 * 1024;

/** Whether an ignored path of the project belongs in a checkpoint. Secrets do not: a guard asks about them. */
export function isKeptData(path: string, view: FileSystemView): boolean {
  const inProject = path.slice(view.root.length);
  if (secretFile({ path, named: path }, false, view)) return false;
  // History that was moved aside, wherever it lies.
  if (/\/\.git[._-](bak|backup|old|orig)$/.test(path)) return true;
  const isBuilt = isRebuilt(inProject);
  // A folder called output is a build's in one project, and holds days of computing in another.
  if (isBuilt && isRebuilt(inProject.replace(/\/(output|generated)(?=\/|$)/, ''))) return false;
  if (!isBuilt && dataName.test(inProject)) return true;
  const { files, whole } = filesIn(path, view);
  const bytesOf = (some: string[]): number => some.reduce((sum, file) => sum + view.size(file), 0);
  const bytes = bytesOf(files);
  const results = bytesOf(files.filter((file) => resultName.test(baseName(file))));
  return results * 2 > bytes || (whole && bytes < smallBytes && !/\/generated(\/|$)/.test(inProject));
}
