/** Makes a tree that nobody ever had: one author's changes laid over a tree that lacks the other's. */
import { rmSync } from 'node:fs';
import { join, posix } from 'node:path';
import { diffArrays } from 'diff';
import { asInput } from './git.ts';
import { readingGit, writingGit } from './private-store.ts';
import { pathsOf, type Trees } from './trees.ts';

interface Edit {
  /** It replaces the lines from `start` up to `end`, counted from 0. */
  start: number;
  end: number;
  lines: string[];
}

const maxEditedLines = 2000;

function editsBetween(before: string[], after: string[]): Edit[] | undefined {
  const parts = diffArrays(before, after, { maxEditLength: maxEditedLines });
  const edits: Edit[] = [];
  let [at, last]: [number, Edit | undefined] = [0, undefined];
  for (const { added, removed, value } of parts ?? []) {
    if (!added && !removed) last = undefined;
    else if (!last) {
      last = { start: at, end: at, lines: [] };
      edits.push(last);
    }
    if (!added) at += value.length;
    if (last) Object.assign(last, { end: at, lines: added ? [...last.lines, ...value] : last.lines });
  }
  return parts && edits;
}

/**
 * `base` with the change from `from` to `to`, or nothing if that touches lines in which `base` and `from` differ.
 * Unlike in git's own merge, edits of neighbouring lines are no conflict.
 */
export function mergeText(base: string, from: string, to: string): string | undefined {
  if (base === from || base === to) return to;
  if ([base, from, to].some((text) => text.includes('\0'))) return undefined;
  const lines = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];
  const common = lines(from);
  const [ours, theirs] = [editsBetween(common, lines(base)), editsBetween(common, lines(to))];
  if (!ours || !theirs) return undefined;
  const isOurs = (edit: Edit): boolean => ours.some((own) => JSON.stringify(own) === JSON.stringify(edit));
  const edits = [...ours, ...theirs.filter((edit) => !isOurs(edit))].sort((a, b) => a.start - b.start || a.end - b.end);
  const merged: string[] = [];
  let at = 0;
  for (const edit of edits) {
    // Lines that were put into the middle of a removed stretch are kept.
    if (edit.start < at && edit.end > edit.start) return undefined;
    merged.push(...common.slice(at, edit.start), ...edit.lines);
    at = Math.max(at, edit.end);
  }
  return [...merged, ...common.slice(at)].join('');
}

/** Changes a tree file by file. Texts are latin1, so that every byte stays as it is. */
export class TreeEditor {
  private readonly trees: Trees;
  private readonly base: string;
  private readonly entries = new Map<string, string | undefined>();
  private readonly texts = new Map<string, string>();

  constructor(trees: Trees, base: string) {
    this.trees = trees;
    this.base = base;
  }

  /** A file's text in any tree. A missing file is empty. */
  textIn(tree: string, path: string): string {
    return this.textOf(this.trees.list(tree).get(path));
  }

  text(path: string): string {
    return this.texts.get(path) ?? this.textOf(this.entry(path));
  }

  /** Makes a file as it is in another tree. */
  take(path: string, tree: string): void {
    this.texts.delete(path);
    this.entries.set(path, this.trees.list(tree).get(path));
  }

  /** Reports whether the change from one text to the other could be laid over the file. */
  mergeTexts(path: string, from: string, to: string): boolean {
    const merged = mergeText(this.text(path), from, to);
    if (merged !== undefined) this.texts.set(path, merged);
    return merged !== undefined;
  }

  /** Lays the changes between two trees over this one. Gives the files in which that was not possible. */
  mergeTrees(from: string, to: string, wanted: (path: string) => boolean = () => true): string[] {
    const [before, after] = [this.trees.list(from), this.trees.list(to)];
    return pathsOf(this.trees.changes(from, to)).filter((path) => {
      if (!wanted(path)) return false;
      const own = this.texts.has(path) ? 'edited' : this.entry(path);
      if (own === before.get(path) || own === after.get(path)) return void this.take(path, to);
      // A deleted file takes the other author's changes in it along.
      if (!after.has(path) || after.get(path)?.startsWith('120000')) return true;
      return !this.mergeTexts(path, this.textIn(from, path), this.textIn(to, path));
    });
  }

  /** Gives the id of the tree as it is now. */
  write(): string {
    if (this.entries.size + this.texts.size === 0) return this.base;
    const { store, prefix } = this.trees;
    const index = join(store.folder, `compose.${process.pid}.${Date.now()}.tmp`);
    const git = writingGit(store, index);
    for (const [path, text] of this.texts) {
      const blob = git(['hash-object', '-w', '--no-filters', '--stdin'], { input: Buffer.from(text, 'latin1') });
      this.entries.set(path, `${this.entry(path)?.slice(0, 6) ?? '100644'} blob ${blob.toString().trim()}`);
    }
    const removed = `0 blob ${'0'.repeat(this.base.length)}`;
    const rows = [...this.entries].map(([path, entry = removed]) => `${entry}\t${posix.join(prefix, path)}`);
    try {
      readingGit(store)(['read-tree', this.base], { env: { GIT_INDEX_FILE: index } });
      git(['update-index', '-z', '--replace', '--index-info'], asInput(rows, 'utf8'));
      return git(['write-tree', '--missing-ok']).toString().trim();
    } finally {
      rmSync(index, { force: true });
    }
  }

  private entry(path: string): string | undefined {
    return this.entries.has(path) ? this.entries.get(path) : this.trees.list(this.base).get(path);
  }

  private textOf(entry: string | undefined): string {
    const [, type, blob = ''] = entry?.split(' ') ?? [];
    return type === 'blob' ? readingGit(this.trees.store)(['cat-file', 'blob', blob]).toString('latin1') : '';
  }
}

/** `base` with the changes from `from` to `to`. A file in which they conflict stays as it is in `base`. */
export function withChanges(trees: Trees, base: string, from: string, to: string): string {
  if (from === to || base === from) return from === to ? base : to;
  const editor = new TreeEditor(trees, base);
  editor.mergeTrees(from, to);
  return editor.write();
}
