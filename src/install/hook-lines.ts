/** The text of turngate's lines. It must not change between releases: Codex wants each change approved anew. */
import { join } from 'node:path';
import type { LoadedConfig } from '../config/load.ts';
import type { Host } from '../hosts/host.ts';
import type { OwnEntry } from '../hosts/settings-entries.ts';
import { launcherPath, type Site } from '../hosts/setup.ts';
import { setups } from '../hosts/setups.ts';
import { homeFolder } from '../platform/folders.ts';
import type { WantedEntry } from './edit-settings.ts';
import { neededEvents } from './needed-events.ts';

/** Time to start, to end the commands and to answer. */
const marginSeconds = 30;

export const launcherFile = ({ scope, root }: Site): string =>
  join(scope === 'user' ? homeFolder() : root, launcherPath);

/** Forward slashes in double quotes suit sh, cmd and PowerShell alike. */
function shellWord(path: string): string {
  const word = process.platform === 'win32' ? path.replaceAll('\\', '/') : path;
  return /["$`\\]/.test(word)
    ? `'${word.replaceAll("'", process.platform === 'win32' ? "''" : "'\\''")}'`
    : `"${word}"`;
}

export const isFailClosed = (entries: OwnEntry[]): boolean =>
  entries.some(({ command }) => /\s--fail-closed\b/.test(command));

export function wantedEntries(host: Host, site: Site, loaded: LoadedConfig, failClosed: boolean): WantedEntry[] {
  const { scope, root } = site;
  const setup = setups[host.id];
  const { timeout: unit, watchedTools } = host.settings;
  const launcher = scope === 'user' ? shellWord(launcherFile(site)) : setup.launcherWord(root);
  const flags = `${failClosed ? ' --fail-closed' : ''}${scope === 'user' ? ' --user' : ''}`;
  const maxRepairs = scope === 'project' ? loaded.config.stop.maxRepairs : undefined;
  return neededEvents(host, scope, loaded).map(({ kind, workSeconds, watchedOnly }) => {
    const eventName = host.eventNames[kind] as string;
    const command = `node ${launcher} hook ${host.id} ${eventName}${flags}`;
    const timeout = (setup.maxTimeoutAt?.[kind] ?? Math.ceil(workSeconds) + marginSeconds) * unit.perSecond;
    const fields = setup.entry({ kind, command, timeout, failClosed, maxRepairs }, site);
    return { eventName, fields, matcher: watchedOnly ? watchedTools.join('|') : undefined };
  });
}
