/** Finds the ways in which a change may have made a check pass without fixing anything. docs/weakened-checks.md has the rules. */
import type { Check } from '../config/config.ts';
import { loadWeakeningSigns } from '../ecosystems/weakenings.ts';
import type { Trees } from '../snapshots/trees.ts';
import { Diff } from './weakenings/diff.ts';
import { newSuppressions } from './weakenings/suppressions.ts';
import { holdsScripts, holdsSettings, mayWeakenTests } from './weakenings/suspects.ts';
import { type Found, type Weakening, withIds } from './weakenings/weakening.ts';

export { describeWeakening, type Weakening } from './weakenings/weakening.ts';

export interface WeakeningOptions {
  /** The change answers a failed check, so any edit of a check's script or settings counts, and not only a loosening. */
  repair?: boolean;
}

const placeOf = (found: Found): string => `${found.path}:${'script' in found ? found.script : ''}`;

/** Each finder is loaded only if the changed lines give it a reason. */
export async function weakeningsIn(
  diff: Diff,
  checks: Check[],
  { repair }: WeakeningOptions = {},
): Promise<Weakening[]> {
  const found: Found[] = newSuppressions(diff);
  if (diff.files.some(mayWeakenTests)) found.push(...(await import('./weakenings/tests.ts')).weakenedTests(diff));
  if (diff.files.some((file) => holdsScripts(file, diff.signs)))
    found.push(...(await import('./weakenings/scripts.ts')).loosenedScripts(diff, checks));
  if (diff.files.some((file) => holdsSettings(file, diff.signs)))
    found.push(...(await (await import('./weakenings/settings.ts')).loosenedSettings(diff)));
  if (repair) {
    const { changedDefinitions } = await import('./weakenings/changed-definitions.ts');
    const loosened = new Set(found.filter((each) => 'how' in each).map(placeOf));
    found.push(...changedDefinitions(diff, checks).filter((each) => !loosened.has(placeOf(each))));
  }
  return withIds(found);
}

/** Compares two trees: those at the start and the end of a turn, or of a repair. */
export async function findWeakenings(
  trees: Trees,
  from: string,
  to: string,
  checks: Check[],
  options?: WeakeningOptions,
): Promise<Weakening[]> {
  if (from === to) return [];
  try {
    return await weakeningsIn(new Diff(trees, from, to, await loadWeakeningSigns()), checks, options);
  } catch {
    // The checks' own verdict stands; this is only a remark beside it.
    return [];
  }
}
