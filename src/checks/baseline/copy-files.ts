/** Fills a scratch copy with those files of the working tree that are still as they were at the start of the turn. */
import {
  constants,
  copyFileSync,
  type Dirent,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  type Stats,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname, isAbsolute, join, posix, resolve } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import {
  declaresTypes,
  isGeneratedPackage,
  isInstallFolder,
  isLeftover,
  isLocalSettings,
  mayHoldOwnPath,
} from '../../ecosystems/copying.ts';
import { stateFolder } from '../../platform/folders.ts';
import { isInside } from '../../platform/paths.ts';
import type { Listing } from '../../snapshots/trees.ts';
import type { EvidenceGap, Lack } from '../report.ts';
import { pointsAtService, type States } from './faithful.ts';

/** Ignored files other than installed packages are copied up to this size in all. */
const maxIgnoredBytes = 1024 * 1024 * 1024;
const maxTextBytes = 256 * 1024;
const settingsFormat = /\.(?:json|ya?ml|toml|ini|conf|cfg|properties)$/;

export interface LeftOut extends Lack {
  /** When it last changed, if that is why it was left out. */
  changedAt?: number;
  /** Among installed packages: the files themselves, from the repository's top. Each must be made again. */
  files?: string[];
}

/** A folder on the way. Its path is from the repository's top. */
interface Folder {
  path: string;
  amongInstalled: boolean;
  /** The outermost folder around it that holds no source file. */
  ignoredTop?: string;
}

export class FileCopier {
  /** By path from the repository's top: an ignored file, an ignored folder, or one folder among installed packages. */
  readonly leftOut = new Map<string, LeftOut>();
  /** The paths from the repository's top of the snapshot's files that were copied. */
  readonly copied = new Set<string>();
  /** Set when a program that runs the code could change something that the copy shares with the working tree. */
  sharedState?: EvidenceGap;
  private readonly states: States;
  private readonly top: string;
  private readonly target: string;
  private readonly remap: (text: string) => string;
  private readonly atStart: Listing;
  private readonly now: Listing;
  private readonly sourceFolders = new Set<string>();
  private ignoredBytes = 0;

  constructor(states: States, target: string, remap: (text: string) => string) {
    const { trees, base, now } = states;
    const fromTop = (tree: string): Listing =>
      new Map([...trees.list(tree)].map(([path, entry]) => [posix.join(trees.prefix, path), entry]));
    this.states = states;
    this.top = trees.store.repository.top;
    this.target = target;
    this.remap = remap;
    this.atStart = fromTop(base.tree);
    this.now = fromTop(now.tree);
    for (const path of [...this.atStart.keys(), ...this.now.keys()])
      for (let dir = posix.dirname(path); !this.sourceFolders.has(dir); dir = posix.dirname(dir))
        this.sourceFolders.add(dir);
  }

  /** Every file is a real copy: a link, hard or soft, would let the old code write to the working tree. */
  async copyAll(deadline: number): Promise<void> {
    const { signal } = this.states.run;
    const waiting: Folder[] = [{ path: '.', amongInstalled: false }];
    let breathAt = Date.now();
    for (let folder = waiting.pop(); folder; folder = waiting.pop()) {
      if (Date.now() > deadline || signal?.aborted) throw new Error('copying the project took too long');
      // Other checks are running, and their output must be read meanwhile.
      if (Date.now() - breathAt > 20) breathAt = await nextTurn(Date.now());
      waiting.push(...this.copyFolder(folder));
    }
  }

  private copyFolder(folder: Folder): Folder[] {
    const source = join(this.top, folder.path);
    let entries: Dirent[];
    try {
      entries = readdirSync(source, { withFileTypes: true });
    } catch {
      this.leaveOut(folder.path, folder);
      return [];
    }
    // An ignored checkout inside this one, such as a worktree, is a project of its own.
    if (folder.ignoredTop && !folder.amongInstalled && entries.some(({ name }) => name === '.git')) return [];
    // At the start, a file had this folder's name.
    if (this.atStart.has(folder.path)) return [];

    const inner: Folder[] = [];
    let [kept, dropped] = [0, 0];
    for (const entry of entries) {
      const path = posix.join(folder.path, entry.name);
      const isSource = this.atStart.has(path) || this.now.has(path);
      if (entry.name === '.git') continue;
      if (isSource && !entry.isDirectory()) this.copySource(path);
      else if (this.sourceFolders.has(path))
        inner.push({ path, amongInstalled: folder.amongInstalled || isInstallFolder(path) });
      else if (this.isIrrelevant(path, entry.name, folder)) dropped++;
      else if (entry.isDirectory() || (entry.isSymbolicLink() && this.isLinkedInstall(path, folder))) {
        const amongInstalled = folder.amongInstalled || isInstallFolder(path);
        inner.push({ path, amongInstalled, ignoredTop: folder.ignoredTop ?? path });
      } else if (this.copyIgnored(path, folder)) kept++;
      else dropped++;
    }
    if (folder.ignoredTop && dropped === 0) {
      const stats = statSync(source);
      // Then something was deleted from it. What an install folder holds directly is in the fingerprint.
      const lostEntry =
        inner.length === 0 && !isInstallFolder(folder.path) && this.hasChanged(`${folder.path}/`, stats, folder);
      if (lostEntry) this.leaveOut(`${folder.path}/`, folder, stats.mtimeMs);
      else if (kept + inner.length === 0) mkdirSync(join(this.target, folder.path), { recursive: true });
    }
    // What is left out can be made again only if its folder is there, as it was at the start.
    else if (folder.amongInstalled && statSync(source).birthtimeMs < this.states.base.time)
      mkdirSync(join(this.target, folder.path), { recursive: true });
    return inner;
  }

  private isIrrelevant(path: string, name: string, { amongInstalled }: Folder): boolean {
    if (amongInstalled) return isLeftover(path, true);
    return (
      isLeftover(path, false) ||
      this.states.run.environment.belongsToHost(name) ||
      join(this.top, path) === stateFolder()
    );
  }

  private isLinkedInstall(path: string, { amongInstalled }: Folder): boolean {
    return !amongInstalled && isInstallFolder(path) && existsSync(join(this.top, path));
  }

  /** A file that has changed, even since the stop began, is left to be taken from the snapshot. */
  private copySource(path: string): void {
    const stats =
      this.atStart.get(path) === this.now.get(path)
        ? lstatSync(join(this.top, path), { throwIfNoEntry: false })
        : undefined;
    if (!stats?.isFile() || stats.ctimeMs > this.states.now.time) return;
    this.copyFile(path, stats);
    this.copied.add(path);
  }

  private hasChanged(path: string, stats: Stats, { amongInstalled }: Folder): boolean {
    const { time, commit } = this.states.base;
    // Against a commit, packages and settings are taken as they are. Only what is generated may come from newer code.
    if (commit && (amongInstalled ? !isGeneratedPackage(path) : isLocalSettings(path))) return false;
    // Linking a file from a package store into any project changes its ctime.
    return (stats.isFile() && stats.nlink === 1 ? stats.ctimeMs : stats.mtimeMs) > time;
  }

  /** Reports whether it was copied. */
  private copyIgnored(path: string, folder: Folder): boolean {
    const source = join(this.top, path);
    const stats = lstatSync(source, { throwIfNoEntry: false });
    if (!stats || !(stats.isFile() || stats.isSymbolicLink())) return true;
    if (this.hasChanged(path, stats, folder)) return this.leaveOut(path, folder, stats.ctimeMs);
    if (!folder.amongInstalled) {
      if (this.ignoredBytes + stats.size > maxIgnoredBytes) return this.leaveOut(path, folder);
      this.ignoredBytes += stats.size;
      const mayBeSettings = isLocalSettings(path) || (settingsFormat.test(path) && !folder.ignoredTop);
      if (mayBeSettings && stats.size < maxTextBytes && pointsAtService(source))
        this.sharedState ??= { kind: 'may-reach-service', source: this.states.trees.fromTop(path) };
    }
    try {
      if (stats.isSymbolicLink()) this.copyLink(path, readlinkSync(source), folder.amongInstalled);
      else this.copyFile(path, stats);
    } catch (error) {
      if (!['EACCES', 'EPERM', 'ENOENT'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
      return this.leaveOut(path, folder);
    }
    const mayHoldPath = folder.amongInstalled ? mayHoldOwnPath(path) : !folder.ignoredTop;
    if (mayHoldPath && stats.isFile() && stats.size < maxTextBytes) this.remapFile(path);
    return true;
  }

  private leaveOut(path: string, { amongInstalled, ignoredTop }: Folder, changedAt?: number): false {
    const unit = amongInstalled ? posix.dirname(`${path}.`) : (ignoredTop ?? path);
    const known = this.leftOut.get(unit);
    const onlyTypes = declaresTypes(path) && (!known || known.kind === 'types');
    const files = amongInstalled ? (known?.files ?? []) : undefined;
    files?.push(path);
    this.leftOut.set(unit, {
      files,
      path: this.states.trees.fromTop(unit),
      kind: amongInstalled ? 'installed' : onlyTypes ? 'types' : 'other',
      changedAt: changedAt === undefined ? known?.changedAt : Math.max(changedAt, known?.changedAt ?? 0),
    });
    return false;
  }

  private readonly made = new Set<string>();

  private placeFor(path: string): string {
    const to = join(this.target, path);
    if (!this.made.has(dirname(to))) mkdirSync(dirname(to), { recursive: true });
    this.made.add(dirname(to));
    return to;
  }

  /** The time is kept, since make and incremental compilers go by it. */
  private copyFile(path: string, stats: Stats): void {
    const to = this.placeFor(path);
    copyFileSync(join(this.top, path), to, constants.COPYFILE_FICLONE);
    utimesSync(to, stats.atimeMs / 1000, stats.mtimeMs / 1000);
  }

  /** A link into the repository leads into the copy, and one that leaves it leads to the same place as before. */
  copyLink(path: string, text: string, amongInstalled = false): void {
    const leadsTo = resolve(this.top, dirname(path), text);
    const to = this.placeFor(path);
    if (isInside(this.top, leadsTo)) {
      symlinkSync(isAbsolute(text) ? this.remap(leadsTo) : text, to, 'junction');
      return;
    }
    const stats = amongInstalled ? undefined : statSync(leadsTo, { throwIfNoEntry: false });
    if (stats?.isFile()) copyFileSync(realpathSync.native(leadsTo), to, constants.COPYFILE_FICLONE);
    else symlinkSync(leadsTo, to, 'junction');
    if (stats?.isDirectory()) this.sharedState ??= { kind: 'leaves-tree', how: `${path} leads out of the project` };
  }

  /** Makes a text file that names the working tree name the copy. */
  remapFile(path: string): void {
    const file = join(this.target, path);
    const bytes = readFileSync(file);
    if (!bytes.includes(this.top) || bytes.includes(0)) return;
    const { atimeMs, mtimeMs } = statSync(file);
    writeFileSync(file, this.remap(bytes.toString()));
    utimesSync(file, atimeMs / 1000, mtimeMs / 1000);
  }
}
