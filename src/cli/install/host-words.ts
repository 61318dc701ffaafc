import type { Host } from '../../hosts/host.ts';
import { callerNamed, hostNamed, hosts } from '../../hosts/index.ts';
import { suggest } from '../../platform/suggest.ts';
import { UsageError } from '../command.ts';

export const hostList = hosts.map(({ id }) => id).join(', ');

/** For `init` where no host is named or found: the first in the list. */
export const fallbackHosts = hosts.slice(0, 1);

export function hostFromWord(word: string): Host {
  const host = hostNamed(word);
  if (host) return host;
  const borrower = callerNamed(word);
  const [lender] = borrower?.borrowsFrom ?? [];
  if (borrower && lender)
    throw new UsageError(
      `${borrower.title} has no hook entries of its own: it runs ${lender.title}'s. Name "${lender.id}" instead.`,
    );
  const ids = hosts.map(({ id }) => id);
  const meant = ids.find((id) => id.startsWith(`${word.toLowerCase()}-`));
  throw new UsageError(`"${word}" is not a host. ${meant ? `Did you mean "${meant}"?` : suggest(word, ids)}`);
}
