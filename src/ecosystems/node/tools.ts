import { parse } from 'jsonc-parser';
import type { Formatter } from '../detection.ts';
import type { ProjectFiles } from '../project-files.ts';
import { declaredVersions, type Manifest } from './manifest.ts';
import type { PackageCommands } from './package-commands.ts';
import type { CheckRole } from './roles.ts';

const SCRIPT_EXTENSIONS = ['js', 'jsx', 'mjs', 'cjs', 'ts', 'tsx', 'mts', 'cts', 'json', 'jsonc', 'css'];

const dependsOn = (manifest: Manifest, name: string) => name in declaredVersions(manifest);
const hasSettings = (files: ProjectFiles, pattern: RegExp) => files.list('.').some((name) => pattern.test(name));
const usesBiome = (files: ProjectFiles, manifest: Manifest) =>
  dependsOn(manifest, '@biomejs/biome') && hasSettings(files, /^\.?biome\.jsonc?$/);

/** The command for a tool that the project has installed and configured, but has no script for. */
export function toolCommand(role: CheckRole, files: ProjectFiles, manifest: Manifest): string | undefined {
  if (role.name === 'lint') {
    if (usesBiome(files, manifest)) return 'biome lint';
    if (dependsOn(manifest, 'eslint') && hasSettings(files, /^(?:eslint\.config\.|\.eslintrc)/)) return 'eslint .';
    if (dependsOn(manifest, 'oxlint')) return 'oxlint';
  }
  // Project references need `tsc -b`, which writes files; and plain tsc cannot read Vue, Svelte or Astro files.
  const settings = files.read('tsconfig.json');
  const plainTypeScript =
    settings !== '' &&
    !settings.includes('"references"') &&
    !['vue', 'svelte', 'astro'].some((name) => dependsOn(manifest, name));
  return role.name === 'types' && plainTypeScript && dependsOn(manifest, 'typescript') ? 'tsc --noEmit' : undefined;
}

export function formatterOf(
  files: ProjectFiles,
  manifest: Manifest,
  commandFor: PackageCommands,
): Formatter | undefined {
  const formatter = (name: string, command: string, ...more: string[]): Formatter => ({
    name,
    extensions: [...SCRIPT_EXTENSIONS, ...more],
    format: commandFor.program(`${command} {file}`),
  });
  const scripts = Object.values(manifest.scripts ?? {}).join('\n');
  const prettierIsSetUp =
    'prettier' in manifest || hasSettings(files, /^(?:\.prettier|prettier\.config\.)/) || /\bprettier\b/.test(scripts);
  const prettier =
    dependsOn(manifest, 'prettier') && prettierIsSetUp
      ? formatter('Prettier', 'prettier --write --ignore-unknown', 'scss', 'vue', 'html', 'md', 'yml', 'yaml')
      : undefined;

  // Next to Prettier, Biome often only lints.
  const biomeFormats = prettier ? /\bbiome format\b/.test(scripts) && !/\bprettier\b/.test(scripts) : true;
  if (usesBiome(files, manifest) && biomeFormats && !biomeFormatterIsOff(files)) {
    return formatter('Biome', 'biome format --write --no-errors-on-unmatched', 'md', 'yml', 'yaml');
  }
  if (dependsOn(manifest, 'oxfmt'))
    return formatter('oxfmt', 'oxfmt --no-error-on-unmatched-pattern', 'md', 'yml', 'yaml');
  if (dependsOn(manifest, 'dprint')) return formatter('dprint', 'dprint fmt --allow-no-files', 'md', 'yml', 'yaml');
  return prettier;
}

function biomeFormatterIsOff(files: ProjectFiles): boolean {
  return parse(files.read('biome.json') || files.read('biome.jsonc'))?.formatter?.enabled === false;
}
