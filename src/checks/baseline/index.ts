/** A check's result on the start tree: stored from an earlier stop, or computed in a scratch copy. */

import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { faultsIn } from '../../ecosystems/faults.ts';
import type { Trees } from '../../snapshots/trees.ts';
import { stores } from '../../state/layout.ts';
import { openStore, pathOf } from '../../state/store.ts';
import type { CheckRun } from '../check-run.ts';
import { execute } from '../execute.ts';
import { keyOf } from '../key.ts';
import type { Task } from '../plan.ts';
import { type EvidenceGap, passed, type Result } from '../report.ts';
import type { Snapshot } from '../snapshot.ts';
import { makeScratchCopy, type ScratchCopy } from './scratch-copy.ts';

/** The answer still has to be written when the copy's run is given up. */
const reserveMs = 1000;

export class NoEvidence extends Error {
  readonly gap: EvidenceGap;

  constructor(gap: EvidenceGap) {
    super(gap.kind);
    this.gap = gap;
  }
}

export class Baseline {
  private readonly run: CheckRun;
  private readonly trees: Trees;
  private readonly base: Snapshot;
  private readonly folder: string;
  private copy?: ScratchCopy | Error;
  private readonly runs = new Map<string, Promise<Result>>();

  constructor(run: CheckRun, trees: Trees, base: Snapshot) {
    this.run = run;
    this.trees = trees;
    this.base = base;
    this.folder = pathOf(stores.scratchCopies, run, `${process.pid}-${Date.now().toString(36)}`);
  }

  /** The task as it would have been: {files} under their old names, without those that did not exist. */
  private asItWas(task: Task, now: Snapshot): Task {
    if (!task.files) return task;
    const oldNames = new Map(this.trees.changes(this.base.tree, now.tree).map(({ path, from }) => [path, from]));
    const listing = this.trees.list(this.base.tree);
    return { ...task, files: task.files.map((file) => oldNames.get(file) ?? file).filter((file) => listing.has(file)) };
  }

  keyThen(task: Task, now: Snapshot): string {
    return keyOf(this.asItWas(task, now), this.base, this.trees, this.run);
  }

  private scratch(): ScratchCopy {
    try {
      this.copy ??= makeScratchCopy(this.trees, this.base.tree, this.folder);
    } catch (error) {
      this.copy = error as Error;
    }
    if (this.copy instanceof Error) throw this.copy;
    return this.copy;
  }

  private runInCopy(task: Task): Promise<Result> {
    const { run } = this;
    const copy = this.scratch();
    if (copy.leadsBack(task.check.run ?? '')) throw new NoEvidence({ kind: 'leaves-tree' });
    if (task.files?.length === 0 || !existsSync(join(copy.root, task.folder))) return Promise.resolve(passed);
    const place = { root: copy.root, env: copy.environment(run.toolchain.env) };
    const running =
      this.runs.get(task.label) ?? run.slot(() => execute(task, place, { ...run, deadline: run.deadline - reserveMs }));
    this.runs.set(task.label, running);
    return running;
  }

  /** `earlier` are the tasks whose output this one may need. Throws, with the reason, when no sound result can be had. */
  async resultOf(task: Task, now: Snapshot, earlier: () => Task[]): Promise<Result> {
    const { root, useStored } = this.run;
    const key = this.keyThen(task, now);
    // A copy lacks ignored files, so its result is kept apart and never stands in for a run in the working tree.
    const ofCopy = openStore(stores.results, { root }, `${key}-copy`);
    for (const memory of useStored ? [openStore(stores.results, { root }, key), ofCopy] : []) {
      const stored = memory.read();
      if (!stored) continue;
      memory.touch();
      return stored;
    }
    const then = this.asItWas(task, now);
    if (then.files?.length === 0) return passed;
    if (![this.base.installed, this.base.alsoInstalled].includes(now.installed))
      throw new NoEvidence({ kind: 'dependencies-changed' });

    for (const each of earlier())
      if (each.check.run !== undefined && !each.idle) await this.runInCopy(this.asItWas(each, now));
    const result = await this.runInCopy(then);
    if (result.timedOut || this.run.signal?.aborted) throw new NoEvidence({ kind: 'copy-timed-out' });
    if (this.scratch().leadsBack(result.output)) throw new NoEvidence({ kind: 'leaves-tree' });
    if (faultsIn(result)[0]?.kind === 'command') throw new NoEvidence({ kind: 'copy-cannot-run' });
    ofCopy.write(result);
    return result;
  }

  dispose(): void {
    try {
      if (this.copy) rmSync(this.folder, { recursive: true, force: true });
    } catch {
      // Pruning will take what is left.
    }
  }
}
