import type { GuardConfig } from '../../config/config.ts';
import type { Effect } from '../../effects/effect.ts';
import { plain, UNKNOWN } from '../../effects/value.ts';
import type { RuleViolation } from '../guard.ts';

/** Replaces an unknown part of a URL, so that the URL still parses. */
const placeholder = 'turngate-unknown';

/** The host as a client would see it: without user, port or final dot, in lower case and punycode. */
function hostOf(url: string): string | undefined {
  const text = plain(url).replaceAll(UNKNOWN, placeholder);
  try {
    return new URL(`http://${text.replace(/^[a-z][\w+.-]*:\/+/i, '')}`).hostname.replace(/\.$/, '');
  } catch {
    // A URL with an unknown port does not parse, so try again without the port.
    return text.includes(`:${placeholder}`) ? hostOf(text.replaceAll(`:${placeholder}`, '')) : undefined;
  }
}

function isUnder(host: string, domains: readonly string[]): boolean {
  return domains.some((domain) => {
    const name = hostOf(domain.replace(/^\*?\./, ''));
    return host === name || host.endsWith(`.${name}`);
  });
}

const isThisMachine = (host: string): boolean => /^(.*\.)?localhost$|^127(\.\d+){3}$|^0\.0\.0\.0$|^\[::1\]$/.test(host);

export function domainRule(effects: Effect[], { deny, allow }: GuardConfig['domains']): RuleViolation | undefined {
  if (deny.length + allow.length === 0) return undefined;
  for (const effect of effects) {
    const host = effect.kind === 'fetch' ? hostOf(effect.url) : undefined;
    // A bare word or number is more likely the value of an option that is not known.
    if (!host || (effect.kind === 'fetch' && !/:\/|\d\.\d+\.\d|\.[a-z]{2}/i.test(effect.url))) continue;
    const violation = { rule: 'guard.domains', subject: host.replaceAll(placeholder, '…') };
    if (isUnder(host, deny)) return { ...violation, loss: `reach ${violation.subject}, which is denied here` };
    if (allow.length > 0 && !isUnder(host, allow) && !host.includes(placeholder) && !isThisMachine(host))
      return {
        ...violation,
        loss: `reach ${host}, which is not among the allowed hosts`,
        instead: `Allowed: ${allow.slice(0, 20).join(', ')}. For another host, ask the person.`,
      };
  }
  return undefined;
}
