/** Leaves tests out of a run of Maven. */
import { posix } from 'node:path';

/** The property takes the place of these, without which the integration tests would run too. */
const usualNames = 'Test*,*Test,*Tests,*TestCase';

/** The star is for nested classes. */
const exclusionOf = (path: string): string => `!${posix.parse(path).name}*`;

const picking = (text: string, patterns: string[]): string =>
  `${text} "-Dtest=${patterns.join(',')}" -Dsurefire.failIfNoSpecifiedTests=false`;

export const onlyCompilingInMaven = (text: string): string =>
  text.replace(/ (?:test|package|verify)(?= |$)/, ' test-compile');

export const withoutMavenTests = (text: string, paths: string[]): string =>
  picking(text, [usualNames, ...paths.map(exclusionOf)]);

export const leavesOutInMaven = (words: string[], path: string): boolean =>
  words.some((word) => word.startsWith('-Dtest=') && word.split(',').includes(exclusionOf(path)));

/** What the command leaves out already stays out. The patterns match none of the `unmatched` files. */
export function withOnlyMavenTests(text: string, patterns: string[], unmatched: string[]): string {
  const needless = unmatched.map(exclusionOf);
  const [choice = '', names = ''] = / "-Dtest=([^"]*)" -Dsurefire\.failIfNoSpecifiedTests=false/.exec(text) ?? [];
  const rest = text.replace(choice, '');
  const excluded = names.split(',').filter((name) => name.startsWith('!') && !needless.includes(name));
  const taken = patterns.filter((pattern) => !excluded.includes(`!${pattern}`));
  // Failsafe does not go by the property, and a choice of the command's own would be replaced.
  if (taken.length === 0 || / verify(?: |$)|-Dtest=/.test(rest)) return onlyCompilingInMaven(rest);
  return picking(rest, [...taken, ...excluded]);
}
