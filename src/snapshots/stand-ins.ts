/**
 * A file that is too large to copy, or that cannot be read, is known by its stamp. Its entry in a snapshot is a short
 * text made from that stamp, so the tree still changes whenever the file does.
 */
import { closeSync, mkdirSync, openSync, readFileSync, rmSync, type Stats, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { asInput, fileInTree, type Git, statInTree } from './git.ts';
import { looseObject, type PrivateStore } from './private-store.ts';

export const largeFileBytes = 10 * 1024 * 1024;

const heading = 'turngate knows this file by its stamp alone: ';
/** More than a stand-in takes on disk. */
const maxStandInBytes = 256;

const stampOf = (stats: Stats | undefined): string =>
  stats ? [stats.size, stats.mtimeMs, stats.ctimeMs, stats.ino].join(' ') : '';

export const isLarge = (stats: Stats | undefined): boolean => stats?.isFile() === true && stats.size > largeFileBytes;

function needsStandIn(top: string, path: string, stats: Stats): boolean {
  if (stats.isDirectory() || stats.isSymbolicLink()) return false;
  if (!stats.isFile() || isLarge(stats)) return true;
  try {
    closeSync(openSync(fileInTree(top, path), 'r'));
    return false;
  } catch {
    return true;
  }
}

export function isStandIn({ folder }: PrivateStore, blob: string): boolean {
  const file = looseObject(folder, blob);
  if ((statSync(file, { throwIfNoEntry: false })?.size ?? Infinity) > maxStandInBytes) return false;
  const object: string = require('node:zlib').inflateSync(readFileSync(file)).toString('latin1');
  return object.startsWith(heading, object.indexOf('\0') + 1);
}

/** The stand-ins in one index. Git is told to leave their files alone, and they are watched from here. */
export class StandIns {
  /** By path from the repository's top (latin1). */
  readonly stamps: Map<string, string>;
  private readonly store: PrivateStore;
  private readonly git: Git;

  constructor(store: PrivateStore, git: Git, stamps: [string, string][] = []) {
    this.store = store;
    this.git = git;
    this.stamps = new Map(stamps);
  }

  /** Takes out those whose file has changed, so that git meets it anew. Reports whether there were any. */
  dropStale(): boolean {
    const { top } = this.store.repository;
    const stale = [...this.stamps].flatMap(([path, stamp]) => (stampOf(statInTree(top, path)) === stamp ? [] : path));
    for (const path of stale) this.stamps.delete(path);
    if (stale.length > 0) this.git(['update-index', '--force-remove', '-z', '--stdin'], asInput(stale));
    return stale.length > 0;
  }

  /** Enters a stand-in for each of the paths that needs one, and gives the others. */
  enter(paths: readonly string[]): string[] {
    const { top } = this.store.repository;
    const files = new Map<string, Stats>();
    for (const path of paths) {
      const stats = statInTree(top, path);
      if (stats && needsStandIn(top, path, stats)) files.set(path, stats);
    }
    if (files.size === 0) return [...paths];

    const blobs = this.write([...files.values()].map((stats) => `${heading}${stampOf(stats)}\n`));
    const rows = [...files].map(([path, { mode }], at) => `${mode & 0o100 ? 100755 : 100644} ${blobs[at]}\t${path}`);
    this.git(['update-index', '-z', '--replace', '--index-info'], asInput(rows));
    this.git(['update-index', '--assume-unchanged', '-z', '--stdin'], asInput([...files.keys()]));
    for (const [path, stats] of files) this.stamps.set(path, stampOf(stats));
    return paths.filter((path) => !files.has(path));
  }

  private write(texts: string[]): string[] {
    const drafts = join(this.store.folder, `stand-ins.${process.pid}.tmp`);
    mkdirSync(drafts, { recursive: true });
    try {
      for (const [at, text] of texts.entries()) writeFileSync(join(drafts, String(at)), text);
      const input = Buffer.from(texts.map((_, at) => `${join(drafts, String(at))}\n`).join(''));
      return this.git(['hash-object', '-w', '--no-filters', '--stdin-paths'], { input }).toString().split('\n');
    } finally {
      rmSync(drafts, { recursive: true, force: true });
    }
  }
}
