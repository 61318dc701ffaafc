import type { SystemView } from './effect.ts';
import { limits } from './limits.ts';
import { childOf } from './paths.ts';
import { isKnown, ONE, plain, SET, STAR } from './value.ts';

export const isGlob = (text: string): boolean => text.includes(STAR) || text.includes(ONE) || text.includes(SET);

/** Whether a part of a path matches (nearly) every name: `*`, `.*`, `.[!.]*`, `..?*`, `?*` or `*.*`. */
export const selectsAll = (part: string): boolean =>
  part.length < 12 && part.includes(STAR) && /^\.{0,2}(\x03[!^]\.\]|[\x01\x02])+$|^\x01\.\x01$/.test(part);

function inSet(set: string, char: string): boolean {
  const negated = set[0] === '!' || set[0] === '^';
  let found = false;
  for (let index = negated ? 1 : 0; index < set.length; index++) {
    const from = set.charAt(index);
    if (set[index + 1] === '-' && index + 2 < set.length) index += 2;
    found ||= char >= from && char <= set.charAt(index);
  }
  return found !== negated;
}

/** Matched by hand: as a regular expression, a glob with many stars takes exponential time. */
export function matchesGlob(glob: string, text: string): boolean {
  let [at, index, starAt, starIndex] = [0, 0, -1, 0];
  while (index < text.length) {
    const close = glob[at] === SET ? glob.indexOf(']', at + 2) : -1;
    if (glob[at] === STAR) [starAt, starIndex] = [at++, index];
    else if (close > 0 && inSet(glob.slice(at + 1, close), text.charAt(index))) [at, index] = [close + 1, index + 1];
    else if (glob[at] === ONE || glob[at] === text[index]) [at, index] = [at + 1, index + 1];
    else if (starAt < 0) return false;
    else [at, index] = [starAt + 1, ++starIndex];
  }
  while (glob[at] === STAR) at++;
  return at === glob.length;
}

/** The paths that an absolute glob selects; like the shell, the glob itself if there are none. */
export function expandGlob(glob: string, system: SystemView, spend: (work: number) => void): string[] {
  if (!isKnown(glob)) return [plain(glob)];
  let found = ['/'];
  for (const part of glob.split('/').filter(Boolean)) {
    const next: string[] = [];
    for (const folder of found) {
      if (next.length >= limits.globMatches) break;
      if (!isGlob(part)) {
        next.push(childOf(folder, part));
        continue;
      }
      const entries = system.entries(folder);
      spend(100 + entries.length);
      for (const name of entries)
        if ((name[0] !== '.' || part[0] === '.') && matchesGlob(part, name)) next.push(childOf(folder, name));
    }
    found = next.slice(0, limits.globMatches);
  }
  return found.length > 0 ? found : [plain(glob)];
}
