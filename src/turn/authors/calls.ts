/** Reads the conversations' logs back as calls, each with the time in which it could write. */
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from '../../platform/files.ts';
import { hour, minute, stores } from '../../state/layout.ts';
import { folderOf } from '../../state/store.ts';
import { type FileVersion, type LogLine, logFile } from './record.ts';

export interface Call {
  root: string;
  start: number;
  /** Infinite while it may still be running. */
  end: number;
  /** The files that it names, as they were before it. */
  before: FileVersion[];
  after?: FileVersion[];
  opaque: boolean;
  mentions: string[];
  commitsIn?: string[];
  /** It is not known when it really ran: it went on in the background, or was refused, or was interrupted. */
  unbounded: boolean;
  asked?: boolean;
}

/** A process that a shell detached is listed by no host, so it is taken to write for this long. */
const detachedMs = hour;
const backgroundMs = 12 * hour;
/** A subagent whose end was never reported stops holding up the checks after this long without a call. */
const subagentMs = 15 * minute;
const maxLogBytes = 512 * 1024;

function linesIn(file: string): LogLine[] {
  try {
    return readFileSync(file, 'utf8')
      .split('\n')
      .flatMap((text) => {
        try {
          const line = JSON.parse(text);
          return typeof line.time === 'number' && (!['start', 'stash'].includes(line.kind) || Array.isArray(line.files))
            ? line
            : [];
        } catch {
          // The last line is empty, and a killed hook may leave half of one.
          return [];
        }
      });
  } catch {
    return [];
  }
}

export const readLog = (conversation: string): LogLine[] => linesIn(logFile(conversation));

/** The logs of the other conversations that have done something since `time`. */
export function otherLogs(conversation: string, time: number): LogLine[][] {
  const folder = folderOf(stores.callLogs);
  try {
    return readdirSync(folder)
      .map((name) => join(folder, name))
      .filter(
        (file) => file !== logFile(conversation) && (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0) >= time,
      )
      .map(linesIn);
  } catch {
    return [];
  }
}

/** Keeps a long conversation's log short. What was written before `time` is needed only if it may still be running. */
export function trimLog(conversation: string, time: number): void {
  const file = logFile(conversation);
  try {
    if (statSync(file).size < maxLogBytes) return;
    const kept = linesIn(file).filter(
      (line) => line.time > time - hour || line.kind === 'idle' || (line.kind === 'start' && line.background),
    );
    writeAtomically(file, kept.map((line) => `${JSON.stringify(line)}\n`).join(''));
  } catch {
    // It is then read as it is.
  }
}

export function callsIn(lines: readonly LogLine[]): Call[] {
  const calls = new Set<Call>();
  const open = new Map<string, Call[]>();
  let listed: Call[] = [];
  const endAll = (some: Call[], time: number): void => {
    for (const call of some) call.end = Math.min(call.end, time);
  };
  const runsOn = (call: Call, how: 'listed' | 'detached'): void => {
    Object.assign(call, { unbounded: true, end: call.start + (how === 'listed' ? backgroundMs : detachedMs) });
    if (how === 'listed') listed.push(call);
  };

  for (const line of lines) {
    const { time, root } = line;
    if (line.kind === 'start') {
      const same = open.get(line.id) ?? [];
      // Two hooks may have seen the same call.
      if (same.some(({ start }) => time - start < 1000)) continue;
      const { files: before, opaque = false, mentions = [], commitsIn, background } = line;
      const call: Call = { root, start: time, end: Infinity, before, opaque, mentions, commitsIn, unbounded: true };
      calls.add(Object.assign(call, { asked: line.asked }));
      if (background) runsOn(call, background);
      else open.set(line.id, [...same, call]);
    } else if (line.kind === 'end') {
      const call = open.get(line.id)?.pop();
      if (call && line.failed && !call.opaque && !wrote(call.before, line.files)) calls.delete(call);
      else if (call && line.background) runsOn(call, 'listed');
      else if (call) Object.assign(call, { end: time, after: line.files, unbounded: false });
      // Entries from before the start of a call was wired report only its end.
      else if (line.files?.length && !line.failed) {
        const before = line.files.map(({ path }) => ({ path }));
        calls.add({ root, start: time - 2000, end: time, before, opaque: false, mentions: [], unbounded: false });
      }
    } else if (line.kind === 'idle' || line.kind === 'prompt') {
      endAll([...open.values()].flat(), time);
      if (line.kind === 'idle') endAll(listed, time);
      if (line.kind === 'idle') listed = [];
    }
  }
  return [...calls];
}

const wrote = (before: FileVersion[], after: FileVersion[] = []): boolean =>
  after.some(({ changedAt }, index) => changedAt !== before[index]?.changedAt);

export function subagentsAtWork(lines: readonly LogLine[], now: number): number {
  if (now - (lines.findLast(({ kind }) => kind !== 'prompt' && kind !== 'idle')?.time ?? 0) > subagentMs) return 0;
  const running = new Map<string, number>();
  for (const line of lines) {
    if (line.kind === 'subagent-start') running.set(line.id, line.time);
    else if (line.kind === 'subagent-stop') running.delete(line.id);
  }
  // One from before the last prompt but one was most likely cancelled.
  const since = lines.filter(({ kind }) => kind === 'prompt').at(-2)?.time ?? 0;
  return [...running.values()].filter((time) => time > since).length;
}

/** Whether it can be relied on that a call which left no line did not happen. `installed` is what the settings say. */
export function reportsEveryCall(lines: readonly LogLine[], installed: boolean): boolean {
  const prompts = lines.filter((line) => line.kind === 'prompt');
  // A host may go on with the entries that it found when the conversation began.
  const proven = (): boolean => callsIn(lines).some(({ opaque, unbounded }) => opaque && !unbounded);
  return installed && prompts.length > 0 && (prompts.every(({ reported }) => reported) || proven());
}

/** When the last call ended that may have changed something, or else when the turn began. */
export function lastActivity(lines: readonly LogLine[]): number | undefined {
  const prompt = lines.findLast(({ kind }) => kind === 'prompt');
  const active = callsIn(lines).filter(({ opaque, before, after }) => opaque || !after || wrote(before, after));
  return prompt && active.reduce((last, { end }) => Math.max(last, end), prompt.time);
}

/** Whether one of the calls was running at a time that git has recorded, in whole seconds. */
export const ranAtGitTime = (calls: readonly Call[], seconds: string | undefined): boolean =>
  calls.some(({ start, end }) => Number(seconds) * 1000 > start - 1000 && Number(seconds) * 1000 <= end);
