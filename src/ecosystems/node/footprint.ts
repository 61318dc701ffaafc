import type { Footprint } from '../footprints.ts';
import { narrowings } from './narrowings.ts';
import { applicationBuilders, nodeTestRunner, oneOf, otherBuilders, otherTestRunners } from './programs.ts';

export const footprint: Footprint = {
  tools: [
    { match: /^(?:(?:vue-)?tsc|tsgo)(?= .*--noEmit(?! false))/, reads: 'code', early: true },
    { match: /^(?:(?:vue-)?tsc|tsgo|tsd|tstyche)(?: |$)/, reads: 'code', early: 'copy' },
    { match: /^oxlint(?: |$)/, reads: 'code', early: true },
    {
      match: /^(?:eslint|next lint|(?:semi|ts-|neo)?standard|stylelint|xo|svelte-check)(?: |$)/,
      reads: 'sources',
      early: true,
    },
    { match: /^(?:biome|prettier|oxfmt|dprint|cspell)(?: |$)/, reads: 'text', early: true },
    { match: /^(?:markdownlint(?:-cli2)?|knip|sherif|depcruise)(?: |$)/, reads: 'any', early: true },
    // These write only type declarations, which no dev server serves.
    { match: /^(?:(?:next|react-router) typegen|svelte-kit sync)(?: |$)/, reads: 'sources', early: true },
    { match: /^prisma generate(?!.*--sql)/, reads: 'code', early: 'copy' },
    {
      match: /^(?:astro (?:sync|check)|nux[ti] (?:prepare|typecheck)|publint|attw)(?: |$)/,
      reads: 'any',
      early: 'copy',
    },
    { match: oneOf(applicationBuilders, otherBuilders, ['tsc-alias']), reads: 'any', early: 'copy' },
    // Only where what they delete or write lies below their folder, and so inside the copy.
    {
      match: /^(?:(?:rimraf|del-cli)(?!.*(?:\.\.|\$| [/~]))(?: |$)|(?:copyfiles|cpy) .* (?!.*\.\.)[\w.][\w./-]*$)/,
      reads: 'any',
      early: 'copy',
    },
    {
      match: oneOf(['vitest', 'jest', nodeTestRunner], otherTestRunners),
      reads: 'any',
      early: 'copy',
      tests: true,
    },
  ],
  documentTools:
    /markdown|mdx|remark|mdsvex|markdoc|contentlayer|nextra|fumadocs|velite|vitepress|vuepress|docusaurus|eleventy|gatsby|storybook|"(?:marked|astro|gray-matter|@nuxt\/content|@antfu\/eslint-config|eslint-config-unjs)"/,
  importCheckers: /eslint-plugin-(?:import|n"|node")|airbnb|"xo"|standard"/,
  services:
    /"(?:pg|postgres|mysql2?|mariadb|mongodb|mongoose|(?:io)?redis|mssql|knex|kysely|sequelize|typeorm|prisma|drizzle-orm|amqplib|kafkajs|bullmq|dockerode|firebase-admin|@?testcontainers|@(?:prisma|supabase|mikro-orm|elastic|aws-sdk))["/]/,
  narrowings,
};
