/** Finds a repository by reading its files, which is quicker than starting git and runs none of its settings. */
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { foldersAbove, withSlashes } from './paths.ts';

export interface Repository {
  /** The top of the working tree. */
  top: string;
  /** Holds this working tree's index and HEAD. */
  gitDir: string;
  /** Holds the objects and the config, shared between worktrees. */
  commonDir: string;
}

const findTop = (folder: string): string | undefined =>
  foldersAbove(folder).find((each) => existsSync(join(each, '.git')));

/** In a worktree or a submodule, `.git` is a file that names the real folder. */
function gitDirOf(top: string): string {
  const dotGit = join(top, '.git');
  return statSync(dotGit).isFile() ? resolve(top, readFileSync(dotGit, 'utf8').replace('gitdir:', '').trim()) : dotGit;
}

export function findRepository(folder: string): Repository | undefined {
  const top = findTop(folder);
  try {
    if (!top) return undefined;
    const gitDir = gitDirOf(top);
    if (!existsSync(join(gitDir, 'HEAD'))) return undefined;
    const pointer = join(gitDir, 'commondir');
    const commonDir = existsSync(pointer) ? resolve(gitDir, readFileSync(pointer, 'utf8').trim()) : gitDir;
    return { top, gitDir, commonDir: realpathSync.native(commonDir) };
  } catch {
    return undefined;
  }
}

/** The top of the repository that a folder lies in, and the folder's path from there, which is mostly empty. */
export function placeInRepository(folder: string): { top: string; below: string } | undefined {
  const top = findTop(folder);
  return top ? { top, below: top === folder ? '' : withSlashes(relative(top, folder)) } : undefined;
}

/** The folder and its parents, up to the top of its repository. Outside a repository, all of its parents. */
export function foldersUpToTop(folder: string): string[] {
  const atTop = existsSync(join(folder, '.git')) || dirname(folder) === folder;
  return atTop ? [folder] : [folder, ...foldersUpToTop(dirname(folder))];
}

/** Whether `git worktree add` made the working tree that has this top. */
export function isLinkedWorktree(top: string): boolean {
  try {
    return /[\\/]worktrees[\\/][^\\/]+$/.test(gitDirOf(top));
  } catch {
    return false;
  }
}

/** Where a folder lies in each other working tree of its repository, the main one first. */
export function inOtherWorktrees(folder: string): string[] {
  const home = findRepository(folder);
  const linked = home && join(home.commonDir, 'worktrees');
  if (!home || !linked || !existsSync(linked)) return [];
  const tops = readdirSync(linked).flatMap((name) => {
    const pointer = join(linked, name, 'gitdir');
    return existsSync(pointer) ? dirname(resolve(linked, name, readFileSync(pointer, 'utf8').trim())) : [];
  });
  return [dirname(home.commonDir), ...tops]
    .filter((top) => top !== home.top && findRepository(top)?.commonDir === home.commonDir)
    .map((top) => join(top, relative(home.top, folder)));
}
