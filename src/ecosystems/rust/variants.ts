/** CI may run one tool for a dozen sets of features. Each is a build of its own, so only those that add something stay. */
import type { ProjectFiles } from '../project-files.ts';
import { type CargoRun, findsAsMuch } from './cargo-run.ts';
import { Features } from './features.ts';

export interface Variant {
  run: CargoRun;
  /** Absent where the run is a part of a script, and so stays as it is. */
  text?: string;
  /** CI runs it for a report on the tests' coverage. */
  isForCoverage?: boolean;
}

const maxVariants = 4;
const isPresent = (part: string): boolean => /^[^!]/.test(part);
const featureFlags = / (?:--(?:all|no-default)-features|(?:--features|-F)[= ](?:"[^"]*"|'[^']*'|\S+))/g;

/** Those that stay, and those of the others that would have compiled further code. One may get `--all-features`. */
export function fewVariants<V extends Variant>(variants: V[], files: ProjectFiles): Record<'kept' | 'surplus', V[]> {
  const features = new Features(
    files,
    variants.map(({ run }) => run),
  );
  const hasMembers = /^\[workspace[\].]/m.test(files.read('Cargo.toml'));
  // Only a run with no features at all shows that nothing depends on the default ones.
  const isBare = ({ run }: V): boolean => run.features.length === 0 && features.partsOf(['default']).some(isPresent);
  // Code for one feature's absence is worth compiling, but not a second run of all the tests.
  const partsOf = (variant: V): string[] => {
    const parts = features.partsOf(variant.run.features);
    if (isBare(variant)) return [...parts, '!default'];
    return parts.filter((part) => !part.startsWith('!') || /^(?:check|clippy)$/.test(variant.run.tool));
  };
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

  // A job for coverage may switch on features that need the libraries of its own image.
  const repeatsTests = (variant: V): boolean =>
    variant.isForCoverage === true &&
    variants.some((each) => !each.isForCoverage && !isBare(each) && reaches(each, variant));
  const needed = withoutCovered(variants.filter((variant) => !repeatsTests(variant)));
  for (const variant of features.mayConflict ? [] : needed) {
    const sets = alike(variant, needed).map(({ run }) => run.features);
    // Two runs may well be two back ends that exclude each other.
    if (!variant.text || isBare(variant) || sets.length < 3 || !features.addUpToAll(sets)) continue;
    variant.text = variant.text.replace(featureFlags, '').replace(/ -- |$/, ' --all-features$&');
    variant.run = { ...variant.run, features: 'all' };
  }
  const left = withoutCovered(needed);
  const mostFirst = leastFirst(left).reverse();
  const tooMany = left.filter((each) => each.text && alike(each, mostFirst).indexOf(each) >= maxVariants);
  const kept = left.filter((each) => !tooMany.includes(each));
  const compiled = kept.filter(({ run }) => run.tool !== 'fmt').flatMap(({ run }) => features.partsOf(run.features));
  const isMissed = (variant: V): boolean =>
    repeatsTests(variant)
      ? partsOf(variant).some((part) => !kept.some((each) => reaches(each, variant) && partsOf(each).includes(part)))
      : features.partsOf(variant.run.features).some((part) => !compiled.includes(part));
  return {
    kept,
    surplus: variants.filter((each) => tooMany.includes(each) || (!kept.includes(each) && isMissed(each))),
  };
}
