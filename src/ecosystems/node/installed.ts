/** What npm, pnpm, Yarn and Bun install. */
import type { Dirent } from 'node:fs';
import { join } from 'node:path';
import type { InstalledState } from '../ecosystem.ts';
import { entriesIn, namesIn, stampsOf } from '../folder-listing.ts';

/** Each package manager but Bun rewrites one of these files in node_modules when it installs. */
const installRecords = ['.package-lock.json', '.modules.yaml', '.pnpm/lock.yaml', '.yarn-integrity', '.yarn-state.yml'];

const visibleIn = (folder: string): Dirent[] => entriesIn(folder).filter(({ name }) => !name.startsWith('.'));

/** A link counts by its name alone: it leads to a workspace package, which is in the tree, or into a package store. */
function packageStamps(folder: string, entries: Dirent[]): string[] {
  return entries.flatMap((entry) => {
    const { name } = entry;
    if (name.startsWith('@')) return packageStamps(join(folder, name), visibleIn(join(folder, name)));
    return entry.isSymbolicLink() ? name : [name, ...stampsOf(folder, [`${name}/package.json`])];
  });
}

function modulesFingerprint(modules: string): string[] {
  const entries = visibleIn(modules);
  const records = stampsOf(modules, installRecords);
  return [
    ...records,
    ...(records.length > 0 ? entries.map(({ name }) => name) : packageStamps(modules, entries)),
    ...['.bin', '.bun'].flatMap((folder) => namesIn(join(modules, folder))).filter((name) => !name.startsWith('.')),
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
