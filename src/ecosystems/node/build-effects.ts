/** What a build does besides building, through a flag or through a module in its settings. */
import type { HazardInSettings } from '../choosing/catalog.ts';
import type { ProjectFiles } from '../project-files.ts';

interface Effect {
  /** Follows "it". */
  why: string;
  builder: RegExp;
  applies(files: ProjectFiles, line: string): boolean;
}

const readAll = (files: ProjectFiles, names: RegExp): string =>
  files.read(...files.list('.').filter((name) => names.test(name)));
const settingsOf = (files: ProjectFiles): string => readAll(files, /\.config\.[cm]?[jt]s$/);

/** The plug-ins that send source maps or reports to a service, each with the variable that lets it do so. */
const uploaders: [plugin: RegExp, token: string][] = [
  [/withSentryConfig|sentry\w*Plugin|sentry(?:SvelteKit|ReactRouter)|@sentry\/(?:nuxt|astro)/i, 'SENTRY_AUTH_TOKEN'],
  [/@codecov\/[\w-]+-plugin/, 'CODECOV_TOKEN'],
  [/@datadog\/[\w-]+-plugin/, 'DATADOG_API_KEY'],
  [/withPostHogConfig|@posthog\/\w+-plugin/, 'POSTHOG_(?:PERSONAL_)?API_KEY'],
];

/** Without a token they skip the upload. */
function uploads(files: ProjectFiles): boolean {
  const settings = settingsOf(files);
  const variables = readAll(files, /^\.env(?!.*(?:example|sample|template|dist))/);
  const hasToken = (name: string): boolean =>
    new RegExp(`^(?:export )?${name} *= *["']?\\w`, 'm').test(variables) ||
    (name.startsWith('SENTRY') && /^token *= *\w/m.test(files.read('.sentryclirc')));
  return uploaders.some(([plugin, token]) => plugin.test(settings) && hasToken(token));
}

function migratesWithNuxtHub(files: ProjectFiles): boolean {
  const settings = settingsOf(files);
  const hasDatabase = settings.includes('@nuxthub/core') && /\bhub: *\{[\s\S]*?\bdb:/.test(settings);
  return hasDatabase && !/applyMigrationsDuringBuild: *false/.test(settings);
}

/** The code between the two `---` lines of an Astro page or component, which runs when the page is built. */
const frontMatter = /^---\n[\s\S]*?\n---/;
const requestsPublicAddress = /\bfetch\(\s*["'`]https:|\bawait octokit\./;

function fetchesForPages(files: ProjectFiles): boolean {
  if (/\boutput: *["']server/.test(settingsOf(files))) return false;
  const pages = files.paths().filter((path) => path.endsWith('.astro'));
  return pages.some((path) => requestsPublicAddress.test(frontMatter.exec(files.read(path))?.[0] ?? ''));
}

const effects: Effect[] = [
  { why: 'fetches data for its pages from the network', builder: /^astro build/, applies: fetchesForPages },
  {
    why: "applies NuxtHub's migrations to a database",
    builder: /^nux[ti] (?:build|generate)/,
    applies: migratesWithNuxtHub,
  },
  { why: 'uses the hosted Astro DB', builder: /^astro /, applies: (_, line) => / --remote\b/.test(line) },
  {
    why: "applies Payload's migrations to a database",
    builder: /^next build/,
    applies: (files, line) =>
      /^\s*prodMigrations\b/m.test(files.read('payload.config.ts', 'src/payload.config.ts')) &&
      !/--experimental-build-mode[= ]compile/.test(line),
  },
  {
    why: 'uploads source maps or reports with the token that is set up here',
    builder: /^(?:\S+ (?:build|generate)|webpack|rollup|rspack)\b/,
    applies: uploads,
  },
];

export const buildEffects: HazardInSettings = ({ words }, files) => {
  const line = words.join(' ');
  const effect = effects.find(({ builder, applies }) => builder.test(line) && applies(files, line));
  return effect && { why: effect.why };
};
