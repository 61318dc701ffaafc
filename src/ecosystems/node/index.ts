import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Ecosystem } from '../ecosystem.ts';
import { installed } from './installed.ts';
import { declaredVersions, parseManifest, readManifest } from './manifest.ts';

/** They write types and clients from the project's own files. */
export const generators =
  /^(?:(?:next|react-router) typegen|svelte-kit sync|astro sync|contentlayer2? build|nux[ti] prepare|prisma generate(?!.*--sql))(?= |$)/;

const isPnpmProject = (folder: string): boolean =>
  ['pnpm-lock.yaml', 'pnpm-workspace.yaml', 'node_modules/.modules.yaml'].some((name) =>
    existsSync(join(folder, name)),
  );

const offlineCache = 'node_modules/.cache/turngate/offline';

export const node: Ecosystem = {
  id: 'node',
  manifests: ['package.json'],
  lockfiles: ['package-lock.json', 'npm-shrinkwrap.json', 'pnpm-lock.yaml', 'yarn.lock', 'bun.lock', 'bun.lockb'],
  declaredDependencies: (text) => JSON.stringify(declaredVersions(parseManifest(text))),
  taskFiles: ['package.json'],
  installed,
  ignored: {
    leftovers: [
      '.eslintcache',
      '.stylelintcache',
      '.nyc_output',
      '.parcel-cache',
      '.nx',
      '.swc',
      '.vercel',
      'test-results',
      'playwright-report',
    ],
    // Next.js rebuilds all of its folder but the route types, which tsc reads.
    leftoverPaths: [/(?:^|\/)\.next\/(?!types(?:\/|$)|dev$|dev\/types(?:\/|$))/],
    soundCaches: [/(?:^|\/)(?:\.next\/cache|\.turbo|\.nx|node_modules\/\.(?:vite|cache\/turngate))$/],
    typeDeclarations: [/\.d\.[cm]?ts$/, /(?:^|\/)\.(?:next|next\/dev|svelte-kit|react-router)\/types\//],
    settings: ['.dev.vars'],
  },
  tools: {
    analysers: [
      /^(?:tsc|tsgo|vue-tsc|svelte-check|eslint|oxlint|xo|standard|biome|prettier|oxfmt|dprint|stylelint|markdownlint(?:-cli2)?|cspell|knip|tsd|publint|flow check|next lint|astro check|nux[ti] typecheck|deno (?:lint|check|fmt))(?: |$)/,
      generators,
    ],
    compilers: [/^(?:tsc|tsgo|vue-tsc)(?: |$)(?!.*--noEmit)/, generators],
    downloads: [
      {
        // pnpm and Corepack fetch the version that the project pins.
        lacking: /https?:\/\/\S+\/(?:@pnpm(?:\/|%2F)[\w-]+|pnpm|yarn(?:pkg)?)\b|repo\.yarnpkg\.com/,
        fetch: (_, check) => /\b(?:pnpm|yarn)(?= )/.exec(check)?.[0].concat(' --version'),
      },
    ],
    sharedWithDevServer: [
      // From Next.js 16 on, the dev server has a folder of its own, and leaves no such mark.
      { command: /^next build/, mark: '.next/static/development' },
      { command: /^nux[ti] (?:build|generate|prepare|typecheck)/, mark: '.nuxt/dev' },
    ],
    // Next.js leaves the types of a route that is gone until its next build. Its dev server can garble them, too.
    staleFindings: [
      /^(?:.*\/)?\.next\/(?:dev\/)?types\/\S.* TS1\d{3} /,
      /^(?:.*\/)?\.next\/(?:dev\/)?types\/\S.* TS2307 Cannot find module '\.\.\//,
      /^(?:.*\/)?\.next\/dev\/types\/validator\.ts TS2344 Type '"\/[^']*' does not satisfy/,
    ],
  },
  nonSourceFolders: ['node_modules'],
  programFolders: ['node_modules/.bin'],
  variables: {
    incidental:
      /^(?:npm_(?!config_(?:ignore_scripts|if_present|script_shell)$)|(?:NVM|FNM|VOLTA|PNPM|COREPACK|ELECTRON)_|(?:NODE|INIT_CWD|PROJECT_CWD|BERRY_BIN_FOLDER)$)/,
    set: { COREPACK_ENABLE_DOWNLOAD_PROMPT: '0', npm_config_update_notifier: 'false' },
    // A command that was taken out of a script may count on what its package manager tells it.
    inFolder(folder) {
      const { name, version } = readManifest(folder) ?? {};
      return { ...(name && { npm_package_name: `${name}` }), ...(version && { npm_package_version: `${version}` }) };
    },
    offline: () => ({
      // Otherwise a package manager keeps trying for minutes.
      npm_config_fetch_retries: '0',
      pnpm_config_fetch_retries: '0',
      TURBO_CACHE_DIR: `${offlineCache}/turbo`,
      NX_CACHE_DIRECTORY: `${offlineCache}/nx`,
      NX_WORKSPACE_DATA_DIRECTORY: `${offlineCache}/nx-data`,
    }),
    // The first makes Electron act as Node. The second makes Node's test runner report to a parent that is not there.
    unset: ['ELECTRON_RUN_AS_NODE', 'NODE_TEST_CONTEXT'],
    // pnpm must not change the shared installation to suit the copy. npm warns of the name that pnpm 10 reads.
    inCopy: ({ projects }) => ({
      pnpm_config_verify_deps_before_run: 'false',
      ...(projects.some(isPnpmProject) && { npm_config_verify_deps_before_run: 'false' }),
    }),
  },
  faults: {
    command: [
      /ERR_PNPM_RECURSIVE_EXEC_FIRST_FAIL.{0,20}Command "([^"]+)" not found/,
      /npx canceled due to missing packages[^[\n]*\["(@?[^@"]+)/,
    ],
    script: [/(?:Missing script: |Couldn't find a script named |error Command |Script not found )"?([\w:.-]+)/],
    module: [
      /(?:Cannot find (?:module|package)|Failed to resolve import|Could not resolve|Can't resolve) ['"]((?:@[\w.-]+\/)?\w[\w.-]*)[/'"]/g,
    ],
    network: [
      /getaddrinfo (?:ENOTFOUND|EAI_AGAIN) ([\w.-]+)/,
      /request to https:\/\/([\w.-]+)\S* failed, reason: (?:self.signed certificate|unable to (?:get local issuer|verify))/,
      /Failed to fetch (?:font )?`[^`]+`(?: from (Google Fonts))?/,
    ],
    runtime: [
      /(?:error|ERR!) (?:code )?EBADENGINE|ERR_PNPM_UNSUPPORTED_ENGINE|The engine "node" is incompatible|NODE_MODULE_VERSION|requires (?:at least )?Node(?:\.js)? (?:version )?[v>=^ ]*\d|Node\.js version ["'^>= v]*\d[^\n]{0,60} is required/i,
    ],
  },
  settingsFile:
    /^((ts|js)config[\w.-]*\.json|\.?(eslint|oxlint|prettier|stylelint|mocha|c8|nyc)(rc[\w.]*|ignore)|(eslint|oxlint|prettier|stylelint|vite|vitest|jest|playwright)\.(config|workspace)\.\w+|biome\.jsonc?|turbo\.jsonc?)$/,
  footprint: () => import('./footprint.ts'),
  shortcuts: () => import('./shortcuts.ts'),
  weakenings: () => import('./weakenings.ts'),
  detection: { rootFiles: ['package.json', 'pnpm-workspace.yaml'], load: () => import('./detect.ts') },
  packages: () => import('./packages.ts'),
  scripts: () => import('./scripts.ts'),
  advice: () => import('./advice.ts'),
  catalog: () => import('./catalog.ts'),
};
