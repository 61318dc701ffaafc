import { realpathSync } from 'node:fs';
import { dirname, isAbsolute, relative, sep } from 'node:path';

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

/** Makes the paths in a text relative to a folder. On Windows, tools print either slash and either case of the drive. */
export function withoutFolder(text: string, folder: string): string {
  if (!/^([a-z]:|\\)\\/i.test(folder)) return text.replaceAll(`${folder}/`, '').replaceAll(folder, '.');
  const names = folder.split(/\\+/).map((name) => name.replace(/\W/g, '\\$&'));
  return text.replace(new RegExp(`${names.join('[\\\\/]{1,2}')}([\\\\/]{1,2})?`, 'gi'), (_, slash) =>
    slash ? '' : '.',
  );
}
