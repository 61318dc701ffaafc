import { isPlaceholder, isReference, looksRandom } from './looks.ts';
import type { Span } from './span.ts';

const credentials = /:\/\/([^\s:/?#"'`\\]{0,128}):([^\s/?#"`\\]{1,256})@([\w.-]{1,255}|\[[\da-f:]{2,45}\])/g;
const stockPassword =
  /^(?:(?:my|db|the|some|test|dev|user|super|top|strong|secure)[-_]?){0,2}(?:p|pw|pwd|pass|passwd|password|secret|secretpassword|token|key|api[-_]?key|test|dev|root|admin|guest|user|postgres|mysql|redis|foo|bar|x{1,4}|x-oauth-basic)$/i;
const variableName = /^[A-Z]+(?:_[A-Z]+)+$/;
/** This machine, or a service in a compose file. */
const localHost = /^(?:[a-z][\w-]*|127\.[\d.]+|0\.0\.0\.0|\[::1\]|host\.docker\.internal)$/i;

export function findUrlPasswords(text: string): Span[] {
  if (!text.includes('@')) return [];
  const spans: Span[] = [];
  for (const { 1: user = '', 2: password = '', 3: host = '', index } of text.matchAll(credentials)) {
    // In http://host:3000,me@example.com the "password" starts with a port.
    if (isReference(password) || /^\d{2,5}[,;)|]/.test(password)) continue;
    const stock =
      password.length < 5 || password === user || stockPassword.test(password) || variableName.test(password);
    const forLocalUse = localHost.test(host) && /^[a-z_-]*\d{0,4}$/.test(password) && !looksRandom(password);
    const start = index + user.length + 4;
    const certain = !stock && !forLocalUse && !isPlaceholder(password);
    spans.push({ kind: 'password in a URL', start, end: start + password.length, certain });
  }
  return spans;
}
