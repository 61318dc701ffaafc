/** The start of the turn as real files, in which a check can run as it would have then. */
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { basename, delimiter, join, posix } from 'node:path';
import { variablesInCopy } from '../../ecosystems/index.ts';
import { readText } from '../../platform/text.ts';
import { asInput, records } from '../../snapshots/git.ts';
import { layOutGitDir, readingGit, userSettings } from '../../snapshots/private-store.ts';
import { stores } from '../../state/layout.ts';
import { pathOf } from '../../state/store.ts';
import { infoAt, Sweep } from '../../state/sweep.ts';
import type { EvidenceGap, Result } from '../report.ts';
import { FileCopier, type LeftOut } from './copy-files.ts';
import type { States } from './faithful.ts';

interface Layout {
  /** The copy's counterpart of the project's root. */
  root: string;
  sharedState?: EvidenceGap;
}

/** The environment for one command in the copy, in which some programs cannot start. */
export interface Fence {
  env: NodeJS.ProcessEnv;
  /** The program that the command tried to start all the same, if any. */
  started(): string | undefined;
}

/** The answer still has to be written when the copy is given up. */
const answerMs = 1000;

let copies = 0;

export class ScratchCopy {
  /** The runs that have been started in it, by label. */
  readonly runs = new Map<string, Promise<Result>>();
  private readonly states: States;
  private readonly folder: string;
  private readonly realTop: RegExp;
  private top = '';
  private filled?: Promise<Layout>;
  private leftOut = new Map<string, LeftOut>();
  private filledAt = 0;
  private fences = 0;

  constructor(states: States) {
    const escaped = states.trees.store.repository.top.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
    this.states = states;
    this.folder = pathOf(stores.scratchCopies, states.run, `${process.pid}-${Date.now().toString(36)}-${++copies}`);
    this.realTop = new RegExp(`(?<![\\w.-])${escaped}(?=[\\\\/:;"'\\s]|$)`, 'g');
  }

  /** Makes the copy, the first time that it is asked for. */
  ready(): Promise<Layout> {
    this.filled ??= this.fill();
    return this.filled;
  }

  /** When work in the copy must end. */
  deadline(): number {
    return this.states.run.deadline - answerMs;
  }

  /** The ignored files that were left out, and that no run in the copy has made again. */
  lacks(): LeftOut[] {
    const isMade = (path: string): boolean => this.wasWritten(join(this.top, path));
    return [...this.leftOut].filter(([path, { files = [path] }]) => !files.every(isMade)).map(([, lack]) => lack);
  }

  /** Whether a text names the working tree, which means that the copy was not all that was read. */
  namesWorkingTree(text: string): boolean {
    return text.replaceAll(this.top, '').search(this.realTop) >= 0;
  }

  asInWorkingTree(text: string): string {
    return text.replaceAll(this.top, this.states.trees.store.repository.top);
  }

  /** Stand-ins for `programs` come first on PATH, so that they are caught however deep in a script they are called. */
  fence(programs: readonly string[], inWorkingTree: NodeJS.ProcessEnv): Fence {
    const { trees } = this.states;
    const folder = join(this.folder, `.fence-${++this.fences}`);
    const mark = join(folder, 'started');
    mkdirSync(folder);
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
    const env = { ...Object.fromEntries(moved), ...variablesInCopy(join(this.top, trees.prefix)) };
    return {
      env: { ...env, PATH: [folder, env.PATH].join(delimiter) },
      started: () => (existsSync(mark) ? readText(mark).trim() : undefined),
    };
  }

  /** Removing many files can take long. What is left at the deadline is for pruning to take. */
  dispose(): void {
    const entry = infoAt(this.folder);
    if (!entry) return;
    const sweep = new Sweep(this.states.run.deadline, 0);
    sweep.remove(entry);
    sweep.emptyTrash();
  }

  private remap(text: string): string {
    return text.replace(this.realTop, () => this.top);
  }

  private wasWritten(path: string): boolean {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (stats?.isDirectory()) return readdirSync(path).some((name) => this.wasWritten(join(path, name)));
    return stats !== undefined && stats.ctimeMs > this.filledAt;
  }

  private async fill(): Promise<Layout> {
    const { trees, run } = this.states;
    const started = Date.now();
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    this.top = join(realpathSync.native(this.folder), basename(trees.store.repository.top));
    const copier = new FileCopier(this.states, this.top, (text) => this.remap(text));
    this.makeRepository();
    await copier.copyAll(this.deadline());
    this.checkOutRest(copier);
    this.leftOut = copier.leftOut;
    // Files' times come from a coarser clock than Date.now().
    writeFileSync(join(this.folder, '.filled'), '');
    this.filledAt = lstatSync(join(this.folder, '.filled')).ctimeMs;
    run.trace(
      `copied the start tree to ${this.top} in ${Date.now() - started} ms; left out: ${[...this.leftOut.keys()].join(', ') || 'nothing'}`,
    );
    return { root: join(this.top, trees.prefix), sharedState: copier.sharedState };
  }

  /** Tools look for a repository to find the root and the ignore rules, and builds ask it for a commit or a tag. */
  private makeRepository(): void {
    const { trees, base } = this.states;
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
    const branch = base.commit ? '' : ask('symbolic-ref', '--quiet', 'HEAD');
    const head = base.commit ?? (branch ? `ref: ${branch}` : ask('rev-parse', 'HEAD'));
    if (head) writeFileSync(join(gitDir, 'HEAD'), `${head}\n`);
    const shallow = join(repository.commonDir, 'shallow');
    if (existsSync(shallow)) writeFileSync(join(gitDir, 'shallow'), readText(shallow));
  }

  /** The files that have changed since the start, and all links, come from the snapshot. */
  private checkOutRest(copier: FileCopier): void {
    const { trees, base } = this.states;
    const git = readingGit(trees.store, this.top);
    const env = { GIT_INDEX_FILE: join(this.top, '.git', 'index') };
    const rest = [...trees.list(base.tree)]
      .map(([path, entry]) => ({ path: posix.join(trees.prefix, path), entry }))
      .filter(({ path }) => !copier.copied.has(path));
    git(['read-tree', base.tree], { env });
    git(['checkout-index', '--force', '-z', '--stdin'], {
      env,
      ...asInput(
        rest.map(({ path }) => path),
        'utf8',
      ),
    });

    for (const { path, entry } of rest) {
      const file = join(this.top, path);
      if (!trees.holdsContent(base.tree, trees.fromTop(path))) {
        copier.leftOut.set(path, { path: trees.fromTop(path), kind: 'other' });
        rmSync(file, { force: true, recursive: true });
        continue;
      }
      if (!entry.startsWith('120000') || !lstatSync(file).isSymbolicLink()) continue;
      const text = readlinkSync(file);
      rmSync(file);
      copier.copyLink(path, text);
    }
    for (const path of this.filesNamingWorkingTree())
      if (lstatSync(join(this.top, path)).isFile()) copier.remapFile(path);
  }

  private filesNamingWorkingTree(): string[] {
    const { store } = this.states.trees;
    const env = { GIT_INDEX_FILE: join(this.top, '.git', 'index') };
    try {
      return records(readingGit(store, this.top)(['grep', '-lIFz', '-e', store.repository.top], { env }), 'utf8');
    } catch {
      // git also fails when there is none.
      return [];
    }
  }
}
