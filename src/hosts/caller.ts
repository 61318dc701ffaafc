/** Who is calling a hook. Only that host's code is loaded. */
import type { Caller, HostProfile, Payload, PayloadSignature } from './host.ts';
import { profiles } from './registry.ts';

/** The words of a hook entry that say whose it is. */
export interface EntryWords {
  hostWord?: string;
  eventName?: string;
}

export const profileNamed = (id: string | undefined): HostProfile | undefined =>
  profiles.find((profile) => profile.id === id);

/**
 * The payload decides, since some hosts also run the entries of others. Where two signatures fit, the later host's is
 * the narrower.
 */
export function recogniseCaller(
  payload: Payload,
  { hostWord, eventName = '' }: EntryWords,
  variables: NodeJS.ProcessEnv,
): HostProfile | undefined {
  const sent = (field: string): boolean => field in payload;
  const fits = ({ has, lacks, variable, entryEvent }: PayloadSignature): boolean =>
    has.every(sent) &&
    !lacks?.some(sent) &&
    (!variable || Boolean(variables[variable])) &&
    (!entryEvent || new RegExp(entryEvent).test(eventName));
  const isCaller = ({ recognisedBy, borrowsFrom }: HostProfile): boolean | undefined =>
    recognisedBy?.some((each) => (each.unique || borrowsFrom?.some(({ id }) => id === hostWord)) && fits(each));
  return profiles.findLast(isCaller) ?? profileNamed(hostWord);
}

/** Whether a payload that no signature has claimed is not the entry's own host's either. */
export const isForeign = (payload: Payload, { alwaysSends = [] }: HostProfile): boolean =>
  !alwaysSends.every((field) => field in payload);

export const loadCaller = async ({ id }: HostProfile): Promise<Caller> => (await import(`./${id}/index.ts`)).host;

/** In the list of when each host last ran a hook, the name for unknown programs that ran this host's entries. */
export const strangerAt = ({ id }: HostProfile): string => `unrecognised-on-${id}`;
