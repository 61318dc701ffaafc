import { join } from 'node:path';
import { pathInside } from '../../platform/paths.ts';
import { findRepository } from '../../platform/repository.ts';
import { gitIn, records } from '../../snapshots/git.ts';

/**
 * Those of the files that are as a pull, a merge or a switch of branch left them. They changed in the turn, but nobody
 * wrote them in it, and formatting them would fill the tree with changes to other people's work.
 */
export function filesFromHistory(root: string, files: readonly string[], deadline: number): string[] {
  const repository = findRepository(root);
  if (!repository) return [];
  const git = gitIn(repository, deadline);
  try {
    const moves = records(
      git(['log', '--walk-reflogs', '--no-show-signature', '-z', '-200', '--format=%H %gs', 'HEAD', '--']),
    );
    const arrival = moves.find((move) => !/^\w+ commit(?! \(merge\))/.test(move))?.split(' ')[0];
    if (!arrival) return [];
    const same = new Set(records(git(['ls-tree', '-r', '-z', '--name-only', arrival]), 'utf8'));
    for (const name of records(git(['diff-index', '-z', '--name-only', arrival, '--']), 'utf8')) same.delete(name);
    return files.filter((file) => same.has(pathInside(repository.top, join(root, file)) ?? ''));
  } catch {
    // With no commit yet there is no history.
    return [];
  }
}
