/**
 * The parser scans a substitution once for each level around it, so text that is both long and deeply nested takes it
 * many seconds, and it cannot be interrupted. This estimate is made first. Quotes are ignored: it only has to be
 * near zero for real commands.
 */
export function rescannedCharacters(text: string): number {
  let depth = 0;
  let total = 0;
  for (let at = 0; at < text.length; at++) {
    const char = text[at];
    const before = text[at - 1];
    if ((char === '(' || char === '{') && (before === '$' || before === '<' || before === '>')) depth++;
    else if ((char === ')' || char === '}') && depth > 0) depth--;
    total += depth > 8 ? Math.min(depth, 256) : 0;
  }
  return total;
}
