/** CI may run one tool for a dozen sets of features. Each is a build of its own, so beyond a few only those that add code stay. */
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

const maxVariants = 6;

/** Those that stay, and those of the others that would have compiled further code. */
export function fewVariants<V extends Variant>(variants: V[], files: ProjectFiles): Record<'kept' | 'surplus', V[]> {
  const features = new Features(
    files,
    variants.map(({ run }) => run),
  );
  const hasMembers = /^\[workspace[\].]/m.test(files.read('Cargo.toml'));
  const partsOf = ({ run }: V): string[] => features.partsOf(run.features).sort();
  const reaches = (a: V, b: V): boolean => findsAsMuch(a.run, b.run, hasMembers);
  // More features do not stand in for fewer: code may use a feature that it does not ask for.
  const isAlike = (a: V, b: V): boolean => reaches(a, b) && `${partsOf(a)}` === `${partsOf(b)}`;
  const addsCode = (variant: V, among: V[]): boolean =>
    partsOf(variant).some((part) => !among.some((each) => reaches(each, variant) && partsOf(each).includes(part)));
  // A job for coverage may switch on features that need the libraries of its own image.
  const repeatsTests = (variant: V): boolean =>
    variant.isForCoverage === true &&
    variants.some((each) => !each.isForCoverage && each.run.features.length > 0 && reaches(each, variant));

  let kept = variants.filter((variant) => !variant.text || !repeatsTests(variant));
  const othersOf = (variant: V): V[] => kept.filter((each) => each !== variant);
  // Of two that do the same, one with `--all-features` stays, since it takes in new features. Otherwise the first does.
  const sizeOf = (variant: V): number => partsOf(variant).length + (variant.run.features === 'all' ? 0.5 : 0);
  const leastFirst = kept.filter(({ text }) => text).reverse();
  leastFirst.sort((a, b) => sizeOf(a) - sizeOf(b));
  for (const variant of leastFirst) {
    const covering = othersOf(variant).find((each) => isAlike(each, variant));
    if (covering) kept = othersOf(variant);
    // The flag fails a run whose lockfile is out of date.
    if (covering?.text && / --locked\b/.test(variant.text ?? '') && !/ --(?:locked|frozen)\b/.test(covering.text))
      covering.text = covering.text.replace(/ -- |$/, ' --locked$&');
  }
  const distinct = kept;
  const isInCrowd = (variant: V): boolean =>
    kept.filter((each) => reaches(each, variant) && reaches(variant, each)).length > maxVariants;
  for (const variant of leastFirst)
    if (isInCrowd(variant) && !addsCode(variant, othersOf(variant))) kept = othersOf(variant);
  for (const variant of leastFirst) if (isInCrowd(variant)) kept = othersOf(variant);
  const isMissed = (variant: V): boolean =>
    distinct.includes(variant) || (repeatsTests(variant) && addsCode(variant, kept));
  return { kept, surplus: variants.filter((each) => !kept.includes(each) && isMissed(each)) };
}
