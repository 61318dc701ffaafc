/** The background process that runs a project's early checks. It ends as soon as nothing is asked of it. */
import { constants, setPriority } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { runChecks } from '../../checks/run-checks.ts';
import { takeSnapshot, treesOf } from '../../checks/snapshot.ts';
import { type Check, earlyChecks, resolveConfig } from '../../config/config.ts';
import { globMatcher } from '../../config/globs.ts';
import type { Environment } from '../../platform/environment.ts';
import { isLocked, withLock } from '../../platform/lock.ts';
import { pathsOf } from '../../snapshots/trees.ts';
import { stores } from '../../state/layout.ts';
import { activeNap } from '../../state/nap.ts';
import { openStore } from '../../state/store.ts';
import { type Request, requestMemory, workerLock } from './requests.ts';

export interface Workplace {
  root: string;
  environment: Environment;
  trace(line: string): void;
}

const pollMs = 100;
/** A low priority cannot be raised again, so on a busy machine a stop does better to run the checks itself. */
const maxAwaitedMs = 60_000;

const readsAny = ({ inputs }: Check, paths: string[]): boolean => paths.some(inputs ? globMatcher(inputs) : () => true);

/** Runs the checks that the turn began with, against its start, just as its stop will. */
async function runOnce(request: Request, place: Workplace): Promise<void> {
  const { root, trace } = place;
  const turn = openStore(stores.turn, { root, conversation: request.conversation }).read();
  if (!turn?.open || !turn.pinned) return;
  const config = resolveConfig(turn.pinned.personal, turn.pinned.project);
  const deadline = Date.now() + config.stop.timeout * 1000;
  const trees = treesOf(root, deadline);
  const now = takeSnapshot(trees, place);
  let running = earlyChecks(config);
  if (!trees || !now || running.length === 0) return;

  const cancel = new AbortController();
  const isOutdated = (): boolean => {
    const changed = pathsOf(trees.changes(now.tree, takeSnapshot(trees, place)?.tree ?? now.tree));
    return running.some((check) => readsAny(check, changed));
  };
  let seen = request.time;
  const watch = setInterval(() => {
    const latest = requestMemory(root).read();
    const isOverdue = latest?.awaited && Date.now() - latest.time > maxAwaitedMs;
    try {
      if (!latest || isOverdue || activeNap() || (latest.time !== seen && isOutdated())) cancel.abort();
    } catch {
      cancel.abort();
    }
    seen = latest?.time ?? seen;
  }, pollMs);

  const progress = openStore(stores.earlyRun, { root });
  const [only, since] = [running.map(({ name }) => name), Date.now()];
  progress.write({ checks: only, since });
  try {
    await runChecks({
      ...place,
      config,
      trees,
      now,
      base: turn.start,
      carried: turn.carried,
      only,
      early: true,
      useStored: true,
      holdHeavy: false,
      deadline,
      signal: cancel.signal,
      onReport(report) {
        // A check that runs in several packages is not done with its first report.
        running = running.filter(({ name, scope }) => name !== report.name || scope === 'affected');
        progress.write({ checks: running.map(({ name }) => name), since });
      },
    });
    trace(`early run of ${only.join(', ')}: ${cancel.signal.aborted ? 'cancelled' : 'done'}`);
  } finally {
    clearInterval(watch);
    progress.remove();
  }
}

export async function workOnEarlyRuns(place: Workplace): Promise<void> {
  const { root } = place;
  const lock = workerLock(root);
  let served: number | undefined;
  const pending = (): Request | undefined => {
    const request = requestMemory(root).read();
    return request?.startAt !== undefined && request.time !== served && !activeNap() ? request : undefined;
  };
  try {
    setPriority(constants.priority.PRIORITY_BELOW_NORMAL);
  } catch {
    // It is lower already.
  }

  while (pending() && !isLocked(lock))
    await withLock(lock, 0, async (isTaken) => {
      for (let request = pending(); request && !isTaken; request = pending()) {
        // A request from the future means that the clock was set back.
        if (request.time <= Date.now() && Date.now() < (request.startAt ?? 0)) await sleep(pollMs);
        else {
          served = request.time;
          await runOnce(request, place);
        }
      }
    });
}
