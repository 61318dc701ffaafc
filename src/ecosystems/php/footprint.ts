import type { Footprint } from '../footprints.ts';

export const footprint: Footprint = {
  tools: [
    { match: /^(?:phpstan|psalm|phpcs|php-cs-fixer|pint|phpmd|parallel-lint)(?: |$)/, reads: 'code', early: true },
    { match: /^(?:phpunit|pest|php artisan test)(?: |$)/, reads: 'any', tests: true },
  ],
  documentTools: /commonmark|parsedown|markdown/,
};
