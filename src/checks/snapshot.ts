import { installedFingerprint } from '../ecosystems/index.ts';
import { shortHash } from '../platform/hash.ts';
import { openTrees, type Trees } from '../snapshots/trees.ts';
import { stores } from '../state/layout.ts';
import { folderOf } from '../state/store.ts';

/** The project at one moment. */
export interface Snapshot {
  tree: string;
  /** A digest of the installed dependencies. */
  installed: string;
  /** For a base that an earlier turn left: the dependencies at this turn's prompt, with which it may be run too. */
  alsoInstalled?: string;
}

export const treesOf = (root: string, deadline: number): Trees | undefined =>
  openTrees(root, folderOf(stores.snapshots, { root }), deadline);

/** Nothing when no snapshot can be taken; then no shortcut is taken either. */
export function takeSnapshot(
  root: string,
  trees: Trees | undefined,
  trace: (line: string) => void,
): Snapshot | undefined {
  try {
    return (
      trees && {
        tree: trees.take(),
        installed: shortHash(
          installedFingerprint({ root, top: trees.store.repository.top, manifestFolders: [] }, process.env),
        ),
      }
    );
  } catch (error) {
    trace(`no snapshot: ${(error as Error).message}`);
    return undefined;
  }
}

export const isSame = (a: Snapshot | undefined, b: Snapshot | undefined): boolean =>
  a !== undefined && a.tree === b?.tree && a.installed === b.installed;
