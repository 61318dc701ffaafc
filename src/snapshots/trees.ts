/** Snapshots of one project and what can be read from them. Paths are relative to the project's root, with forward slashes. */
import { rmSync } from 'node:fs';
import { join, posix, relative, sep } from 'node:path';
import { findRepository } from '../platform/repository.ts';
import { decodeText } from '../platform/text.ts';
import { differences } from './differences.ts';
import { asInput, type Git, gitIn, objectSizes, records } from './git.ts';
import { type Hunk, parsePatch } from './parse-patch.ts';
import { type PrivateStore, readingGit, writingGit } from './private-store.ts';
import { filteredPaths } from './seed-index.ts';
import { type TakenTree, type TreeEntry, takeTree } from './snapshot.ts';
import { isStandIn } from './stand-ins.ts';

export interface Change {
  path: string;
  kind: 'added' | 'changed' | 'deleted' | 'renamed';
  /** A renamed file's old path. */
  from?: string;
}

/** Each file's mode and content id, by path. */
export type Listing = Map<string, string>;

const kinds: Record<string, Change['kind']> = { A: 'added', D: 'deleted', R: 'renamed' };

const blobOf = (entry: string): string => entry.slice(entry.lastIndexOf(' ') + 1);

export const pathsOf = (changes: readonly Change[]): string[] =>
  changes.flatMap(({ path, from }) => (from ? [from, path] : path));

/** By store: this process's last snapshot, or why it failed. Several jobs of one hook need the same one. */
const lastTaken = new Map<string, TakenTree | Error>();

export class Trees {
  readonly store: PrivateStore;
  /** The project's folder within the repository. The whole repository is in a snapshot, since checks may read any of it. */
  readonly prefix: string;
  private readonly answers = new Map<string, unknown>();

  constructor(store: PrivateStore, root: string) {
    this.store = store;
    this.prefix = relative(store.repository.top, root).split(sep).join('/');
  }

  take(): { tree: string; manifests: string[] } {
    const { tree, manifests, since } = this.takeAnew();
    // That answers the usual next question.
    const changes = since && this.withoutRenames(since.entries);
    if (changes) this.answers.set(`changes ${since.tree} ${tree}`, changes);
    return { tree, manifests: manifests.map((path) => this.fromTop(path)) };
  }

  /** Nothing if git would have to look for renames. */
  private withoutRenames(entries: readonly TreeEntry[]): Change[] | undefined {
    const changes = entries.map(
      ({ path, mode, added }): Change => ({
        path: this.fromTop(Buffer.from(path, 'latin1').toString()),
        kind: added ? 'added' : Number(mode) === 0 ? 'deleted' : 'changed',
      }),
    );
    return ['added', 'deleted'].every((kind) => changes.some((change) => change.kind === kind)) ? undefined : changes;
  }

  /** Whether this process has tried to take a snapshot. */
  get wasTaken(): boolean {
    return lastTaken.has(this.store.folder);
  }

  /** The snapshot that this process took last, or else a new one. Its paths are from the repository's top. */
  latest(): TakenTree {
    const taken = lastTaken.get(this.store.folder) ?? this.takeAnew();
    if (taken instanceof Error) throw taken;
    return taken;
  }

  private takeAnew(): TakenTree {
    try {
      const taken = takeTree(this.store);
      lastTaken.set(this.store.folder, taken);
      return taken;
    } catch (error) {
      lastTaken.set(this.store.folder, error as Error);
      throw error;
    }
  }

  private get git(): Git {
    return readingGit(this.store);
  }

  /** A path from the repository's top, as the project names it. */
  fromTop(path: string): string {
    if (!this.prefix) return path;
    return path.startsWith(`${this.prefix}/`)
      ? path.slice(this.prefix.length + 1)
      : posix.relative(`/${this.prefix}`, `/${path}`);
  }

  private once<Answer>(question: string, find: () => Answer): Answer {
    if (!this.answers.has(question)) this.answers.set(question, find());
    return this.answers.get(question) as Answer;
  }

  list(tree: string): Listing {
    return this.once(`list ${tree}`, () => {
      const rows = records(this.git(['ls-tree', '-r', '-z', tree]), 'utf8');
      return new Map(
        rows.map((row) => [this.fromTop(row.slice(row.indexOf('\t') + 1)), row.slice(0, row.indexOf('\t'))]),
      );
    });
  }

  changes(from: string, to: string): Change[] {
    return this.once(`changes ${from} ${to}`, () => {
      const plain = this.withoutRenames(differences(this.git, from, to));
      if (plain) return plain;
      const fields = records(this.git(['diff-tree', '-r', '-z', '-M', '--name-status', from, to]), 'utf8');
      const changes: Change[] = [];
      for (let at = 0; at < fields.length; ) {
        const kind = kinds[fields[at++]?.[0] ?? ''] ?? 'changed';
        const old = kind === 'renamed' ? this.fromTop(fields[at++] ?? '') : undefined;
        changes.push({ kind, from: old, path: this.fromTop(fields[at++] ?? '') });
      }
      return changes;
    });
  }

  /** The changed lines of each text file. */
  hunks(from: string, to: string): Map<string, Hunk[]> {
    return this.once(`hunks ${from} ${to}`, () => {
      const patch =
        from === to
          ? ''
          : this.git(['-c', 'core.bigFileThreshold=4m', 'diff-tree', '-r', '-p', '-U0', '-M', from, to]).toString();
      return new Map([...parsePatch(patch)].map(([path, hunks]) => [this.fromTop(path), hunks]));
    });
  }

  read(tree: string, path: string): string | undefined {
    return this.once(`read ${tree} ${path}`, () => {
      try {
        return decodeText(this.git(['cat-file', 'blob', `${tree}:${posix.join(this.prefix, path)}`]));
      } catch {
        return undefined;
      }
    });
  }

  /** Whether the tree has the file's real bytes: not a stand-in, nor what a filter such as LFS put into a commit. */
  holdsContent(tree: string, path: string): boolean {
    const entry = this.list(tree).get(path);
    return entry !== undefined && !isStandIn(this.store, blobOf(entry)) && !this.filterOutput(tree).has(path);
  }

  /** A snapshot copies every filtered file, so a filtered path whose blob is not in the private store is a commit's. */
  private filterOutput(tree: string): Set<string> {
    return this.once(`filtered ${tree}`, () => {
      const files = [...this.list(tree)]
        .filter(([, entry]) => entry.startsWith('100'))
        .map(([path, entry]) => ({
          path,
          blob: blobOf(entry),
          name: Buffer.from(posix.join(this.prefix, path)).toString('latin1'),
        }));
      const names = filteredPaths(
        this.store,
        files.map(({ name }) => name),
      );
      const filtered = files.filter(({ name }) => names.has(name));
      const own = objectSizes(
        writingGit(this.store, join(this.store.folder, 'no-index')),
        filtered.map(({ blob }) => blob),
      );
      return new Set(filtered.filter(({ blob }) => !own.has(blob)).map(({ path }) => path));
    });
  }

  /**
   * A commit's tree, to compare with the snapshot `now`. Files that the user's git finds unchanged since the commit are
   * as in `now`, since a large, filtered or converted file would otherwise always differ.
   */
  ofCommit(commit: string, now: string): string {
    const tree = this.ask('rev-parse', `${commit}^{tree}`);
    const ask = (...args: string[]): string[] =>
      records(gitIn(this.store.repository, this.store.deadline)(args), 'utf8');
    const differ = new Set(
      [
        ...ask('diff-index', '--name-only', '-z', tree),
        // Git does not look at files that are marked assume-unchanged or skip-worktree.
        ...ask('ls-files', '-v', '-z').flatMap((row) => (row.startsWith('H') ? [] : row.slice(2))),
      ].map((path) => this.fromTop(path)),
    );
    const modeIn = (each: string, path: string): string | undefined => this.list(each).get(path)?.slice(0, 6);
    const same = this.changes(tree, now).filter(
      ({ kind, path }) => kind === 'changed' && !differ.has(path) && modeIn(tree, path) === modeIn(now, path),
    );
    return this.overlay(tree, now, pathsOf(same));
  }

  /** Asks the user's repository, reading only. Throws with git's reason. */
  ask(...args: string[]): string {
    return gitIn(this.store.repository, this.store.deadline)(args).toString().trim();
  }

  /** `base`, with these paths as they are in `source`. */
  overlay(base: string, source: string, paths: readonly string[]): string {
    if (paths.length === 0) return base;
    const index = join(this.store.folder, `overlay.${process.pid}.${Date.now()}.tmp`);
    const git = writingGit(this.store, index);
    const listing = this.list(source);
    const rows = paths.map(
      (path) => `${listing.get(path) ?? `0 blob ${'0'.repeat(base.length)}`}\t${posix.join(this.prefix, path)}`,
    );
    try {
      // The base may be a commit's, which only the user's store has.
      this.git(['read-tree', base], { env: { GIT_INDEX_FILE: index } });
      git(['update-index', '-z', '--replace', '--index-info'], asInput(rows, 'utf8'));
      return git(['write-tree', '--missing-ok']).toString().trim();
    } finally {
      rmSync(index, { force: true });
    }
  }
}

/** Nothing when the project is not in a git repository, or lies in a folder that its repository ignores. */
export function openTrees(root: string, store: Omit<PrivateStore, 'repository'>): Trees | undefined {
  const repository = findRepository(root);
  if (!repository) return undefined;
  const trees = new Trees({ ...store, repository }, root);
  if (!trees.prefix) return trees;
  try {
    trees.ask('check-ignore', '--no-index', '--quiet', `./${trees.prefix}/turngate.jsonc`);
    return undefined;
  } catch {
    return trees;
  }
}
