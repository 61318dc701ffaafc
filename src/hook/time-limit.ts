import type { Config } from '../config/config.ts';
import type { Host } from '../hosts/host.ts';
import { findHookEntry } from '../hosts/index.ts';
import type { Event } from '../protocol/event.ts';
import type { HookLine } from './arguments.ts';

const defaultSeconds = 60;

/** Milliseconds since this process started. */
export const elapsedMs = (): number => process.uptime() * 1000;

/** When the jobs must be done: early enough to end their commands and answer before the host gives up. */
export function deadlineFor(event: Event, line: HookLine, caller: Host, root: string, config: Config): number {
  const started = Date.now() - elapsedMs();
  // Judging a call runs nothing that could be waited for, and reading the settings would slow every call.
  if (event.kind === 'before-tool') return started + defaultSeconds * 1000;
  const own = event.kind === 'stop' || event.kind === 'subagent-stop' ? config.stop.timeout : undefined;
  const hosts = findHookEntry(line.host ?? caller, line.scope, root, event.kind)?.timeoutSeconds;
  const beforeHost = hosts && Math.max(hosts / 2, hosts - Math.min(10, 2 + hosts / 20));
  return started + Math.min(own ?? beforeHost ?? defaultSeconds, beforeHost ?? Number.POSITIVE_INFINITY) * 1000;
}
