/** Who wrote a file at a given time. A change is the agent's unless there is evidence that it is not. Pure. */
import { sep } from 'node:path';
import type { Call } from './calls.ts';
import { mentionOf } from './record.ts';

export type Author = 'agent' | 'others' | 'unknown';

export interface Witnesses {
  /** This conversation's calls, and other conversations', since the start of the turn. */
  own: Call[];
  theirs: Call[];
  /** Whether every call of this conversation is among them, with its start and its end. */
  complete: boolean;
  /** Whether at least the starts of its calls are reported. */
  seesStarts: boolean;
}

/** A file's time comes from a clock that lags behind the hooks'. */
const clockLagMs = 20;
/** The person's own hooks may format a file just after the call that wrote it. */
const afterCallMs = 1000;
/** A file tool writes at the end of its call; before that it may wait for the person's consent. */
const fileToolMs = 2000;

export const names = ({ before }: Call, path: string): boolean =>
  before.some((file) => path === file.path || path.startsWith(file.path + sep));

const during = ({ start, end }: Call, time: number, slack = 0): boolean =>
  time >= start - clockLagMs && time <= end + slack;

/** Who made the write that left this ctime. */
export function authorOfWrite(path: string, time: number, { own, theirs, complete, seesStarts }: Witnesses): Author {
  const naming = (calls: Call[], slack = 0): Call[] =>
    calls.filter((call) => names(call, path) && during(call, time, slack));
  const [mine, others] = [naming(own), naming(theirs).filter(({ unbounded }) => !unbounded)];
  if (others.length > 0) return mine.length === 0 && seesStarts ? 'others' : 'unknown';
  if (!complete) return 'agent';
  if (naming(own, afterCallMs).some(({ unbounded }) => !unbounded)) return 'agent';

  const running = own.filter((call) => during(call, time) && (call.opaque || names(call, path)));
  const theirsToo = theirs.some((call) => call.opaque && !call.unbounded && during(call, time));
  if (running.some(({ unbounded }) => !unbounded)) return theirsToo ? 'unknown' : 'agent';
  // A call may reach a file by a name that differs from the snapshot's, as in letter case.
  const nearby = own.some((call) => !call.unbounded && during(call, time) && time > call.end - fileToolMs);
  return running.length > 0 || nearby ? 'unknown' : 'others';
}

/** A changed file, as the file system shows it now. */
export interface FileTimes {
  path: string;
  /** Its ctime. For a file that was deleted or moved with its folder, that of the folder, which may be later. */
  changedAt: number;
  isExact: boolean;
  /** When it was created, if that was in this turn. */
  bornAt?: number;
}

/** A file's time shows only its last write, so each call that may have written it earlier counts as well. */
export function authorOfFile({ path, changedAt, isExact, bornAt }: FileTimes, witnesses: Witnesses): Author | 'both' {
  const { own, theirs, complete, seesStarts } = witnesses;
  const [mine, others] = [own, theirs].map((calls) => calls.some((call) => names(call, path)));
  const last = authorOfWrite(path, changedAt, witnesses);
  const mention = mentionOf(path);
  const isMentioned = own.some(({ mentions }) => mentions.includes(mention));
  if (!isExact) {
    if (mine) return others ? 'unknown' : 'agent';
    if (others) return seesStarts ? 'others' : 'unknown';
    // The folder's time may be that of a later change in it, such as a cache that the agent's tests wrote.
    if (last === 'agent') return complete && !isMentioned ? 'unknown' : 'agent';
    return own.some(({ opaque, start }) => opaque && start <= changedAt) ? 'unknown' : last;
  }
  if (mine) return last === 'agent' && !others ? 'agent' : 'both';
  if (last !== 'others') return others ? 'unknown' : last;
  const createdIt = complete && bornAt !== undefined && authorOfWrite(path, bornAt, witnesses) !== 'others';
  return isMentioned || createdIt ? 'unknown' : 'others';
}
