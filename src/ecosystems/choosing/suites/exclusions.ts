/** The paths by which a command leaves tests out. */
import { posix } from 'node:path';

export const maxExclusions = 30;

/** Nobody can read or keep up a long list of exclusions, so the folders with the most of them go whole. */
export function inFewPaths(unfit: string[], tests: string[]): string[] {
  const fit = tests.filter((test) => !unfit.includes(test));
  const parents = coverOf(unfit, fit).map((path) => posix.dirname(path));
  if (parents.length <= maxExclusions || fit.length === 0) return unfit;
  const count = (folder: string): number => parents.filter((each) => each === folder).length;
  const [fullest = '.'] = [...new Set(parents)].sort((a, b) => count(b) - count(a));
  const wider = tests.filter((test) => fullest === '.' || unfit.includes(test) || test.startsWith(`${fullest}/`));
  return inFewPaths(wider, tests);
}

/** The fewest paths that hold all of `some` and none of `others`. */
export function coverOf(some: string[], others: string[]): string[] {
  const widest = (path: string): string => {
    const folder = posix.dirname(path);
    return folder === '.' || others.some((other) => other.startsWith(`${folder}/`)) ? path : widest(folder);
  };
  return [...new Set(some.map(widest))];
}

/** Whether any of a command's regular expressions is found in what its runner makes of a path. */
export function matcherOf(patterns: string[], seenAs: (path: string) => string): (path: string) => boolean {
  const expressions = patterns.filter(Boolean).flatMap((pattern) => {
    try {
      return new RegExp(pattern);
    } catch {
      return [];
    }
  });
  return (path) => expressions.some((each) => each.test(seenAs(path)));
}
