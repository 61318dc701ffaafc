import type { Footprint } from '../footprints.ts';

export const footprint: Footprint = {
  tools: [{ match: /^dotnet (?:build|test|format)(?: |$)/, reads: 'any', isSlowInCopy: true }],
};
