import { copyFileSync, existsSync, mkdirSync, readdirSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { asInput, type Git, gitIn, objectSizes, records, statInTree } from './git.ts';
import { type PrivateStore, readingGit } from './private-store.ts';
import { isLarge } from './stand-ins.ts';

/** A larger project's committed files stay in the user's store, and are read from there. */
const maxCopiedBytes = 100 * 1024 * 1024;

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

/** Copies from the user's store those of the blobs that the private one lacks, if there is room. Reports whether it has all. */
function copyBlobs(store: PrivateStore, git: Git, sizes: Map<string, number>): boolean {
  const packs = join(store.folder, 'objects', 'pack');
  mkdirSync(packs, { recursive: true });
  const known = existsSync(join(store.folder, 'memo.json')) ? objectSizes(git, [...sizes.keys()]) : undefined;
  const wanted = [...sizes].filter(([blob]) => !known?.has(blob));
  const taken = readdirSync(packs).map((name) => statSync(join(packs, name)).size);
  if ([...taken, ...wanted.map(([, size]) => size)].reduce((sum, size) => sum + size, 0) > maxCopiedBytes) return false;
  const input = Buffer.from(wanted.map(([blob]) => `${blob}\n`).join(''));
  // Without a search for deltas, this mostly copies bytes that are already compressed.
  if (wanted.length > 0)
    readingGit(store)(['pack-objects', '--quiet', '--window=0', '--compression=1', join(packs, 'pack')], { input });
  return true;
}

/** The paths that differ from HEAD in the user's index. Only that index keeps `git gc` from their blobs. */
function stagedPaths({ repository, deadline }: PrivateStore): Set<string> {
  return new Set(records(gitIn(repository, deadline)(['diff-index', '--cached', '--name-only', '-z', 'HEAD'])));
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
      const [tag = '', , blob = ''] = row.split(' ', 3);
      return { tag, blob, row: row.slice(2), path: row.slice(row.indexOf('\t') + 1) };
    });
    const filtered = filteredPaths(
      store,
      entries.map(({ path }) => path),
    );
    const sizes = objectSizes(
      readingGit(store),
      entries.map(({ blob }) => blob),
    );
    const large = new Set<string>();
    const borrowed = entries.filter(({ tag, blob, path }) => {
      const stats = statInTree(store.repository.top, path);
      if (isLarge(stats)) large.add(path);
      // Any tag but H means unmerged, assume-unchanged or skip-worktree. Converting line ends always changes the size.
      return tag === 'H' && !large.has(path) && !filtered.has(path) && stats && sizes.get(blob) === stats.size;
    });
    const copied = copyBlobs(store, git, new Map(borrowed.map(({ blob }) => [blob, sizes.get(blob) ?? 0])));
    const staged = copied ? undefined : stagedPaths(store);
    const trusted = new Set(borrowed.filter(({ path }) => !staged?.has(path)));
    const rows = entries.flatMap((entry) => {
      if (large.has(entry.path)) return `0 ${entry.blob}\t${entry.path}`;
      return trusted.has(entry) ? [] : entry.row;
    });
    if (rows.length > 0) git(['update-index', '-z', '--index-info'], asInput(rows));
  } catch {
    rmSync(index, { force: true });
  }
}
