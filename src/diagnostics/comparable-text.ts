/** Compares output across runs, whatever tool wrote it, by taking out what varies when the fault is the same. */
import { isPassedTest, mentionsFailure } from './failure-words.ts';
import { stableMessage } from './stable-text.ts';

const maxRewrappedLines = 50;
const unit = '(?:[nµum]?s|secs?|seconds?|milliseconds?|m|mins?|minutes?|h)';
const varying: [RegExp, string][] = [
  [/\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b|\b0x[\da-f]{8,16}\b/gi, '<id>'],
  [
    /(?:\/private)?(?:\/tmp|\/var\/tmp|\/var\/folders\/[^/\s]+\/[^/\s]+\/T|[A-Z]:\\[^\s'"]*\\Temp)[\\/][^\s\\/'"`)]+/g,
    '<tmp>',
  ],
  [
    /\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? (?:\w{3} +\d+|\d+ \w{3})\b|\b\d{4}[-/]\d\d[-/]\d\d(?:T[\d:._]+Z?)?|\b\d\d?:\d\d:\d\d(?:[.,]\d+)?(?: ?[AP]M)?/g,
    '<time>',
  ],
  [new RegExp(`\\b(?:\\d+(?:[.,]\\d+)? ?${unit}(?![a-z]) ?)+|duration_ms:? [\\d.]+`, 'g'), '<duration> '],
  [/\b\d+(?:[.,]\d+)? ?(?:[kKMG]i?B|B)\b/g, '<size>'],
  [/\b(pid|process|seed|port|thread|worker|node|goroutine)([ :=#(]+)\d+/gi, '$1$2<n>'],
  [/\b0\.\d{8,}\b|\b\d{9,}\b/g, '<n>'],
];

/** Whether a word can be read out, as names and rule codes can: `getUserById`, `utf8ToBase64`, `TS2304`. */
function isName(word: string): boolean {
  if (/^[A-Z]*\d*$/.test(word)) return true;
  const parts = word.match(/[A-Z]{2,}(?![a-z])|[A-Z]?[a-z]+|[A-Z]/g) ?? [];
  const isSpoken = (part: string): boolean =>
    /^[A-Z]{2,}$/.test(part) || /^(?=..)(?!.*[^aeiouy]{5}).*[aeiouy]/i.test(part);
  return parts.every(isSpoken) && parts.join('').length > 2.5 * parts.length;
}

/** Random ids change between letters and digits, or between cases, more often than abbreviations do. */
function looksRandom(word: string): boolean {
  if (/^(?=.*[a-f])[\da-f]{7,}$/.test(word)) return /\d/.test(word) || word.length >= 8;
  const changes = word.match(/[a-z](?=\d)|\d(?=[a-z])/gi)?.length ?? 0;
  const caseChanges = word.match(/[a-z][A-Z]/g)?.length ?? 0;
  return (changes >= 2 || (word.length >= 8 && caseChanges >= word.length / 4)) && !isName(word);
}

/** The file's own name stays. `mkdtemp` and its kin end a folder's name with six or more random characters. */
const temporaryPath = /(?<![\w.-])\.?te?mp[\w.-]*(?:[\\/][\w.-]+)*[\\/]/gi;
const withoutRandomFolders = (path: string): string => path.replace(/(?<=[-_.]|tmp)\w{6,}(?=[\\/])/g, '0');

/** A message or a line without times, sizes, temporary paths and random ids. */
export function withoutNoise(text: string): string {
  const masked = varying.reduce(
    (result, [pattern, mask]) => result.replace(pattern, mask),
    text.replace(temporaryPath, withoutRandomFolders),
  );
  return stableMessage(masked.replace(/(?<![A-Za-z\d])[A-Za-z\d]{6,}/g, (word) => (looksRandom(word) ? '<id>' : word)));
}

/**
 * Also without every other word that cannot be read out. That finds more ids, and some abbreviations too, so it
 * suits only messages that are known to come from the same place.
 */
export const withoutOpaqueWords = (text: string): string =>
  withoutNoise(text).replace(/(?<![A-Za-z\d])[A-Za-z\d]{5,}/g, (word) =>
    isName(word) && !/^[a-z]*\d+[a-z]/.test(word) ? word : '<id>',
  );

/** A type checker spells out an anonymous type in full, so its message changes whenever that type gains a member. */
export const withoutTypeShapes = (message: string): string =>
  message.replace(/(?<!\w)'[^']*[{|<][^']*'|"[^"]*[{|[][^"]*"/g, '<type>');

const plural = 'errors|failures|fails|problems|issues|violations|offen[cs]es|diagnostics|failed|failing';
const singular = 'error|failure|problem|issue|violation|offen[cs]e|diagnostic';
/** "404 Client Error" and "Request failed: 503 Service Unavailable" are messages, not counts. */
const countOfFailures = new RegExp(
  [
    `(?<![\\w.:])(\\d+) (?:\\w+ )?(?:${plural}|fail)\\b`,
    `(?<![\\w.:])([01]) (?:\\w+ )?(?:${singular})\\b`,
    `\\b(?:${plural}|fail)(?: not shown)?[:=] *(\\d+)\\b(?![:.]\\d| +[a-z]+(?![\\w:=]))`,
    '^[#ℹ] fail (\\d+)$',
  ].join('|'),
  'gi',
);

/** The counts in a tool's summary, such as "3 errors" or "Failures: 3". None for any other line. */
export const failureCounts = (line: string): number[] =>
  [...line.matchAll(countOfFailures)].map(([, ...groups]) => Number(groups.find(Boolean)));

/** A summary keeps its first word, since its other words change with its counts. */
const summaryKey = (line: string): string => `summary ${/^\W*([A-Z][a-z]+)?/.exec(line)?.[1] ?? ''}`;

/** What a build tool says of its cache, or of what it has had to make anew. That differs between any two runs. */
const aboutCache =
  /\bcache (?:hit|miss|bypass)\b|^Nx read the output from the cache|\d+ actionable tasks?:|^(?:Reusing|Calculating task graph|Configuration cache entry|Starting a Gradle Daemon)\b|^ +(?:Compiling|Checking|Fresh|Blocking|Download(?:ing|ed)) \S/;
const cacheMark =
  / +(?:\[(?:local cache|remote cache|existing outputs match the cache[^\]]*)\]|UP-TO-DATE|FROM-CACHE|>>> FULL TURBO)$/;

function keyOf(line: string): string | undefined {
  // Stack frames and quoted source move with every edit, and passing tests say nothing about a failure.
  if (/^\s*(?:at \S.*:\d+\)?|>? *\d* *[|│].*|[\W_]*)$/.test(line) || isPassedTest(line)) return undefined;
  if (aboutCache.test(line) && !mentionsFailure(line)) return undefined;
  const text = withoutNoise(line.replace(cacheMark, '')).replace(
    /\(\d+,\d+\)|\b(line|col(?:umn)?) \d+|^\d+[).]|(?<=^(?:not )?ok )\d+|\[\d+\/\d+\]|(?<=\d (?:out )?of )\d+/gi,
    '$1',
  );
  // In a line about a failure a number may be the very thing that differs, as in "expected 3, got 4".
  return mentionsFailure(line) || /\bexpected\b|\bgot\b/i.test(line)
    ? text
    : text.replace(/\d+/g, '0').replace(/(?<=0 \w+)s\b/g, '');
}

/** The lines that the earlier output does not account for. Each earlier line excuses one, and a lower count is not new. */
export function newLines(current: readonly string[], earlier: readonly string[]): string[] {
  const stock = new Map<string, number>();
  const totals = new Map<string, number>();
  const sum = (counts: number[]): number => counts.reduce((total, count) => total + count, 0);
  for (const line of earlier) {
    const counts = failureCounts(line);
    const key = counts.length > 0 ? undefined : keyOf(line);
    if (counts.length > 0) totals.set(summaryKey(line), (totals.get(summaryKey(line)) ?? 0) + sum(counts));
    if (key) stock.set(key, (stock.get(key) ?? 0) + 1);
  }
  const unmatched = current.filter((line) => {
    const counts = failureCounts(line);
    const [key, amount, left] = counts.length > 0 ? [summaryKey(line), sum(counts), totals] : [keyOf(line), 1, stock];
    if (!key) return false;
    left.set(key, (left.get(key) ?? 0) - amount);
    return amount > 0 && (left.get(key) ?? 0) < 0;
  });
  // A tool breaks its lines elsewhere when a path in them is longer.
  const letters = (key = ''): string => key.replace(/[^\p{L}\d]/gu, '');
  const unused = [...stock].flatMap(([key, left]) => (left > 0 ? letters(key) : [])).join('');
  const isRewrapped = (line: string): boolean => !mentionsFailure(line) && unused.includes(letters(keyOf(line)));
  return unmatched.length > maxRewrappedLines ? unmatched : unmatched.filter((line) => !isRewrapped(line));
}
