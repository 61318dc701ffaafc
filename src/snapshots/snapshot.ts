/** Takes a snapshot of the working tree: tracked and untracked files, not ignored ones. On an unchanged tree it is one git call. */
import { closeSync, fstatSync, linkSync, openSync, readFileSync, readSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileStamp, replaceFile, writeAtomically } from '../platform/files.ts';
import { findRepository } from '../platform/repository.ts';
import { addAll } from './add-files.ts';
import { differences } from './differences.ts';
import { asInput, type Git, records, statInTree } from './git.ts';
import { type HiddenFiles, nestedFolder, settleHiddenFiles } from './hidden-files.ts';
import { worktreesInside } from './other-worktrees.ts';
import { filesToWatch, type Permissions, unusualPermissions } from './permissions.ts';
import { layOutGitDir, type PrivateStore, userSettings, writingGit } from './private-store.ts';
import { copyIndex, seedIndex } from './seed-index.ts';
import { StandIns } from './stand-ins.ts';

/** What is known about the private index. */
interface Memo extends HiddenFiles {
  /** The build that wrote it. Another may keep other lists. */
  build: string;
  manifests: string[];
  /** The checksum of the index that this describes. */
  index: string;
  tree: string;
  /** Stamps of the user's git settings, and of the user's indexes. */
  settings: string;
  tracking: string;
  /** Just-changed files with an old modification time. Git compares whole seconds, and would miss one more change. */
  backdated: string[];
  /** The paths that have a stand-in, each with its file's stamp. */
  standIns: [string, string][];
  complaints?: string;
  /** The files whose permissions are looked at in each snapshot; absent where they are not followed. */
  watched?: string[];
}

function checksumOf(index: string): string {
  const descriptor = openSync(index, 'r');
  try {
    const bytes = Buffer.alloc(20);
    readSync(descriptor, bytes, 0, 20, fstatSync(descriptor).size - 20);
    return bytes.toString('hex');
  } finally {
    closeSync(descriptor);
  }
}

/** Each process works on its own name for the index, so hooks never meet at git's lock and a killed one leaves none. */
function borrowIndex(folder: string, index: string): Memo | undefined {
  try {
    const memo: Memo = JSON.parse(readFileSync(join(folder, 'memo.json'), 'utf8'));
    try {
      linkSync(join(folder, 'index'), index);
    } catch {
      copyIndex(join(folder, 'index'), index);
    }
    if (memo.build === TURNGATE_BUILD && memo.index === checksumOf(index)) return memo;
  } catch {
    // Then the index is built anew.
  }
  rmSync(index, { force: true });
  return undefined;
}

function trackingStamp({ repository }: PrivateStore, nested: string[]): string {
  const repositories = [repository, ...nested.map((path) => findRepository(nestedFolder(repository.top, path)))];
  return repositories.map((each) => each && fileStamp(join(each.gitDir, 'index'))).join();
}

export interface TreeEntry {
  /** From the repository's top, byte for byte (latin1). */
  path: string;
  /** All zeros for a deleted file. */
  mode: string;
  added: boolean;
}

export interface TakenTree {
  /** The id of a tree in the private store. */
  tree: string;
  /** The paths of the manifests in it, from the repository's top. */
  manifests: string[];
  /** Absent where they are not known. */
  permissions?: Permissions;
  /** How it differs from the snapshot before, where that was worked out on the way. */
  since?: { tree: string; entries: TreeEntry[] };
}

/** The entries that differ from an earlier tree, or all of them. */
function touchedEntries(git: Git, tree: string, earlier?: string): TreeEntry[] {
  if (!earlier)
    return records(git(['ls-files', '--stage', '-z'])).map((row) => ({
      mode: row.slice(0, 6),
      path: row.slice(row.indexOf('\t') + 1),
      added: true,
    }));
  return differences(git, earlier, tree);
}

/** The files whose stamp has changed since the last snapshot: by an edit, or by a `chmod`. */
function restamped({ folder }: PrivateStore, git: Git, index: string): string[] {
  const earlier = join(folder, 'index');
  // The cached trees come after the entries, and also change when git has only made sure of a young file.
  const entriesOf = (bytes: Buffer): Buffer => bytes.subarray(0, bytes.lastIndexOf('TREE'));
  if (entriesOf(readFileSync(index)).equals(entriesOf(readFileSync(earlier)))) return [];
  return records(git(['diff-files', '--name-only', '-z'], { env: { GIT_INDEX_FILE: earlier } }));
}

function snapshotWith(store: PrivateStore, index: string, memo: Memo | undefined): TakenTree {
  const { repository, folder } = store;
  const second = Math.floor(Date.now() / 1000) * 1000;
  const git = writingGit(store, index);
  const writeTree = (): string => git(['write-tree', '--missing-ok']).toString().trim();
  const takenFrom = ({ tree, manifests, watched }: Memo): TakenTree => ({
    tree,
    manifests,
    permissions: watched && unusualPermissions(repository.top, watched),
  });
  const settings = [
    repository.gitDir,
    ...['config', 'info/exclude'].map((name) => fileStamp(join(repository.commonDir, name))),
    ...worktreesInside(repository),
  ].join();
  const tracking = trackingStamp(store, memo?.nested ?? []);

  if (settings !== memo?.settings) {
    const values = userSettings(store);
    layOutGitDir(folder, repository, values);
    if (!memo) seedIndex(store, git, index, values);
  }
  if (memo?.backdated.length) git(['update-index', '--force-remove', '-z', '--stdin'], asInput(memo.backdated));
  const before = fileStamp(index);
  const standIns = new StandIns(store, git, memo?.standIns);
  const { changed, refused, complaints } = addAll(git, index, standIns, memo?.complaints);
  const settled =
    memo?.settings === settings &&
    memo.tracking === tracking &&
    memo.backdated.length + refused.length === 0 &&
    !memo.absent.some((path) => statInTree(repository.top, path));
  if (settled && fileStamp(index) === before && checksumOf(index) === memo.index) return takenFrom(memo);

  // Git also rewrites the index when it has only made sure of files that were too young to trust.
  let tree = settled && !changed ? memo.tree : writeTree();
  const touched = touchedEntries(git, tree, memo?.tree);
  const links = touched.filter(({ mode }) => mode === '160000').map(({ path }) => path);
  const forced = new Set(memo?.forced);
  let hidden: HiddenFiles | undefined = memo;
  if (
    !hidden ||
    !settled ||
    links.length > 0 ||
    touched.some(({ path, mode }) => path.endsWith('.gitignore') || (mode === '000000' && forced.has(path)))
  ) {
    hidden = settleHiddenFiles(store, git, standIns, [...(memo?.nested ?? []), ...links, ...refused]);
    tree = writeTree();
  }

  const backdated = [...new Set([...(memo?.backdated ?? []), ...touched.map(({ path }) => path)])].filter((path) => {
    const stats = statInTree(repository.top, path);
    return stats?.isFile() && stats.ctimeMs >= second && stats.mtimeMs < second;
  });
  const sameManifests = memo && hidden === memo && !touched.some(({ path }) => store.isManifest(path));
  const manifests = sameManifests ? memo.manifests : records(git(['ls-files', '-z']), 'utf8').filter(store.isManifest);
  const suspects = (): string[] =>
    memo?.watched && hidden.nested.join() === memo.nested.join()
      ? [...memo.watched, ...hidden.forced, ...touched.map(({ path }) => path), ...restamped(store, git, index)]
      : records(git(['ls-files', '-z']));
  const sameNested = hidden.nested.join() === (memo?.nested ?? []).join();
  const next: Memo = {
    ...hidden,
    build: TURNGATE_BUILD,
    manifests,
    index: checksumOf(index),
    tree,
    settings,
    backdated,
    standIns: [...standIns.stamps],
    complaints,
    watched: memo && !memo.watched ? undefined : filesToWatch(repository.top, suspects(), second),
    tracking: sameNested ? tracking : trackingStamp(store, hidden.nested),
  };
  replaceFile(index, join(folder, 'index'));
  writeAtomically(join(folder, 'memo.json'), JSON.stringify(next));
  return { ...takenFrom(next), since: memo && hidden === memo ? { tree: memo.tree, entries: touched } : undefined };
}

/** Throws when git fails, or runs out of time. */
export function takeTree(store: PrivateStore): TakenTree {
  const index = join(store.folder, `index.${process.pid}.${Date.now()}.tmp`);
  const memo = borrowIndex(store.folder, index);
  try {
    return snapshotWith(store, index, memo);
  } catch (error) {
    if (!memo || Date.now() >= store.deadline) throw error;
    // The store may be damaged. Its index is only a shortcut, so start over once.
    rmSync(index, { force: true });
    return snapshotWith(store, index, undefined);
  } finally {
    rmSync(index, { force: true });
  }
}
