/** The hooks that an install writes. Their text must not change between releases: some hosts want each change approved. */
import { join } from 'node:path';
import type { LoadedConfig } from '../config/load.ts';
import type { HookEntry, Host } from '../hosts/host.ts';
import { type InstallTarget, launcherPath, type WantedHook } from '../hosts/installers/installer.ts';
import { homeFolder } from '../platform/folders.ts';
import { installerOf } from './host-modules.ts';
import { neededEvents } from './needed-events.ts';

/** Time to start, to end the commands and to answer. */
const marginSeconds = 30;

export const launcherFile = ({ scope, root }: InstallTarget): string =>
  join(scope === 'user' ? homeFolder() : root, launcherPath);

/** Forward slashes in double quotes suit sh, cmd and PowerShell alike. */
function shellWord(path: string): string {
  const word = process.platform === 'win32' ? path.replaceAll('\\', '/') : path;
  return /["$`\\]/.test(word)
    ? `'${word.replaceAll("'", process.platform === 'win32' ? "''" : "'\\''")}'`
    : `"${word}"`;
}

export const isFailClosed = (entries: HookEntry[]): boolean =>
  entries.some(({ command }) => /\s--fail-closed\b/.test(command));

export function wantedHooks(
  host: Host,
  target: InstallTarget,
  loaded: LoadedConfig,
  failClosed: boolean,
): WantedHook[] {
  const { scope, root } = target;
  const installer = installerOf(host);
  const launcher = scope === 'user' ? shellWord(launcherFile(target)) : installer.launcherWord(root);
  const flags = `${failClosed ? ' --fail-closed' : ''}${scope === 'user' ? ' --user' : ''}`;
  const maxRepairs = scope === 'project' ? loaded.config.stop.maxRepairs : undefined;
  return neededEvents(host, scope, loaded).map(({ kind, eventName, workSeconds, onlyTools }) => {
    const command = `node ${launcher} hook ${host.id} ${eventName}${flags}`;
    const timeoutSeconds = installer.maxTimeoutAt?.[kind] ?? Math.ceil(workSeconds) + marginSeconds;
    return { kind, eventName, command, timeoutSeconds, onlyTools, failClosed, maxRepairs };
  });
}
