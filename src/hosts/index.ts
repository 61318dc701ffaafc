/** Finding a host, and turngate's hooks in its settings. */
import type { EventKind } from '../protocol/event.ts';
import type { HookEntry, Host, Payload, Scope } from './host.ts';
import * as registry from './registry.ts';

const positionOf = ({ order = Number.MAX_SAFE_INTEGER }: Host): number => order;

export const hosts: readonly Host[] = Object.values<Host>(registry).sort((a, b) => positionOf(a) - positionOf(b));

export function hostNamed(id: string | undefined): Host | undefined {
  return hosts.find((host) => host.id === id);
}

/** The host that is calling. The payload decides, since some hosts also run the entries of others. */
export function callerOf(payload: Payload, entryHost: Host | undefined): Host | undefined {
  const sent = (field: string): boolean => field in payload;
  const isCaller = ({ recognisedBy: signature, borrowsFrom }: Host): boolean | undefined =>
    signature &&
    (signature.unique || borrowsFrom?.some((host) => host === entryHost)) &&
    signature.has.every(sent) &&
    !signature.lacks?.some(sent);
  return hosts.find(isCaller) ?? entryHost;
}

let ownCommand: RegExp | undefined;

/** Whether a hook's command starts the launcher, or the `turngate` command in an entry that a person wrote. */
export function isOwnCommand(command: string): boolean {
  const program = /(?:\.turngate[\\/]hook\.cjs|(?:^|[\s\\/"'])turngate(?:\.cjs|\.cmd)?)["']?/;
  ownCommand ??= new RegExp(`${program.source}\\s+hook\\s+(?:${hosts.map(({ id }) => id).join('|')})\\b`);
  return ownCommand.test(command);
}

/** The files from which a host takes hooks in one scope, turngate's own first. */
export function hookFiles({ settings }: Host, scope: Scope, root: string): string[] {
  return [settings.file(scope, root), ...(settings.otherFiles?.(scope, root) ?? [])];
}

/** Whether an entry runs for all the tools that turngate must see at its event. */
export function coversNeededTools(host: Host, entry: HookEntry, kind: EventKind): boolean {
  if (kind === 'before-tool') return entry.runsFor(Object.keys(host.tools));
  return kind !== 'after-tool' || entry.runsFor(host.watchedTools);
}

/** turngate's entry for an event in a host's settings, if it is there and the host would load it. */
export function findHookEntry(host: Host, scope: Scope, root: string, kind: EventKind): HookEntry | undefined {
  for (const file of hookFiles(host, scope, root)) {
    const entry = host.settings
      .activeEntries(file, isOwnCommand)
      .find((each) => each.eventName === host.eventNames[kind] && coversNeededTools(host, each, kind));
    if (entry) return entry;
  }
  return undefined;
}

export const writingTools = (host: Host): string[] => [...host.watchedTools, ...host.otherWritingTools];

/**
 * Whether the host's own entries in this scope report the start and the end of every call that can write. It reads the
 * settings, so ask at a prompt or a stop, not at a tool call. For a hook that runs from another host's entry it says
 * nothing of that entry. A host that was started before the last `install` may still run the entries from before it.
 */
export function reportsWritingCalls(host: Host, scope: Scope, root: string): boolean {
  const { abilities, eventNames, failureEventName, settings } = host;
  if (!abilities.reportsCalls) return false;
  const ends = [eventNames['after-tool'], ...(failureEventName ? [failureEventName] : [])];
  return hookFiles(host, scope, root).some((file) => {
    const entries = settings.activeEntries(file, isOwnCommand);
    const runs = (name: string | undefined, tools: string[]): boolean =>
      entries.some(
        (entry) =>
          entry.eventName === name && entry.runsFor(tools) && !settings.awaitsApproval?.(file, entry.eventName),
      );
    const tools = writingTools(host);
    return runs(eventNames['before-tool'], tools) && ends.every((name) => runs(name, tools));
  });
}

/** Every settings file in which a host may find turngate's hooks or be told to switch hooks off. */
export function hookSettingsFiles(root: string): string[] {
  return hosts.flatMap((host) => [
    ...hookFiles(host, 'project', root),
    ...hookFiles(host, 'user', root),
    ...(host.settings.switchFiles?.(root) ?? []),
  ]);
}
