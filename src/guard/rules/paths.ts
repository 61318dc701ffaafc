import type { GuardConfig } from '../../config/config.ts';
import { globMatcher, isNegated } from '../../config/globs.ts';
import type { Effect, EffectOf } from '../../effects/effect.ts';
import { childOf, isWithin } from '../../effects/paths.ts';
import { isKnown } from '../../effects/value.ts';
import type { Breach } from '../guard.ts';
import type { Place } from '../place.ts';

type Access = EffectOf<'read' | 'write' | 'delete' | 'permissions'>;

/** How many entries below a deleted folder are looked at for one that a rule protects. */
const maxEntries = 5000;

function matcherFor(globs: readonly string[], place: Place): (path: string) => boolean {
  const isAbsolute = (glob: string): boolean => /^!?(\/|~\/)/.test(glob);
  const matcher = (list: string[]): ((path: string) => boolean) =>
    list.some((glob) => !isNegated(glob)) || list.length === globs.length ? globMatcher(list) : () => false;
  const inside = matcher(globs.filter((glob) => !isAbsolute(glob)));
  const outside = matcher(globs.filter(isAbsolute).map((glob) => glob.replace(/^(!?)~/, (_, not) => not + place.home)));
  return (path) =>
    (path !== place.root && isWithin(path, place.root) && inside(path.slice(childOf(place.root, '').length))) ||
    (path[0] === '/' && outside(path));
}

/** Deleting a folder deletes the protected files in it. */
function firstBelow(
  folder: string,
  matches: (path: string) => boolean,
  place: Place,
  budget: { left: number },
): string | undefined {
  const pending = [folder];
  for (const current of pending) {
    if (budget.left <= 0 || place.linkTarget(current) || !place.isFolder(current)) continue;
    for (const name of place.entries(current)) {
      const path = childOf(current, name);
      if (matches(path)) return path;
      if (--budget.left > 0 && name !== 'node_modules' && name !== '.git') pending.push(path);
    }
  }
  return undefined;
}

export function pathRule(effects: Effect[], rules: GuardConfig['paths'], place: Place): Breach | undefined {
  if (rules.length === 0) return undefined;
  const accesses = effects
    .map(
      (effect): Effect =>
        effect.kind === 'list'
          ? { kind: 'read', path: place.real(effect.path), named: effect.path, extent: 'one' }
          : effect,
    )
    .filter((effect): effect is Access => 'extent' in effect && effect.extent !== 'entries');
  const budget = { left: maxEntries };
  for (const { deny, match, reason } of rules) {
    const concerned = accesses.filter(({ kind }) => deny === 'all' || (kind === 'read') === (deny === 'read'));
    if (concerned.length === 0) continue;
    const matches = matcherFor(match, place);
    for (const { kind, path, named, extent } of concerned) {
      const removesFolder = kind === 'delete' && extent === 'tree' && isKnown(path) && !path.endsWith('/node_modules');
      const found =
        [path, named].find(matches) ?? (removesFolder ? firstBelow(path, matches, place, budget) : undefined);
      const verb = kind === 'permissions' ? 'change' : kind;
      if (found)
        return {
          rule: 'guard.paths',
          loss: `${verb} ${place.show(found)}, which is denied here`,
          subject: found,
          instead: reason,
        };
    }
  }
  return undefined;
}
