import type { Snapshot } from '../../checks/snapshot.ts';
import type { Trees } from '../../snapshots/trees.ts';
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
  const base = ask(problem, 'merge-base', commit, 'HEAD');
  // An ignored file that is younger than this may have been built from the branch. A rebase keeps the authors' dates.
  const dates = [ask(problem, 'log', '-1', '--format=%ct', base), ask(problem, 'log', '--format=%at', `${base}..HEAD`)];
  const seconds = dates
    .flatMap((text) => text.match(/^\d+$/gm) ?? [])
    .reduce((least, each) => Math.min(least, Number(each)), Infinity);
  return {
    tree: trees.ofCommit(base, now.tree),
    installed: now.installed,
    time: seconds * 1000,
    commit: base,
  };
}
