import type { Target, World } from './effect.ts';
import { baseName, parentOf, resolvePath } from './paths.ts';
import { expandGlob, isGlob, selectsAll } from './shells/bash/glob.ts';
import { DEEP, plain } from './value.ts';

export interface Reach {
  /** The program descends into folders. */
  tree?: boolean;
  /** The program acts on a link itself, as `rm` does, unless the path ends in a slash. */
  keepsLink?: boolean;
}

/** What one argument selects when it is used as a path. */
export function targetsOf(
  text: string,
  cwd: string,
  world: World,
  { tree, keepsLink }: Reach = {},
  spend: (work: number) => void = () => {},
): Target[] {
  if (text === '') return [];
  const target = (path: string, extent: Target['extent'], follow: boolean, swept?: boolean): Target => {
    spend(30 + (Math.min(path.length + cwd.length, 4096) >> 2));
    const named = resolvePath(path, cwd);
    return { path: resolvePath(path, cwd, world.linkTarget, follow), named, extent, ...(swept && { swept }) };
  };
  const extent = tree ? 'tree' : 'one';
  if (!isGlob(text) && !text.includes(DEEP)) return [target(text, extent, !keepsLink)];

  const glob = resolvePath(text, cwd);
  const last = baseName(glob);
  if (last === DEEP)
    return expandGlob(parentOf(glob), world, spend).map((folder) => target(folder, 'tree', !keepsLink, true));
  const all = selectsAll(last);
  const follow = !keepsLink || text.endsWith('/');
  const matches = expandGlob(glob, world, spend).map((path) => target(path, extent, follow, all));
  if (!all) return matches;
  let folder = parentOf(glob);
  while (selectsAll(baseName(folder))) folder = parentOf(folder);
  return [target(plain(folder), 'entries', true), ...matches];
}
