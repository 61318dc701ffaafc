/** The background process that runs a project's early checks. It ends as soon as nothing is asked of it. */
import { constants, setPriority } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import type { EarlyControl } from '../../checks/check-run.ts';
import { runChecks } from '../../checks/run-checks.ts';
import { type Snapshot, takeSnapshot, treesOf } from '../../checks/snapshot.ts';
import { checksAtStop, earlyChecks, resolveConfig } from '../../config/config.ts';
import type { Environment } from '../../platform/environment.ts';
import { isLocked, withLock } from '../../platform/lock.ts';
import { pathsOf, type Trees } from '../../snapshots/trees.ts';
import { checksLock, type EarlyRequest, earlyRequestOf, keptCopyFolder, workerLock } from '../../state/early-runs.ts';
import { type StoredValue, stores } from '../../state/layout.ts';
import { activeNap } from '../../state/nap.ts';
import { openStore } from '../../state/store.ts';
import { infoAt, Sweep } from '../../state/sweep.ts';
import { lastActivity, readLog } from '../authors/calls.ts';
import { knownFailures } from '../known.ts';
import { keepWeakenings } from '../turn-weakenings.ts';
import { keepOutcome } from './outcome.ts';

export interface Workplace {
  root: string;
  environment: Environment;
  trace(line: string): void;
}

/** A command that is running, and the state that it runs on. */
interface Running {
  label: string;
  since: number;
  isInput(path: string): boolean;
  state: Snapshot;
  cancel: AbortController;
}

const pollMs = 50;

export const earlyRunIn = (root: string): StoredValue<'earlyRun'> | undefined =>
  isLocked(workerLock(root)) ? openStore(stores.earlyRun, { root }).read() : undefined;

/** The worker ends its commands when it finds no request. */
export function endEarlyRuns(root: string): void {
  earlyRequestOf(root).remove();
  const [sweep, copy] = [new Sweep(Infinity, 0), infoAt(keptCopyFolder(root))];
  if (!copy) return;
  sweep.remove(copy);
  sweep.emptyTrash();
}

function isDue(request: EarlyRequest | undefined, served: number | undefined): request is EarlyRequest {
  return request?.startAt !== undefined && request.time !== served && !activeNap();
}

/** Erases a little at a time, so that the next request is seen. Reports whether it has finished. */
function emptiesTrash(): boolean {
  const sweep = new Sweep(Date.now() + 4 * pollMs, 0);
  sweep.emptyTrash();
  return !sweep.timeIsUp;
}

class Worker {
  /** The time of the last request for which a run was started. */
  served?: number;
  private readonly place: Workplace;
  /** An older run goes on while one of its commands has inputs that have not changed. */
  private readonly runs = new Set<AbortController>();
  private readonly running = new Set<Running>();
  private latest?: EarlyRequest;
  private othersAreChecking = false;

  constructor(place: Workplace) {
    this.place = place;
  }

  async work(): Promise<void> {
    for (;;) {
      this.lookAround();
      const request = this.latest;
      if (!isDue(request, this.served)) {
        if (this.runs.size === 0 && emptiesTrash()) return;
      } else if (!this.othersAreChecking && (Date.now() >= (request.startAt ?? 0) || request.time > Date.now())) {
        // A request from the future means that the clock was set back.
        this.served = request.time;
        this.start(request);
      }
      await sleep(pollMs);
    }
  }

  /** Every call of the agent leaves a new request, and so does a stop. `turngate check` shows only by its lock. */
  private lookAround(): void {
    const { root } = this.place;
    const [request, othersAreChecking] = [earlyRequestOf(root).read(), isLocked(checksLock(root))];
    const hasNews = request?.time !== this.latest?.time || othersAreChecking !== this.othersAreChecking;
    this.latest = request;
    this.othersAreChecking = othersAreChecking;
    if (!request || request.yields || activeNap()) for (const run of this.runs) run.abort();
    else if (hasNews && this.running.size > 0) this.cancelStaleCommands();
  }

  private cancelStaleCommands(): void {
    const trees = treesOf(this.place.root, Date.now() + 60_000);
    const now = takeSnapshot(trees, this.place);
    for (const command of this.running) if (!trees || !now || isStale(command, now, trees)) command.cancel.abort();
  }

  private start(request: EarlyRequest): void {
    const run = new AbortController();
    this.runs.add(run);
    this.runOnce(request, run.signal)
      .catch((error: Error) => this.place.trace(`early run: ${error.stack}`))
      .finally(() => this.runs.delete(run));
  }

  /** Runs the checks that the turn began with, against its start, just as its stop will. */
  private async runOnce({ conversation, time }: EarlyRequest, signal: AbortSignal): Promise<void> {
    const { place } = this;
    const owner = { root: place.root, conversation };
    const turn = openStore(stores.turn, owner).read();
    if (!turn?.open || !turn.pinned) return;
    const config = resolveConfig(turn.pinned.personal, turn.pinned.project);
    const deadline = Date.now() + config.stop.timeout * 1000;
    const trees = treesOf(place.root, deadline);
    const now = takeSnapshot(trees, place);
    const checks = earlyChecks(config).map(({ name }) => name);
    const only = [...new Set([...checksAtStop(config).map(({ name }) => name), ...checks])];
    if (!trees || !now || checks.length === 0) return;

    const early: EarlyControl = {
      checks,
      isSuperseded: () => this.latest?.time !== time,
      watch: async (task, work) => {
        const command = { ...task, since: Date.now(), state: now, cancel: new AbortController() };
        this.show(() => this.running.add(command));
        return work(command.cancel.signal).finally(() => this.show(() => this.running.delete(command)));
      },
    };
    const states = { now, base: turn.start, carried: turn.carried, known: knownFailures(owner) };
    const quietSince = lastActivity(readLog(conversation));
    const manner = { early, quietSince, failFast: true, useStored: true, holdHeavy: false };
    const request = { ...place, ...states, ...manner, config, trees, only, deadline, signal };
    const outcome = await runChecks(request);
    if (!early.isSuperseded() && now.tree !== turn.start?.tree) {
      keepOutcome(request, time, outcome);
      const ofTurn = { base: turn.start?.tree, loop: openStore(stores.loop, owner).read(), now: now.tree };
      if (config.stop.weakenings !== 'off') await keepWeakenings({ ...place, ...ofTurn, trees, checks: config.checks });
    }
    place.trace(`early run of ${checks.join(', ')}: ${signal.aborted ? 'cancelled' : 'done'}`);
  }

  /** Keeps what `status` shows in step with a change to the running commands. */
  private show(change: () => void): void {
    change();
    const progress = openStore(stores.earlyRun, this.place);
    const [first] = this.running;
    if (first) progress.write({ checks: [...this.running].map(({ label }) => label), since: first.since });
    else progress.remove();
  }
}

function isStale({ state, isInput }: Running, now: Snapshot, trees: Trees): boolean {
  try {
    return state.installed !== now.installed || pathsOf(trees.changes(state.tree, now.tree)).some(isInput);
  } catch {
    return true;
  }
}

export async function workOnEarlyRuns(place: Workplace): Promise<void> {
  const lock = workerLock(place.root);
  const worker = new Worker(place);
  try {
    setPriority(constants.priority.PRIORITY_BELOW_NORMAL);
  } catch {
    // It is lower already.
  }
  while (isDue(earlyRequestOf(place.root).read(), worker.served) && !isLocked(lock))
    await withLock(lock, 0, (isTaken) => (isTaken ? undefined : worker.work()));
}
