import type { Host } from '../hosts/host.ts';
import { hookFiles, hosts } from '../hosts/index.ts';
import type { OwnEntry } from '../hosts/settings-entries.ts';
import type { Site } from '../hosts/setup.ts';
import { readSettings } from './settings-file.ts';

/** turngate's entries in a host's files, whether or not the host would load them. */
export function wiredEntries(host: Host, { scope, root }: Site): OwnEntry[] {
  // In the home folder a project's file is the user's.
  if (scope === 'project' && host.settings.file(scope, root) === host.settings.file('user', root)) return [];
  return hookFiles(host, scope, root).flatMap((file) => readSettings(host, file).entries);
}

export const wiredHosts = (site: Site): Host[] => hosts.filter((host) => wiredEntries(host, site).length > 0);
