/** One event may reach several of turngate's hook lines. It still gets one answer and one record. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Config } from '../config/config.ts';
import type { Host } from '../hosts/host.ts';
import { findHookEntry } from '../hosts/index.ts';
import type { Event } from '../protocol/event.ts';
import { claim } from '../state/claims.ts';
import type { HookLine } from './arguments.ts';

/** Whether this is another host's line, while the caller has a line of its own for the event. */
export function yieldsToOwnLine(line: HookLine, caller: Host, root: string, event: Event): boolean {
  return (
    line.host !== undefined && line.host !== caller && findHookEntry(caller, line.scope, root, event.kind) !== undefined
  );
}

/**
 * Whether another line got to this event first. A user's line cannot simply yield to the project's: the host may
 * not trust the project, and so not run its line. `role` keeps apart lines that would not do the same.
 */
export function isTwin(line: HookLine, caller: Host, root: string, event: Event, role: string): boolean {
  const mayHaveTwin =
    event.roots.length > 1 ||
    line.host !== caller ||
    (line.scope === 'user'
      ? existsSync(join(root, '.turngate'))
      : findHookEntry(caller, 'user', root, event.kind) !== undefined);
  if (!mayHaveTwin || event.conversation === undefined) return false;
  const { kind, conversation, stamp } = event;
  const subject =
    'tool' in event ? { ...event.tool, name: undefined, id: undefined } : 'text' in event ? event.text : undefined;
  return !claim(
    JSON.stringify([caller.id, kind, conversation, stamp, subject, role]),
    [line.hostWord, line.scope, process.argv[1]].join(),
  );
}

/**
 * A user's line in a folder that is not trusted, beside a line of the project's own. It cannot know that the host will
 * run that one, so it still applies the person's rules; but it adds no text, and keeps out of the other's memory.
 */
export function restrictedConfig(config: Config): Config {
  return {
    ...config,
    context: undefined,
    prompt: { ...config.prompt, first: undefined },
    subagents: { ...config.subagents, context: undefined },
  };
}
