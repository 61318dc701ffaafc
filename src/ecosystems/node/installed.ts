/** What npm, pnpm, Yarn and Bun install. */
import type { Dirent } from 'node:fs';
import { join } from 'node:path';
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
    ...(records.length > 0 ? packages.map(({ name }) => name) : packageStamps(modules, packages)),
    ...programs.map(({ name }) => name),
  ];
}

export const installed: InstalledState = {
  fingerprint: (folder, names) => [
    ...(names.has('node_modules') ? modulesFingerprint(join(folder, 'node_modules')) : []),
    ...(names.has('.pnp.cjs') ? stampsOf(folder, ['.pnp.cjs']) : []),
  ],
  mirrored: ['node_modules', '.yarn/cache', '.yarn/unplugged'],
  copied: ['.pnp.cjs', '.pnp.loader.mjs', '.pnp.data.json', '.yarn/install-state.gz'],
  caches: ['.cache', '.tmp', '.vite', '.vite-temp', '.vitest', '.turbo', '*.tsbuildinfo'],
  packageStores: ['.pnpm', '.bun', '.store', '.yarn'],
  shimFolders: ['.bin'],
};
