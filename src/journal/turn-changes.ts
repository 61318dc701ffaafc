/** What a turn changed, with the bytes of both sides: the old from its start tree and checkpoints, the new from the disk. */
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { type Difference, differences } from '../snapshots/differences.ts';
import { asInput, fileInTree, GitError, objectSizes, readObjects, records, statInTree } from '../snapshots/git.ts';
import { usualMode } from '../snapshots/permissions.ts';
import { type PrivateStore, readingGit } from '../snapshots/private-store.ts';
import type { TakenTree } from '../snapshots/snapshot.ts';
import { isStandIn, largeFileBytes } from '../snapshots/stand-ins.ts';
import { type Entry, type FileChange, maxEntryBytes } from './entries.ts';
import { absent, bytesOf, type FileVersion, isOutside, isSameVersion, parentsOf, readVersion } from './file-version.ts';
import type { TurnStart } from './turn-start.ts';

/** Allows for coarse file times. */
const clockSlackMs = 2000;

const backupEnding = /(?<=[^/])\.(bak|backup|old|orig)([._-]\d[^/]*)?$/;

/** Each file from before the turn, as the turn's first checkpoint of it has it. */
function checkpointed(checkpoints: readonly Entry[]): Map<string, FileVersion> {
  const first = new Map(checkpoints.flatMap(({ changes }) => changes).map((each) => [each.path, each]));
  return new Map([...first.values()].filter(({ madeInTurn }) => !madeInTurn).map(({ path, before }) => [path, before]));
}

/** Goes by the ignore rules of the start tree, laid out in a folder of their own, since the turn may have changed them. */
function ignoredAtStart(store: PrivateStore, tree: string, paths: string[], added: Set<string>): Set<string> {
  if (paths.length === 0) return new Set();
  const ruleFiles = [...new Set(['', ...paths.flatMap(parentsOf)])].map((folder) => posix.join(folder, '.gitignore'));
  const inTree = readObjects(
    readingGit(store),
    ruleFiles.map((file) => `${tree}:${file}`),
  );
  const folder = join(store.folder, `rules.${process.pid}.tmp`);
  try {
    mkdirSync(folder, { recursive: true });
    for (const [at, file] of ruleFiles.entries()) {
      // A rule file that ignores itself is in no tree.
      const onDisk = inTree[at] || added.has(file) ? absent : readVersion(store.repository.top, file, largeFileBytes);
      const rules = inTree[at] ?? bytesOf(onDisk);
      if (!rules) continue;
      mkdirSync(fileInTree(folder, posix.dirname(file)), { recursive: true });
      writeFileSync(fileInTree(folder, file), rules);
    }
    // "./" keeps git from reading a leading colon as pathspec magic.
    const names = asInput(paths.map((path) => `./${path}`));
    const found = readingGit(store, folder)(['check-ignore', '--no-index', '-z', '--stdin'], names);
    return new Set(records(found).map((name) => name.slice(2)));
  } catch (error) {
    if (error instanceof GitError && error.status === 1) return new Set();
    throw error;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** The old side of the files that were in the start tree. Half of an entry's room is theirs, and small files go first. */
function startVersions(store: PrivateStore, start: TurnStart, files: Difference[]): Map<string, FileVersion> {
  const git = readingGit(store);
  const mayNotFit = files.length * largeFileBytes > maxEntryBytes / 2;
  const sizes = objectSizes(git, mayNotFit ? [...new Set(files.map(({ oldBlob }) => oldBlob))] : []);
  const sizeOf = ({ oldBlob }: Difference): number => sizes.get(oldBlob) ?? 0;
  let room = maxEntryBytes / 2;
  const fitting = files
    .toSorted((a, b) => sizeOf(a) - sizeOf(b))
    .filter((file) => {
      room -= sizeOf(file);
      return room >= 0 && !isStandIn(store, file.oldBlob);
    });
  const contents = readObjects(
    git,
    fitting.map(({ oldBlob }) => oldBlob),
  );
  const permissions = new Map(start.permissions);
  const versions = new Map<string, FileVersion>(
    files.map(({ path }) => [path, { kind: 'not-held', reason: 'too-large' }]),
  );
  for (const [at, { path, oldMode }] of fitting.entries()) {
    const bytes = contents[at];
    const executable = oldMode === '100755';
    // Where the start's permissions are not known, a file that is still there keeps its own.
    const stats = start.permissions ? undefined : statInTree(store.repository.top, path);
    const kept = stats?.isFile() && Boolean(stats.mode & 0o100) === executable ? stats.mode & 0o777 : undefined;
    const mode = permissions.get(path) ?? kept ?? usualMode(executable);
    if (!bytes) versions.set(path, { kind: 'not-held', reason: 'gone-from-git' });
    else versions.set(path, oldMode === '120000' ? { kind: 'link', bytes } : { kind: 'file', mode, bytes });
  }
  return versions;
}

/** The files whose permissions alone have changed, which no tree shows. */
function permissionChanges(top: string, start: TurnStart, now: TakenTree): [string, FileVersion][] {
  if (!start.permissions || !now.permissions) return [];
  const [then, current] = [new Map(start.permissions), new Map(now.permissions)];
  return [...new Set([...then.keys(), ...current.keys()])].flatMap((path): [string, FileVersion][] => {
    const version = then.get(path) === current.get(path) ? absent : readVersion(top, path, largeFileBytes);
    if (version.kind !== 'file') return [];
    return [[path, { ...version, mode: then.get(path) ?? usualMode(Boolean(version.mode & 0o100)) }]];
  });
}

/** `checkpoints` are the turn's, the newest first. For the files in `rescued`, that version counts as the old side. */
export function turnChanges(
  store: PrivateStore,
  start: TurnStart,
  now: TakenTree,
  checkpoints: readonly Entry[],
  rescued: ReadonlyMap<string, FileVersion>,
): FileChange[] {
  const { top } = store.repository;
  const differing = differences(readingGit(store), start.tree, now.tree);
  const added = differing.filter((each) => each.added);
  const older = differing.filter((each) => !each.added);
  const before = new Map([...permissionChanges(top, start, now), ...startVersions(store, start, older)]);

  const saved = new Map([...checkpointed(checkpoints), ...rescued]);
  const listing = ['ls-tree', '-r', '-z', '--name-only', start.tree];
  const inStart = new Set(saved.size > 0 ? records(readingGit(store)(listing)) : []);
  const savedOutside = [...saved.keys()].filter((path) => !inStart.has(path));
  const addedPaths = new Set(added.map(({ path }) => path));
  const backups = [...addedPaths].filter((path) => backupEnding.test(path));
  const originals = backups.map((path) => path.replace(backupEnding, ''));
  const ignoredOriginals = ignoredAtStart(store, start.tree, originals, addedPaths);
  const ignored = ignoredAtStart(
    store,
    start.tree,
    [...addedPaths, ...savedOutside.filter((path) => !isOutside(path))],
    addedPaths,
  );
  for (const path of savedOutside)
    if (isOutside(path) || parentsOf(path).some((each) => posix.basename(each) === '.git')) ignored.add(path);

  // A file that has only come into view was there all along, and undo must not delete it. A moved one keeps its times too.
  const movable = new Set(older.map(({ oldBlob }) => oldBlob));
  // A file system that keeps no time of birth gives 0.
  const isOld = (time = 0): boolean => time > 0 && time < start.time - clockSlackMs;
  for (const { path, newBlob } of added) {
    const stats = movable.has(newBlob) ? undefined : statInTree(top, path);
    if (isOld(stats?.ctimeMs)) ignored.add(path);
    // Made and last written before the turn, yet nowhere in its start tree.
    const movedIn = isOld(stats?.birthtimeMs) && isOld(stats?.mtimeMs);
    before.set(path, movedIn ? { kind: 'not-held', reason: 'moved-in' } : absent);
  }
  for (const [at, path] of backups.entries())
    if (ignoredOriginals.has(originals[at] ?? '')) before.set(path, { kind: 'not-held', reason: 'backup' });
  for (const path of ignored) before.set(path, { kind: 'not-held', reason: 'ignored' });
  for (const [path, version] of saved)
    if (rescued.has(path) || before.get(path)?.kind === 'not-held') before.set(path, version);

  let room = maxEntryBytes - [...before.values()].reduce((sum, each) => sum + (bytesOf(each)?.length ?? 0), 0);
  return [...before]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([path, version]): FileChange | [] => {
      // A large file is read only where a checkpoint makes that worth while.
      const limit = saved.has(path) ? maxEntryBytes : Math.max(0, Math.min(largeFileBytes, room));
      const after = version.kind === 'not-held' ? version : readVersion(top, path, limit);
      room -= bytesOf(after)?.length ?? 0;
      return isSameVersion(version, after)
        ? []
        : { path, before: version, after, ignored: ignored.has(path) || undefined };
    });
}
