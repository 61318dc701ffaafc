import { basename, join } from 'node:path';
import { stateFolder } from '../platform/folders.ts';
import { fileNameFor } from '../platform/hash.ts';

/** One project's state. A worktree is a project of its own. */
export function projectFolder(root: string): string {
  return join(stateFolder(), 'projects', fileNameFor(basename(root), root));
}
