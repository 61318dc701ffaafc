import type { Event, EventKind } from '../events.ts';
import type { Host, Payload, Scope } from './host.ts';

const blank = (): Event => ({ kind: 'unknown', roots: [], stamp: '' });
const abilities = { events: [], contextAt: [], noteAt: [], maxFollowUp: 12_000, maxContext: 10_000 };

export const hosts: readonly Host[] = [
  { id: 'cursor', title: 'Cursor', abilities, decode: blank, blank, encode: () => ({ stdout: '{}\n' }) },
];

export function hostNamed(id: string | undefined): Host | undefined {
  return hosts.find((host) => host.id === id);
}

/** The payload says who is calling: Cursor and Copilot CLI also run Claude Code's hook lines. */
export function callerOf(_payload: Payload, lineHost: Host | undefined): Host | undefined {
  return lineHost;
}

/** turngate's entry for an event in a host's settings, if it is there and the host would load it. */
export function wiredLine(
  _host: Host,
  _scope: Scope,
  _root: string,
  _kind: EventKind,
): { timeoutSeconds?: number } | undefined {
  return undefined;
}

/** Every settings file in which a host may find turngate's lines or be told to switch hooks off. */
export function hookSettingsFiles(_root: string): string[] {
  return [];
}
