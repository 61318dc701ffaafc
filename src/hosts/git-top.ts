import { existsSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';

/** The top of the repository that a project lies in, and the project's path from there, which is mostly empty. */
export function placeInRepository(root: string): { top: string; below: string } | undefined {
  for (let top = root; ; top = dirname(top)) {
    if (existsSync(join(top, '.git')))
      return { top, below: top === root ? '' : relative(top, root).replaceAll('\\', '/') };
    if (dirname(top) === top) return undefined;
  }
}
