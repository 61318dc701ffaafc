/** What npm, pnpm, Yarn and Bun install. */
import { type Dirent, existsSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { shortHash } from '../../platform/hash.ts';
import type { InstalledState } from '../ecosystem.ts';
import { entriesIn, stampsOf } from '../folder-listing.ts';

/** Each package manager but Bun rewrites one of these files in node_modules when it installs. */
const installRecords = ['.package-lock.json', '.modules.yaml', '.pnpm/lock.yaml', '.yarn-integrity', '.yarn-state.yml'];

const isVisible = ({ name }: Dirent): boolean => !name.startsWith('.');
const visibleIn = (folder: string): Dirent[] => entriesIn(folder).filter(isVisible);

/** A link counts by its name alone: it leads to a workspace package, which is in the tree, or into a package store. */
function packageStamps(folder: string, entries: Dirent[]): string[] {
  return entries.flatMap((entry) => {
    const { name } = entry;
    if (name.startsWith('@')) return packageStamps(join(folder, name), visibleIn(join(folder, name)));
    return entry.isSymbolicLink() ? name : [name, ...stampsOf(folder, [`${name}/package.json`])];
  });
}

/** Prisma generates its client beside its own package. It goes by content, since checks often generate it anew. */
function generatedClient(modules: string): string[] {
  const client = join(modules, '@prisma', 'client');
  const homes = existsSync(client) ? [modules, join(realpathSync.native(client), '..', '..')] : [modules];
  const file = homes
    .flatMap((home) => ['schema.prisma', 'index.d.ts'].map((name) => join(home, '.prisma', 'client', name)))
    .find((path) => existsSync(path));
  return file ? [shortHash(readFileSync(file, 'latin1'))] : [];
}

/** Asks only for what the listing shows to be there, since a workspace has one such folder for each package. */
function modulesFingerprint(modules: string): string[] {
  const entries = entriesIn(modules);
  const present = (paths: string[]): string[] =>
    paths.filter((path) => entries.some(({ name }) => path === name || path.startsWith(`${name}/`)));
  const packages = entries.filter(isVisible);
  const records = stampsOf(modules, present(installRecords));
  const programs = present(['.bin', '.bun']).flatMap((folder) => visibleIn(join(modules, folder)));
  return [
    ...records,
    ...generatedClient(modules),
    ...(records.length > 0 ? packages.map(({ name }) => name) : packageStamps(modules, packages)),
    ...programs.map(({ name }) => name),
  ];
}

export const installed: InstalledState = {
  fingerprint: (folder, names) => [
    ...(names.has('node_modules') ? modulesFingerprint(join(folder, 'node_modules')) : []),
    ...(names.has('.pnp.cjs') ? stampsOf(folder, ['.pnp.cjs']) : []),
  ],
  folders: ['node_modules', '.yarn'],
  caches: [
    '.cache',
    '.tmp',
    '.vite',
    '.vite-temp',
    '.vitest',
    '.*vitest-cache',
    '.turbo',
    '*.tsbuildinfo',
    '.pnpm-workspace-state*',
  ],
  generated: [/(?:^|\/)node_modules\/\.(?!(?:bin|pnpm|bun|store)\/)[^/]+\//],
  // pnpm's launchers name the working tree in NODE_PATH.
  holdsOwnPath: [/(?:^|\/)node_modules\/\.bin\/[^/]+$/],
};
