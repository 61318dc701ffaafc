/** Fills a scratch copy with those files of the working tree that are still as they were at the start of the turn. */
import {
  type Dirent,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  type Stats,
  statSync,
} from 'node:fs';
import { join, posix } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import pLimit from 'p-limit';
import {
  declaresTypes,
  isGeneratedPackage,
  isInstallFolder,
  isLeftover,
  isLocalSettings,
  isTaggedCache,
  mayHoldOwnPath,
} from '../../ecosystems/copying.ts';
import { stateFolder } from '../../platform/folders.ts';
import { foldersOf } from '../../platform/paths.ts';
import { readText } from '../../platform/text.ts';
import type { Listing } from '../../snapshots/trees.ts';
import { lastWriteOf, listFromTop, maxIgnoredBytes, maxTextBytes, type ProjectCopy } from '../project-copy.ts';
import type { Lack } from '../report.ts';
import { namesOutsidePath, pointsAtService, type States } from './faithful.ts';

const settingsFormat = /\.(?:json|ya?ml|toml|ini|conf|cfg|properties)$/;

/** Enough files, and folders, to keep Node's threads busy. */
const sideBySide = 16;
type Queue = (work: () => Promise<boolean>) => Promise<boolean>;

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
  private readonly states: States;
  private readonly top: string;
  private readonly copy: ProjectCopy;
  private readonly atStart: Listing;
  private readonly now: Listing;
  private readonly sourceFolders: Set<string>;
  private readonly made = new Set<string>();
  private ignoredBytes = 0;

  constructor(states: States, copy: ProjectCopy) {
    const { trees, base, now } = states;
    this.states = states;
    this.copy = copy;
    this.top = copy.source;
    this.atStart = listFromTop(trees, base.tree);
    this.now = listFromTop(trees, now.tree);
    this.sourceFolders = foldersOf([...this.atStart.keys(), ...this.now.keys()]);
  }

  async copyAll(deadline: number): Promise<void> {
    const { signal } = this.states.run;
    const limit = pLimit(sideBySide);
    const assertWanted = (): void => {
      if (Date.now() > deadline || signal?.aborted) throw new Error('copying the project took too long');
    };
    const inTurn: Queue = (work) =>
      limit(() => {
        assertWanted();
        return work();
      });
    const waiting: Folder[] = [{ path: '.', amongInstalled: false }];
    try {
      while (waiting.length > 0) {
        assertWanted();
        const inner = await Promise.all(waiting.splice(-sideBySide).map((folder) => this.copyFolder(folder, inTurn)));
        waiting.push(...inner.flat());
        // Other checks are running, and their output must be read meanwhile.
        await nextTurn();
      }
    } finally {
      limit.clearQueue();
    }
  }

  private async copyFolder(folder: Folder, inTurn: Queue): Promise<Folder[]> {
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
    const ignored: string[] = [];
    let dropped = 0;
    for (const entry of entries) {
      const path = folder.path === '.' ? entry.name : `${folder.path}/${entry.name}`;
      const isSource = this.atStart.has(path) || this.now.has(path);
      if (entry.name === '.git') continue;
      if (isSource && !entry.isDirectory()) this.copySource(path);
      else if (this.sourceFolders.has(path))
        inner.push({ path, amongInstalled: folder.amongInstalled || isInstallFolder(path) });
      else if (this.isIrrelevant(path, entry.name, folder)) dropped++;
      else if (entry.isDirectory() || (entry.isSymbolicLink() && this.isLinkedInstall(path, folder))) {
        const amongInstalled = folder.amongInstalled || isInstallFolder(path);
        inner.push({ path, amongInstalled, ignoredTop: folder.ignoredTop ?? path });
      } else ignored.push(path);
    }
    const copied = await Promise.all(ignored.map((path) => inTurn(() => this.copyIgnored(path, folder))));
    if (folder.ignoredTop && dropped === 0 && copied.every(Boolean)) {
      const stats = statSync(source);
      // Then something was deleted from it. What an install folder holds directly is in the fingerprint.
      const lostEntry =
        inner.length === 0 && !isInstallFolder(folder.path) && this.hasChanged(`${folder.path}/`, stats, folder);
      if (lostEntry) this.leaveOut(`${folder.path}/`, folder, stats.mtimeMs);
      else if (copied.length + inner.length === 0) mkdirSync(join(this.copy.top, folder.path), { recursive: true });
    }
    // What is left out can be made again only if its folder is there, as it was at the start.
    else if (folder.amongInstalled && statSync(source).birthtimeMs < this.states.base.time)
      mkdirSync(join(this.copy.top, folder.path), { recursive: true });
    return inner;
  }

  private isIrrelevant(path: string, name: string, { amongInstalled }: Folder): boolean {
    if (amongInstalled) return isLeftover(path, true) || isTaggedCache(this.top, path);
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
    this.makeFolderFor(path);
    this.copy.copyFile(path, stats);
    this.copied.add(path);
  }

  private hasChanged(path: string, stats: Stats, { amongInstalled }: Folder): boolean {
    const { time, commit } = this.states.base;
    // Against a commit, packages and settings are taken as they are. Only what is generated may come from newer code.
    if (commit && (amongInstalled ? !isGeneratedPackage(path) : isLocalSettings(path))) return false;
    return lastWriteOf(stats) > time;
  }

  /** Reports whether it was copied. */
  private async copyIgnored(path: string, folder: Folder): Promise<boolean> {
    const source = `${this.top}/${path}`;
    const stats = lstatSync(source, { throwIfNoEntry: false });
    if (!stats || !(stats.isFile() || stats.isSymbolicLink())) return true;
    if (this.hasChanged(path, stats, folder)) return this.leaveOut(path, folder, stats.ctimeMs);
    if (!folder.amongInstalled) {
      if (this.ignoredBytes + stats.size > maxIgnoredBytes) return this.leaveOut(path, folder);
      this.ignoredBytes += stats.size;
      const mayBeSettings = isLocalSettings(path) || (settingsFormat.test(path) && !folder.ignoredTop);
      if (mayBeSettings && stats.size < maxTextBytes && pointsAtService(source))
        this.copy.shared.push({
          gap: { kind: 'may-reach-service', source: this.states.trees.fromTop(path) },
          needsNetwork: !namesOutsidePath.test(readText(source)),
        });
    }
    try {
      this.makeFolderFor(path);
      if (stats.isSymbolicLink()) this.copy.copyLink(path, readlinkSync(source), folder.amongInstalled);
      else await this.copy.copyFileAsync(path, stats);
    } catch (error) {
      if (!['EACCES', 'EPERM', 'ENOENT'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
      return this.leaveOut(path, folder);
    }
    const mayHoldPath = folder.amongInstalled ? mayHoldOwnPath(path) : !folder.ignoredTop;
    if (mayHoldPath && stats.isFile() && stats.size < maxTextBytes) this.copy.remapFile(path);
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

  private makeFolderFor(path: string): void {
    const folder = posix.dirname(path);
    if (!this.made.has(folder)) mkdirSync(join(this.copy.top, folder), { recursive: true });
    this.made.add(folder);
  }
}
