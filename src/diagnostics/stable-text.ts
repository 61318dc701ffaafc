/** What differs between two runs that met the same fault. */
const VOLATILE: [RegExp, string][] = [
  [/\b0x[0-9a-f]{8,16}\b/gi, '0x…'],
  [/\b\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:\.\d{1,9})?Z?/g, '<time>'],
  [/\b1\d{12}\b/g, '<time>'],
  [/\b\d{1,9}\.\d{1,12} ?(?:ms|µs|s)\b/g, '<duration>'],
  [/\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b/gi, '<uuid>'],
  [/\b(localhost|127\.0\.0\.1):\d{5}\b/g, '$1:<port>'],
  [/\bpytest-\d+\b/g, 'pytest-<n>'],
  [/(\.[a-z]{1,6}):\d+(?::\d+)?\b/g, '$1'],
  [/\b((?:on|at|from|in) line) \d+(?:,? column \d+)?/g, '$1 <n>'],
  [/ \(\d+:\d+\)/g, ''],
];
const MOST_WORDS = 80;

/** One line that is the same whenever the fault is. */
export function stableMessage(text: string): string {
  const words = VOLATILE.reduce((result, [pattern, mask]) => result.replace(pattern, mask), text)
    .trim()
    .split(/\s+/);
  if (words.length <= MOST_WORDS) return words.join(' ');
  // The digest keeps two long messages apart. Folders are left out of it, as the project may be a copy.
  const rest = words.slice(MOST_WORDS).map((word) => word.slice(word.lastIndexOf('/') + 1));
  return `${words.slice(0, MOST_WORDS).join(' ')} … #${digest(rest.join(' '))}`;
}

/** FNV-1a. */
function digest(text: string): string {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return (hash >>> 0).toString(36);
}
