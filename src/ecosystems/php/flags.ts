/** The flags that a PHP tool needs as a check, whichever source its command came from. */
import { posix } from 'node:path';
import type { ProjectFiles } from '../project-files.ts';
import type { Command } from '../scripts.ts';
import { parseManifest } from './manifest.ts';
import { otherSettingsOf } from './suites.ts';
import { phpunitFiles } from './test-database.ts';

/** A cache that git sees would count as a change at every stop. */
const isSeenByGit = (path: string, files: ProjectFiles): boolean =>
  !/^(?:\/|\.\.)/.test(path) && files.ignored([path])?.length === 0;

/** PHPUnit keeps its results from version 8 on, and knows no flag against it before. */
function cachesResults(files: ProjectFiles): boolean {
  const locked = /"name": *"phpunit\/phpunit",\s*"version": *"(.*?)"/.exec(files.read('composer.lock'))?.[1];
  const asked = parseManifest(files.read('composer.json'))?.['require-dev']?.['phpunit/phpunit'];
  const majors = String(locked ?? asked).match(/(?<![.\d])\d+/g);
  return !majors || majors.some((major) => Number(major) >= 8);
}

function resultCacheOf(words: string[], files: ProjectFiles): string | undefined {
  const settings = otherSettingsOf(words) ?? files.find(...phpunitFiles) ?? '';
  const attribute = (name: string): string | undefined =>
    new RegExp(`\\b${name}=["'](.*?)["']`).exec(files.read(settings))?.[1];
  if (attribute('cacheResult') === 'false' || !cachesResults(files)) return undefined;
  const folder = attribute('cacheDirectory');
  const path = folder ? `${folder}/test-results` : (attribute('cacheResultFile') ?? '.phpunit.result.cache');
  return posix.isAbsolute(path) ? undefined : posix.join(posix.dirname(settings), path);
}

function flagFor(words: string[], files: ProjectFiles): string | undefined {
  const has = (flag: RegExp): boolean => words.some((word) => flag.test(word));
  // Its table cuts long paths short, in a way that depends on where the project lies.
  if (words[0] === 'phpcs') return has(/^--report(?!-width)/) ? undefined : '--report=emacs';
  if (has(/^--[\w-]*cache/)) return undefined;
  if (words[0] === 'phpunit') {
    const cache = resultCacheOf(words, files);
    return cache && isSeenByGit(cache, files) ? '--do-not-cache-result' : undefined;
  }
  const hasUsualCache =
    words[0] === 'php-cs-fixer' &&
    !has(/^--config/) &&
    !/set(?:CacheFile|UsingCache)/.test(files.read('.php-cs-fixer.php', '.php-cs-fixer.dist.php'));
  return hasUsualCache && isSeenByGit('.php-cs-fixer.cache', files) ? '--using-cache=no' : undefined;
}

/** Only a tool that is started by itself, or as all of a Composer script, can be given a flag. */
export function withFlags(text: string, [command, ...others]: Command[], files: ProjectFiles): string {
  if (!command || others.length > 0 || /[|&;<>#]/.test(text)) return text;
  // The settings may ask for a report, for which a developer's PHP often lacks the extension.
  const skipsCoverage =
    /^(?:phpunit|pest)$/.test(command.words[0] ?? '') &&
    !command.words.some((word) => /^--(?:no-)?coverage/.test(word)) &&
    /^[^#\n]* --no-coverage\b/m.test(files.automation());
  const flag = [flagFor(command.words, files), skipsCoverage && '--no-coverage'].filter(Boolean).join(' ');
  if (!flag || command.words.includes('--')) return text;
  const script = /^(?:\w+=\S* )*composer (?:run(?:-script)? )?([\w:-]+)( -- .*)?$/.exec(text);
  if (script) return `${text}${script[2] ? '' : ' --'} ${flag}`;
  const startsTool = new RegExp(`^(?:\\w+=\\S* )*(?:php (?:-d ?\\S+ )*)?(?:\\S*/)?${command.words[0]}(?: |$)`);
  return startsTool.test(text.replace(/^env(?: -u \w+)* /, '')) ? `${text} ${flag}` : text;
}
