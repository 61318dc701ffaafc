import type { Footprint } from '../footprints.ts';

export const footprint: Footprint = {
  tools: [
    { match: /^(?:ktlint|ktfmt|detekt)(?: |$)/, reads: 'code', early: true },
    { match: /^(?:mvn|gradle)w?(?: |$)/, reads: 'any', isSlowInCopy: true },
  ],
  documentTools: /spotless|\brat\b|license-maven|nohttp|knit/,
};
