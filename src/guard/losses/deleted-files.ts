/** What is in the paths that a call deletes or discards: work that a checkpoint can hold, and what none does. */

import { isRebuilt } from '../../ecosystems/file-kinds.ts';
import type { Effect, EffectOf, Write } from '../../effects/effect.ts';
import { baseName, isWithin, parentOf } from '../../effects/paths.ts';
import { maxCheckpointFiles } from '../../journal/checkpoint.ts';
import { maxEntryBytes } from '../../journal/entries.ts';
import { plural } from '../../platform/wording.ts';
import { type FileSystemView, largeBytes } from '../file-system.ts';
import type { Harm } from '../guard.ts';
import { type FileStatus, RepositoryView } from './git.ts';
import { isKeptData, some } from './worth.ts';

export type Removal = EffectOf<'delete' | 'write'>;

const statuses = new WeakMap<Effect, FileStatus[]>();

/** The files in a removed path that are not as committed. One question to git serves all of a call's removals there. */
export function statusIn(removal: Removal, view: FileSystemView, all: readonly Effect[]): FileStatus[] {
  const repository = statuses.has(removal) ? undefined : RepositoryView.around(parentOf(removal.path));
  if (repository) {
    const sameTop = (other: Removal): boolean => RepositoryView.around(parentOf(other.path))?.top === repository.top;
    const removals = all.filter(
      (other): other is Removal => other === removal || (view.removes(other) && sameTop(other)),
    );
    const found = repository.status(removals.map(({ path }) => path)) ?? [];
    for (const each of removals)
      statuses.set(
        each,
        found.flatMap((file) =>
          isWithin(file.path, each.path) ? file : isWithin(each.path, file.path) ? { ...file, path: each.path } : [],
        ),
      );
  }
  return statuses.get(removal) ?? [];
}

/** The ignored files that a delete takes along, other than those in build output. */
export const ignoredIn = (removal: Removal, view: FileSystemView, all: readonly Effect[]): string[] =>
  statusIn(removal, view, all).flatMap(({ path, state }) => (state === 'ignored' ? path : []));

const databaseName = /\.(db|sqlite3?|duckdb)$/;

export function databaseFileLoss(effect: Removal, view: FileSystemView, all: readonly Effect[]): Harm | undefined {
  if (effect.kind === 'write' && !databaseName.test(effect.path)) return undefined;
  const file = ignoredIn(effect, view, all).find((path) => {
    const inProject = isWithin(path, view.root) ? path.slice(view.root.length) : baseName(path);
    return (
      databaseName.test(path) &&
      !/test|te?mp|scratch/i.test(inProject) &&
      !isRebuilt(inProject) &&
      view.size(path) > 0 &&
      !isCopied(path, all)
    );
  });
  const verb = effect.kind === 'delete' ? 'delete' : 'overwrite';
  return file
    ? { loss: `${verb} the database ${view.show(file)}, of which git has no copy`, subject: file }
    : undefined;
}

/** Whether the call keeps the file's content somewhere, as a backup does that is not deleted before it is put back. */
export function isCopied(path: string, all: readonly Effect[]): boolean {
  const copies = all.filter(
    (effect): effect is Write =>
      effect.kind === 'write' &&
      effect.sources.some((source) => source.kind === 'file' && !source.picked && isWithin(path, source.path)),
  );
  const goes = (copy: Write): boolean =>
    all
      .slice(all.indexOf(copy))
      .some((other) => other.kind === 'delete' && !other.movedTo && isWithin(copy.path, other.path));
  const isPutBack = copies.some((copy) => copy.path === path && copy.how === 'copy');
  return copies.some((copy) => copy.path !== path && (isPutBack || !goes(copy)));
}

/** Whether a write is made from the file itself. In `sort a > a` it is not: the shell empties the file first. */
export const isEdit = (effect: Removal, all: readonly Effect[]): boolean =>
  effect.kind === 'write' &&
  effect.sources.some((source) => source.kind === 'file' && source.path === effect.path) &&
  all.slice(0, all.indexOf(effect)).some((other) => other.kind === 'read' && other.path === effect.path);

const isTooMuch = (paths: readonly string[], view: FileSystemView): boolean =>
  paths.length > maxCheckpointFiles || paths.reduce((sum, path) => sum + view.size(path), 0) > maxEntryBytes;

/** The files of the project whose uncommitted content the call would remove. */
export function workAtStake(all: readonly Effect[], view: FileSystemView): string[] {
  const repository = RepositoryView.around(view.root);
  const files = all.flatMap((effect): FileStatus[] => {
    if (effect.kind === 'git' && isWithin(view.real(effect.folder), view.root)) {
      const lost =
        effect.action === 'clean' && !effect.args?.includes('-X')
          ? 'untracked'
          : effect.action === 'discard' || effect.action === 'hard-reset'
            ? 'changed'
            : undefined;
      return (lost && repository?.status()?.filter(({ state }) => state === lost)) || [];
    }
    // The turn's snapshot has what is neither ignored nor large.
    if (effect.kind === 'write' && view.replacesData(effect))
      return isWithin(effect.path, view.root) && isKeptData(effect.path, view)
        ? statusIn(effect, view, all).filter(({ path, state }) => state === 'ignored' || view.size(path) > largeBytes)
        : [];
    if (!view.removes(effect) || !isWithin(effect.path, view.root)) return [];
    if (!repository)
      return view.projects().includes(view.root) && !isRebuilt(effect.path.slice(view.root.length))
        ? [{ path: effect.path, state: 'untracked' }]
        : [];
    const isWork = ({ path, state }: FileStatus): boolean =>
      state === 'changed' || (effect.kind === 'delete' && (state === 'untracked' || isKeptData(path, view)));
    return statusIn(effect, view, all).filter(isWork);
  });
  const pathsOf = (some: FileStatus[]): string[] =>
    [...new Set(some.map(({ path }) => path))].filter((path) => view.exists(path));
  // Build output that nobody thought of ignoring is saved only while there is room.
  return isTooMuch(pathsOf(files), view)
    ? pathsOf(files.filter(({ path, state }) => state === 'changed' || !isRebuilt(path.slice(view.root.length))))
    : pathsOf(files);
}

export function tooLargeLoss(all: readonly Effect[], view: FileSystemView): Harm | undefined {
  const paths = workAtStake(all, view);
  return isTooMuch(paths, view)
    ? {
        loss: `remove ${plural(paths.length, 'file')} with uncommitted changes, more than a checkpoint holds`,
        detail: some(paths, view),
      }
    : undefined;
}
