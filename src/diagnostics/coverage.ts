/** The lines in which a tool says that coverage is below its threshold. */

/** In each, the group is the coverage that was measured. */
const shortfalls = [
  /Coverage failure: total of ([\d.]+) is less than/d, // coverage.py
  /Required test coverage of [\d.]+% not reached\. Total coverage: ([\d.]+)%/d, // pytest-cov
  /Coverage for \w+ \(([\d.]+)%\) does not meet/d, // Vitest, Jest 30, c8, nyc
  /coverage threshold for \w+ \([\d.]+%\) not met: ([\d.]+)%/d, // Jest
  /Error: ([\d.]+)% \w+ coverage does not meet threshold/d, // node --test
  /[cC]overage (?:by \w+ )?\(([\d.]+)%\) is below the expected minimum/d, // SimpleCov
  /covered ratio is ([\d.]+), but expected minimum/d, // JaCoCo
];

export interface Shortfall {
  /** The line without the measured number. It keeps the threshold, and what was measured. */
  subject: string;
  measured: number;
}

export function shortfallIn(line: string): Shortfall | undefined {
  if (!/cover/i.test(line)) return undefined;
  const [start, end] = shortfalls.map((pattern) => pattern.exec(line)).find(Boolean)?.indices?.[1] ?? [];
  if (start === undefined) return undefined;
  return { subject: line.slice(0, start) + line.slice(end), measured: Number(line.slice(start, end)) };
}

/** The lines without those shortfalls that `earlier` has too, with the same coverage or less. */
export function withoutOldShortfalls(lines: string[], earlier: string[]): string[] {
  const [old, current] = [earlier.flatMap((line) => shortfallIn(line) ?? []), lines.map(shortfallIn)];
  return lines.filter((_, index) => {
    const now = current[index];
    if (!now) return true;
    const isAlike = (other?: Shortfall): boolean => other?.subject === now.subject;
    const [before, after] = [old.filter(isAlike), current.filter(isAlike)];
    // Packages print equal lines, and only their order tells them apart. If one has gone, any may be this one.
    const rivals = before.length > after.length ? before : [before[after.indexOf(now)]];
    return !rivals.every((then) => then && now.measured >= then.measured);
  });
}
