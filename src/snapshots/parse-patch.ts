export interface Hunk {
  /** The first line that the hunk replaces, and the first that it puts there; counted from 1. */
  oldStart: number;
  newStart: number;
  removed: string[];
  added: string[];
}

const escapes: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

function nameIn(header: string): string {
  const name = header.slice(4).replace(/\t$/, '');
  if (!name.startsWith('"')) return name;
  return name
    .slice(1, -1)
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (escapes[code] ?? code),
    );
}

/** Reads a patch without context lines. Files are keyed by their new path from the repository's top, deleted ones by their old. */
export function parsePatch(patch: string): Map<string, Hunk[]> {
  const files = new Map<string, Hunk[]>();
  let path = '';
  let hunk: Hunk | undefined;
  for (const line of patch.split('\n')) {
    const range = line.startsWith('@@') ? /^@@ -(\d+)(,0)?\S* \+(\d+)(,0)?/.exec(line) : null;
    if (line.startsWith('diff --git ')) hunk = undefined;
    else if (range) {
      // An empty range names the line before it.
      hunk = {
        oldStart: Number(range[1]) + (range[2] ? 1 : 0),
        newStart: Number(range[3]) + (range[4] ? 1 : 0),
        removed: [],
        added: [],
      };
      if (!files.get(path)?.push(hunk)) files.set(path, [hunk]);
    } else if (hunk) {
      if (line[0] === '-') hunk.removed.push(line.slice(1));
      if (line[0] === '+') hunk.added.push(line.slice(1));
    } else if (/^(---|\+\+\+) (?!\/dev\/null)/.test(line)) path = nameIn(line).slice(2);
  }
  return files;
}
