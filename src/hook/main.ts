/** `turngate hook`: whatever happens, exactly one answer on stdout and exit code 0. */

import type { Answer, Host, Payload } from '../hosts/host.ts';
import { callerOf, hosts } from '../hosts/index.ts';
import { toOutcome } from '../protocol/decision.ts';
import type { Event } from '../protocol/event.ts';
import type { JobResult } from '../protocol/job.ts';
import { describeReason, type Reason } from '../protocol/reason.ts';
import { type HookLine, parseHookLine } from './arguments.ts';
import { cannotJudge, reasonForError } from './failure-mode.ts';
import { type Delivery, handleEvent } from './handle-event.ts';
import { pause } from './pause.ts';
import { type Reading, readPayload } from './read-payload.ts';
import { trace } from './trace.ts';
import { writeFully } from './write-fully.ts';

/** Nothing listens for the exit event, and all output is written; `reallyExit` saves Node's JavaScript around it. */
const exit = (process as { reallyExit?: (code: number) => never }).reallyExit ?? process.exit;

const neutral: Answer = { stdout: '{}\n' };

function decode(line: HookLine, caller: Host, reading: Reading): Delivery {
  try {
    if ('payload' in reading) return { line, caller, event: caller.decode(reading.payload, line.eventName) };
    return { line, caller, event: caller.blank(line.eventName), fault: reading.fault };
  } catch (error) {
    const named = 'payload' in reading ? reading.payload.hook_event_name : undefined;
    const event = caller.blank(line.eventName ?? (typeof named === 'string' ? named : undefined));
    return { line, caller, event, fault: `the payload is malformed: ${(error as Error).message}` };
  }
}

function describe(event: Event): string {
  if (event.kind === 'stop') return `stop, status ${event.status}, loop count ${event.loopCount ?? 'not given'}`;
  return 'tool' in event ? `${event.kind}, ${event.tool.kind}` : event.kind;
}

/** Names the kind of work, since each kind runs other functions. */
function cacheProfileOf(event: Event, { facts }: JobResult): string {
  return [event.kind, 'tool' in event && event.tool.kind, facts?.verdict].join();
}

/** `saveCodeCache` is told which kind of work ran, so that its compiled code can be kept for the next run. */
export function runHook(args: string[], saveCodeCache: (profile: string) => void): void {
  let cacheProfile = 'unknown';
  let answerFault = (reason: Reason): Answer => ({ ...neutral, stderr: `turngate: ${describeReason(reason)}\n` });

  const finish = ({ stdout, stderr, lingerMs }: Answer): never => {
    writeFully(1, stdout);
    if (stderr) writeFully(2, stderr);
    saveCodeCache(cacheProfile);
    if (lingerMs) pause(lingerMs);
    return exit(0);
  };
  const crash = (error: unknown): never => {
    trace(String((error as Error)?.stack ?? error));
    return finish(answerFault(reasonForError(error)));
  };

  const answer = async (): Promise<Answer> => {
    const line = parseHookLine(args);
    const reading = await readPayload();
    const payload: Payload = 'payload' in reading ? reading.payload : {};
    const caller = callerOf(payload, line.host);
    if (!caller)
      return answerFault({
        kind: 'bad-payload',
        detail: `"${line.hostWord ?? ''}" is not a host. Hosts: ${hosts.map(({ id }) => id).join(', ')}.`,
      });
    const delivery = decode(line, caller, reading);
    const { event } = delivery;
    const encode = (result: JobResult): Answer =>
      caller.encode(toOutcome(result), { payload, event, failClosed: line.failClosed });
    answerFault = (reason) => encode(cannotJudge(reason, event, line.failClosed));
    trace(`${caller.id}: ${delivery.fault ?? describe(event)}`);

    const result = event.kind === 'unknown' && !delivery.fault ? {} : await handleEvent(delivery);
    cacheProfile = cacheProfileOf(event, result);
    return encode(result);
  };

  process.on('uncaughtException', crash);
  answer().then(finish, crash);
}
