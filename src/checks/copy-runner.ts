/**
 * Runs a task in the kept copy: an isolated check, a build that would disturb a dev server, whatever uses their output,
 * or a build or tests beside the working agent.
 */
import { rmSync, statfsSync } from 'node:fs';
import { posix } from 'node:path';
import { loadFootprints } from '../ecosystems/footprints.ts';
import { withLock } from '../platform/lock.ts';
import { keptCopyFolder } from '../state/early-runs.ts';
import { stores } from '../state/layout.ts';
import { pathOf } from '../state/store.ts';
import { type Admission, admit, assertStaysInCopy, NoEvidence, type States } from './baseline/faithful.ts';
import { asWord } from './blame.ts';
import { errorsIn } from './compare.ts';
import { withDrift } from './copy-drift.ts';
import { execute, runsOffline } from './execute.ts';
import { hasKeptCopy, KeptCopy } from './kept-copy.ts';
import { missesFile } from './missing-files.ts';
import type { Task } from './plan.ts';
import type { CopyGap, Result } from './report.ts';
import { givesWay } from './under-way.ts';

/** An early run makes no first copy on a disk with less room than this. */
const leastFreeBytes = 2 * 1024 ** 3;

class NoCopy extends Error {
  readonly gap: CopyGap;

  constructor(gap: CopyGap) {
    super(gap.kind);
    this.gap = gap;
  }
}

/** Why an error that a CopyRunner has thrown keeps a task from running. */
export function gapOf(error: unknown): CopyGap {
  if (error instanceof NoCopy) return error.gap;
  if (error instanceof NoEvidence) return { kind: 'unsafe', gap: error.gap };
  return { kind: 'failed', detail: (error as Error).message };
}

type Terms = Admission & { mayChangeState?: boolean };

/** Its methods throw where the task cannot run in the copy. */
export class CopyRunner {
  private readonly states: States;
  private readonly admissions = new Map<Task, Promise<Terms>>();
  private locked?: Promise<void>;
  private updated?: Promise<KeptCopy>;
  private release?: () => void;

  /** Both of its states are the present one. */
  constructor(states: States) {
    this.states = states;
  }

  admit(task: Task): Promise<Terms> {
    const admission = this.admissions.get(task) ?? this.admissionOf(task);
    this.admissions.set(task, admission);
    return admission;
  }

  /** The next use takes back all that has been written in the copy. Nothing may be running there. */
  clear(): void {
    this.updated = undefined;
  }

  /** `isBehind`: the output of a build in the working tree is needed, which may be newer than the copy. */
  async ready(isBehind = false): Promise<KeptCopy> {
    const { run, trees, now } = this.states;
    this.locked ??= this.lock();
    const withClones = run.config.checks.some(({ keptFrom }) => keptFrom);
    const open = (): KeptCopy => new KeptCopy(run.root, trees, now, run.environment, withClones);
    if (!this.updated || isBehind) this.updated = (this.updated ?? this.locked.then(open)).then(this.update);
    const copy = await this.updated;
    if (run.early && copy.lacks.length > 0) throw new NoCopy({ kind: 'lacks', paths: copy.lacks });
    return copy;
  }

  /** `as` is the task with the command to run, which may be a narrowed one. */
  async run(task: Task, signal: AbortSignal, as = task): Promise<Result> {
    const { run, plan, trees, now } = this.states;
    const [terms, copy] = [await this.admit(task), await this.ready()];
    const shared = terms.mayChangeState && copy.sharedState(await runsOffline(task));
    if (shared) throw new NoEvidence(shared);
    const { keptFrom = [] } = task.check;
    // SQLite would make an empty one without a word.
    const uncopied = keptFrom.filter((path) => copy.lacks.includes(posix.join(trees.prefix, path)));
    if (uncopied.length > 0) throw new NoCopy({ kind: 'lacks', paths: uncopied });
    if (plan.isOnlyKept(task)) copy.links.make([...copy.caches, ...copy.lacks]);
    else copy.links.remove();
    if (task.check.isolated) copy.expectAnyWrite();
    const fence = copy.fence(terms, task.toolchain.env);
    const location = { root: copy.root, env: fence.env, tree: now.tree, inLog: copy.withOwnPaths };
    const place = { copy, trees, tree: now.tree };
    const result = copy.asInWorkingTree(await withDrift(task, place, () => execute(as, location, { ...run, signal })));
    const program = fence.started();
    if (program) throw new NoEvidence({ kind: 'leaves-tree', how: `it runs ${program}` });
    if (copy.isRemoved) throw new NoCopy({ kind: 'failed', detail: 'it was removed during the run' });
    const paths = missedIn(result, copy.lacks);
    if (paths.length > 0) throw new NoCopy({ kind: 'lacks', paths });
    return { ...result, keptFrom: keptFrom[0] };
  }

  /** Makes the first copy while nothing else is to be done, so that it is there when an edit comes. */
  async warmUp(task: Task): Promise<void> {
    if (hasKeptCopy(this.states.run.root)) return;
    await this.admit(task);
    await this.ready();
  }

  dispose(): void {
    this.release?.();
  }

  /** At a stop, a check may do all that it might in the working tree, except to reach that. */
  private async admissionOf(task: Task): Promise<Terms> {
    const { run, plan } = this.states;
    if (!run.early) {
      if (plan.isolatedFor(task).length === 0) return { expansion: task.expansion, programs: [] };
      const terms = await assertStaysInCopy(task, this.states);
      return plan.isOnlyKept(task) ? { ...terms, programs: [] } : terms;
    }
    // A known compiler or bundler may see the settings of a service, since it changes nothing there.
    const footprints = await loadFootprints();
    const tools = task.expansion.commands.map((command) => footprints.of(command));
    const mayChangeState = tools.some((tool) => !tool?.early || tool.tests);
    return { ...(await admit(task, this.states, mayChangeState)), mayChangeState };
  }

  private readonly update = async (copy: KeptCopy): Promise<KeptCopy> => {
    const { run } = this.states;
    const givesUp = (): boolean => Date.now() > run.deadline || run.signal?.aborted === true || givesWay(run);
    const started = Date.now();
    try {
      await copy.update(givesUp);
    } catch (error) {
      if (!/^(?:ENOSPC|EDQUOT)$/.test((error as NodeJS.ErrnoException).code ?? ''))
        throw givesUp() ? new NoCopy({ kind: 'too-slow' }) : error;
      // Half a copy is of no use, and the person needs the room.
      rmSync(keptCopyFolder(run.root), { force: true, recursive: true });
      throw new NoCopy({ kind: 'disk-full' });
    }
    run.trace(`updated the copy in ${copy.top} in ${Date.now() - started} ms`);
    return copy;
  };

  /** The lock is held until `dispose`. */
  private lock(): Promise<void> {
    const { run, trees } = this.states;
    const { root, early, deadline, signal } = run;
    return new Promise((resolve, reject) => {
      const hold = (waited: boolean): Promise<void> => {
        if (Date.now() >= deadline || givesWay(run)) throw new NoCopy({ kind: waited ? 'in-use' : 'too-slow' });
        const { bavail, bsize } = statfsSync(trees.store.folder);
        if (early && !hasKeptCopy(root) && bavail * bsize < leastFreeBytes) throw new NoCopy({ kind: 'disk-full' });
        resolve();
        return new Promise((release) => {
          this.release = release;
        });
      };
      withLock(pathOf(stores.locks, { root }, 'copy'), deadline, hold, signal).catch(reject);
    });
  }
}

/** The files that the copy lacks and a failure misses, unless it has other errors too. */
function missedIn(result: Result, lacks: string[]): string[] {
  if (result.exitCode === 0 || lacks.length === 0) return [];
  const errors = errorsIn(result).map(({ message, detail = '' }) => `${message}\n${detail}`);
  const complaints = errors.length > 0 ? errors : [result.output];
  const missed = complaints.map((text) =>
    missesFile.test(text) ? lacks.filter((path) => asWord(posix.basename(path)).test(text)) : [],
  );
  return missed.every(({ length }) => length > 0) ? [...new Set(missed.flat())] : [];
}
