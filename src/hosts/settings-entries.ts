/** The hook entries in a host's parsed settings, and which of them are turngate's. */
import type { EventKind } from '../protocol/event.ts';
import { count, isRecord, text } from './fields.ts';
import type { Entry, Host, Payload, SettingsLayout } from './host.ts';

export interface OwnEntry extends Entry {
  command: string;
}

const items = (value: unknown): [Payload, number][] =>
  Array.isArray(value)
    ? value.flatMap((item, index) => (isRecord(item) ? [[item, index] as [Payload, number]] : []))
    : [];

export function entriesIn(layout: SettingsLayout, settings: unknown): Entry[] {
  if (!isRecord(settings) || !isRecord(settings.hooks)) return [];
  return Object.entries(settings.hooks).flatMap(([eventName, list]) =>
    items(list).flatMap(([item, index]): Entry[] => {
      const entry = { eventName, path: ['hooks', eventName, index], fields: item, matcher: item.matcher };
      if (!layout.grouped) return [entry];
      return items(item.hooks).map(([fields, inner]) => ({ ...entry, fields, path: [...entry.path, 'hooks', inner] }));
    }),
  );
}

/** The launcher's lines, and those that a person wrote by hand for the `turngate` command. */
const ownCommand =
  /(?:\.turngate[\\/]hook\.cjs|(?:^|[\s\\/"'])turngate(?:\.cjs|\.cmd)?)["']?\s+hook\s+(?:cursor|claude-code|codex|gemini-cli|copilot-cli)\b/;

export function ownEntriesIn(layout: SettingsLayout, settings: unknown): OwnEntry[] {
  return entriesIn(layout, settings).flatMap((entry) => {
    const command = layout.commandKeys
      .map((key) => text(entry.fields[key]))
      .find((each) => each && ownCommand.test(each));
    return command ? [{ ...entry, command }] : [];
  });
}

export function timeoutSecondsOf({ timeout }: SettingsLayout, { fields }: Entry, kind: EventKind): number {
  const given = count(fields[timeout.key]);
  return given ? given / timeout.perSecond : (timeout.fallbackAt?.[kind] ?? timeout.fallback);
}

/** Whether a matcher lets through every one of these tools. */
export function matchesAll(layout: SettingsLayout, matcher: unknown, tools: readonly string[]): boolean {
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

/** Whether an entry's matcher lets through all that turngate needs to see at its event. */
export function seesEnough(host: Host, { matcher }: Entry, kind: EventKind): boolean {
  if (kind === 'before-tool') return matchesAll(host.settings, matcher, Object.keys(host.tools));
  return kind !== 'after-tool' || matchesAll(host.settings, matcher, host.settings.watchedTools);
}
