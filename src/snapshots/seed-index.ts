import { copyFileSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { asInput, type Git, gitIn, records } from './git.ts';
import type { PrivateStore } from './private-store.ts';

/** Git distrusts entries as young as the index file, so a copy must not look younger than its source. */
export function copyIndex(source: string, target: string): void {
  const seconds = Math.floor(statSync(source).mtimeMs / 1000);
  copyFileSync(source, target);
  utimesSync(target, seconds, seconds);
}

/** The files whose line ends in the working tree are not those of their blob. */
function convertedFiles({ repository, deadline }: PrivateStore): Set<string> {
  const rows = records(gitIn(repository, deadline)(['ls-files', '--eol', '-z']));
  const converted = rows.filter((row) => !/^i\/(\S*) +w\/\1 /.test(row));
  return new Set(converted.map((row) => row.slice(row.indexOf('\t') + 1)));
}

/**
 * Starts the private index from the user's, so that unchanged files need not be read. Entries that could hide a
 * change lose their stat data and are read again. An index that cannot be borrowed (split, sparse) leaves it empty.
 */
export function seedIndex(store: PrivateStore, git: Git, index: string, settings: Map<string, string>): void {
  try {
    copyIndex(join(store.repository.gitDir, 'index'), index);
    if (settings.get('index.sparse') === 'true') throw new Error('sparse index');
    const entries = records(git(['ls-files', '--stage', '-v', '-z']));
    const converts =
      /^(true|input)$/i.test(settings.get('core.autocrlf') ?? '') ||
      entries.some((entry) => entry.endsWith('.gitattributes'));
    const converted = converts ? convertedFiles(store) : new Set();
    // Any tag but H (plain) or M (unmerged) means assume-unchanged or skip-worktree.
    const doubtful = entries.filter(
      (entry) => !/^[HM]/.test(entry) || converted.has(entry.slice(entry.indexOf('\t') + 1)),
    );
    if (doubtful.length > 0)
      git(['update-index', '-z', '--index-info'], asInput(doubtful.map((entry) => entry.slice(2))));
  } catch {
    rmSync(index, { force: true });
  }
}
