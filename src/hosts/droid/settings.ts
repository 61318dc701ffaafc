/** Droid takes its hooks from hooks.json, and only where there is none from `hooks` in the settings.json beside it. */
import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { HookSettings, Scope } from '../host.ts';
import { type JsonHooksSettings, jsonHooksSettings } from '../installers/json-hooks/settings.ts';
import { droid, droidFile } from './profile.ts';

const layout = (eventsAtTop: boolean): JsonHooksSettings =>
  jsonHooksSettings({
    ...droid.files,
    eventsAtTop,
    grouped: true,
    versioned: false,
    allowsComments: !eventsAtTop,
    rejectsBom: false,
    commandKeys: ['command'],
    timeout: { key: 'timeout', perSecond: 1, fallback: 60 },
    anchoredMatchers: false,
    faults: () => [],
  });

export const inHooksFile = layout(true);
export const inSettingsFile = layout(false);

export const isHooksFile = (file: string): boolean => basename(file) === 'hooks.json';
export const isHidden = (file: string): boolean => !isHooksFile(file) && existsSync(join(dirname(file), 'hooks.json'));

/** The file in force first. A new hooks.json would hide the hooks in settings.json, so turngate's join those. */
function filesOf(scope: Scope, root: string): [string, string] {
  const [own, shared] = [droidFile('hooks.json', scope, root), droidFile('settings.json', scope, root)];
  try {
    if (!existsSync(own) && /"hooks"\s*:\s*\{\s*[^\s}]/.test(readFileSync(shared, 'utf8'))) return [shared, own];
  } catch {
    // There are no settings, and so no hooks to hide.
  }
  return [own, shared];
}

export const settings: HookSettings = {
  file: (scope, root) => filesOf(scope, root)[0],
  otherFiles: (scope, root) => filesOf(scope, root).slice(1),
  activeEntries: (file, isOwnCommand) =>
    isHidden(file) ? [] : (isHooksFile(file) ? inHooksFile : inSettingsFile).activeEntries(file, isOwnCommand),
};
