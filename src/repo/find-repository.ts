/** Finds a repository by reading its files, which is quicker than starting git and runs none of its settings. */
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

export interface Repository {
  /** The top of the working tree. */
  top: string;
  /** Holds this working tree's index and HEAD. */
  gitDir: string;
  /** Holds the objects and the config, shared between worktrees. */
  commonDir: string;
}

export function findRepository(folder: string): Repository | undefined {
  const dotGit = join(folder, '.git');
  try {
    const stats = statSync(dotGit, { throwIfNoEntry: false });
    if (!stats) return dirname(folder) === folder ? undefined : findRepository(dirname(folder));
    const gitDir = stats.isFile()
      ? resolve(folder, readFileSync(dotGit, 'utf8').replace('gitdir:', '').trim())
      : dotGit;
    if (!existsSync(join(gitDir, 'HEAD'))) return undefined;
    const pointer = join(gitDir, 'commondir');
    const commonDir = existsSync(pointer) ? resolve(gitDir, readFileSync(pointer, 'utf8').trim()) : gitDir;
    return { top: folder, gitDir, commonDir: realpathSync.native(commonDir) };
  } catch {
    return undefined;
  }
}
