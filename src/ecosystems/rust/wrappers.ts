/** The subcommands that run one of Cargo's own: to measure its coverage, to gather snapshots, or once for each set of features. */

export const flags = (alone: string, withValue: string): RegExp =>
  new RegExp(` (?:--(?:${alone})|(?:${withValue})[= ](?:'[^']*'|"[^"]*"|\\S+))(?= |$)`, 'g');

const coverageFlags = flags(
  'lcov|json|codecov|cobertura|html|text|open|summary-only|no-report|no-clean|doctests|branch|mcdc|include-build-script|show-missing-lines|remap-path-prefix|skip-clean|ignore-tests|run-types|check|require-full-match',
  '--output-(?:path|dir)|--ignore-filename-regex|--fail-[\\w-]+|--exclude-(?:files|from-report)|--out|-o|--engine|--timeout|--unreferenced|--test-runner',
);
const featureFlags = flags(
  'each-feature|feature-powerset|optional-deps|exclude-(?:all|no-default)-features|ignore-(?:private|unknown-features)|keep-going|clean-per-run',
  '--depth|--skip|--(?:exclude|include|group|mutually-exclusive)-features|--at-least-one-of|--partition|--log-group',
);

const coverageRun =
  /^(.*?\bcargo (?:\+\S+ )?)(?:llvm-cov|tarpaulin|insta(?= test(?!.* --(?:accept|review|force))))(?: test| (nextest))?((?: -.*)?)$/;
/** With these flags, `cargo hack` edits the manifests or installs toolchains. */
export const invasiveHack =
  /^cargo (?:\+\S+ )?hack .*--(?:(?:no|remove)-dev-deps|no-private|rust-version|version-range)/;

/** The same tests without a report on their coverage, which takes a build of its own. */
export function withoutCoverage(line: string): string {
  const [, cargo, nextest, options = ''] = coverageRun.exec(line) ?? [];
  return cargo ? `${cargo}${nextest ? 'nextest run' : 'test'}${options.replace(coverageFlags, '')}` : line;
}

export function withoutWrapper(line: string): string {
  const [, cargo, options = ''] = /^(cargo(?: \+\S+)?) hack( .*)$/.exec(line) ?? [];
  if (!cargo || invasiveHack.test(line)) return withoutCoverage(line);
  const rest = options.replace(featureFlags, '');
  const [subcommand] = / (?:check|clippy|build|test|doc|nextest run)(?= |$)/.exec(rest) ?? [];
  return subcommand ? cargo + subcommand + rest.replace(subcommand, '') : line;
}
