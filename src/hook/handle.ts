/** From a host's request to exactly one answer, whatever happens in between. */

import { isForeign, loadCaller, recogniseCaller } from '../hosts/caller.ts';
import type { Answer, Caller, Payload } from '../hosts/host.ts';
import { profiles } from '../hosts/registry.ts';
import { toOutcome } from '../protocol/decision.ts';
import type { Event } from '../protocol/event.ts';
import type { JobResult } from '../protocol/job.ts';
import { type HookArguments, type HookCall, type HookEnvironment, parseHookArguments } from './call.ts';
import { cannotJudge, reasonForError, stackOf } from './failure-mode.ts';
import { handleEvent } from './handle-event.ts';
import { verdictOf } from './merge-results.ts';
import type { HookInput } from './payload.ts';

export interface HookRequest {
  /** The words after `turngate hook`. */
  args: readonly string[];
  input: HookInput;
}

export interface HookResponse {
  answer: Answer;
  /** Names the code that ran, for the code cache. */
  cacheProfile: string;
}

/** Every host takes an empty object as "nothing to say". */
export const withoutHost = (problem: string): HookResponse => ({
  answer: { stdout: '{}\n', stderr: `turngate: ${problem}\n` },
  cacheProfile: 'unknown',
});

function decode(input: HookInput, caller: Caller, { eventName }: HookArguments): Pick<HookCall, 'event' | 'fault'> {
  if ('fault' in input) return { event: caller.blank(eventName), fault: input.fault };
  try {
    return { event: caller.decode(input.payload, eventName) };
  } catch (error) {
    const named = input.payload.hook_event_name;
    const event = caller.blank(eventName ?? (typeof named === 'string' ? named : undefined));
    return { event, fault: `the payload is malformed: ${(error as Error).message}` };
  }
}

function describe(event: Event): string {
  if (event.kind === 'stop') return `stop, status ${event.status}, loop count ${event.loopCount ?? 'not given'}`;
  return 'tool' in event ? `${event.kind}, ${event.tool.kind}` : event.kind;
}

/** Names the kind of work, since each kind runs other functions. */
function cacheProfileOf(event: Event, result: JobResult): string {
  return [event.kind, 'tool' in event && event.tool.kind, verdictOf(result)].join();
}

async function resultOf(call: HookCall): Promise<JobResult> {
  const { event, fault, entry, environment } = call;
  if (event.kind === 'unknown' && !fault) return {};
  const crashed = (error: unknown): JobResult => {
    environment.trace(stackOf(error));
    return cannotJudge(reasonForError(error), event, entry.failClosed);
  };
  const work = handleEvent(call).catch(crashed);
  return environment.uncaughtError ? Promise.race([work, environment.uncaughtError.then(crashed)]) : work;
}

export async function handle({ args, input }: HookRequest, environment: HookEnvironment): Promise<HookResponse> {
  const entry = await parseHookArguments(args);
  const payload: Payload = 'payload' in input ? input.payload : {};
  const profile = recogniseCaller(payload, entry, environment.variables);
  if (!profile)
    return withoutHost(`"${entry.hostWord ?? ''}" is not a host. Hosts: ${profiles.map(({ id }) => id).join(', ')}.`);
  const caller = entry.host?.id === profile.id ? entry.host : await loadCaller(profile);
  const unrecognised = 'payload' in input && caller === entry.host && isForeign(payload, caller);
  const abilities = { ...caller.abilities, ...caller.abilitiesAt?.(payload) };
  const { event, fault } = decode(input, caller, entry);
  environment.trace(`${caller.id}: ${fault ?? describe(event)}`);
  const result = await resultOf({ entry, caller, unrecognised, abilities, event, fault, environment });
  return {
    answer: caller.encode(toOutcome(result), { payload, event, failClosed: entry.failClosed }),
    cacheProfile: cacheProfileOf(event, result),
  };
}
