/** The frameworks that generate code, which has to be there and up to date before anything is checked. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import coerce from 'semver/functions/coerce.js';
import gte from 'semver/functions/gte.js';
import type { ProjectFiles } from '../project-files.ts';
import { declaredVersions, parseManifest, readManifest } from './manifest.ts';

export interface Framework {
  /** The package that shows its use. */
  dependency: string;
  generate?: string;
  /** Checks the types of its own kinds of files, if `needs` is installed. Without it, tsc does. */
  types?: { run: string; needs: string; generates?: boolean };
  /** Linters and tests load what it generates, too. */
  isLoadedByAll?: boolean;
  /** Its builds leave the generated files alone. */
  isApartFromBuild?: boolean;
  /** What its plug-in writes among the sources during a build: wherever it is committed, and the usual place of what types need. */
  madeByBuild?: { paths?: RegExp; usual?: string };
  appliesTo?(files: ProjectFiles): boolean;
}

/** A version that cannot be read, as in a catalog that is not installed, counts as old. */
export function hasVersion(files: ProjectFiles, name: string, least: string): boolean {
  const range = declaredVersions(readManifest(files.root))[name];
  let installed: string | undefined;
  try {
    installed = parseManifest(readFileSync(join(files.root, 'node_modules', name, 'package.json'), 'utf8'))?.version;
  } catch {
    installed = range === 'latest' || range === 'canary' ? least : range;
  }
  return gte(coerce(installed) ?? '0.0.0', least);
}

const has = (files: ProjectFiles, pattern: RegExp): boolean => files.paths().some((path) => pattern.test(path));
const isNextApp = (files: ProjectFiles): boolean => has(files, /^(?:next\.config\.|(?:src\/)?(?:app|pages)\/)/);

const routeTree = { paths: /(?:^|\/)routeTree\.gen\.ts$/, usual: 'src/routeTree.gen.ts' };

const svelteKit: Framework = {
  dependency: '@sveltejs/kit',
  generate: 'svelte-kit sync',
  types: { run: 'svelte-check', needs: 'svelte-check' },
};

function syncsOnInstall({ root }: ProjectFiles): boolean {
  const { prepare, postinstall } = readManifest(root)?.scripts ?? {};
  return /\bsync\b/.test(`${prepare} ${postinstall}`);
}

const frameworks: Framework[] = [
  {
    dependency: 'next',
    generate: 'next typegen',
    appliesTo: (files) => isNextApp(files) && hasVersion(files, 'next', '15.5.0'),
  },
  { dependency: 'next', appliesTo: isNextApp },
  {
    dependency: 'nuxt',
    generate: 'nuxt prepare',
    types: { run: 'nuxt typecheck', needs: 'vue-tsc', generates: true },
    isLoadedByAll: true,
    appliesTo: (files) => has(files, /^nuxt\.config\./) && hasVersion(files, 'nuxt', '3.0.0'),
  },
  {
    dependency: '@nuxt/module-builder',
    generate: 'nuxi prepare playground',
    isLoadedByAll: true,
    appliesTo: (files) => files.read('tsconfig.json').includes('playground/.nuxt/'),
  },
  { dependency: '@nuxt/module-builder', generate: 'nuxt-module-build prepare', isLoadedByAll: true },
  // Linters and tests read tsconfig.json, which extends a generated file. Most projects make that as they install.
  { ...svelteKit, isLoadedByAll: true, appliesTo: (files) => !syncsOnInstall(files) },
  svelteKit,
  {
    dependency: 'astro',
    generate: 'astro sync',
    types: { run: 'astro check', needs: '@astrojs/check', generates: true },
    appliesTo: (files) => has(files, /^astro\.config\.|\.astro$/),
  },
  { dependency: '@react-router/dev', generate: 'react-router typegen' },
  {
    dependency: 'prisma',
    generate: 'prisma generate',
    isApartFromBuild: true,
    isLoadedByAll: true,
    appliesTo: (files) => has(files, /^(?:prisma\/.*|schema)\.prisma$|^prisma\.config\./),
  },
  { dependency: 'contentlayer', generate: 'contentlayer build' },
  { dependency: 'contentlayer2', generate: 'contentlayer2 build' },
  {
    dependency: '@laravel/vite-plugin-wayfinder',
    madeByBuild: { usual: 'resources/js/routes/index.ts' },
    isLoadedByAll: true,
  },
  { dependency: '@tanstack/router-plugin', madeByBuild: routeTree },
  { dependency: '@tanstack/react-start', madeByBuild: routeTree },
  {
    dependency: 'unplugin-auto-import',
    madeByBuild: { paths: /(?:^|\/)auto-imports\.d\.ts$/, usual: 'auto-imports.d.ts' },
  },
  { dependency: 'unplugin-vue-router', madeByBuild: { paths: /(?:^|\/)(?:typed-router|route-map)\.d\.ts$/ } },
  { dependency: 'unplugin-vue-components', madeByBuild: { paths: /^(?:src\/(?:\w+\/)?)?components\.d\.ts$/ } },
  { dependency: 'next-pwa', madeByBuild: { paths: /^public\/workbox-\w+\.js$/ } },
  { dependency: 'svelte', types: { run: 'svelte-check', needs: 'svelte-check' } },
  { dependency: 'vue', types: { run: 'vue-tsc --noEmit', needs: 'vue-tsc' } },
];

/** Those of the package in this folder. */
export function frameworksIn(files: ProjectFiles): Framework[] {
  const declared = declaredVersions(readManifest(files.root));
  const used = frameworks.filter(({ dependency, appliesTo }) => dependency in declared && (appliesTo?.(files) ?? true));
  return used.filter((each, at) => used.findIndex(({ dependency }) => dependency === each.dependency) === at);
}

/** The plug-in need not be declared, since a preset may bring it. */
export const isMadeByBuild = (path: string): boolean =>
  frameworks.some(({ madeByBuild }) => madeByBuild?.paths?.test(path));
