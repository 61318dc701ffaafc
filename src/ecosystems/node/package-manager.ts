import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { LOCKS } from 'package-manager-detector/constants';
import { detect } from 'package-manager-detector/detect';
import { readManifest } from './manifest.ts';

const packageManagers = ['pnpm', 'yarn', 'bun', 'npm'] as const;
export type PackageManager = (typeof packageManagers)[number];

export const isPackageManager = (name: string | undefined): name is PackageManager =>
  packageManagers.some((each) => each === name);

/** The one that package.json names, else the one whose lockfile is there, else npm. Among several or none, CI's counts. */
export async function packageManagerOf(root: string, automation = ''): Promise<PackageManager> {
  const named = await detect({
    cwd: root,
    stopDir: root,
    strategies: ['packageManager-field', 'devEngines-field'],
    packageJsonParser: () => ({ ...readManifest(root) }),
  });
  if (isPackageManager(named?.name)) return named.name;
  // The library's own search would stop at the lockfile of a tool that runs no checks here, such as deno.lock.
  const locked = Object.entries(LOCKS).flatMap(([file, name]) => (existsSync(join(root, file)) ? name : []));
  const possible = packageManagers.filter((name) => locked.length === 0 || locked.includes(name));
  // `npm install -g pnpm` does not install the project.
  const installs = automation.matchAll(/\b(\w+) (?:ci|i|install)(?: --(?!global)\S+)*["']? *$/gm);
  const used = [...installs].flatMap(([, program]) => possible.filter((name) => name === program));
  // Another one may install only for a release. A later install is more likely that of a folder below.
  const runsChecks = (name: string): boolean =>
    new RegExp(`\\b${name} (?:run )?(?:lint|test|type|check)`).test(automation);
  return used.find(runsChecks) ?? used[0] ?? (locked.length > 0 ? possible[0] : undefined) ?? 'npm';
}
