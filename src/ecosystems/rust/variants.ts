/** CI may run one tool for a dozen sets of features. Each is a build of its own, so only those that add something stay. */
import type { ProjectFiles } from '../project-files.ts';
import { type CargoRun, findsAsMuch } from './cargo-run.ts';
import { Features } from './features.ts';

export interface Variant {
  run: CargoRun;
  /** Absent where the run is a part of a script, and so stays as it is. */
  text?: string;
}

const maxVariants = 4;
const featureFlags = / (?:--(?:all|no-default)-features|(?:--features|-F)[= ](?:"[^"]*"|'[^']*'|\S+))/g;

/** Those that stay, and those of the others that were dropped only for their number. One may get `--all-features`. */
export function fewVariants<V extends Variant>(variants: V[], files: ProjectFiles): Record<'kept' | 'surplus', V[]> {
  const features = new Features(
    files,
    variants.map(({ run }) => run),
  );
  const hasMembers = /^\[workspace[\].]/m.test(files.read('Cargo.toml'));
  // Code for a feature's absence is worth compiling, but not a second run of all the tests.
  const partsOf = ({ run }: V): string[] =>
    features.partsOf(run.features).filter((part) => !part.startsWith('!') || /^(?:check|clippy)$/.test(run.tool));
  const reaches = (a: V, b: V): boolean => findsAsMuch(a.run, b.run, hasMembers);
  const alike = (variant: V, among: V[]): V[] =>
    among.filter((each) => reaches(each, variant) && reaches(variant, each));
  // Of two that do the same, one with `--all-features` stays, since it takes in new features. Otherwise the first does.
  const sizeOf = (variant: V): number => partsOf(variant).length + (variant.run.features === 'all' ? 0.5 : 0);
  const leastFirst = (list: V[]): V[] => list.toReversed().sort((a, b) => sizeOf(a) - sizeOf(b));
  const withoutCovered = (list: V[]): V[] =>
    leastFirst(list).reduce((kept, variant) => {
      const others = kept.filter((each) => each !== variant);
      const done = others.filter((each) => reaches(each, variant)).flatMap(partsOf);
      return variant.text && partsOf(variant).every((part) => done.includes(part)) ? others : kept;
    }, list);

  const needed = withoutCovered(variants);
  for (const variant of features.mayConflict ? [] : needed) {
    const sets = alike(variant, needed).map(({ run }) => run.features);
    // Two runs may well be two back ends that exclude each other.
    if (!variant.text || sets.length < 3 || !features.addUpToAll(sets)) continue;
    variant.text = variant.text.replace(featureFlags, '').replace(/ -- |$/, ' --all-features$&');
    variant.run = { ...variant.run, features: 'all' };
  }
  const left = withoutCovered(needed);
  const mostFirst = leastFirst(left).reverse();
  const surplus = left.filter((each) => each.text && alike(each, mostFirst).indexOf(each) >= maxVariants);
  return { kept: left.filter((each) => !surplus.includes(each)), surplus };
}
