/**
 * One event can reach several of turngate's hooks: the user's and the project's, one for each open folder, or another
 * host's entry that the caller also runs. It still gets one answer and one record.
 *
 * | Hook                                                        | Mode       | Claims the event                |
 * | ----------------------------------------------------------- | ---------- | ------------------------------- |
 * | Another host's entry, and the caller has one of its own     | (silent)   | never                           |
 * | Any other, at a tool call that the guard judges             | either     | after judging, with its verdict |
 * | The project's, or the user's in a trusted folder            | trusted    | before working                  |
 * | The user's in an untrusted folder                           | untrusted  | before working                  |
 * | The same, and the project has an entry for the event        | restricted | before working                  |
 *
 * A claim competes only with claims under the same label, so an untrusted hook never silences a trusted one's work,
 * and a hook that lets a call pass, or asks about it, never silences one that denies it.
 */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Config } from '../config/config.ts';
import { findHookEntry } from '../hosts/entries.ts';
import type { Decision } from '../protocol/decision.ts';
import type { Event } from '../protocol/event.ts';
import { claim } from '../state/claims.ts';
import type { HookCall } from './call.ts';

/**
 * An untrusted hook runs none of the project's commands. A restricted one also adds no text and keeps its own memory.
 * It cannot simply stay silent: the host may not trust the project, and then it never runs the project's hook.
 */
export type HookMode = 'trusted' | 'untrusted' | 'restricted';

/** Two hooks can have different configs, so each must judge such a call. Starting a subagent is counted, and must be counted once. */
const isGuardedCall = (event: Event): boolean => event.kind === 'before-tool' && event.tool.kind !== 'subagent';

export function modeOf(event: Event, trusted: boolean, projectHasEntry: () => boolean): HookMode {
  if (trusted) return 'trusted';
  return !isGuardedCall(event) && projectHasEntry() ? 'restricted' : 'untrusted';
}

/** The label under which a hook claims the event before it does any work, if it does. */
export function claimBefore(event: Event, mode: HookMode): 'trusted' | 'untrusted' | undefined {
  if (isGuardedCall(event)) return undefined;
  return mode === 'trusted' ? 'trusted' : 'untrusted';
}

/** The label under which it claims the answer. A trusted and an untrusted hook may both refuse a prompt, and one says so. */
export function claimAfter(event: Event, decision: Decision | undefined): 'denied' | 'asked' | 'passed' | undefined {
  if (decision?.kind === 'deny') return 'denied';
  if (decision?.kind === 'ask') return 'asked';
  return isGuardedCall(event) ? 'passed' : undefined;
}

export function restrictedConfig(config: Config): Config {
  return {
    ...config,
    context: undefined,
    prompt: { ...config.prompt, first: undefined },
    subagents: { ...config.subagents, context: undefined },
  };
}

/** Whether this is another host's entry, while the caller has one of its own for the event. */
export function yieldsToOwnEntry({ entry, caller, event }: HookCall, root: string): boolean {
  return (
    entry.host !== undefined &&
    entry.host !== caller &&
    findHookEntry(caller, entry.scope, root, event.kind) !== undefined
  );
}

/** Claiming costs a write, which the usual single hook is spared. */
function mayHaveDuplicates({ entry, caller, event }: HookCall, root: string): boolean {
  if (event.roots.length > 1 || entry.host !== caller) return true;
  return entry.scope === 'user'
    ? existsSync(join(root, '.turngate'))
    : findHookEntry(caller, 'user', root, event.kind) !== undefined;
}

/** Claims the event under a label, and reports whether another hook was first. */
export function isDuplicate(call: HookCall, root: string, label: string): boolean {
  const { entry, caller, event, environment } = call;
  if (!mayHaveDuplicates(call, root) || event.conversation === undefined) return false;
  // Hosts name and number one tool call differently for another host's entry.
  const subject =
    'tool' in event ? { ...event.tool, name: undefined, id: undefined } : 'text' in event ? event.text : undefined;
  return !claim(
    JSON.stringify([caller.id, event.kind, event.conversation, event.stamp, subject, label]),
    [entry.hostWord, entry.scope, environment.script].join(),
  );
}
