/** Recognises the commands that must not run as a check. */
import { commandsIn } from '../../effects/commands.ts';

const WATCHES = [
  /(?:^| )(?:--watch(?:All|-path)?|--ui|--open)(?:$| (?!false)|=(?!false))/,
  /^(?:tsc|vue-tsc|rollup|webpack|vitest|mocha|ava|babel|swc|sass|tsup|tsdown|vite|tailwindcss)(?: .*)? -w(?: |$)/,
  /^(?:nodemon|chokidar|onchange|watchexec|watch|tsc-watch|npm-watch|tsnd|ts-node-dev)\b/,
  /^(?:vitest (?:watch|dev)|(?:tsx|parcel|webpack|turbo) watch|cypress open)\b/,
  /^karma start(?!.*--single-?[rR]un)/,
  /^ng test(?!.*(?:--no-watch|--watch[= ]false))/,
];
const SERVES = [
  /^vite(?!.* (?:build|optimize)\b)(?: |$)/,
  /^(?:serve|http-server|live-server|webpack-dev-server|start-storybook|browser-sync)(?: |$)/,
  /^(?:next|nuxt|nuxi|astro|remix|gatsby|ng|webpack|storybook|wrangler|vitepress|docusaurus|react-scripts|expo|nest|vue-cli-service|parcel) (?:dev|develop|start|serve|preview)\b/,
];
const REWRITES = [
  /(?:^| )--(?:fix|write|apply|apply-unsafe|update-?[sS]napshots?|test-update-snapshots)(?:$| |=(?!false))/,
  /^(?:prettier|gofmt|shfmt)(?: .*)? -[a-z]?w[a-z]?(?: |$)/,
  /^(?:jest|vitest|ava|playwright)(?: .*)? (?:-u|--update)(?: |$)/,
  /^(?:dprint fmt|deno fmt|cargo fmt|ruff format|black|oxfmt|sort-package-json|pretty-quick)\b(?!.* (?:--check|--list-different|--diff))/,
  /^(?:lint-staged|sed -i|gts fix|syncpack (?:fix|format))/,
];
const PUBLISHES = [
  /^(?:npm|pnpm|yarn|bun|changeset|lerna|wrangler|netlify|firebase|vercel) (?:publish|deploy|version)\b/,
];
const CHANGES_DATABASE = [
  /^prisma (?:migrate (?:reset|deploy|dev|resolve)|db (?:push|seed|execute))\b/,
  /^drizzle-kit (?:push|migrate|drop)\b/,
  /^supabase (?:db (?:reset|push)|migration (?:up|down|repair)|seed)\b/,
  /^(?:knex|sequelize(?:-cli)?|typeorm[\w-]*|mikro-orm|payload|medusa|kysely|rails|rake|node ace|php artisan)(?: .*)? (?:db:)?(?:migrat(?:e|ions?)|seed(?:er)?|schema:(?:sync|drop|fresh|update|load)|db:(?:drop|reset|setup|wipe))\b/,
  /^(?:node-pg-migrate|db-migrate|migrate-mongo|dbmate|flyway|dropdb|alembic (?:up|down)grade)\b/,
  /^(?:python3? )?(?:\S*\/)?manage\.py (?:migrate|flush|loaddata)\b/,
  /^(?:node|tsx|ts-node|bun|vite-node|(?:ba)?sh)(?: run)?(?: --?\S+)* (?:\S*[/._-])?(?:migrate|seed|reset-?db|db[-/]?reset)(?:[-_.]db)?(?:\/index)?\.(?:[cm]?[jt]s|sh)(?: |$)/,
];
const PLACEHOLDER = [/^echo .*no test/i];

const HAZARDS = [
  ['watches for changes', WATCHES],
  ['starts a server', SERVES],
  ['rewrites files', REWRITES],
  ['publishes', PUBLISHES],
  ['changes a database', CHANGES_DATABASE],
  ['is a placeholder', PLACEHOLDER],
] as const;

/** Why these commands must not run as a check. Vitest and Jest, which watch on a terminal, run once under CI=true. */
export function hazardIn(commands: string[]): string | undefined {
  return HAZARDS.find(([, patterns]) => commands.some((command) => patterns.some((one) => one.test(command))))?.[0];
}

/** Commands that only read, and so can run apart from the steps around them. */
export function onlyInspects(command: string): boolean {
  return /^(?:eslint|oxlint|biome|prettier|stylelint|xo|standard|markdownlint(?:-cli2)?|cspell|knip|tsd|svelte-check|dprint check|oxfmt|next lint|(?:vue-)?tsc .*--noEmit)(?: |$)/.test(
    command,
  );
}

/** A linter's or formatter's command with the flags that rewrite files taken out. */
export function withoutFixing(script: string): string | undefined {
  // Only a lone command without redirections or variables can safely be edited as text.
  if (commandsIn(script).length !== 1 || /[<>$]/.test(script)) return undefined;
  if (script.startsWith('prettier ')) return script.replace(/ (?:--write|-w)(?= |$)/, ' --check');
  if (!/^(?:eslint|oxlint|biome|stylelint|xo|standard|next lint)\b/.test(script)) return undefined;
  return script.replace(
    / --(?:fix-type[= ]\S+|fix(?:-suggestions|-dangerously)?|write|unsafe|apply(?:-unsafe)?)(?= |$)/g,
    '',
  );
}
