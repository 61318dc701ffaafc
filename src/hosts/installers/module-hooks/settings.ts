/** A running hook's view of a module that turngate wrote. Its hooks are a table on one line of their own. */
import { readFileSync } from 'node:fs';
import { count, isRecord, text, texts } from '../../fields.ts';
import type { HookEntry, HookSettings, SettingsFiles } from '../../host.ts';

export const tableLine = /^const hooks = (\{.*\});(?=\r?$)/m;

export function moduleEntriesIn(source: string): HookEntry[] {
  let table: Record<string, unknown>;
  try {
    table = JSON.parse(tableLine.exec(source)?.[1] ?? '{}');
  } catch {
    return [];
  }
  return Object.entries(table).flatMap(([eventName, hook]): HookEntry | [] => {
    const command = isRecord(hook) && text(hook.command);
    if (!command) return [];
    const skipped = texts(hook.skipsTools);
    const runsFor = (tools: readonly string[]): boolean => !tools.some((tool) => skipped.includes(tool));
    return { eventName, command, timeoutSeconds: count(hook.seconds) ?? 0, runsFor };
  });
}

export function moduleSettings(files: SettingsFiles): HookSettings {
  return {
    ...files,
    activeEntries(file, isOwnCommand) {
      try {
        return moduleEntriesIn(readFileSync(file, 'utf8')).filter(({ command }) => isOwnCommand(command));
      } catch {
        return [];
      }
    },
  };
}
