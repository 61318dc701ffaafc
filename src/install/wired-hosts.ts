import { hookFiles } from '../hosts/entries.ts';
import type { HookEntry, Host } from '../hosts/host.ts';
import { hosts } from '../hosts/index.ts';
import type { InstallTarget } from '../hosts/installers/installer.ts';
import { installerOf } from './host-modules.ts';

/** turngate's entries in a host's files, whether or not the host would load them. */
export function wiredEntries(host: Host, { scope, root }: InstallTarget): HookEntry[] {
  // In the home folder a project's file is the user's.
  if (scope === 'project' && host.settings.file(scope, root) === host.settings.file('user', root)) return [];
  return hookFiles(host, scope, root).flatMap((file) => installerOf(host).read(file).entries);
}

export const wiredHosts = (target: InstallTarget): Host[] =>
  hosts.filter((host) => wiredEntries(host, target).length > 0);
