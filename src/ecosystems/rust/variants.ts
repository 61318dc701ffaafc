/** CI may run one tool for a dozen sets of features. Each is a build of its own, so only a few become checks. */
import type { Chooser, Chosen } from '../choosing/chooser.ts';

const maxVariants = 3;

/** Best first: all features, the default ones, none, and then those that are named. */
function rankOf(text: string): number {
  if (text.includes('--all-features')) return 0;
  const namesFeatures = / (?:--features|-F)[= ]/.test(text);
  if (!text.includes('--no-default-features')) return namesFeatures ? 2 : 1;
  return namesFeatures ? 4 : 3;
}

const featureFlags = / (?:--(?:all|no-default)-features|(?:--features|-F)[= ](?:"[^"]*"|'[^']*'|\S+))/g;
const packageFlags = / (?:-p|--package|--manifest-path)[= ]\S+/g;

/** The runs of one tool on the same packages are variants of each other. */
function withoutSurplus<Run>(runs: Run[], textOf: (run: Run) => string, toolOf: (run: Run) => string): Run[] {
  const kindOf = (run: Run): string => `${toolOf(run)} ${textOf(run).match(packageFlags)}`;
  const best = runs.toSorted((a, b) => rankOf(textOf(a)) - rankOf(textOf(b)));
  return runs.filter((run) => best.filter((other) => kindOf(other) === kindOf(run)).indexOf(run) < maxVariants);
}

export function keepFewVariants(checks: Chosen[], chooser: Chooser): void {
  // Builds that follow each other are one check.
  for (const check of checks)
    check.text = withoutSurplus(
      check.text.split(' && '),
      (text) => text,
      (text) => text.replace(featureFlags, ''),
    ).join(' && ');
  const isNeeded = (check: Chosen): boolean => chooser.checks.some(({ after }) => after.includes(check));
  const runs = checks.filter((check) => check.tools.length > 0 && !isNeeded(check));
  const kept = withoutSurplus(
    runs,
    ({ commands }) => commands.at(-1)?.words.join(' ') ?? '',
    ({ tools }) => `${tools.at(-1)?.folder} ${tools.at(-1)?.name}`,
  );
  chooser.checks = chooser.checks.filter((check) => !runs.includes(check) || kept.includes(check));
}
