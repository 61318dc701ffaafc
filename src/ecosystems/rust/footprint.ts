import type { Footprint } from '../footprints.ts';

/** `include_str!` and build scripts can read any file. Tests do not run early: a copy would need a second `target`. */
export const footprint: Footprint = {
  tools: [
    { match: /^(?:cargo (?:\+\S+ )?fmt|rustfmt)(?: |$)/, reads: 'code', early: true },
    { match: /^cargo (?:\+\S+ )?(?:check|clippy)(?: |$)/, reads: 'any', early: true, isSlowInCopy: true },
    { match: /^cargo (?:\+\S+ )?(?:build|test|nextest)(?: |$)/, reads: 'any', isSlowInCopy: true },
  ],
  documentTools: /\b(?:skeptic|trycmd|doc-comment|version-sync)\b/,
};
