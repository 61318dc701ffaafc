/** Whether `composer install` brings the tool that a command starts. */
import { posix } from 'node:path';
import type { HazardInSettings } from '../choosing/catalog.ts';
import type { ProjectFiles } from '../project-files.ts';
import { packagesOf, parseManifest } from './manifest.ts';

/** The programs whose packages have another name. */
const packageOf: Record<string, RegExp> = {
  phpcs: /codesniffer|coding-standard|wpcs/,
  phpstan: /phpstan(?!\/phpdoc)|larastan/,
  phpunit: /phpunit|testbench|pestphp/,
  ecs: /coding-standard/,
};

/** Whether a program lies in the folder that the project has chosen for Composer's. */
export const isInBinFolder = (path: string, files: ProjectFiles): boolean =>
  posix.dirname(posix.normalize(path)) ===
  posix.join(parseManifest(files.read('composer.json'))?.config?.['bin-dir'] ?? 'vendor/bin', '.');

export const missingTool: HazardInSettings = ({ path, launcher = '', words: [first = '', verb] }, files) => {
  const isBare = path === first;
  const program = first === 'composer' && verb === 'normalize' ? 'composer-normalize' : first;
  const home = isBare || isInBinFolder(path, files) ? '.' : /^(.*?)vendor\/bin\//.exec(path)?.[1];
  if (home === undefined || /^(?:php|composer)$/.test(program) || launcher.includes('.phar')) return undefined;
  if (files.find(isBare ? `vendor/bin/${program}` : path) || (isBare && files.hasProgram(program))) return undefined;

  // A plugin for Composer keeps each tool in a project of its own, and links its programs.
  const folders = [home, ...files.list('vendor-bin').map((name) => `vendor-bin/${name}`)];
  const read = (name: string): string[] => folders.map((folder) => files.read(posix.join(folder, name)));
  const packages = read('composer.json').map(parseManifest).flatMap(packagesOf);
  const lock = read('composer.lock').join('');
  const isDeclared = packages.some((name) => packageOf[program]?.test(name) ?? name.includes(program));
  if (isDeclared || lock.includes(`/${program}"`) || lock.includes(`"${program}"`)) return undefined;
  // Without a lock file, any package may bring it along, unless CI has to add it.
  const additions = files.automation().match(/(?:composer (?:global )?require|\btools:) .*/g) ?? [];
  const isMissing = lock.includes('"packages"') || additions.some((line) => line.includes(program));
  return isMissing ? { why: `needs ${program}, which composer.json does not install` } : undefined;
};
