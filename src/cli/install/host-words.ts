import type { Host } from '../../hosts/host.ts';
import { hostNamed, hosts } from '../../hosts/index.ts';
import { suggest } from '../../platform/suggest.ts';
import { UsageError } from '../command.ts';

export const hostList = hosts.map(({ id }) => id).join(', ');

/** For `init` where no host is named or found: the first in the list. */
export const fallbackHosts = hosts.slice(0, 1);

export function hostFromWord(word: string): Host {
  const host = hostNamed(word);
  if (host) return host;
  const ids = hosts.map(({ id }) => id);
  const meant = ids.find((id) => id.startsWith(`${word.toLowerCase()}-`));
  throw new UsageError(`"${word}" is not a host. ${meant ? `Did you mean "${meant}"?` : suggest(word, ids)}`);
}
