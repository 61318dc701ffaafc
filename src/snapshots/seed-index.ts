import { copyFileSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { asInput, type Git, gitIn, objectSizes, records, statInTree } from './git.ts';
import { type PrivateStore, readingGit } from './private-store.ts';
import { isLarge } from './stand-ins.ts';

/** Git distrusts entries as young as the index file, so a copy must not look younger than its source. */
export function copyIndex(source: string, target: string): void {
  const seconds = Math.floor(statSync(source).mtimeMs / 1000);
  copyFileSync(source, target);
  utimesSync(target, seconds, seconds);
}

/** Those of the paths whose bytes the user's git rewrites on the way into a commit, as LFS does. */
export function filteredPaths({ repository, deadline }: PrivateStore, paths: readonly string[]): Set<string> {
  const question = ['check-attr', '-z', '--stdin', 'filter', 'ident', 'working-tree-encoding'];
  const fields = records(gitIn(repository, deadline)(question, asInput(paths)));
  return new Set(fields.filter((_, at) => at % 3 === 0 && !/^(unspecified|unset)$/.test(fields[at + 2] ?? '')));
}

/**
 * Starts the private index from the user's, so that unchanged files need not be read. Entries that could hide a
 * change, or whose blob is not the file's real bytes, lose their stat data and are read again. An index that cannot
 * be borrowed (split, sparse) leaves it empty.
 */
export function seedIndex(store: PrivateStore, git: Git, index: string, settings: Map<string, string>): void {
  try {
    copyIndex(join(store.repository.gitDir, 'index'), index);
    if (settings.get('index.sparse') === 'true') throw new Error('sparse index');
    const entries = records(git(['ls-files', '--stage', '-v', '-z'])).map((row) => {
      const [tag = '', mode, blob = ''] = row.split(' ', 3);
      return { tag, mode, blob, row: row.slice(2), path: row.slice(row.indexOf('\t') + 1) };
    });
    const filtered = filteredPaths(
      store,
      entries.map(({ path }) => path),
    );
    const sizes = objectSizes(
      readingGit(store),
      entries.map(({ blob }) => blob),
    );
    const rows = entries.flatMap(({ tag, mode, blob, row, path }) => {
      const stats = statInTree(store.repository.top, path);
      if (isLarge(stats)) return `0 ${blob}\t${path}`;
      // Converting line ends always changes the size.
      const converted = filtered.has(path) || (mode !== '160000' && sizes.get(blob) !== stats?.size);
      // Any tag but H (plain) or M (unmerged) means assume-unchanged or skip-worktree.
      return converted || !/[HM]/.test(tag) ? row : [];
    });
    if (rows.length > 0) git(['update-index', '-z', '--index-info'], asInput(rows));
  } catch {
    rmSync(index, { force: true });
  }
}
