import { linkSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { makePrivateFolder } from './files.ts';

const heartbeatMs = 2000;
/** A lock that has missed this many heartbeats belongs to a dead process whose id was given to another. */
const silentMs = 15 * heartbeatMs;

function isAbandoned(file: string): boolean {
  try {
    if (Date.now() - statSync(file).mtimeMs > silentMs) return true;
    const pid = Number(readFileSync(file, 'utf8'));
    if (!(pid > 0)) return true;
    process.kill(pid, 0);
    // A killed process that nobody has reaped still takes signals.
    return process.platform === 'linux' && /\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}

/** Linking makes the lock appear with its owner's id already in it. */
function tryLock(file: string): 'held' | 'busy' | 'impossible' {
  const draft = `${file}.${process.pid}.tmp`;
  try {
    makePrivateFolder(dirname(file));
    writeFileSync(draft, String(process.pid), { mode: 0o600 });
  } catch {
    return 'impossible';
  }
  try {
    linkSync(draft, file);
    return 'held';
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EEXIST' ? 'busy' : 'impossible';
  } finally {
    rmSync(draft, { force: true });
  }
}

/**
 * Runs `work` while no other process holds the lock. A dead owner's lock is taken over. Where locking is impossible,
 * or `until` (epoch milliseconds) passes, the work runs without it: a lock saves effort and must not cost an answer.
 */
export async function withLock<Result>(
  file: string,
  until: number,
  work: (waited: boolean) => Result | Promise<Result>,
): Promise<Result> {
  let state = tryLock(file);
  const waited = state === 'busy';
  while (state === 'busy' && Date.now() < until) {
    if (isAbandoned(file)) rmSync(file, { force: true });
    else await new Promise((resolve) => setTimeout(resolve, 15));
    state = tryLock(file);
  }
  if (state !== 'held') return work(waited);
  const heartbeat = setInterval(() => {
    try {
      utimesSync(file, new Date(), new Date());
    } catch {
      clearInterval(heartbeat);
    }
  }, heartbeatMs).unref();
  try {
    return await work(waited);
  } finally {
    clearInterval(heartbeat);
    rmSync(file, { force: true });
  }
}
