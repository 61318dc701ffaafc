/** Of a file's permissions, a git tree holds only whether it may be run. The few files that have unusual ones are listed beside it. */
import { statInTree } from './git.ts';

/** By path from the repository's top (latin1). */
export type Permissions = [path: string, mode: number][];

/** Each watched file is looked at in every snapshot. */
const maxWatched = 1000;

let umask: number | undefined;

/** What a new file gets. */
export function usualMode(executable: boolean): number {
  umask ??= process.umask();
  return (executable ? 0o777 : 0o666) & ~umask;
}

const isUnusual = (mode: number): boolean => (mode & 0o777) !== usualMode((mode & 0o100) !== 0);

export function unusualPermissions(top: string, watched: readonly string[]): Permissions {
  return watched.flatMap((path): Permissions => {
    const stats = statInTree(top, path);
    return stats?.isFile() && isUnusual(stats.mode) ? [[path, stats.mode & 0o777]] : [];
  });
}

/**
 * Those of the files that are unusual, or changed since `second`: git compares whole seconds, and would not notice a
 * `chmod` of those. Nothing where too many are unusual, as on a file system without permissions.
 */
export function filesToWatch(top: string, paths: Iterable<string>, second: number): string[] | undefined {
  if (process.platform === 'win32') return undefined;
  const unusual: string[] = [];
  const young: string[] = [];
  for (const path of new Set(paths)) {
    const stats = statInTree(top, path);
    if (stats?.isFile() && isUnusual(stats.mode)) unusual.push(path);
    else if (stats?.isFile() && stats.ctimeMs >= second) young.push(path);
    if (unusual.length > maxWatched) return undefined;
  }
  return [...unusual, ...young].slice(0, maxWatched);
}
