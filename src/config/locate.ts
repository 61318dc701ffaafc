import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, isAbsolute, join, resolve } from 'node:path';

export const configNames = ['turngate.jsonc', 'turngate.json'] as const;

export function configFilesIn(folder: string): string[] {
  return configNames.map((name) => join(folder, name)).filter((file) => existsSync(file));
}

export function homeFolder(): string {
  return (process.platform === 'win32' ? process.env.USERPROFILE : process.env.HOME) || require('node:os').homedir();
}

/** The folder of the personal defaults. */
export function personalFolder(): string {
  const { XDG_CONFIG_HOME, APPDATA } = process.env;
  if (XDG_CONFIG_HOME && isAbsolute(XDG_CONFIG_HOME)) return join(XDG_CONFIG_HOME, 'turngate');
  if (process.platform === 'win32' && APPDATA) return join(APPDATA, 'turngate');
  return join(homeFolder(), '.config', 'turngate');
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

function isLinkedWorktree(folder: string): boolean {
  try {
    return /[\\/]worktrees[\\/][^\\/]+\s*$/.test(readFileSync(join(folder, '.git'), 'utf8'));
  } catch {
    return false;
  }
}
