/** The subcommands that Cargo does not bring along. CI installs them, and this machine may lack them. */
import type { Chosen } from '../choosing/chooser.ts';
import type { ProjectFiles } from '../project-files.ts';
import { flags, withoutCoverage } from './wrappers.ts';

const plugIn = /(?<=\bcargo (?:\+\S+ )?)(?:nextest|machete|shear|udeps|sort|rdme|sync-r\w+|make|hack|llvm-cov)\b/g;

const onlyOfNextest = flags(
  'hide-progress-bar|no-input-handler|no-output-indent|cargo-(?:quiet|verbose)|fail-fast|no-?capture',
  '-P|-j|--(?:profile|retries|no-tests|partition|max-fail|show-progress|(?:final-)?status-level|(?:failure|success)-output)',
);
/** With these, nextest picks the tests or prepares for them in a way that Cargo cannot follow. */
const needsNextest = / (?:-E|--(?:filter(?:set|-expr)|run-ignored|archive-file|config-file|test-threads))\b|[|;<>$]/;
const namesTargets = / --(?:lib|bins?|tests?|examples?|bench(?:es)?|all-targets)\b/;

/** The same tests under Cargo's own runner, if nextest is missing. */
export function withoutMissingNextest(text: string, files: ProjectFiles): string {
  const [, cargo, options = '', passedOn = ''] =
    /^(.*\bcargo (?:\+\S+ )?)nextest run(.*?)( -- .*)?$/.exec(withoutCoverage(text)) ?? [];
  if (!cargo || files.hasProgram('cargo-nextest') || needsNextest.test(options)) return text;
  if (/^[^#\n]*(?:default-filter|\[scripts?\.)/m.test(files.read('.config/nextest.toml'))) return text;
  // nextest runs no examples from the documentation.
  const targets = namesTargets.test(options) ? '' : ' --tests';
  // Tests that each have a process of their own may change its variables, or its folder.
  const sources = files.paths().filter((path) => path.endsWith('.rs'));
  const changesProcess = sources.some((path) =>
    /#\[(?:\w+::)?test\b[\s\S]*\bset_(?:var|current_dir)\(/.test(files.read(path)),
  );
  const forTests = changesProcess ? `${passedOn || ' --'} --test-threads=1` : passedOn;
  return `${cargo}test${targets}${options.replace(onlyOfNextest, '').replace('--cargo-profile', '--profile')}${forTests}`;
}

const plugInsOf = (checks: Chosen[]): string[] =>
  checks.flatMap(({ text, commands }) =>
    [withoutCoverage(text), ...commands.map(({ words }) => words.join(' '))].flatMap(
      (line) => line.match(plugIn) ?? [],
    ),
  );

/** Without Cargo itself, there is a note on that. */
export function notesOnSubcommands(usedNextest: boolean, checks: Chosen[], files: ProjectFiles): string[] {
  const needed = [...new Set(plugInsOf(checks))];
  const missing = needed.filter((name) => files.hasProgram('cargo') && !files.hasProgram(`cargo-${name}`));
  return [
    ...missing.map((name) => `cargo-${name} is not on PATH. Install it, or the checks that need it cannot run.`),
    ...(usedNextest && !needed.includes('nextest') && !files.hasProgram('cargo-nextest')
      ? ['cargo-nextest is not on PATH, so `cargo test` runs its tests.']
      : []),
  ];
}
