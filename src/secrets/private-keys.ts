import type { Span } from './span.ts';

const opening = /-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----|Private-Lines: \d{1,3}/g;
/** What stands between the lines of a key: breaks, real or escaped, and the quotes and margins of code, diffs and listings. */
const gap = String.raw`(?:\\{1,2}[nr]|[\s"'\x60,>#|│→]|\+(?=\s)|-(?!-)|-(?=-{5}[EB])|(?<=\s)\d{1,6}(?=[ \t:→]):?){0,200}`;
const header = `(?:Proc-Type|DEK-Info|Version|Comment): [^\\n\\\\]{0,200}`;
const base64 = String.raw`(?:[A-Za-z\d+/=]|\\/)`;

/** The body of each key. A header alone, as in code that parses keys, is no secret; a key that was cut short still is. */
export function findPrivateKeys(text: string): Span[] {
  if (!text.includes('PRIVATE KEY') && !text.includes('Private-Lines')) return [];
  const lead = new RegExp(`(?:${gap}${header}){0,4}${gap}`, 'y');
  const fullLine = new RegExp(`${gap}${base64}{32,4000}`, 'y');
  const lastLine = new RegExp(`${gap}${base64}{1,31}(?:${gap}=${base64}{4})?(?=${gap}(?:-----END|Private-MAC))`, 'y');
  const past = (pattern: RegExp, from: number): number => {
    pattern.lastIndex = from;
    return pattern.test(text) ? pattern.lastIndex : from;
  };
  const spans: Span[] = [];
  for (const match of text.matchAll(opening)) {
    const start = past(lead, match.index + match[0].length);
    let end = start;
    for (let next = past(fullLine, end); next > end; next = past(fullLine, end)) end = next;
    if (new Set(text.slice(start, Math.min(end, start + 400))).size < 12) continue;
    spans.push({ kind: 'private key', start, end: past(lastLine, end), certain: true });
  }
  return spans;
}
