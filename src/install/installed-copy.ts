/** The .turngate folder: the launcher, and perhaps a vendored copy of the program beside it. */
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import gt from 'semver/functions/gt.js';
import valid from 'semver/functions/valid.js';
import { readManifest } from '../ecosystems/node/manifest.ts';
import { type InstallTarget, valueAt } from '../hosts/installers/installer.ts';
import { foldersAbove } from '../platform/paths.ts';
import { findRepository, foldersUpToTop, placeInRepository } from '../platform/repository.ts';
import { bytesOf } from './file-changes.ts';
import { launcherFile } from './hook-entries.ts';
import { launcherText } from './launcher.ts';

/** Vendored names, and those in the package. None ends in .js or .json, so that a project's tools pass over them. */
const programFiles = {
  'hook.code': 'hook.code',
  'cli.code': 'cli.code',
  'turngate.code': 'turngate.cjs',
  'config.schema': 'schema.json',
  'NOTICES.txt': 'NOTICES.txt',
};

export const copyFileNames = [...Object.keys(programFiles), 'VERSION', '.gitattributes', 'tsconfig.json', 'hook.cjs'];

const attributes = '* -text\n*.code -diff linguist-generated\nconfig.schema linguist-generated\n';
/** Type-aware ESLint fails on a file that no tsconfig covers, and no comment can switch that off. */
const tsconfig =
  '// prettier-ignore\n// biome-ignore format: written by `turngate install`\n{ "compilerOptions": { "allowJs": true, "strict": true, "noEmit": true } }\n';

export const copyFolder = (target: InstallTarget): string => dirname(launcherFile(target));

/** What the folder should hold, by name. */
export function wantedCopy(target: InstallTarget, vendor: boolean): Map<string, Buffer> {
  const files = new Map<string, Buffer>();
  if (vendor) {
    const fromVendored = existsSync(join(__dirname, 'turngate.code'));
    for (const [name, packaged] of Object.entries(programFiles))
      files.set(name, readFileSync(join(__dirname, fromVendored ? name : packaged)));
    files.set('VERSION', Buffer.from(`${TURNGATE_VERSION}\n`));
  }
  if (target.scope === 'project') {
    files.set('.gitattributes', Buffer.from(attributes));
    // An existing one is kept, since the project's formatter may have changed it.
    if (projectFolders(target.root).some((folder) => existsSync(join(folder, 'tsconfig.json'))))
      files.set('tsconfig.json', bytesOf(join(copyFolder(target), 'tsconfig.json')) ?? Buffer.from(tsconfig));
  }
  return files.set('hook.cjs', Buffer.from(launcherText()));
}

/** The project's root and the folders above it in its repository. */
function projectFolders(root: string): string[] {
  return placeInRepository(root) ? foldersUpToTop(root) : [root];
}

const packageFolder = 'node_modules/turngate';

const packageAbove = (root: string): string | undefined =>
  foldersAbove(root)
    .map((folder) => join(folder, packageFolder))
    .find((folder) => existsSync(join(folder, 'dist', 'turngate.cjs')));

function dependsOnTurngate(folder: string): boolean {
  const { dependencies, devDependencies, optionalDependencies } = readManifest(folder) ?? {};
  return [dependencies, devDependencies, optionalDependencies].some((versions) => versions?.turngate);
}

/** An existing copy is kept. Yarn's Plug'n'Play keeps packages in archives, which plain Node cannot start. */
export function vendorsByDefault(target: InstallTarget): boolean {
  if (target.scope === 'user' || existsSync(join(copyFolder(target), 'turngate.code'))) return true;
  const folders = projectFolders(target.root);
  return !folders.some(dependsOnTurngate) || folders.some((folder) => existsSync(join(folder, '.pnp.cjs')));
}

/** The `$schema` for a project's config. */
export function schemaPath(root: string, vendor = vendorsByDefault({ scope: 'project', root })): string {
  if (vendor) return './.turngate/config.schema';
  const folder = packageAbove(root) ?? join(projectFolders(root).find(dependsOnTurngate) ?? root, packageFolder);
  const path = relative(root, join(folder, 'dist', 'schema.json')).replaceAll('\\', '/');
  return path.startsWith('.') ? path : `./${path}`;
}

export interface InstalledCopy {
  source: 'vendored' | 'package' | 'none';
  version?: string;
  hasLauncher: boolean;
  /** It is of a later release than the running program, which then cannot judge it. */
  newer: boolean;
  /** The files that are missing, or differ from the running program's. */
  stale: string[];
}

function packageFor(root: string): string | undefined {
  const repository = findRepository(root);
  const inMain = repository && join(dirname(repository.commonDir), relative(repository.top, root));
  return packageAbove(root) ?? (inMain && packageAbove(inMain));
}

/** What the launcher would start. */
export function installedCopy(target: InstallTarget): InstalledCopy {
  const folder = copyFolder(target);
  const vendored = existsSync(join(folder, 'turngate.code'));
  const packaged = vendored || target.scope === 'user' ? undefined : packageFor(target.root);
  const stated = vendored ? bytesOf(join(folder, 'VERSION')) : packaged && valueAt(readManifest(packaged), 'version');
  const version = valid(String(stated).trim()) ?? undefined;
  const newer = version !== undefined && gt(version, TURNGATE_VERSION);
  const stale = [...wantedCopy(target, vendored)]
    .filter(([name, content]) => !newer && /\.(code|cjs)$/.test(name) && !bytesOf(join(folder, name))?.equals(content))
    .map(([name]) => name);
  const source = vendored ? 'vendored' : packaged ? 'package' : 'none';
  return { source, version, hasLauncher: existsSync(launcherFile(target)), newer, stale };
}
