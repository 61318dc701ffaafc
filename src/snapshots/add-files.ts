/** Brings the private index up to the working tree, around the files that git must not or cannot add. */
import { statSync } from 'node:fs';
import { type Git, GitError, records } from './git.ts';
import { largeFileBytes, type StandIns } from './stand-ins.ts';

export interface Added {
  /** False when it is certain that no content changed. */
  changed: boolean;
  /** Nested repositories that git refused because they have no commit yet. */
  refused: string[];
  /** What git said about names that no index can hold, such as `nul` on Windows. Those files stay out. */
  complaints?: string;
}

/** A file can turn large between two attempts. */
const maxAttempts = 4;
/** Beyond this size git would stream a file instead of mapping it. The setting is a C `long`. */
const neverStream = process.platform === 'win32' || !process.arch.includes('64') ? '4095m' : '1048576g';

/**
 * Git has no option to skip large files, and looking for them first would be a second walk of every unchanged tree.
 * But it maps a file into memory to read it, and under GIT_MMAP_LIMIT it gives up at that point.
 */
function addUnlessLarge(git: Git, index: string): Buffer {
  const limit = Math.max(largeFileBytes, statSync(index, { throwIfNoEntry: false })?.size ?? 0);
  const settings = ['-c', `core.bigFileThreshold=${neverStream}`, '-c', 'core.packedGitWindowSize=8m'];
  return git([...settings, 'add', '--all', '--ignore-errors', '--verbose'], { env: { GIT_MMAP_LIMIT: String(limit) } });
}

/** `known` is what git complained about the last time. */
export function addAll(git: Git, index: string, standIns: StandIns, known?: string): Added {
  let changed = standIns.dropStale();
  for (let attempt = 1; ; attempt++) {
    try {
      return { changed: addUnlessLarge(git, index).length > 0 || changed, refused: [] };
    } catch (error) {
      if (!(error instanceof GitError) || attempt === maxAttempts) throw error;
      const metLarge = /attempting to mmap \d+ over limit/.test(error.stderr);
      // With status 1 git has added all other files. A store that takes no objects is not the fault of one file.
      if (!metLarge && (error.status !== 1 || /insert into database/.test(error.stderr))) throw error;
      if (error.stderr === known)
        return { changed: changed || Boolean(error.stdout?.length), refused: [], complaints: known };

      // Neither call reads a file whose stamp has changed.
      const untracked = records(git(['ls-files', '--others', '--exclude-standard', '-z']));
      const left = [...untracked, ...records(git(['diff-files', '--name-only', '-z']))];
      const entered = standIns.enter(left).length < left.length;
      changed = true;
      if (metLarge) continue;
      const refused = untracked.filter((path) => path.endsWith('/'));
      return { changed, refused, complaints: entered || refused.length > 0 ? undefined : error.stderr };
    }
  }
}
