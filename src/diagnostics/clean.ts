// A string sequence that is never closed ends with its line, so that it cannot swallow the errors after it.
const ESCAPE_SEQUENCE =
  /(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]?|\x1b[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)?|\x1b[ -/]*[0-~]?/g;
/** Some programs redraw a line by moving the cursor to its first column. */
const TO_FIRST_COLUMN = /\x1b\[[01]?G/g;
const CONTROL_OR_DIRECTION = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ufeff]/g;
/** With the `u` flag a whole pair is one character, which this range does not match. */
const LONE_SURROGATE = /[\ud800-\udfff]/gu;

const PROGRESS = [
  /^\s*[\u2801-\u28ff◐◓◑◒](?:\s|$)/,
  /^\s*(?:[A-Za-z]+:?\s+)?\[[=#>.\- ]{10,}\]:?\s+\d/,
  /^\s*(?:\d{1,3}%\s*)?[|[]?[█▓▒░]{5}/,
  /^(?:transforming|rendering chunks|computing gzip size)(?:\.\.\.$| \(\d+\))/,
  /^Progress: resolved \d+/,
  /^(?:<s> )?\[webpack\.Progress\] \d+%/,
  /^\s+(?:Compiling|Checking|Downloaded|Fresh) [\w-]+ v\d+\.\d+/,
  /^go: downloading /,
  // What npm says of a setting that pnpm 10 gives its scripts, and that a copy of a pnpm project has.
  /^npm warn Unknown env config "verify-deps-before-run"/,
];
const FAILURE = /\b(?:error|fail(?:ed|ure)?)\b/i;

/** What a person would read on the terminal once the command has ended, as plain text that is safe in JSON. */
export function cleanOutput(raw: string): string {
  const text = raw
    .replace(TO_FIRST_COLUMN, '\r')
    .replace(ESCAPE_SEQUENCE, '')
    .replace(CONTROL_OR_DIRECTION, '')
    .replace(LONE_SURROGATE, '');
  const kept: string[] = [];
  for (const written of text.split('\n')) {
    const line = lastRedraw(written).trimEnd();
    if (line === '' && !kept.at(-1)) continue;
    if (PROGRESS.some((pattern) => pattern.test(line)) && !FAILURE.test(line)) continue;
    kept.push(line);
  }
  return kept.join('\n').trimEnd();
}

function lastRedraw(line: string): string {
  if (!line.includes('\r')) return line;
  return line.split('\r').findLast((drawing) => drawing.trim() !== '') ?? '';
}
