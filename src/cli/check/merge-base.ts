import type { Snapshot } from '../../checks/snapshot.ts';
import { changesDependencies } from '../../ecosystems/index.ts';
import { pathsOf, type Trees } from '../../snapshots/trees.ts';
import { UsageError } from '../command.ts';

/** The start tree for `--since`. */
export function mergeBase(ref: string, trees: Trees | undefined, now: Snapshot | undefined): Snapshot {
  if (!trees || !now)
    throw new UsageError(
      '--since needs a git repository that turngate can read. TURNGATE_DEBUG=1 shows why it cannot.',
    );
  const ask = (problem: string, ...args: string[]): string => {
    try {
      return trees.ask(...args);
    } catch {
      throw new UsageError(`${problem} In CI, fetch the whole history (fetch-depth: 0).`);
    }
  };
  const commit = ask(`"${ref}" is not a commit here.`, 'rev-parse', '--verify', '--end-of-options', `${ref}^{commit}`);
  const problem = `"${ref}" and HEAD have no commit in common.`;
  const tree = ask(problem, 'rev-parse', `${ask(problem, 'merge-base', commit, 'HEAD')}^{tree}`);

  // What is installed stands for the merge base only if the branch asks for the same dependencies.
  const differ = pathsOf(trees.changes(tree, now.tree)).some((path) =>
    changesDependencies(
      path,
      () => trees.read(tree, path),
      () => trees.read(now.tree, path),
    ),
  );
  return { tree, installed: differ ? 'unknown' : now.installed };
}
