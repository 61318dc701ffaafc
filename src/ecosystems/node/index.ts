import type { Ecosystem } from '../ecosystem.ts';
import { installed } from './installed.ts';
import { declaredVersions, parseManifest } from './manifest.ts';

/** Tools that can keep their settings in package.json, by their key there. */
const settingsKeys = ['eslintConfig', 'eslintIgnore', 'jest', 'prettier', 'xo', 'ava'];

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
    typeDeclarations: [/\.d\.[cm]?ts$/, /(?:^|\/)\.(?:next|next\/dev|svelte-kit|react-router)\/types\//],
    settings: ['.dev.vars'],
  },
  tools: {
    analysers: [
      /^(?:tsc|tsgo|vue-tsc|svelte-check|eslint|oxlint|xo|standard|biome|prettier|oxfmt|dprint|stylelint|markdownlint(?:-cli2)?|cspell|knip|tsd|publint|flow check|next lint|astro check|deno (?:lint|check|fmt))(?: |$)/,
    ],
    compilers: [/^(?:tsc|tsgo|vue-tsc)(?: |$)(?!.*--noEmit)/],
  },
  nonSourceFolders: ['node_modules'],
  programFolders: ['node_modules/.bin'],
  variables: {
    incidental:
      /^(?:npm_(?!config_(?:ignore_scripts|if_present|script_shell)$)|(?:NVM|FNM|VOLTA|PNPM|COREPACK|ELECTRON)_|(?:NODE|INIT_CWD|PROJECT_CWD|BERRY_BIN_FOLDER)$)/,
    set: { COREPACK_ENABLE_DOWNLOAD_PROMPT: '0', npm_config_update_notifier: 'false' },
    // The first makes Electron act as Node. The second makes Node's test commandFor report to a parent that is not there.
    unset: ['ELECTRON_RUN_AS_NODE', 'NODE_TEST_CONTEXT'],
    // pnpm must not change the shared installation to suit the copy.
    inCopy: () => ({ npm_config_verify_deps_before_run: 'false', pnpm_config_verify_deps_before_run: 'false' }),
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
      /Failed to fetch (?:font )?`[^`]+`(?: from (Google Fonts))?/,
    ],
    runtime: [
      /(?:error|ERR!) (?:code )?EBADENGINE|ERR_PNPM_UNSUPPORTED_ENGINE|The engine "node" is incompatible|NODE_MODULE_VERSION|requires (?:at least )?Node(?:\.js)? (?:version )?[v>=^ ]*\d|Node\.js version ["'^>= v]*\d[^\n]{0,60} is required/i,
    ],
  },
  weakenings: {
    suppression:
      /@ts-(?:ignore|expect-error|nocheck)|\b(?:es|ox|style)lint-disable|\bbiome-ignore|\bprettier-ignore|\bdeno-lint-ignore|\b(?:istanbul|c8|v8) ignore/g,
    skip: /\b(?:it|test|describe|suite|context)(?:\.\w+)?\.(?:skip|only|todo|skipIf|fails|failing|fixme)\b|\b(?:xit|xtest|xdescribe|fdescribe)(?=\()|\b(?:skip|todo):\s*true\b|\b(?:t|ctx|this)\.skip(?=\()/g,
    testCase: /^\s*(?:x?it|x?test)(?:\.\w+)*\s*[(`]/,
    testFile: /(^|\/)tests?\/[^/]*\.m?[jt]sx?$/,
    settingsFile:
      /^((ts|js)config[\w.-]*\.json|\.?(eslint|oxlint|prettier|stylelint|mocha)(rc[\w.]*|ignore)|(eslint|oxlint|prettier|stylelint|vitest|jest|playwright)\.(config|workspace)\.\w+|biome\.jsonc?|turbo\.jsonc?)$/,
    manifestSettings: {
      file: 'package.json',
      read(text) {
        const manifest: Record<string, unknown> = { ...parseManifest(text) };
        return Object.fromEntries(settingsKeys.map((key) => [key, JSON.stringify(manifest[key])]));
      },
    },
    scripts: {
      file: 'package.json',
      read: (text) => parseManifest(text)?.scripts ?? {},
      isCalledBy: (name, word) =>
        [word, `pre${word}`, `post${word}`].some(
          (called) => called === name || (called.endsWith(':*') && name.startsWith(called.slice(0, -1))),
        ),
    },
    interpreters: ['node', 'tsx', 'bun'],
  },
  detection: { rootFiles: ['package.json'], load: () => import('./detect.ts') },
  packages: () => import('./packages.ts'),
  scripts: () => import('./scripts.ts'),
  advice: () => import('./advice.ts'),
};
