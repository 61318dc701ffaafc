import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { homeFolder } from '../platform/folders.ts';
import { isLinkedWorktree } from '../platform/repository.ts';

export const configNames = ['turngate.jsonc', 'turngate.json'] as const;

export function configFilesIn(folder: string): string[] {
  return configNames.map((name) => join(folder, name)).filter((file) => existsSync(file));
}

export interface FoundRoot {
  root: string;
  /** Whether turngate is set up there, as opposed to a bare repository or folder. */
  configured: boolean;
}

/**
 * The project around a path: the nearest folder with a config or a launcher; without one the repository's top, or
 * else the path itself. The search leaves a submodule or nested clone, but never a linked worktree, which is a
 * project of its own even when it lies inside the main checkout.
 */
export function findRoot(start: string): FoundRoot {
  let top: string | undefined;
  for (let folder = resolve(start); ; folder = dirname(folder)) {
    // The launcher in the home folder is the user's own, and marks no project.
    const has = (name: string): boolean => existsSync(`${folder}/${name}`);
    if (configNames.some(has) || (has('.turngate/hook.cjs') && !isHome(folder)))
      return { root: folder, configured: true };
    if (has('.git')) {
      top ??= folder;
      if (isLinkedWorktree(folder)) break;
    }
    if (dirname(folder) === folder) break;
  }
  return { root: top ?? resolve(start), configured: false };
}

function isHome(folder: string): boolean {
  try {
    return folder === realpathSync.native(homeFolder());
  } catch {
    return false;
  }
}
