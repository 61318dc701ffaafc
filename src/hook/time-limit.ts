import { type Config, checksAtCommit } from '../config/config.ts';
import { findHookEntry } from '../hosts/entries.ts';
import type { HookCall } from './call.ts';

const defaultSeconds = 60;
/** How long a job may overrun its deadline, ending its commands, before the hook answers without it. */
const graceMs = 1500;

/** When the jobs must be done: early enough to end their commands and answer before the host gives up. */
export function deadlineFor({ event, entry, caller, environment }: HookCall, root: string, config: Config): number {
  const { startedAt } = environment;
  // Judging a call runs nothing that could be waited for, and reading the settings would slow every call.
  const mayCommit = event.kind === 'before-tool' && event.tool.kind === 'shell' && checksAtCommit(config).length > 0;
  if (event.kind === 'before-tool' && !mayCommit) return startedAt + defaultSeconds * 1000;
  const configured =
    mayCommit || event.kind === 'stop' || event.kind === 'subagent-stop' ? config.stop.timeout : undefined;
  const hostLimit = findHookEntry(entry.host ?? caller, entry.scope, root, event.kind)?.timeoutSeconds;
  const beforeHost = hostLimit && Math.max(hostLimit / 2, hostLimit - Math.min(10, 2 + hostLimit / 20));
  return (
    startedAt + Math.min(configured ?? beforeHost ?? defaultSeconds, beforeHost ?? Number.POSITIVE_INFINITY) * 1000
  );
}

/** The work's result, or `late()` if it overruns the deadline. */
export function orWhenLate<Result>(work: Promise<Result>, deadline: number, late: () => Result): Promise<Result> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => resolve(late()), deadline + graceMs - Date.now());
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
