/** Whether ESLint is set up so that a command can lint with it. */
import { posix } from 'node:path';
import type { HazardInSettings } from '../choosing/catalog.ts';
import { type ProjectFiles, rootOf } from '../project-files.ts';
import { declaredVersions, readManifest } from './manifest.ts';

export const eslintSettings = /^(?:eslint\.config\.|\.eslintrc)/;

/** As at the root of an Nx workspace, whose projects each take their own files back in. */
export const ignoresEverything = (files: ProjectFiles): boolean =>
  /"ignorePatterns":\s*\[\s*"\*\*(?:\/\*)?"\s*\]/.test(files.read('.eslintrc.json', '.eslintrc'));

/** In the folder or above it. */
function hasSettings(files: ProjectFiles, names: RegExp, inManifest: RegExp): boolean {
  const depth = files.folder === '.' ? 0 : files.folder.split('/').length;
  return Array.from({ length: depth + 1 }, (_, up) => `${'../'.repeat(up)}.`).some(
    (folder) =>
      files.list(folder).some((name) => names.test(name)) || inManifest.test(files.read(`${folder}/package.json`)),
  );
}

/** The `lint` commands of Next.js, Expo and Angular are fronts for ESLint. */
export const lintsThroughFramework: HazardInSettings = ({ words: [program = '', subcommand] }, files) => {
  if (subcommand !== 'lint' || !/^(?:next|expo|ng)$/.test(program)) return undefined;
  if (program === 'ng')
    return files.find('angular.json') && !/"lint"\s*:/.test(files.read('angular.json'))
      ? { why: 'has no lint target in angular.json' }
      : undefined;
  const major = Number(/^[~^]?(\d+)/.exec(declaredVersions(readManifest(files.root)).next ?? '')?.[1]);
  if (program === 'next' && major >= 16) return { why: 'no longer exists since Next.js 16' };
  // Before version 15, Next.js does not see eslint.config.js.
  const names = program === 'next' && major < 15 ? /^\.eslintrc/ : eslintSettings;
  return hasSettings(files, names, /"eslintConfig":/) ? undefined : { why: 'would install and set up ESLint first' };
};

const bringsOwnRules = /^(?:-c|--(?:config|no-eslintrc|no-config-lookup|rule))(?:=|$)/;

/** A package below the root may get its `lint` script from a template, without the settings. Those above the project cannot be seen. */
export const lacksEslintSettings: HazardInSettings = ({ words }, files) => {
  if (words[0] !== 'eslint' || files.folder === '.' || words.some((word) => bringsOwnRules.test(word)))
    return undefined;
  const mayHaveAny =
    !('eslint' in declaredVersions(readManifest(files.root))) ||
    rootOf(files).prefix ||
    hasSettings(files, eslintSettings, /"eslintConfig":/) ||
    files.paths().some((path) => eslintSettings.test(posix.basename(path)));
  return mayHaveAny ? undefined : { why: 'has no settings for ESLint' };
};
