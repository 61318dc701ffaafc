import type { Catalog } from '../choosing/catalog.ts';
import { runsLiveTests } from './live-tests.ts';
import { suite } from './suite.ts';

export const catalog: Catalog = {
  suite,
  hazardInSettings: runsLiveTests,
  helpers: [/^cargo (?:\+\S+ )?(?:doc|metadata|tree)\b(?!.*--open)/],
  tools: [
    { match: /^cargo (?:\+\S+ )?fmt/, name: 'cargo fmt', role: 'format', fixing: { add: '--check' } },
    {
      match: /^cargo (?:\+\S+ )?clippy/,
      name: 'cargo clippy',
      role: 'lint',
      fixing: { drop: /--fix|--allow-(?:dirty|staged)/ },
    },
    // Clippy and the tests compile the same code.
    { match: /^cargo (?:\+\S+ )?(?:check|build)/, name: 'cargo check', role: 'build' },
    { match: /^cargo (?:\+\S+ )?(?:test|nextest run)/, name: 'cargo test', role: 'test' },
  ],
  hazards: {
    'watches for changes': [/^(?:cargo watch|bacon)\b/],
    'rewrites files': [
      /^(?:cargo (?:\+\S+ )?(?:fmt|fix)|rustfmt)\b(?!.* --check)/,
      /^cargo insta (?:accept|review|test.*--(?:accept|review))/,
    ],
    'installs or downloads something': [/^(?:cargo (?:b?install|update|msrv|minimal-versions|semver-checks)|rustup)\b/],
  },
};
