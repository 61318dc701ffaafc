/** Quick tests of names and changed lines, which spare an ordinary turn the reading of whole files. */
import { posix } from 'node:path';
import { isToolSettings } from '../../ecosystems/index.ts';
import { fileNameTest } from '../../ecosystems/registry.ts';
import type { WeakeningSigns } from '../../ecosystems/weakenings.ts';
import type { ChangedFile } from './diff.ts';

export const isOwnConfig = (path: string): boolean => /^turngate\.jsonc?$/.test(posix.basename(path));

/** Words with which added lines alone can keep existing assertions from running or from failing. */
const disarming = /\b(?:return|try|rescue|false|False|skip|only|todo)\b|\/\*|"""|'''|=begin/;

export function mayWeakenTests(file: ChangedFile): boolean {
  const { language } = file;
  if (!language || !(file.mayHoldTests('before') || file.mayHoldTests('after'))) return false;
  if (file.kind === 'renamed' && !file.mayHoldTests('after')) return true;
  const has = (lines: string[], ...patterns: (RegExp | undefined)[]): boolean =>
    lines.some((line) => patterns.some((pattern) => pattern?.test(line)));
  const [added, removed] = [file.lines('added'), file.lines('removed')];
  if (has(added, language.skip, language.focus, disarming)) return true;
  return file.isTestFile('before') ? removed.length > 0 : has(removed, language.testCase, language.assertion);
}

export const scriptsOf = (path: string, signs: WeakeningSigns[]): WeakeningSigns['scripts'] =>
  signs.find(({ scripts }) => scripts && fileNameTest(() => scripts.files)(path))?.scripts;

export const holdsScripts = (file: ChangedFile, signs: WeakeningSigns[]): boolean =>
  !file.isForeign && file.kind !== 'added' && scriptsOf(file.oldPath, signs) !== undefined;

export function holdsSettings(file: ChangedFile, signs: WeakeningSigns[]): boolean {
  if (file.isForeign) return false;
  if (isOwnConfig(file.oldPath) || isToolSettings(file.oldPath)) return true;
  return signs.some(
    ({ manifestSettings: manifest }) =>
      manifest?.file === posix.basename(file.path) &&
      JSON.stringify(manifest.read(file.text('before'))) !== JSON.stringify(manifest.read(file.text('after'))),
  );
}
