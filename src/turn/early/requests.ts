/**
 * The hooks' side of early runs. A hook only writes down what it wants, and starts the worker if none is there.
 * Early runs do nothing but fill the result store, so whatever fails here is left to the stop.
 */
import { spawn } from 'node:child_process';
import { isLocked } from '../../platform/lock.ts';
import type { Event } from '../../protocol/event.ts';
import type { JobContext } from '../../protocol/job.ts';
import { type StoredValue, stores } from '../../state/layout.ts';
import { activeNap } from '../../state/nap.ts';
import { type Memory, openStore, pathOf } from '../../state/store.ts';

/** Without `startAt`, no new run starts. `awaited`: a stop is waiting for the run that is under way. */
export type Request = StoredValue<'earlyRequest'>;

/** Edits that follow each other within this time cost one run. */
const pauseMs = 1500;

export const requestMemory = (root: string): Memory<Request> => openStore(stores.earlyRequest, { root });
export const workerLock = (root: string): string => pathOf(stores.locks, { root }, 'early');

export const earlyRunIn = (root: string): StoredValue<'earlyRun'> | undefined =>
  isLocked(workerLock(root)) ? openStore(stores.earlyRun, { root }).read() : undefined;

/** The agent is about to write or to run something, or its stop has come. */
export function holdEarlyRuns({ root, conversation }: JobContext, awaited?: boolean): void {
  if (conversation !== undefined) requestMemory(root).write({ conversation, time: Date.now(), awaited });
}

export function requestEarlyRun(event: Event, { root, conversation, environment, trace }: JobContext): void {
  const { variables } = environment;
  if (conversation === undefined || variables.TURNGATE_SIMULATED === '1' || activeNap()) return;
  const memory = requestMemory(root);
  // A command that could write nothing has put nothing on hold.
  if (event.kind === 'after-tool' && event.tool.kind === 'shell' && memory.read()?.startAt !== undefined) return;
  const time = Date.now();
  const startAt = event.kind === 'prompt' || event.kind === 'reply' ? time : time + pauseMs;
  // A worker that is leaving reads the request once more after it has let go of the lock.
  if (!memory.write({ conversation, time, startAt }) || isLocked(workerLock(root))) return;
  const args = [process.argv[1] ?? '', 'hook', '--early-runs', root];
  spawn(process.execPath, args, { cwd: root, env: variables, detached: true, stdio: 'ignore', windowsHide: true })
    .on('error', ({ message }) => trace(`no early run: ${message}`))
    .unref();
}
