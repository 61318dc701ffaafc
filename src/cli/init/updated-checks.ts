/** What `init --update` would make of a config's checks. Whatever the person has written stays. */
import type { ConfigFile } from '../../config/schema.ts';
import type { DetectedCheck } from '../../ecosystems/detection.ts';
import { type TunedCheck, type TuningSite, tuneChecks } from '../../ecosystems/tuning/index.ts';
import { expansionsOf, type Site } from '../../ecosystems/tuning/site.ts';
import { withoutUnreadGlobs } from '../../ecosystems/tuning/unread-files.ts';

/** The keys that `init` has ever written. A check with another is the person's own work. */
const writtenByInit = /^(?:name|run|cwd|scope|inputs|after|heavy|isolated|offline|narrow|early|when)$/;
const isInits = (check: TunedCheck): boolean =>
  Object.keys(check).every(
    (key) => writtenByInit.test(key) || (/^(?:drift|outputs)$/.test(key) && check.isolated && check.drift),
  );

/** By a detected check's name, the check of the new config that does its work. */
type Counterparts = Map<string, TunedCheck>;

/** Each command that the check comes down to, by its folder and its words other than options. */
function stepsOf(check: TunedCheck, site: Site): string[] {
  return expansionsOf(check, site)
    .flatMap(({ commands }) => commands)
    .map(({ folder, words }) => {
      const firstOption = words.findIndex((word) => word.startsWith('-'));
      return [folder, ...words.slice(0, firstOption < 0 ? undefined : firstOption)].join(' ');
    });
}

function covers(wholes: TunedCheck[], part: TunedCheck, site: Site): boolean {
  const [all, some] = [wholes.flatMap((whole) => stepsOf(whole, site)), stepsOf(part, site)];
  return some.length > 0 && some.every((step) => all.includes(step));
}

function hasSameCommands(whole: TunedCheck, part: TunedCheck, site: Site): boolean {
  const [all = [], some = []] = [whole, part].map((check) =>
    expansionsOf(check, site).flatMap(({ commands }) => commands.map(({ folder, words }) => `${folder} ${words}`)),
  );
  return some.every((line) => all.includes(line));
}

/** Today's command replaces a bare call of a script, of which it is the whole or the part that is fit to run. */
function withTodaysCommand(check: TunedCheck, twin: DetectedCheck | undefined, site: Site): TunedCheck {
  const { run, cwd = '.', scope, inputs } = check;
  const onlyCallsScript = /^[\w-]+(?: run)? \w[\w:.-]*$/.test(run) && site.reader.expand(run, cwd).scripts.length > 0;
  return twin && isInits(check) && check.isolated !== false && !scope && onlyCallsScript && covers([check], twin, site)
    ? {
        ...check,
        run: twin.run,
        cwd: twin.cwd,
        inputs: inputs ?? twin.inputs,
      }
    : check;
}

/** Gives the checks the order of the detected ones, unless that would make a circle. */
function addOrder(all: TunedCheck[], detected: DetectedCheck[], counterparts: Counterparts): void {
  const waitsFor = (check: TunedCheck, other: TunedCheck): boolean =>
    check === other || all.some((each) => check.after?.includes(each.name) && waitsFor(each, other));
  for (const { name, after = [] } of detected) {
    const check = counterparts.get(name);
    for (const earlier of after.flatMap((each) => counterparts.get(each) ?? []))
      if (check && isInits(check) && !waitsFor(earlier, check) && !waitsFor(check, earlier))
        check.after = [...(check.after ?? []), earlier.name];
  }
}

/** The exclusions are worked out anew, unless the person has `inputs` of their own. */
async function retuned(
  checks: TunedCheck[],
  detectedInputs: (check: TunedCheck) => string[] | undefined,
  site: TuningSite,
): Promise<TunedCheck[]> {
  const bare = checks.map((check) => ({ ...check, inputs: withoutUnreadGlobs(check.inputs) }));
  return (await tuneChecks(bare, site)).map((check, at) => {
    const before = checks[at] as TunedCheck;
    const hasOwnInputs = bare[at]?.inputs?.some((glob) => !detectedInputs(before)?.includes(glob));
    return { ...check, early: before.early ?? check.early, inputs: hasOwnInputs ? before.inputs : check.inputs };
  });
}

/** Gives the checks to write. Those that it does not give are left as they are. */
export function updatedChecks(
  { checks = {} }: ConfigFile,
  detected: DetectedCheck[],
  site: TuningSite,
): Promise<TunedCheck[]> {
  const kept = Object.entries(checks).flatMap(([name, value]): TunedCheck[] => {
    const keys = typeof value === 'string' ? { run: value } : value;
    const twin = detected.find((check) => check.name === name);
    return keys.run === undefined ? [] : [withTodaysCommand({ name, ...keys, run: keys.run }, twin, site)];
  });
  const all = [...kept];
  const counterparts: Counterparts = new Map();
  for (const { runs: _, drift, outputs, ...rest } of detected) {
    const check = drift ? { ...rest, drift, outputs } : rest;
    // `tsc --noEmit` does not make the output for which an isolated build is there.
    const rivals = check.isolated ? kept.filter((each) => hasSameCommands(each, check, site)) : kept;
    const owner = rivals.find((each) => covers([each], check, site));
    if (owner && check.isolated && isInits(owner) && owner.isolated !== false)
      Object.assign(owner, { isolated: true }, drift && { drift, outputs, early: undefined });
    // A check that has run so far is not made to depend on the machine.
    if (owner && check.offline && isInits(owner))
      owner.offline ??= owner.run === check.run ? check.offline : 'if-possible';
    const isNew = !owner && !Object.hasOwn(checks, check.name) && !covers(rivals, check, site);
    const counterpart = isNew ? { ...check, after: [] } : owner;
    if (counterpart) counterparts.set(check.name, counterpart);
    if (counterpart && isNew) all.push(counterpart);
  }
  addOrder(all, detected, counterparts);
  const detectedInputs = (check: TunedCheck): string[] | undefined =>
    detected.find(({ name }) => counterparts.get(name) === check)?.inputs;
  return retuned(all.filter(isInits), detectedInputs, site);
}
