import type { Footprint } from '../footprints.ts';

export const footprint: Footprint = {
  tools: [
    { match: /^deno (?:check(?!.*--doc)|lint)(?: |$)/, reads: 'code', early: true },
    { match: /^deno fmt/, reads: 'text', early: true },
    { match: /^deno test(?!.*--doc)/, reads: 'any', tests: true },
  ],
};
