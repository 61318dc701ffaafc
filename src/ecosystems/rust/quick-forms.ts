/** What CI asks of Cargo for the sake of an artefact or a report, a check can do without. */
import { withoutWrapper } from './wrappers.ts';

/** With one of these flags, `cargo hack` never runs with all features. */
const limitsFeatures = / --(?:skip|(?:exclude|include|mutually-exclusive|exclude-all)-features)\b/;
const triesFeatures = / hack .*--(?:each-feature|feature-powerset)/;
const optimising = / (?:--release|-r|--profile[= ]release)(?= |$)/g;

/** The quickest command that finds the same faults. It leaves no program behind. */
export function quickest(command: string): string {
  const plain = withoutWrapper(command);
  const takesAll = plain !== command && triesFeatures.test(command) && !limitsFeatures.test(command);
  const [own = '', ...passedOn] = plain.split(' -- ');
  const quick = own
    .replace(optimising, '')
    .replace(/(?<=cargo (?:\+\S+ )?)build\b/, 'check')
    .replace(/(?<=cargo (?:\+\S+ )?)test(.*) --no-run/, (_, flags: string) =>
      /--(?:tests|all-targets)/.test(flags) ? `check${flags}` : `check --tests${flags}`,
    );
  const forPeople = quick.replace(/ --message-format[= ]\S+/, '');
  const accepted = /\bcheck\b/.test(quick) ? forPeople.replace(' --no-fail-fast', '') : forPeople;
  return [takesAll ? `${accepted} --all-features` : accepted, ...passedOn].join(' -- ');
}
