/** The hook entries in a host's parsed settings, and which of them are turngate's. */
import { count, isRecord, lookUp, text } from '../../fields.ts';
import type { Payload } from '../../host.ts';
import type { JsonEntry, JsonHookEntry, JsonHooksLayout } from './layout.ts';

const items = (value: unknown): [Payload, number][] =>
  Array.isArray(value)
    ? value.flatMap((item, index) => (isRecord(item) ? [[item, index] as [Payload, number]] : []))
    : [];

/** The path of the object that maps each event's name to its entries. */
export const eventsPath = ({ eventsAtTop }: JsonHooksLayout): string[] => (eventsAtTop ? [] : ['hooks']);

export const eventsIn = ({ eventsAtTop }: JsonHooksLayout, settings: unknown): unknown =>
  eventsAtTop || !isRecord(settings) ? settings : settings.hooks;

export function entriesIn(layout: JsonHooksLayout, settings: unknown): JsonEntry[] {
  const events = eventsIn(layout, settings);
  if (!isRecord(events)) return [];
  return Object.entries(events).flatMap(([eventName, list]) =>
    items(list).flatMap(([item, index]): JsonEntry[] => {
      const entry = { eventName, path: [...eventsPath(layout), eventName, index], fields: item, matcher: item.matcher };
      if (!layout.grouped) return [entry];
      return items(item.hooks).map(([fields, inner]) => ({ ...entry, fields, path: [...entry.path, 'hooks', inner] }));
    }),
  );
}

export function hookEntriesIn(
  layout: JsonHooksLayout,
  settings: unknown,
  isOwnCommand: (command: string) => boolean,
): JsonHookEntry[] {
  return entriesIn(layout, settings).flatMap((entry): JsonHookEntry | [] => {
    const command = layout.commandKeys.map((key) => text(entry.fields[key])).find((each) => each && isOwnCommand(each));
    if (!command) return [];
    return {
      ...entry,
      command,
      timeoutSeconds: timeoutSecondsOf(layout, entry),
      maxFollowUps: maxFollowUpsOf(layout, entry),
      runsFor: (tools) => matchesAll(layout, entry.matcher, tools),
    };
  });
}

function timeoutSecondsOf({ timeout }: JsonHooksLayout, { fields, eventName }: JsonEntry): number {
  const given = count(fields[timeout.key]);
  if (given && given < (timeout.secondsBelow ?? 0)) return given;
  return given ? given / timeout.perSecond : (lookUp(timeout.fallbackAt ?? {}, eventName) ?? timeout.fallback);
}

function maxFollowUpsOf({ loopLimit }: JsonHooksLayout, { fields }: JsonEntry): number | undefined {
  return loopLimit && (loopLimit.key in fields ? count(fields[loopLimit.key]) : loopLimit.fallback);
}

/** Whether a matcher lets through every one of these tools. */
export function matchesAll(layout: JsonHooksLayout, matcher: unknown, tools: readonly string[]): boolean {
  if (matcher === undefined || matcher === null) return true;
  if (typeof matcher !== 'string') return false;
  if (matcher === '' || matcher === '*') return !layout.anchoredMatchers;
  try {
    const pattern = new RegExp(layout.anchoredMatchers ? `^(?:${matcher})$` : matcher);
    return tools.every((tool) => pattern.test(tool));
  } catch {
    return false;
  }
}
