import { type Process, spend } from '../analysis.ts';
import { baseName } from '../paths.ts';
import { isKnown } from '../value.ts';

/**
 * Whether a `cd` leads to a folder that is not there, and that no earlier program names and so may have made.
 * The last `own` effects are those of the `cd` itself.
 */
export function cdMayFail({ analysis, cwd }: Process, folder: string, own = 1): boolean {
  const { system, effects } = analysis;
  if (!isKnown(folder) || system.isFolder(folder) || !system.isFolder(cwd)) return false;
  spend(analysis, effects.length >> 3);
  const name = baseName(folder);
  return !effects
    .slice(0, -own)
    .some(
      (effect) => effect.kind === 'run' && effect.program !== 'rm' && effect.args.some((arg) => arg.includes(name)),
    );
}
