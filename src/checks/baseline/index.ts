/** What is known about a check at the start of the turn: from an earlier run, or from a run in a faithful copy. */
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { isManifest } from '../../ecosystems/index.ts';
import { onlyAnalyses } from '../../ecosystems/scripts.ts';
import { shortHash } from '../../platform/hash.ts';
import { pathsOf } from '../../snapshots/trees.ts';
import { stores } from '../../state/layout.ts';
import { openStore } from '../../state/store.ts';
import { isDocument } from '../blame.ts';
import { baseOf, type CheckRun } from '../check-run.ts';
import { analysingSteps, laterSteps } from '../command-shape.ts';
import { type Diff, isEmpty, remainder } from '../compare.ts';
import { withDrift } from '../copy-drift.ts';
import { execute, runsOffline } from '../execute.ts';
import { historyOf } from '../history.ts';
import { conditionsOf, keyOf } from '../key.ts';
import { missesOnlyIgnoredFiles } from '../missing-files.ts';
import { earlierSteps, type Plan, type Task } from '../plan.ts';
import { type Evidence, type EvidenceGap, type Finding, passed, type Result } from '../report.ts';
import { keepResult } from '../stored-files.ts';
import { type Admission, admit, NoEvidence, type States, unprovenFindings } from './faithful.ts';
import { ScratchCopy } from './scratch-copy.ts';

/** What one request's checks share: a copy for each start state, and when each task ran in the working tree. */
export class Baselines {
  readonly realRuns = new Map<Task, Result>();
  /** The tasks whose latest result, stored or new, is a failure. */
  readonly failing = new Set<Task>();
  private readonly copies = new Map<string, ScratchCopy>();
  private readonly admissions = new Map<string, Promise<Admission>>();

  of(task: Task, run: CheckRun, plan: Plan): Baseline | undefined {
    const { trees, now } = run;
    const base = baseOf(run, task.check.name);
    return trees && now && base && new Baseline({ run, plan, trees, base, now }, this);
  }

  noteRun(task: Task, result: Result): void {
    this.realRuns.set(task, result);
  }

  /** Asked once for each task, since every package asks about the builds of all that it depends on. */
  admit(task: Task, states: States): Promise<Admission> {
    const id = `${states.base.tree} ${states.base.time} ${states.now.time} ${task.label}`;
    const admission = this.admissions.get(id) ?? admit(task, states);
    this.admissions.set(id, admission);
    return admission;
  }

  /** What an isolated check writes is only for the checks that run after it, so each line of them has its own copy. */
  copyFor(task: Task, states: States): ScratchCopy {
    const isolated = states.plan.isolatedFor(task).map(({ name }) => name);
    const id = JSON.stringify([states.base.tree, states.base.time, isolated]);
    const copy = this.copies.get(id) ?? new ScratchCopy(states);
    this.copies.set(id, copy);
    return copy;
  }

  dispose(): void {
    for (const copy of this.copies.values()) copy.dispose();
  }
}

export class Baseline {
  private readonly states: States;
  private readonly shared: Baselines;
  private added?: Set<string>;

  constructor(states: States, shared: Baselines) {
    this.states = states;
    this.shared = shared;
  }

  diff(): Diff {
    const { trees, base, now } = this.states;
    return { changes: trees.changes(base.tree, now.tree), hunks: trees.hunks(base.tree, now.tree) };
  }

  /** Whether a finding is on a line that the turn added without replacing another. */
  isOnAddedLine({ file, line }: Finding): boolean {
    if (file === undefined) return false;
    if (this.addedFiles().has(file)) return true;
    return (this.diff().hunks.get(file) ?? []).some(
      ({ removed, added, newStart }) =>
        removed.length === 0 && line !== undefined && line >= newStart && line < newStart + added.length,
    );
  }

  /** The findings that `start` has too, but perhaps only because it ran in a copy that lacked something. */
  unproven(task: Task, current: Result, start: Result): Finding[] {
    if (!start.lacked || start.exitCode === 0) return [];
    const buildFailed = this.states.plan.buildsFor(task).some((build) => this.shared.failing.has(build));
    return unprovenFindings(task, current, start.lacked, buildFailed, this.states);
  }

  /** Evidence from runs in the working tree, which costs nothing. */
  storedEvidence(task: Task, current: Result): Evidence | undefined {
    const { run, base, now } = this.states;
    if (base.tree === now.tree && base.installed === now.installed && !current.timedOut)
      return { source: 'working-tree', result: current, ms: 0 };
    const memory = openStore(stores.results, run, this.startKey(this.inOldFolder(task)));
    const stored = run.useStored ? memory.read() : undefined;
    // A later run under the same key may have failed for a file that the check's `inputs` leave out.
    if (stored && (stored.tree === base.tree || stored.time <= base.time)) {
      memory.touch();
      return { source: 'working-tree', result: stored, ms: 0 };
    }
    return run.useStored && this.wasLastGreen(task, current)
      ? { source: 'last-green', result: passed, ms: 0 }
      : undefined;
  }

  /** The last run in the working tree, if it failed before the turn. It shows what is old, though not what is new. */
  lastFailure(task: Task): Result | undefined {
    const { run, base } = this.states;
    const key = run.useStored ? historyOf(task, run).read()?.outputs?.key : undefined;
    const result = key === undefined ? undefined : openStore(stores.results, run, key).read();
    const isEarlier = result && result.exitCode !== 0 && result.time <= base.time;
    return isEarlier && !this.mayHaveMended(result) ? result : undefined;
  }

  /** Whether a file changed between a failure and the turn, and again in the turn: it may have been mended and broken anew. */
  private mayHaveMended({ tree }: Result): boolean {
    const { trees, base, now } = this.states;
    try {
      const between = new Set(pathsOf(trees.changes(tree ?? base.tree, base.tree)));
      return pathsOf(trees.changes(base.tree, now.tree)).some((path) => between.has(path));
    } catch {
      // The failure's snapshot has been pruned.
      return true;
    }
  }

  async evidenceFor(task: Task, current: Result): Promise<Evidence> {
    const stored = this.storedEvidence(task, current);
    if (stored) return stored;
    const added = this.addedFiles();
    const { findings, unexplained, incomplete } = current;
    const allNew = findings.length > 0 && findings.every(({ file }) => file !== undefined && added.has(file));
    if ((allNew && unexplained.length === 0 && !incomplete) || this.asItWas(task).files?.length === 0)
      return { source: 'new-files', result: passed, ms: 0 };

    const whole = await this.evidenceFromCopy(task, current);
    const part =
      whole.source === 'none' && unexplained.length === 0 && analysingSteps(task, current, this.states.run.scripts);
    const ofPart = part ? await this.evidenceFromCopy(part, current) : undefined;
    if (!ofPart?.result) return whole;
    // A script runner may put an exit code of its own in place of the tool's.
    const exitCode = ofPart.result.exitCode && current.exitCode;
    return { ...ofPart, result: { ...ofPart.result, exitCode }, ms: whole.ms + ofPart.ms };
  }

  private async evidenceFromCopy(task: Task, current: Result): Promise<Evidence> {
    const started = Date.now();
    try {
      const { result, reused } = await this.resultInCopy(this.inOldFolder(task), current);
      const lacked = result.exitCode === 0 ? [] : blockingLacks(task, result);
      // An ignored file that the turn deleted has left no trace, except in a run that crashes for want of it.
      const crashed = result.findings.length === 0 && missesOnlyIgnoredFiles(result, this.states.run.root, task.folder);
      if (lacked.length > 0 || crashed) throw new NoEvidence({ kind: 'copy-lacks', paths: lacked });
      return { source: reused ? 'stored-copy' : 'copy', result, ms: Date.now() - started };
    } catch (error) {
      const gap: EvidenceGap =
        error instanceof NoEvidence ? error.gap : { kind: 'copy-failed', detail: (error as Error).message };
      this.states.run.trace(`${task.label}: no result for the start tree: ${JSON.stringify(gap)}`);
      return { source: 'none', gap, ms: Date.now() - started };
    }
  }

  private startKey(task: Task): string {
    const { run, trees, base } = this.states;
    return keyOf(this.asItWas(task), base, trees, run);
  }

  /** For a package that the turn has moved. */
  private inOldFolder(task: Task): Task {
    if (!task.packages) return task;
    const { trees, base, now } = this.states;
    const changes = trees.changes(base.tree, now.tree);
    const oldNameOf = (folder: string): string => {
      const moved = changes.find(({ path, from }) => from && posix.dirname(path) === folder && isManifest(path));
      return moved?.from ? posix.dirname(moved.from) : folder;
    };
    return { ...task, folder: oldNameOf(task.folder), packages: task.packages.map(oldNameOf) };
  }

  /** The task as it would have been: {files} under their old names, without those that did not exist. */
  private asItWas(task: Task): Task {
    const { trees, base, now } = this.states;
    if (!task.files) return task;
    const oldNames = new Map(trees.changes(base.tree, now.tree).map(({ path, from }) => [path, from]));
    const listing = trees.list(base.tree);
    return { ...task, files: task.files.map((file) => oldNames.get(file) ?? file).filter((file) => listing.has(file)) };
  }

  /** Whether the check was green when it last ran before the turn, and nobody's change since can explain a failure. */
  private wasLastGreen(task: Task, { output }: Result): boolean {
    const { run, trees, base } = this.states;
    const { green, redSince = Number.POSITIVE_INFINITY } = (!task.files && historyOf(task, run).read()) || {};
    if (!green || green.time > base.time || redSince <= base.time) return false;
    if (green.conditions !== conditionsOf(task, base, run)) return false;
    try {
      const changed = pathsOf(trees.changes(green.tree, base.tree));
      return changed.every((path) => isDocument(path) && !output.includes(posix.basename(path)));
    } catch {
      return false;
    }
  }

  private async resultInCopy(task: Task, current: Result): Promise<{ result: Result; reused: boolean }> {
    const { run, plan, base } = this.states;
    // It is kept apart from results in the working tree, and never stands in for one.
    const key = `${this.startKey(task)}-${shortHash(`${base.tree} ${base.time}`)}`;
    const stored = run.useStored ? openStore(stores.results, run, key).read() : undefined;
    if (stored) return { result: stored, reused: true };

    const chain = earlierSteps(task);
    const builds = plan.buildsFor(task);
    for (const each of [task, ...builds, ...chain]) await this.shared.admit(each, this.states);
    const copy = this.shared.copyFor(task, this.states);
    if (Date.now() > copy.deadline()) throw new NoEvidence({ kind: 'copy-timed-out' });
    for (const each of builds) await this.build(each, copy);
    for (const each of chain) await this.runOnce(each, copy);
    let result = await this.runOnce(task, copy);

    // What another check built at this stop can be built in the copy too. That pays only if it would excuse something.
    const excuses = (): boolean => {
      const fresh = remainder(current, result, this.diff(), true);
      return isEmpty(fresh) || fresh.findings.length < current.findings.length;
    };
    const makers =
      result.exitCode !== 0 && blockingLacks(task, result).length > 0 && excuses()
        ? this.makersOfLacks(task, copy)
        : [];
    if (makers.length > 0) {
      for (const each of makers) await this.runOnce(each, copy);
      result = await this.runInCopy(task, copy);
    }
    keepResult(run, key, result);
    return { result, reused: false };
  }

  private makersOfLacks(task: Task, copy: ScratchCopy): Task[] {
    const times = copy.lacks().flatMap(({ changedAt }) => changedAt ?? []);
    return [...this.shared.realRuns]
      .filter(
        ([other]) => other.label !== task.label && !other.files && this.states.plan.isolatedFor(other).length === 0,
      )
      .filter(([, { time, ms }]) => times.some((at) => at >= time - ms - 20 && at <= time))
      .map(([other]) => other);
  }

  /** As in the working tree, an old error of a linter or a type checker does not keep the rest of a build from running. */
  private async build(task: Task, copy: ScratchCopy): Promise<void> {
    const result = await this.runOnce(task, copy);
    const rest = result.exitCode !== 0 && laterSteps(task, result, this.states.run.scripts);
    if (rest) await this.build(rest, copy);
  }

  private runOnce(task: Task, copy: ScratchCopy): Promise<Result> {
    const running = copy.runs.get(task.label) ?? this.runInCopy(task, copy);
    copy.runs.set(task.label, running);
    return running;
  }

  private async runInCopy(task: Task, copy: ScratchCopy): Promise<Result> {
    const { run, plan, trees, base } = this.states;
    const admission = await this.shared.admit(task, this.states);
    const { expansion } = admission;
    await copy.ready();
    const [{ root }, sharedState] = [copy, copy.sharedState(await runsOffline(task))];
    if (sharedState && !onlyAnalyses(expansion)) throw new NoEvidence(sharedState);
    const then = { ...this.asItWas(task), expansion };
    if (then.files?.length === 0 || !existsSync(join(root, task.folder))) return passed;

    const fence = copy.fence(admission, task.toolchain.env);
    const location = { root, env: fence.env, tree: base.tree };
    const quiet: CheckRun = { ...run, deadline: copy.deadline(), warn() {} };
    const work = (): Promise<Result> => execute(then, location, quiet);
    // The sooner a failure is judged, the more runs it can spare.
    const result = await run.slot(
      () => (Date.now() < quiet.deadline ? withDrift(task, { copy, trees, tree: base.tree }, work) : undefined),
      true,
    );
    const program = fence.started();
    if (program) throw new NoEvidence({ kind: 'leaves-tree', how: `it runs ${program}` });
    if (!result || result.timedOut) throw new NoEvidence({ kind: 'copy-timed-out' });
    if (copy.namesWorkingTree(result.output) || this.namesNewFile(result))
      throw new NoEvidence({ kind: 'leaves-tree', how: 'it reads the working tree by its full path' });
    // The kept copy does without the same oversized files, so their want makes no difference between the two runs.
    const isKeptOut = plan.isolatedFor(task).length > 0 && !plan.isOnlyKept(task);
    const lacks = copy
      .lacks()
      .filter(({ path, changedAt }) => !isKeptOut || changedAt || trees.list(base.tree).has(path));
    return { ...copy.asInWorkingTree(result), lacked: lacks.map(({ path, kind }) => ({ path, kind })) };
  }

  /** A finding in a file that the copy does not have can only have come from the working tree. */
  private namesNewFile({ findings }: Result): boolean {
    const added = this.addedFiles();
    return findings.some(({ file, line }) => file !== undefined && line !== undefined && added.has(file));
  }

  private addedFiles(): Set<string> {
    this.added ??= new Set(this.diff().changes.flatMap(({ kind, path }) => (kind === 'added' ? path : [])));
    return this.added;
  }
}

/** An analyser's findings can be weighed one by one. Any other tool may fail in any words for want of a file. */
function blockingLacks({ expansion }: Task, { lacked = [] }: Result): string[] {
  const matters = (kind: string): boolean => kind === 'installed' || (kind === 'other' && !onlyAnalyses(expansion));
  return lacked.filter(({ kind }) => matters(kind)).map(({ path }) => path);
}
