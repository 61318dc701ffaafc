import type { Footprint } from '../footprints.ts';
import { narrowings } from './narrowings.ts';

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
    {
      match:
        /^(?:(?:vite|next|nux[ti]|astro|react-router|remix|rsbuild|rslib|nest|bun|ncc|vitepress|vuepress|docusaurus|vue-cli-service|react-scripts|ng|parcel|storybook|wxt) build|rollup|rolldown|webpack|rspack|esbuild|tsup|tsdown|unbuild|obuild|bunchee|pkgroll|babel|swc|svelte-package|tsc-alias)(?: |$)/,
      reads: 'any',
      early: 'copy',
    },
    // Only where what they delete or write lies below their folder, and so inside the copy.
    {
      match: /^(?:(?:rimraf|del-cli)(?!.*(?:\.\.|\$| [/~]))(?: |$)|(?:copyfiles|cpy) .* (?!.*\.\.)[\w.][\w./-]*$)/,
      reads: 'any',
      early: 'copy',
    },
    {
      match: /^(?:vitest|jest|_?mocha|ava|tape|uvu|bun test|(?:node|tsx) (?:.* )?--test)(?: |$)/,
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
