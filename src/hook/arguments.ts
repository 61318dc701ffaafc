import type { Host, Scope } from '../hosts/host.ts';
import { hostNamed } from '../hosts/index.ts';

/** What the hook line says about itself. */
export interface HookLine {
  host?: Host;
  eventName?: string;
  scope: Scope;
  failClosed: boolean;
  /** The word that should have named a host. */
  hostWord?: string;
}

/** Unknown flags pass, so that a line written by a later release still gets an answer. */
export function parseHookLine(args: readonly string[]): HookLine {
  const [hostWord, eventName] = args.filter((arg) => !arg.startsWith('-'));
  return {
    host: hostNamed(hostWord),
    hostWord,
    eventName,
    scope: args.includes('--user') ? 'user' : 'project',
    failClosed: args.includes('--fail-closed'),
  };
}
