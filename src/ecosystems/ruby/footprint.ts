import type { Footprint } from '../footprints.ts';

export const footprint: Footprint = {
  tools: [
    { match: /^(?:rubocop|standardrb|brakeman|reek|srb tc)(?: |$)/, reads: 'sources', early: true },
    { match: /^(?:rspec|rails test|rake test)(?: |$)/, reads: 'any', tests: true },
  ],
  documentTools: /rubocop-md|kramdown|redcarpet|commonmarker|jekyll/,
};
