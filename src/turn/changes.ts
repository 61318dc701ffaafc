/** What a turn has changed, and the states that its checks are compared with. */
import { isSame, type Snapshot } from '../checks/snapshot.ts';
import type { JobContext } from '../protocol/job.ts';
import type { Trees } from '../snapshots/trees.ts';
import type { Authorship } from './authors/index.ts';
import type { Turn } from './memory.ts';

export interface StartStates {
  /** The start of the turn with others' changes in it; absent if there is no start tree that can be read. */
  base?: Snapshot;
  /** The same for the checks that carry earlier work. */
  carried?: Record<string, Snapshot>;
  /** Absent, too, if nothing has changed. */
  authors?: Authorship;
}

export async function startStates(
  { start, carried, commits = [] }: Turn,
  now: Snapshot | undefined,
  trees: Trees | undefined,
  context: JobContext,
  readOnly: boolean,
): Promise<StartStates> {
  if (!trees || !now || !start) return {};
  // The agent may have committed on a branch and left it. Those commits must be known when they come back.
  if (isSame(start, now) && start.reflog === now.reflog) return { base: start, carried };
  try {
    const { findAuthors } = await import('./authors/index.ts');
    const authors = await findAuthors({ trees, start, now, commits, readOnly }, context);
    const { base } = authors;
    const joined: [string, Snapshot][] = [];
    for (const [check, earlier] of Object.entries(carried ?? {})) {
      const tree =
        base.tree === start.tree
          ? earlier.tree
          : (await import('../snapshots/compose.ts')).withChanges(trees, earlier.tree, start.tree, base.tree);
      // Throws if the tree has been pruned.
      trees.changes(tree, now.tree);
      joined.push([check, { ...earlier, tree }]);
    }
    return { base, carried: Object.fromEntries(joined), authors };
  } catch (error) {
    context.trace(`the start tree cannot be read: ${(error as Error).stack}`);
    return {};
  }
}

const inProject = (path: string): boolean => !path.startsWith('../');

/** The project's files that the agent has, or may have, changed. Unknown without a start tree. */
export const agentsFiles = ({ base, authors }: StartStates): string[] | undefined =>
  base && [...(authors?.own ?? []), ...(authors?.split ?? []), ...(authors?.shared ?? [])].filter(inProject).sort();

export const onlyAgentsFiles = ({ authors }: StartStates): string[] => authors?.own.filter(inProject) ?? [];
