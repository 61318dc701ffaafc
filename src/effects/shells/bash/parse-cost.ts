/**
 * Estimates the parser's work before it starts, since it cannot be interrupted. It scans a substitution once for each
 * level around it, so long and deeply nested text takes many seconds. Quotes are ignored, because the estimate only has
 * to be near zero for real commands.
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
