import { realpathSync } from 'node:fs';
import { isAbsolute, relative, sep } from 'node:path';

/** An absolute path as the project names it, with forward slashes; undefined when it lies outside. */
export function withinProject(root: string, path: string): string | undefined {
  const name = relative(root, path).split(sep).join('/');
  return name === '..' || name.startsWith('../') || isAbsolute(name) ? undefined : name;
}

/** The same for the place that the path really leads to, through any links. Throws when nothing is there. */
export const reallyWithinProject = (root: string, path: string): string | undefined =>
  withinProject(root, realpathSync.native(path));
