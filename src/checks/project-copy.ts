/** What every copy of the project has: a repository of its own, and paths that lead into it and not into the working tree. */
import {
  constants,
  copyFileSync,
  existsSync,
  mkdirSync,
  promises,
  readFileSync,
  realpathSync,
  type Stats,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, join, posix, resolve } from 'node:path';
import { type CopySetup, isLocalSettings } from '../ecosystems/copying.ts';
import { variablesInCopy } from '../ecosystems/index.ts';
import { linkInCopy } from '../platform/files.ts';
import { homeFolder } from '../platform/folders.ts';
import { isInside, realPathInside, withOtherFolder } from '../platform/paths.ts';
import { readText } from '../platform/text.ts';
import type { Git } from '../snapshots/git.ts';
import { layOutGitDir, readingGit, userSettings } from '../snapshots/private-store.ts';
import type { Listing, Trees } from '../snapshots/trees.ts';
import type { EvidenceGap, Result } from './report.ts';
import type { Snapshot } from './snapshot.ts';

/** Ignored files other than installed packages are copied up to this size in all. */
export const maxIgnoredBytes = 1024 * 1024 * 1024;
export const maxTextBytes = 256 * 1024;

/** Otherwise Node truncates the file that it has just made, after which ext4 writes it to the disk at once. */
const asNewFile = constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL;

/** The environment for one command in the copy, in which some programs cannot start. */
export interface Fence {
  env: NodeJS.ProcessEnv;
  /** The program that the command tried to start all the same, if any. */
  started(): string | undefined;
}

/** A snapshot's files by their paths from the repository's top. */
export const listFromTop = (trees: Trees, tree: string): Listing =>
  new Map([...trees.list(tree)].map(([path, entry]) => [posix.join(trees.prefix, path), entry]));

/** Linking a file from a package store into any project changes its ctime. */
export const lastWriteOf = (stats: Stats): number =>
  stats.isFile() && stats.nlink === 1 ? stats.ctimeMs : stats.mtimeMs;

/** The paths that its methods take are from the repository's top. */
export class ProjectCopy {
  /** The top of the repository, and its counterpart in the copy. */
  readonly source: string;
  readonly top: string;
  /** The copy's counterpart of the project's root. */
  readonly root: string;
  /** The ways in which a program that runs the code could change something that the copy shares with the working tree. */
  readonly shared: { gap: EvidenceGap; needsNetwork?: boolean }[] = [];
  private readonly trees: Trees;
  private fences = 0;

  /** Makes `folder`, which then holds the copy. */
  constructor(trees: Trees, folder: string) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    this.trees = trees;
    this.source = trees.store.repository.top;
    this.top = join(realpathSync.native(folder), basename(this.source));
    this.root = join(this.top, trees.prefix);
  }

  /** Whether a text names the working tree, which means that the copy was not all that was read. */
  namesWorkingTree(text: string): boolean {
    const rest = withOtherFolder(text, this.top, '');
    return this.remap(rest) !== rest;
  }

  /** A text that names the copy, as it would name the working tree. */
  readonly withOwnPaths = (text: string): string => withOtherFolder(text, this.top, this.source);

  asInWorkingTree(result: Result): Result {
    const moved = this.withOwnPaths;
    const findings = result.findings.map((finding) => {
      const { message, rule, detail } = finding;
      return { ...finding, message: moved(message), rule: rule && moved(rule), detail: detail && moved(detail) };
    });
    return { ...result, findings, output: moved(result.output), unexplained: result.unexplained.map(moved) };
  }

  /** Stand-ins for `programs` come first on PATH, so that they are caught however deep in a script they are called. */
  fence(
    { programs, variables, setUps = [] }: { programs: string[]; variables?: NodeJS.ProcessEnv; setUps?: CopySetup[] },
    inWorkingTree: NodeJS.ProcessEnv,
  ): Fence {
    const folder = join(this.top, '.git', `fence-${++this.fences}`);
    const mark = join(folder, 'started');
    // An earlier command may have removed the copy's repository.
    mkdirSync(folder, { recursive: true });
    for (const name of programs) {
      if (process.platform === 'win32')
        writeFileSync(join(folder, `${name}.cmd`), `@echo ${name}> "%~dp0started"\r\n@exit /b 127\r\n`);
      else
        writeFileSync(join(folder, name), `#!/bin/sh\necho ${name} > "\${0%/*}/started"\nexit 127\n`, { mode: 0o700 });
    }
    const moved = Object.entries(inWorkingTree).map(([name, value]) => [
      name,
      name === 'HOME' || name.startsWith('XDG_') ? value : value && this.remap(value),
    ]);
    const projects = ['.', ...this.trees.latest().manifests.map(posix.dirname)].map((each) => join(this.source, each));
    const env = { ...Object.fromEntries(moved), ...variablesInCopy(this.root, projects), ...variables };
    for (const setUp of setUps) {
      const needs = setUp({ top: this.top, folder, remap: (text) => this.remap(text) });
      for (const [name, text] of Object.entries(needs.files)) writeFileSync(join(folder, name), text, { mode: 0o700 });
      Object.assign(env, needs.variables);
    }
    return {
      env: { ...env, PATH: [folder, env.PATH].join(delimiter) },
      started: () => (existsSync(mark) ? readText(mark).trim() : undefined),
    };
  }

  /** Git on the private store, with the copy's files and index. */
  readonly git: Git = (args, call) =>
    readingGit(this.trees.store, this.top)(args, { ...call, env: { GIT_INDEX_FILE: join(this.top, '.git', 'index') } });

  /** Tools look for a repository to find the root and the ignore rules, and builds ask it for a commit or a tag. */
  makeRepository({ tree, commit }: Snapshot): void {
    const { trees } = this;
    const { repository, folder } = trees.store;
    const gitDir = join(this.top, '.git');
    const ask = (...args: string[]): string => {
      try {
        return trees.ask(...args);
      } catch {
        return '';
      }
    };
    layOutGitDir(gitDir, repository, userSettings(trees.store));
    const stores = [folder, repository.commonDir].map((each) => `${join(each, 'objects')}\n`);
    writeFileSync(join(gitDir, 'objects', 'info', 'alternates'), stores.join(''));
    const refs = ask('for-each-ref', '--format=%(objectname) %(refname)');
    // Git does without the header, but the .NET SDK reads this file itself and fails every build that lacks it.
    if (refs) writeFileSync(join(gitDir, 'packed-refs'), `# pack-refs with: \n${refs}\n`);
    const branch = commit ? '' : ask('symbolic-ref', '--quiet', 'HEAD');
    const head = commit ?? (branch ? `ref: ${branch}` : ask('rev-parse', 'HEAD'));
    if (head) writeFileSync(join(gitDir, 'HEAD'), `${head}\n`);
    const shallow = join(repository.commonDir, 'shallow');
    if (existsSync(shallow)) writeFileSync(join(gitDir, 'shallow'), readText(shallow));
    this.git(['read-tree', tree]);
  }

  /**
   * Every file is a real copy: a link, hard or soft, would let a check write to the working tree. The time is kept,
   * since make and incremental compilers go by it.
   */
  copyFile(path: string, stats: Stats): void {
    const to = join(this.top, path);
    copyFileSync(join(this.source, path), to, asNewFile);
    utimesSync(to, stats.atimeMs / 1000, stats.mtimeMs / 1000);
  }

  /** The same for many files side by side, so that their waits for the disk overlap. */
  async copyFileAsync(path: string, stats: Stats): Promise<void> {
    const to = `${this.top}/${path}`;
    await promises.copyFile(`${this.source}/${path}`, to, asNewFile);
    utimesSync(to, stats.atimeMs / 1000, stats.mtimeMs / 1000);
  }

  /** A link into the repository leads into the copy, and one that leaves it leads to the same place as before. */
  copyLink(path: string, text: string, amongInstalled = false): void {
    const leadsTo = resolve(this.source, dirname(path), text);
    const to = join(this.top, path);
    if (isInside(this.source, leadsTo)) {
      linkInCopy(isAbsolute(text) ? this.remap(leadsTo) : text, to, leadsTo);
      return;
    }
    const stats = amongInstalled ? undefined : statSync(leadsTo, { throwIfNoEntry: false });
    if (stats?.isFile()) copyFileSync(realpathSync.native(leadsTo), to, constants.COPYFILE_FICLONE);
    else linkInCopy(leadsTo, to, leadsTo);
    if (stats?.isDirectory())
      this.shared.push({ gap: { kind: 'leaves-tree', how: `${path} leads out of the project` } });
  }

  sharedState(isOffline: boolean): EvidenceGap | undefined {
    return this.shared.find(({ needsNetwork }) => !(isOffline && needsNetwork))?.gap;
  }

  /** Makes a text file that names the working tree name the copy. */
  remapFile(path: string): void {
    const file = join(this.top, path);
    const bytes = readFileSync(file);
    const text = bytes.includes(0) ? '' : bytes.toString();
    const moved = this.remap(isLocalSettings(path) ? this.withRealPaths(text) : text);
    if (moved === text) return;
    const { atimeMs, mtimeMs } = statSync(file);
    writeFileSync(file, moved);
    utimesSync(file, atimeMs / 1000, mtimeMs / 1000);
  }

  /** Settings may name a file of the working tree from the home folder, or through a link. */
  private withRealPaths(text: string): string {
    return text.replace(/(~|\$HOME|\$\{HOME\})?(\/[\w.][^\s"'`?#;,:]*)/g, (found, home, rest: string) => {
      const path = home ? join(homeFolder(), rest) : rest;
      const inside = existsSync(path) ? realPathInside(this.source, path) : undefined;
      return inside === undefined || (!home && isInside(this.source, path)) ? found : posix.join(this.source, inside);
    });
  }

  private remap(text: string): string {
    return withOtherFolder(text, this.source, this.top);
  }
}
