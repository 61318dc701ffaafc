/** The files that `git add -A` gets wrong for a snapshot: tracked ones that are also ignored, and those of nested repositories. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { findRepository } from '../platform/repository.ts';
import { asInput, type Git, gitIn, records, statInTree } from './git.ts';
import type { PrivateStore } from './private-store.ts';
import type { StandIns } from './stand-ins.ts';

export interface HiddenFiles {
  /** Submodules and other repositories inside the working tree. */
  nested: string[];
  /** Files that are in the snapshot although ignore rules match them. */
  forced: string[];
  /** Tracked files that are gone for now; ignore rules may hide their return. */
  absent: string[];
}

export const nestedFolder = (top: string, path: string): string => join(top, Buffer.from(path, 'latin1').toString());

const trackedButIgnored = ['ls-files', '--cached', '--ignored', '--exclude-standard', '-z'];

/**
 * Brings the private index in line. A nested repository's files are entered one by one; from then on git walks that
 * folder like any other, so later snapshots see into it at no extra cost.
 */
export function settleHiddenFiles(
  { repository, deadline }: PrivateStore,
  git: Git,
  standIns: StandIns,
  folders: string[],
): HiddenFiles {
  const { top } = repository;
  const wanted = new Set<string>();
  const nested: string[] = [];
  const absent: string[] = [];
  const queue = new Set([...folders, ...records(gitIn(repository, deadline)(trackedButIgnored))]);

  for (const entry of queue) {
    const path = entry.replace(/\/$/, '');
    const stats = statInTree(top, path);
    if (!stats) absent.push(path);
    else if (!stats.isDirectory()) wanted.add(path);
    else if (!nested.includes(path) && existsSync(join(nestedFolder(top, path), '.git'))) {
      const inner = findRepository(nestedFolder(top, path));
      if (!inner || inner.commonDir === repository.commonDir) continue;
      nested.push(path);
      for (const file of records(
        gitIn(inner, deadline)(['ls-files', '--cached', '--others', '--exclude-standard', '-z']),
      ))
        queue.add(`${path}/${file}`);
    }
  }

  const ignored = records(git(trackedButIgnored));
  const unwanted = [
    ...folders.map((folder) => folder.replace(/\/$/, '')),
    ...ignored.filter((path) => !wanted.has(path)),
  ];
  if (unwanted.length > 0) git(['update-index', '--force-remove', '-z', '--stdin'], asInput(unwanted));
  const readable = standIns.enter([...wanted]);
  if (readable.length > 0) git(['update-index', '--add', '--replace', '-z', '--stdin'], asInput(readable));
  return { nested, absent, forced: wanted.size > 0 ? records(git(trackedButIgnored)) : [] };
}
