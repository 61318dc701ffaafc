import { statSync } from 'node:fs';
import { join } from 'node:path';
import { installedFingerprint, isManifest, manifestFolders } from '../ecosystems/index.ts';
import type { Environment } from '../platform/environment.ts';
import { shortHash } from '../platform/hash.ts';
import { openTrees, type Trees } from '../snapshots/trees.ts';
import { stores } from '../state/layout.ts';
import { folderOf } from '../state/store.ts';

/** The project at one moment. */
export interface Snapshot {
  tree: string;
  /** A digest of the installed dependencies. */
  installed: string;
  /** When it was taken, in epoch milliseconds. An ignored file that has changed since is no longer as it was. */
  time: number;
  /** Set when this is a commit, and was never seen as a working tree. */
  commit?: string;
  /** The size of HEAD's reflog, past which later checkouts and commits are written. */
  reflog?: number;
}

/** A person is waiting. If a first snapshot takes longer than this, the stop finishes it. */
export const promptSnapshotMs = 15_000;

export const treesOf = (root: string, deadline: number): Trees | undefined =>
  openTrees(root, { folder: folderOf(stores.snapshots, { root }), deadline, isManifest });

/** Nothing when no snapshot can be taken; then no shortcut is taken either. */
export function takeSnapshot(
  trees: Trees | undefined,
  { root, environment, trace }: { root: string; environment: Environment; trace(line: string): void },
): Snapshot | undefined {
  if (!trees) return undefined;
  try {
    const time = Date.now();
    const reflog = statSync(join(trees.store.repository.gitDir, 'logs', 'HEAD'), { throwIfNoEntry: false })?.size ?? 0;
    const { tree, manifests } = trees.take();
    const layout = { root, top: trees.store.repository.top, manifestFolders: manifestFolders(manifests) };
    return { tree, time, reflog, installed: shortHash(installedFingerprint(layout, environment.variables)) };
  } catch (error) {
    trace(`no snapshot: ${(error as Error).message}`);
    return undefined;
  }
}

/** An ancestor of HEAD as a start state. */
export function snapshotOfCommit(trees: Trees, commit: string, now: Snapshot): Snapshot {
  // An ignored file that is younger than this may have been built from the branch. A rebase keeps the authors' dates.
  const dates = [trees.ask('log', '-1', '--format=%ct', commit), trees.ask('log', '--format=%at', `${commit}..HEAD`)];
  const seconds = dates
    .flatMap((text) => text.match(/^\d+$/gm) ?? [])
    .reduce((least, each) => Math.min(least, Number(each)), Infinity);
  return { tree: trees.ofCommit(commit, now.tree), installed: now.installed, time: seconds * 1000, commit };
}

export const isSame = (a: Snapshot | undefined, b: Snapshot | undefined): boolean =>
  a !== undefined && a.tree === b?.tree && a.installed === b.installed;
