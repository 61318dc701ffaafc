/** Secrets with no format of their own, known by the name or header in front of them. */
import { isIdentifier, isPlaceholder, isReference, looksRandom } from './looks.ts';
import type { Span } from './span.ts';

const secretWord =
  '(?:secret|token|passw(?:or)?d|passphrase|[_.-](?:pass|pwd|auth)|credentials?|(?:api|access|account|auth|secret|private|signing|encryption|master|license|role)[_.-]?key(?:_base)?)';
const notSecret = /public|publishable|page|next_?token|continuation|cursor|csrf|xsrf|sync|idempotency|cancel/i;
const assignment = String.raw`${secretWord}(\\?["']?[ \t]{0,20}(?::=|=>|[=:])[ \t]{0,20}|[ ])(\\?["'\x60])?`;
const authorization =
  /(?:authorization\\?["']?[ \t]{0,4}[:=][ \t]{0,4}\\?["']?(?:basic|bearer|token|bot|apikey)|bearer)[ ]([\w.~+/=-]{8,4000})/gi;
const plainValue = /^(?:true|false|null|none|nil|undefined|yes|no|on|off|string|required|optional|\d{1,5})$/i;

export const isSecretName = (name: string): boolean =>
  new RegExp(`${secretWord}$`, 'i').test(name) && !notSecret.test(name);

const isGenerated = (value: string): boolean =>
  value.length >= 20 &&
  /^[\w.~+/=-]+$/.test(value) &&
  looksRandom(value) &&
  !isPlaceholder(value) &&
  !isIdentifier(value);

/** `NAME=value` or `--name=value`. */
const isSetting = (name: string, sign: string): boolean =>
  sign === '=' && (name.startsWith('--') || name === name.toUpperCase());

/** Whether the text sets a value, as a shell, an env file or a config does, and is not code or prose about one. */
function isLiteral(name: string, sign: string, quoted: boolean, value: string): boolean {
  if (value.length < 4 || isReference(value) || plainValue.test(value)) return false;
  if (isSetting(name, sign)) return quoted || !/^(?:[=$/~(]|\.\.?\/|[\w.]+(?:\([\w"']*\)?|\[)$)/.test(value);
  if (!quoted && /[([{]|^[=$/~]|^\.\.?\/|^[A-Za-z_$][\w$]*(?:[?!]?\.[\w$]+)+$|^(?:[A-Z][a-z]+\d{0,3}){2,}$/.test(value))
    return false;
  const password = /pass|pwd/i.test(name);
  if (quoted && password) return !/\s|pass|pwd/i.test(value) || /\d/.test(value);
  if (/\s/.test(value)) return false;
  return looksRandom(value) || (password && value.length >= 6 && /\d/.test(value) && /[a-z]/i.test(value));
}

function findAssignments(text: string): Span[] {
  const spans: Span[] = [];
  const pattern = new RegExp(assignment, 'gi');
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const [whole, sign = '', quote = ''] = match;
    const start = match.index + whole.length;
    let from = match.index;
    while (from > match.index - 48 && /[\w.-]/.test(text[from - 1] ?? '')) from--;
    const name = text.slice(from, start - sign.length - quote.length);
    // A parser's "Unexpected token: x" is about source code.
    if ((sign === ' ' && !name.startsWith('--')) || notSecret.test(name) || text.endsWith('xpected ', from)) continue;
    const bare = isSetting(name, sign)
      ? /(?:[^\s"'`\\;&]|[;&](?![\w-]{1,40}=|[\s&]|$)){0,4000}/y
      : /[^\s"'`\\,;&<>)}\]]{0,4000}/y;
    const rest = quote ? /[^"'`\\\r\n]{0,4000}/y : bare;
    rest.lastIndex = start;
    const value = rest.exec(text)?.[0] ?? '';
    // A lexer's or a design system's `token` is too common to stop a prompt for.
    const certain = name !== 'token' && isGenerated(value);
    const found = certain || isLiteral(name, sign, quote !== '', value);
    if (found) spans.push({ kind: kindOf(name), start, end: start + value.length, certain });
    // A short value may hold the next name; going through a long one again would not be linear.
    if (found || value.length > 80) pattern.lastIndex = start + value.length;
  }
  return spans;
}

function kindOf(name: string): string {
  if (/secret_?access_?key/i.test(name)) return 'AWS secret key';
  if (/^(?:account|sharedaccess)key$/i.test(name)) return 'Azure access key';
  if (/pass|pwd/i.test(name)) return 'password';
  return /key$/i.test(name) ? 'API key' : /token$/i.test(name) ? 'token' : 'secret value';
}

function findHeaders(text: string): Span[] {
  return [...text.matchAll(authorization)].flatMap(({ 0: whole, 1: value = '', index }) => {
    if (/^bearer/i.test(whole) && !looksRandom(value)) return [];
    const end = index + whole.length;
    const certain = isGenerated(value) && !value.startsWith('eyJ');
    return { kind: 'authorization token', start: end - value.length, end, certain };
  });
}

export function findNamedValues(text: string): Span[] {
  if (!/secret|token|pass|pwd|auth|credential|key|bearer/i.test(text)) return [];
  return [...findAssignments(text), ...findHeaders(text)];
}
