import type { SystemView, Target } from './effect.ts';
import { expandGlob, isGlob, selectsAll } from './glob.ts';
import { baseName, parentOf, resolvePath } from './paths.ts';
import { DEEP, plain } from './value.ts';

export interface PathUse {
  /** The program descends into folders. */
  tree?: boolean;
  /** The program acts on a link itself, as `rm` does, unless the path ends in a slash. */
  keepsLink?: boolean;
}

/** What one argument selects when it is used as a path. */
export function targetsOf(
  text: string,
  cwd: string,
  system: SystemView,
  { tree, keepsLink }: PathUse = {},
  spend: (work: number) => void = () => {},
): Target[] {
  if (text === '') return [];
  const target = (path: string, extent: Target['extent'], follow: boolean, byWildcard?: boolean): Target => {
    spend(30 + (Math.min(path.length + cwd.length, 4096) >> 2));
    const spelled = system.spelled ?? String;
    return {
      path: spelled(resolvePath(path, cwd, system.linkTarget, follow)),
      named: spelled(resolvePath(path, cwd)),
      extent,
      ...(byWildcard && { byWildcard }),
    };
  };
  const extent = tree ? 'tree' : 'one';
  if (!isGlob(text) && !text.includes(DEEP)) return [target(text, extent, !keepsLink)];

  const glob = resolvePath(text, cwd);
  const last = baseName(glob);
  if (last === DEEP)
    return expandGlob(parentOf(glob), system, spend).map((folder) => target(folder, 'tree', !keepsLink, true));
  const all = selectsAll(last);
  const follow = !keepsLink || text.endsWith('/');
  const matches = expandGlob(glob, system, spend).map((path) => target(path, extent, follow, all));
  if (!all) return matches;
  let folder = parentOf(glob);
  while (selectsAll(baseName(folder))) folder = parentOf(folder);
  return [target(plain(folder), 'entries', true), ...matches];
}
