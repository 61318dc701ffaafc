import { realpathSync } from 'node:fs';
import { dirname, isAbsolute, posix, relative, sep } from 'node:path';

export const withSlashes = (path: string): string => path.split(sep).join('/');

/** An absolute path as seen from a folder, with forward slashes; undefined when it lies outside. */
export function pathInside(folder: string, path: string): string | undefined {
  const name = withSlashes(relative(folder, path));
  return name === '..' || name.startsWith('../') || isAbsolute(name) ? undefined : name;
}

/** The same for the place that the path really leads to, through any links. Throws when nothing is there. */
export const realPathInside = (folder: string, path: string): string | undefined =>
  pathInside(folder, realpathSync.native(path));

/** A folder counts as inside itself. */
export const isInside = (folder: string, path: string): boolean => pathInside(folder, path) !== undefined;

/** The folder itself, then each of its parents. */
export function foldersAbove(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...foldersAbove(dirname(folder))];
}

const isWindowsPath = (path: string): boolean => /^([a-z]:|\\)[\\/]/i.test(path);

/**
 * Finds a folder's path in a text, and then `after`. Tools on Windows print either slash, doubled in JSON, and either
 * case. A file URL escapes spaces and accents, and tsc and Python write an accent as `\u00E9`.
 */
function folderPattern(folder: string, after: string, before = ''): RegExp {
  const onWindows = isWindowsPath(folder);
  const literal = (text: string): string => text.replace(/\W/g, '\\$&');
  const inCodes = (name: string, spell: (code: string) => string): string =>
    name.replace(/[^\0-~]/g, (char) => `\\u${spell(char.charCodeAt(0).toString(16).padStart(4, '0'))}`);
  const names = folder.split(onWindows ? /[\\/]/ : '/').map((name) => {
    const spellings = [name, encodeURI(name), inCodes(name, String), inCodes(name, (code) => code.toUpperCase())];
    return `(?:${[...new Set(spellings)].map(literal).join('|')})`;
  });
  return new RegExp(before + names.join(onWindows ? '[\\\\/]{1,2}' : '/') + after, onWindows ? 'gi' : 'g');
}

/** Makes the paths in a text relative to a folder. */
export const withoutFolder = (text: string, folder: string): string =>
  text.replace(folderPattern(folder, isWindowsPath(folder) ? '([\\\\/]{1,2})?' : '(/)?'), (_, slash) =>
    slash ? '' : '.',
  );

/** Makes the paths in a text lead into another folder, each spelled as it was. */
export function withOtherFolder(text: string, from: string, to: string): string {
  const pattern = folderPattern(from, `(?=[\\\\/:;,)"'\`\\s]|$)`, '(?<![\\w.-])');
  return text.replace(pattern, (found, offset: number) => {
    if (/file:\/*$/.test(text.slice(Math.max(0, offset - 8), offset)))
      return encodeURI(isWindowsPath(to) ? to.replaceAll('\\', '/') : to);
    const slash = isWindowsPath(to) && found.match(/[\\/]+/g)?.at(-1);
    return slash ? to.replaceAll('\\', slash) : to;
  });
}

/** The folders around these relative paths, with `.` among them. */
export function foldersOf(paths: Iterable<string>): Set<string> {
  const folders = new Set<string>();
  for (const path of paths)
    for (let dir = posix.dirname(path); !folders.has(dir); dir = posix.dirname(dir)) folders.add(dir);
  return folders;
}
