import type { Catalog, HazardInSettings, Tool } from '../choosing/catalog.ts';
import { valuesOfFlag } from '../scripts.ts';
import { runsLiveTests } from './live-tests.ts';
import { suite } from './suite.ts';
import { invasiveHack } from './wrappers.ts';

/** A subcommand, with or without a toolchain before it. */
const cargo = (subcommand: string): RegExp => new RegExp(`^cargo (?:\\+\\S+ )?(?:${subcommand})`);

/** With other features or packages, a run compiles other code. */
const selection = '(?:--(?:all|no-default)-features|(?:--features|-F|-p|--package|--manifest-path)[= ]\\S+)';
const compiling: Partial<Tool> = {
  // Without any, the capture is empty: the default features are a selection like any other.
  namesSettings: new RegExp(`(?: |$)(${selection}(?:.* ${selection})?|$)`),
  stricter: [
    / --(?:workspace|all)(?: |$)/,
    / --(?:all-targets|tests)\b/,
    / (?:-D|--deny)[= ]?warnings/,
    / -[DW] ?clippy::/,
  ],
};

const needsMoreThanCode: HazardInSettings = (command, files) => {
  const { words } = command;
  if (words.includes('--ignored') || words.includes('--include-ignored'))
    return { why: 'asks for the tests that are ignored otherwise' };
  const installed = files.read('rust-toolchain.toml', 'rust-toolchain', '.cargo/config.toml');
  const target = valuesOfFlag(words, /^--target$/).find((each) => !installed.includes(each));
  // Behind `xargs`, the flag's value is not to be seen.
  if (target || words.at(-1) === '--target') return { why: 'builds for a platform whose toolchain may be missing' };
  // nextest runs the same tests, and skips them with the same flag.
  return runsLiveTests({ ...command, words: words.map((word) => (word === 'nextest' ? 'test' : word)) }, files);
};

export const catalog: Catalog = {
  suite,
  hazardInSettings: needsMoreThanCode,
  helpers: [cargo('(?:metadata|fetch|tree|pkgid|locate-project|verify-project|version|-V)\\b'), /^rustc -(?:V|vV)$/],
  tools: [
    {
      match: cargo('fmt'),
      name: 'cargo fmt',
      role: 'format',
      namesSettings: / --manifest-path[= ](\S+)/,
      stricter: [/ --all\b/, /^cargo \+nightly/],
      fixing: { add: '--check' },
    },
    { match: /^rustfmt/, role: 'format', fixing: { add: '--check' } },
    { match: cargo('sort'), name: 'cargo sort', role: 'format', fixing: { add: '--check' } },
    {
      ...compiling,
      match: cargo('clippy'),
      name: 'cargo clippy',
      role: 'lint',
      fixing: { drop: /--fix|--allow-(?:dirty|staged)/ },
    },
    { match: cargo('doc(?!.* --open)'), name: 'cargo doc', role: 'lint' },
    { match: cargo('(?:machete|shear|udeps)'), role: 'lint', fixing: { drop: /--fix/ } },
    { match: cargo('(?:rdme|sync-readme|sync-rdme)(?=.* --check)'), role: 'lint' },
    // Clippy and the tests compile the same code.
    {
      ...compiling,
      match: cargo('check|build|(?:test|nextest run)(?=.* --no-run)'),
      name: 'cargo check',
      role: 'build',
    },
    { match: cargo('test(?=.* --doc\\b)'), name: 'cargo doctest', role: 'test' },
    { ...compiling, match: cargo('test|nextest run'), name: 'cargo test', role: 'test' },
  ],
  hazards: {
    'watches for changes': [/^(?:cargo watch|bacon)\b/],
    'starts containers': [/^cross /],
    'rewrites files': [
      cargo('(?:fmt|fix|sort|rdme|sync-readme)\\b(?!.* (?:--check|-c)\\b)'),
      cargo('(?:clippy|machete|shear) (?:.* )?--fix'),
      cargo('(?:generate-lockfile|mutants|set-version|upgrade|add|remove|clean)\\b'),
      cargo('insta (?:accept|review|test.*--(?:accept|review))'),
      /^rustfmt\b(?!.* --check)/,
      invasiveHack,
    ],
    'installs or downloads something': [
      cargo('(?:b?install|update|msrv|minimal-versions|semver-checks|miri)\\b'),
      /^rustup\b/,
      // rustup fetches a toolchain that is missing. The nightly one is taken for the tools that need it.
      /^cargo \+(?!stable|nightly\S* (?:fmt|clippy|doc|udeps)\b)/,
    ],
    'uses the network': [cargo('(?:deny|outdated|vet|package|deadlinks)\\b')],
  },
  equivalents: {
    'actions-rs/cargo': 'cargo',
    'clechasseur/rs-cargo': 'cargo',
    'actions-rs/clippy-check': 'cargo clippy',
    'actions-rs-plus/clippy-check': 'cargo clippy',
    'clechasseur/rs-clippy-check': 'cargo clippy',
    'auguwu/clippy-action': 'cargo clippy',
    'giraffate/clippy-action': 'cargo clippy',
    'actions-rust-lang/rustfmt': 'cargo fmt --all --check',
    'mbrobbel/rustfmt-check': 'cargo fmt --all --check',
    'clechasseur/rs-fmt-check': 'cargo fmt --check',
    'bnjbvr/cargo-machete': 'cargo machete',
    'cargo-machete': 'cargo machete',
    'cargo-sort': 'cargo sort --check',
  },
};
