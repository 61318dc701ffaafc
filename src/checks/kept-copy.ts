/**
 * A copy of the working tree as it is now, which stays in the state folder so that the next use copies only what has
 * changed. It has the tree's ignored files and none of its own, except the caches that a tool validates by itself.
 */
import { createHash } from 'node:crypto';
import {
  type Dirent,
  existsSync,
  lstatSync,
  mkdirSync,
  readlinkSync,
  rmdirSync,
  rmSync,
  type Stats,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import {
  isGeneratedPackage,
  isInstallFolder,
  isLeftover,
  isReadCache,
  isSoundCache,
  isTaggedCache,
  mayHoldOwnPath,
} from '../ecosystems/copying.ts';
import { isDatabaseFile } from '../ecosystems/file-kinds.ts';
import { entriesIn, namesIn } from '../ecosystems/folder-listing.ts';
import { readIfThere } from '../ecosystems/scripts.ts';
import type { Environment } from '../platform/environment.ts';
import { stateFolder } from '../platform/folders.ts';
import { foldersOf, realPathInside } from '../platform/paths.ts';
import type { Listing, Trees } from '../snapshots/trees.ts';
import { keptCopyFolder } from '../state/early-runs.ts';
import { LinksToOriginals } from './links-to-originals.ts';
import { lastWriteOf, listFromTop, maxIgnoredBytes, maxTextBytes, ProjectCopy } from './project-copy.ts';
import type { Snapshot } from './snapshot.ts';

/** A folder on the way. Its path is from the repository's top. */
interface Folder {
  path: string;
  amongInstalled: boolean;
  /** The working tree has no such folder, or it is not to be copied. */
  isGone?: boolean;
  /** It is part of a package that the copy has from the same install. */
  isCopied?: boolean;
}

/** It holds the digest of the installed packages that the copy has. Its time is the start of the last update. */
const markName = '.installed';
/** It is there while an isolated check may have written anywhere in the copy, even among the installed packages. */
const rewrittenName = '.rewritten';

const statsOf = (file: string): Stats | undefined => lstatSync(file, { throwIfNoEntry: false });

/** A write in the copy moves its mtime, and any change in the working tree moves the original's ctime. */
const isCopyOf = (copy: Stats, original: Stats): boolean =>
  copy.mode === original.mode && Math.abs(copy.mtimeMs - original.mtimeMs) < 0.01 && copy.ctimeMs > original.ctimeMs;

export const hasKeptCopy = (root: string): boolean => existsSync(join(keptCopyFolder(root), markName));

/** Only one process may use it at a time. */
export class KeptCopy extends ProjectCopy {
  /** The ignored files that are too large or cannot be read. */
  readonly lacks: string[] = [];
  /** The ignored caches, which are not copied. */
  readonly caches = new Set<string>();
  readonly links = new LinksToOriginals(this, [markName, rewrittenName]);
  private readonly now: Snapshot;
  private readonly environment: Environment;
  private readonly withClones: boolean;
  private readonly sources: Listing;
  private readonly sourceFolders: Set<string>;
  /** When the installed packages were last copied, unless there has been an install since. */
  private packagesTime?: number;
  /** When the last update ended, if an isolated check has run since. */
  private rewrittenSince?: number;
  private ignoredBytes = 0;
  /** When the first update began and ended. Later ones leave alone what runs have done in the copy since. */
  private first?: { began: number; ended: number };

  constructor(root: string, trees: Trees, now: Snapshot, environment: Environment, withClones = false) {
    super(trees, keptCopyFolder(root));
    this.now = now;
    this.environment = environment;
    this.withClones = withClones;
    this.sources = listFromTop(trees, now.tree);
    this.sourceFolders = foldersOf(this.sources.keys());
  }

  /** Whether it has been removed since the last update, by an uninstall or by pruning. */
  get isRemoved(): boolean {
    return !existsSync(join(dirname(this.top), markName));
  }

  /** The next update, by whichever process, is to trust nothing that is written from now on. */
  expectAnyWrite(): void {
    writeFileSync(join(dirname(this.top), rewrittenName), '');
  }

  /** Changes when anything in the copy is written, other than caches and logs. */
  stamp(): string {
    const hash = createHash('sha256');
    const folders: Folder[] = [{ path: '.', amongInstalled: false }];
    for (const folder of folders)
      for (const entry of entriesIn(join(this.top, folder.path))) {
        const path = posix.join(folder.path, entry.name);
        const isSource = this.sources.has(path) || this.sourceFolders.has(path);
        if (path === '.git' || (!isSource && isLeftover(path, folder.amongInstalled))) continue;
        if (entry.isDirectory()) folders.push({ path, amongInstalled: folder.amongInstalled || isInstallFolder(path) });
        hash.update(`${path} ${entry.isDirectory() || statsOf(join(this.top, path))?.ctimeMs}\0`);
      }
    for (const name of ['HEAD', 'index']) hash.update(`${statsOf(join(this.top, '.git', name))?.ctimeMs}`);
    return hash.digest('hex');
  }

  /** Throws when it gives up. The next update goes on from there. */
  async update(givesUp: () => boolean): Promise<void> {
    if (!this.first) this.links.clearBeside();
    const mark = join(dirname(this.top), markName);
    const hasSamePackages = readIfThere(dirname(this.top), markName) === this.now.installed;
    this.packagesTime = hasSamePackages ? statsOf(mark)?.mtimeMs : undefined;
    const rewritten = join(dirname(this.top), rewrittenName);
    this.rewrittenSince = !this.first && existsSync(rewritten) ? statsOf(mark)?.ctimeMs : undefined;
    if (!hasSamePackages) rmSync(mark, { force: true });
    if (!this.first) {
      rmSync(join(this.top, '.git'), { force: true, recursive: true });
      this.makeRepository(this.now);
    }
    // Files' times come from a coarser clock than Date.now().
    const began = this.first?.began ?? lstatSync(join(this.top, '.git', 'index')).ctimeMs;
    const waiting: Folder[] = [{ path: '.', amongInstalled: false }];
    const gone: string[] = [];
    let breathAt = Date.now();
    for (let folder = waiting.pop(); folder; folder = waiting.pop()) {
      // Other checks are running, and their output must be read meanwhile.
      if (Date.now() - breathAt > 20) {
        await nextTurn();
        if (givesUp()) throw new Error('copying the project was given up');
        breathAt = Date.now();
      }
      if (folder.isGone) gone.unshift(join(this.top, folder.path));
      waiting.push(...((folder.isCopied && this.foldersIfUnedited(folder)) || this.updateFolder(folder)));
    }
    for (const folder of gone) if (entriesIn(folder).length === 0) rmdirSync(folder);
    if (this.first) return;
    writeFileSync(mark, this.now.installed);
    utimesSync(mark, new Date(began - 1), new Date(began - 1));
    rmSync(rewritten, { force: true });
    this.first = { began, ended: lstatSync(mark).ctimeMs };
  }

  /** An edit by hand in a package shows in no install record. Looking at the originals alone takes half the time. */
  private foldersIfUnedited({ path }: Folder): Folder[] | undefined {
    const folder = join(this.source, path);
    const entries = entriesIn(folder);
    const isEdited = (name: string): boolean => {
      const stats = statsOf(`${folder}/${name}`);
      return !stats || lastWriteOf(stats) >= (this.packagesTime ?? 0);
    };
    if (isEdited('.') || entries.some((entry) => entry.isFile() && isEdited(entry.name))) return undefined;
    if (this.rewrittenSince !== undefined && !this.isIntact(path, entries)) return undefined;
    return entries
      .filter((entry) => entry.isDirectory() && entry.name !== '.git' && !isLeftover(entry.name, true))
      .map(({ name }) => ({ path: `${path}/${name}`, amongInstalled: true, isCopied: true }));
  }

  /** Whether the copy's folder has just these entries, none of them written since they were copied. */
  private isIntact(path: string, originals: Dirent[]): boolean {
    const counts = ({ name }: Dirent): boolean => name !== '.git' && !isLeftover(name, true);
    const wanted = new Map(originals.filter(counts).map((entry) => [entry.name, entry.isDirectory()]));
    const copies = entriesIn(join(this.top, path)).filter(counts);
    const isAsCopied = (entry: Dirent): boolean =>
      wanted.get(entry.name) === entry.isDirectory() &&
      (entry.isDirectory() || !this.isRewritten(`${path}/${entry.name}`));
    return copies.length === wanted.size && copies.every(isAsCopied);
  }

  private isRewritten(path: string): boolean {
    const since = this.rewrittenSince;
    return since !== undefined && (statsOf(`${this.top}/${path}`)?.ctimeMs ?? since) >= since;
  }

  private updateFolder(folder: Folder): Folder[] {
    const byName = (top: string): Map<string, Dirent> =>
      new Map(entriesIn(join(top, folder.path)).map((entry) => [entry.name, entry]));
    const originals = folder.isGone ? new Map<string, Dirent>() : byName(this.source);
    const copies = byName(this.top);
    // An ignored checkout inside this one, such as a worktree, is a project of its own. Tests may read a clone.
    const git = !folder.amongInstalled && !this.sourceFolders.has(folder.path) && originals.get('.git');
    if (git && !(this.withClones && git.isDirectory())) originals.clear();

    const inner: Folder[] = [];
    for (const name of new Set([...originals.keys(), ...copies.keys()])) {
      const path = posix.join(folder.path, name);
      const isSource = this.sources.has(path) || this.sourceFolders.has(path);
      if (path === '.git' || (!isSource && isSoundCache(path))) continue;
      const isCopied = !isSource && copies.has(name) && this.isOfSameInstall(path, folder);
      if (isCopied && originals.get(name)?.isSymbolicLink() && !this.isRewritten(path)) continue;
      const original = isSource || !this.isIrrelevant(path, name, folder) ? originals.get(name) : undefined;
      if (!isSource && !folder.amongInstalled && originals.has(name) && isReadCache(path)) this.caches.add(path);
      const amongInstalled = folder.amongInstalled || isInstallFolder(path);
      const isLinkedInstall = original?.isSymbolicLink() && amongInstalled && !folder.amongInstalled;
      const hasFolder = copies.get(name)?.isDirectory();
      const isLinkedData = original?.isSymbolicLink() && !amongInstalled && !isSource && this.linksToDatabase(path);
      if (original?.isDirectory() || isLinkedInstall || isLinkedData) {
        if (!hasFolder && copies.has(name)) rmSync(join(this.top, path));
        if (!hasFolder) mkdirSync(join(this.top, path));
        inner.push({ path, amongInstalled, isCopied: isCopied && hasFolder });
      } else if (original) this.updateFile(path, isSource, folder);
      else if (hasFolder) inner.push({ path, amongInstalled, isGone: true });
      else if (!this.wasWrittenByRun(path)) rmSync(join(this.top, path), { force: true });
    }
    return inner;
  }

  /** Through a link to a folder outside, a check would change the original. Links further on stay links. */
  private linksToDatabase(path: string): boolean {
    const link = join(this.source, path);
    const inner = entriesIn(link).flatMap(({ name }) => [name, ...namesIn(join(link, name))]);
    const isOutside = (each: string): boolean => realPathInside(this.source, each) === undefined;
    return inner.some(isDatabaseFile) && isOutside(link) && !isOutside(dirname(link));
  }

  private isOfSameInstall(path: string, { amongInstalled, isGone }: Folder): boolean {
    const isPackage = amongInstalled && !isGone && !isGeneratedPackage(`${path}/`) && !isLeftover(path, true);
    return isPackage && this.packagesTime !== undefined;
  }

  private isIrrelevant(path: string, name: string, { amongInstalled }: Folder): boolean {
    if (name === '.git') return true;
    if (amongInstalled) return isLeftover(path, true) || isTaggedCache(this.source, path);
    return isLeftover(path, false) || this.environment.belongsToHost(name) || join(this.source, path) === stateFolder();
  }

  private wasWrittenByRun(path: string): boolean {
    return this.first !== undefined && (statsOf(join(this.top, path))?.ctimeMs ?? 0) > this.first.ended;
  }

  /** A database that is written while it is copied would be damaged in the copy. `copied` is how it was before that. */
  private copyUntilSteady(path: string, copied: Stats, attempts = 5): void {
    const now = lstatSync(join(this.source, path));
    if (now.ctimeMs === copied.ctimeMs) return;
    rmSync(join(this.top, path));
    if (attempts === 0) throw new Error(`${path} kept changing while it was copied`);
    this.copyFile(path, now);
    this.copyUntilSteady(path, now, attempts - 1);
  }

  private updateFile(path: string, isSource: boolean, { amongInstalled }: Folder): void {
    const [from, to] = [join(this.source, path), join(this.top, path)];
    try {
      const [original, copy] = [lstatSync(from), statsOf(to)];
      if (this.first && original.ctimeMs < this.first.began) return;
      const counts = !isSource && !amongInstalled;
      const fits = !counts || this.ignoredBytes + original.size <= maxIgnoredBytes;
      if (counts && fits) this.ignoredBytes += original.size;
      if (fits && copy?.isFile() && isCopyOf(copy, original) && !this.isRewritten(path)) return;
      if (copy) rmSync(to, { recursive: true });
      if (!fits) this.lacks.push(path);
      else if (original.isSymbolicLink()) this.copyLink(path, readlinkSync(from), amongInstalled);
      else if (original.isFile()) {
        this.copyFile(path, original);
        if (!amongInstalled && isDatabaseFile(path)) this.copyUntilSteady(path, original);
        if (original.size < maxTextBytes && (!amongInstalled || mayHoldOwnPath(path))) this.remapFile(path);
      }
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === 'EACCES' || code === 'EPERM') this.lacks.push(path);
      else if (code !== 'ENOENT') throw error;
    }
  }
}
