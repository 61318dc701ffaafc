/** What a build does besides building, through a flag or through a module in its settings. */
import { foldersAbove } from '../../platform/paths.ts';
import type { HazardInSettings } from '../choosing/catalog.ts';
import { filesAt, type ProjectFiles } from '../project-files.ts';
import type { Command } from '../scripts.ts';
import { valueIn } from '../test-environment.ts';
import { readManifest } from './manifest.ts';

interface Effect {
  /** Follows "it". */
  why: string;
  builder: RegExp;
  applies(files: ProjectFiles, line: string): boolean;
}

const readAll = (files: ProjectFiles, names: RegExp): string =>
  files.read(...files.list('.').filter((name) => names.test(name)));
const settingsOf = (files: ProjectFiles): string => readAll(files, /\.config\.[cm]?[jt]s$/);

const sentry =
  /withSentryConfig|sentry\w*Plugin|sentry(?:SvelteKit|ReactRouter|TanstackStart)|@sentry\/(?:nuxt|astro)/i;

/** The variables from which Sentry's plug-in may get its token. With an empty one, it makes no release and uploads nothing. */
function sentryVariables(files: ProjectFiles): string[] {
  const settings = settingsOf(files);
  const named = [...settings.matchAll(/\bauthToken: *[\w.]*\benv(?:\.|\[["'])(\w+)/g)].flatMap(
    ([, name]) => name ?? [],
  );
  return sentry.test(settings) ? [...new Set(['SENTRY_AUTH_TOKEN', ...named])] : [];
}

const uploadingBuilder = /^(?:\S+ (?:vite:)?build|nux[ti] generate|webpack|rollup|rspack)\b/;

/** The variables that must be empty for these commands. `files` are those of their project. */
export const uploadTokensOf = (commands: Command[], files: ProjectFiles): string[] => [
  ...new Set(
    commands.flatMap(({ words, folder }) =>
      uploadingBuilder.test(words.join(' ')) ? sentryVariables(filesAt(folder, files)) : [],
    ),
  ),
];

const hasValue = (envFile: string, name: string): boolean => valueIn(envFile, name) !== undefined;
export const envFilesOf = (files: ProjectFiles): string =>
  readAll(files, /^\.env(?!.*(?:example|sample|template|dist))/);

/**
 * Vite and Next.js let an empty variable win over their env files. Other loaders may fill it in, Turborepo does not hand
 * it on, and Windows has no empty variables.
 */
function keepsEmptyVariable(files: ProjectFiles, line: string): boolean {
  const around = foldersAbove(files.folder).map((folder) => filesAt(folder, files));
  const hasOtherLoader = around.some(
    (each) =>
      each.find('turbo.json', 'turbo.jsonc', 'nx.json', 'bun.lock', 'bun.lockb') ||
      /dotenv|env-cmd|env-file|loadEnvFile|\.env\b(?![.[])/.test(
        settingsOf(each).replaceAll('process.env', '') + JSON.stringify(readManifest(each.root)?.scripts),
      ),
  );
  return /^(?:vite|next) build/.test(line) && !hasOtherLoader && process.platform !== 'win32';
}

/** The plug-in's own env file wins over the environment, and so does a token in the settings. */
function uploadsToSentry(files: ProjectFiles, line: string): boolean {
  const names = sentryVariables(files);
  if (names.length === 0) return false;
  return (
    hasValue(files.read('.env.sentry-build-plugin'), 'SENTRY_AUTH_TOKEN') ||
    /^(?:auth\.)?token *= *\w/m.test(files.read('.sentryclirc', 'sentry.properties')) ||
    /\bauthToken:\s*["'`]\w/.test(settingsOf(files)) ||
    (names.some((name) => hasValue(envFilesOf(files), name)) && !keepsEmptyVariable(files, line))
  );
}

/** The other plug-ins that send source maps or reports to a service, each with the variable that lets it do so. */
const uploaders: [plugin: RegExp, token: string][] = [
  [/@codecov\/[\w-]+-plugin/, 'CODECOV_TOKEN'],
  [/@datadog\/[\w-]+-plugin/, 'DATADOG_API_KEY'],
  [/withPostHogConfig|@posthog\/\w+-plugin/, 'POSTHOG_(?:PERSONAL_)?API_KEY'],
  ...['rollbar', 'bugsnag', 'honeybadger', 'appsignal', 'raygun', 'faro', 'highlight'].map((name): [RegExp, string] => [
    new RegExp(
      `["'][^"'\\s]*(?:${name}[^"'\\s]*(?:plugin|source-?map|webpack|vite|rollup)|(?:plugin|source-?map)[^"'\\s]*${name})`,
    ),
    `(?!\\w*(?:PUBLIC|CLIENT))\\w*${name.toUpperCase()}\\w*(?:TOKEN|KEY)`,
  ]),
];

const uploads = (files: ProjectFiles, line: string): boolean =>
  uploadsToSentry(files, line) ||
  uploaders.some(([plugin, token]) => plugin.test(settingsOf(files)) && hasValue(envFilesOf(files), token));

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

/** The same program also publishes packages. */
function startsNapiForMore(files: ProjectFiles): boolean {
  const programs = files
    .paths()
    .filter((path) => /\.[cm]?[jt]s$/.test(path))
    .map((path) => files.read(path));
  const callers = programs.filter((code) => /\(\s*["'`]napi\b/.test(code));
  return callers.length === 0 || callers.some((code) => !/["']build["']/.test(code) || /publish/i.test(code));
}

const effects: Effect[] = [
  { why: 'may do more than build', builder: /^napi$/, applies: startsNapiForMore },
  { why: 'fetches data for its pages from the network', builder: /^astro build/, applies: fetchesForPages },
  {
    why: "applies NuxtHub's migrations to a database",
    builder: /^nux[ti] (?:build|generate)/,
    applies: migratesWithNuxtHub,
  },
  {
    why: 'installs something through the build command in its settings',
    builder: /^wrangler (?:deploy|versions)/,
    applies: (files) => /^[^#\n]*\bcommand"? *[=:].*\b(?:install|ci|npx)\b/m.test(readAll(files, /^wrangler\./)),
  },
  {
    why: "makes a release with Sentry's older plug-in, which also finds a token in your home folder",
    builder: /^webpack\b/,
    applies: (files, line) => {
      const settings = files.read(/ (?:-c|--config)[= ](\S+)/.exec(line)?.[1] ?? '') || settingsOf(files);
      return /\bnew Sentry\w*Plugin\(/.test(settings) && !/\bdryRun\b/.test(settings);
    },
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
    builder: uploadingBuilder,
    applies: uploads,
  },
];

export const buildEffects: HazardInSettings = ({ words }, files) => {
  const line = words.join(' ');
  const effect = effects.find(({ builder, applies }) => builder.test(line) && applies(files, line));
  return effect && { why: effect.why };
};
