/** The start of the turn as real files, in which a check can run as it would have then. */
import { spawn } from 'node:child_process';
import { lstatSync, readdirSync, readlinkSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { withSlashes } from '../../platform/paths.ts';
import { asInput, records } from '../../snapshots/git.ts';
import { stores } from '../../state/layout.ts';
import { pathOf } from '../../state/store.ts';
import { infoAt, Sweep } from '../../state/sweep.ts';
import { listFromTop, ProjectCopy } from '../project-copy.ts';
import type { Result } from '../report.ts';
import { FileCopier, type LeftOut } from './copy-files.ts';
import type { States } from './faithful.ts';

/** The failure still has to be judged when the copy is given up. */
const judgingMs = 1000;

const erasingMs = 500;

let copies = 0;

/** What this process cannot erase is left to pruning. */
function emptyTrashInBackground(env: NodeJS.ProcessEnv): void {
  const code = "require('node:fs').rmSync(process.argv[1], { recursive: true, force: true })";
  const trash = pathOf(stores.trash);
  const options = { cwd: dirname(trash), env, detached: true, stdio: 'ignore', windowsHide: true } as const;
  spawn(process.execPath, ['-e', code, trash], options)
    .on('error', () => {})
    .unref();
}

export class ScratchCopy extends ProjectCopy {
  /** The runs that have been started in it, by label. */
  readonly runs = new Map<string, Promise<Result>>();
  private readonly states: States;
  private filled?: Promise<void>;
  private leftOut = new Map<string, LeftOut>();
  private filledAt = 0;

  constructor(states: States) {
    const name = `${process.pid}-${Date.now().toString(36)}-${++copies}`;
    super(states.trees, pathOf(stores.scratchCopies, states.run, name));
    this.states = states;
  }

  /** Fills the copy, the first time that it is asked for. */
  ready(): Promise<void> {
    this.filled ??= this.fill();
    return this.filled;
  }

  /** When work in the copy must end. */
  deadline(): number {
    return this.states.run.deadline - judgingMs;
  }

  /** The ignored files that were left out, and that no run in the copy has made again. */
  lacks(): LeftOut[] {
    const isMade = (path: string): boolean => this.wasWritten(join(this.top, path));
    return [...this.leftOut].filter(([path, { files = [path] }]) => !files.every(isMade)).map(([, lack]) => lack);
  }

  /** Erasing many files takes long. The early runs' worker does it when idle, and an answer does not wait for it. */
  dispose(): void {
    const { early, deadline, environment } = this.states.run;
    const entry = infoAt(dirname(this.top));
    if (!entry) return;
    new Sweep(Number.POSITIVE_INFINITY, 0).remove(entry);
    if (early) return;
    const sweep = new Sweep(Math.min(deadline, Date.now() + erasingMs), 0);
    sweep.emptyTrash();
    if (sweep.timeIsUp) emptyTrashInBackground(environment.variables);
  }

  private wasWritten(path: string): boolean {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (stats?.isDirectory()) return readdirSync(path).some((name) => this.wasWritten(join(path, name)));
    return stats !== undefined && stats.ctimeMs > this.filledAt;
  }

  private async fill(): Promise<void> {
    const { base, run } = this.states;
    const started = Date.now();
    const copier = new FileCopier(this.states, this);
    this.makeRepository(base);
    await copier.copyAll(this.deadline());
    this.checkOutRest(copier);
    this.leftOut = copier.leftOut;
    // Files' times come from a coarser clock than Date.now().
    const mark = join(this.top, '.git', 'filled');
    writeFileSync(mark, '');
    this.filledAt = lstatSync(mark).ctimeMs;
    run.trace(
      `copied the start tree to ${this.top} in ${Date.now() - started} ms; left out: ${[...this.leftOut.keys()].join(', ') || 'nothing'}`,
    );
  }

  /** The files that have changed since the start, and all links, come from the snapshot. */
  private checkOutRest(copier: FileCopier): void {
    const { trees, base } = this.states;
    const rest = new Map([...listFromTop(trees, base.tree)].filter(([path]) => !copier.copied.has(path)));
    this.git(['checkout-index', '--force', '-z', '--stdin'], asInput([...rest.keys()], 'utf8'));

    for (const [path, entry] of rest) {
      const file = join(this.top, path);
      if (!trees.holdsContent(base.tree, trees.fromTop(path))) {
        copier.leftOut.set(path, { path: trees.fromTop(path), kind: 'other' });
        rmSync(file, { force: true, recursive: true });
        continue;
      }
      if (!entry.startsWith('120000') || !lstatSync(file).isSymbolicLink()) continue;
      const text = readlinkSync(file);
      rmSync(file);
      this.copyLink(path, text);
    }
    for (const path of this.filesNamingWorkingTree())
      if (lstatSync(join(this.top, path)).isFile()) this.remapFile(path);
  }

  private filesNamingWorkingTree(): string[] {
    try {
      return records(this.git(['grep', '-lIFz', '-e', this.source, '-e', withSlashes(this.source)]), 'utf8');
    } catch {
      // git also fails when there is none.
      return [];
    }
  }
}
