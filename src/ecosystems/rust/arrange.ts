/** Makes a project's Cargo checks as few and as quick as they can be, while they find the same. */
import { commandsIn } from '../../effects/commands.ts';
import { listed } from '../../platform/wording.ts';
import type { CiLine } from '../choosing/automation/jobs.ts';
import type { Chooser, Chosen, Offer } from '../choosing/chooser.ts';
import { pathWithin } from '../choosing/project-folders.ts';
import type { Omission } from '../choosing/steps.ts';
import { filesAt, type ProjectFiles } from '../project-files.ts';
import type { Command } from '../scripts.ts';
import { cargoRunOf } from './cargo-run.ts';
import { type LintedRun, lintVariable, withLintsAsArguments } from './lint-flags.ts';
import { losesFeatures, quickest, runsForFeatures } from './quick-forms.ts';
import { notesOnSubcommands, withoutMissingNextest } from './subcommands.ts';
import { targetSelector } from './targets.ts';
import { fewVariants, type Variant } from './variants.ts';
import { withoutCoverage, withoutWrapper } from './wrappers.ts';

/** A call of one of Cargo's checkers with no shell code around it, and perhaps with variables before it. */
const plainCall =
  /^(?:\w+=(?:"[^"]*"|'[^']*'|\S+) )*cargo (?:\+\S+ )?(?:check|build|clippy|fmt|(?:rust)?doc|test|nextest)\b[^|;&<>$]*$/;
const manifestFlag = / --manifest-path[= ]\S+/;

function commandOf(text: string, folder: string): Command {
  const { words = [], assignments: variables } = commandsIn(text)[0] ?? {};
  return { words, path: 'cargo', folder, variables };
}

/** Gives a check the lints that CI sets in variables, and a runner for its tests that this machine has. */
function adapt(check: Chosen, files: ProjectFiles, linted: LintedRun[]): void {
  if (!check.text.split(' && ').every((text) => plainCall.test(quickest(text)))) {
    const lenient = check.commands.filter(({ words }) => !/ (?:-D|--deny)[= ]?warnings/.test(words.join(' ')));
    const variables = new Map(lenient.map((each) => lintVariable(each, linted)).filter((each) => each !== undefined));
    if (variables.size > 0) check.variables = [...variables];
    return;
  }
  const texts = check.text.split(' && ').map((text) => {
    const variable = lintVariable(commandOf(withoutWrapper(text), check.folder), linted);
    return withLintsAsArguments(withoutMissingNextest(variable ? `${variable.join('=')} ${text}` : text, files));
  });
  if (texts.join(' && ') === check.text) return;
  check.text = texts.join(' && ');
  check.commands = texts.map((text) => commandOf(withoutWrapper(text), check.folder));
}

/** Tests may start what a build has made, and so may any program other than a linter. */
const isNeeded = (check: Chosen, all: Chosen[]): boolean =>
  check.commands.some(({ words }) => words.includes('build')) &&
  all.some(({ after, role }) => after.includes(check) && role !== 'lint' && role !== 'format');

/** The check's runs. Only those of a check that is free to change have a text, which is for their `folder`: the project's, or a member's. */
function variantsOf(check: Chosen, all: Chosen[], home: string): (Variant & { check: Chosen; folder?: string })[] {
  const texts = check.text.split(' && ').map(quickest);
  const runs = texts.flatMap((text) => (plainCall.test(text) && cargoRunOf(commandOf(text, check.folder))) || []);
  const isFor = (place: string): boolean => runs.every(({ crate }) => crate === place);
  const isMember = pathWithin(home, check.folder) !== undefined && isFor(check.folder);
  const folder = check.folder === home || isFor(home) ? home : isMember ? check.folder : undefined;
  if (runs.length < texts.length || !folder || isNeeded(check, all))
    return check.commands.flatMap((command) => cargoRunOf(command) ?? []).map((run) => ({ run, check }));
  return runs.map((run, at) => ({
    run,
    check,
    folder,
    isForCoverage: withoutCoverage(check.text) !== check.text,
    text: run.crate === folder ? texts[at]?.replace(manifestFlag, '') : texts[at],
  }));
}

/** A check that stays answers for the tools of one that it covers, so that these do not count as left out. */
function handOver({ name, role, tools }: Chosen, left: Chosen[]): void {
  const alike = left.find((check) => check.tools[0]?.name === tools[0]?.name);
  if (alike && name === role) alike.name = name;
  (alike ?? left.find((check) => check.role === 'lint') ?? left[0])?.tools.push(...tools);
}

/** Only the first build of a folder is chosen. With other features or targets, Cargo compiles other code. */
function addBuilds(chooser: Chooser, { folder }: ProjectFiles, builds: string[]): void {
  const firstWith = (tool: string): Chosen | undefined =>
    chooser.checks.find(
      ({ tools, offer }) => !offer.isGuess && tools.some((each) => each.name === tool && each.folder === folder),
    );
  for (const text of new Set(builds)) {
    const first = firstWith('cargo check') ?? firstWith('cargo test');
    const tool = first?.tools.find(({ name }) => name === 'cargo check' || name === 'cargo test');
    if (!first || !tool) continue;
    const tools: Chosen['tools'] = [{ ...tool, name: 'cargo check', role: 'build' }];
    const commands = [commandOf(text, folder)];
    const settings = {
      name: 'cargo-check',
      role: 'build',
      offer: first.offer,
      after: [],
      writes: [],
    } satisfies Partial<Chosen>;
    chooser.checks.push({ ...settings, text, folder, commands, tools });
  }
}

/** A member that is excluded for some of its test targets gets a run of its own, which is narrowed like any other. */
function addExcludedMembers(chooser: Chooser, files: ProjectFiles): void {
  // Such a run would not know the features and targets of another member.
  const suitsAny = /^cargo (?!.* (?:-F|--features|--test)[= ])[\w =+-]*$/;
  for (const { text, folder, offer } of chooser.checks.filter((each) => each.folder === files.folder)) {
    const omitted = chooser.leftOut.flatMap((each) => (each.offer === offer ? each.omitted : []));
    const whole = omitted.find(({ isPart, command }) => isPart && suitsAny.test(command))?.command;
    if (!whole || !plainCall.test(text)) continue;
    const start = text.slice(0, text.indexOf('cargo ')) + whole.replace(/ --exclude[= ]\S+/g, '');
    for (const name of text.match(/(?<= --exclude )\S+/g) ?? []) {
      const own = start.replace(/ --(?:workspace|all)(?= |$)/, ` -p ${name}`);
      if (whole.split(/[ =]/).includes(name)) continue;
      for (const check of chooser.take({ text: own, folder, role: 'test', isRequired: true }))
        check.name = `test-${name}`;
    }
  }
}

/** A run that names its targets, to leave out an unfit one, no longer has the examples in the documentation. */
function addDocTests(chooser: Chooser, files: ProjectFiles): void {
  const named = / --lib --bins(?: --test \S+)*/;
  const hadThem = ({ isPart, command }: Omission): boolean =>
    isPart === true && /\bcargo (?:\+\S+ )?test\b/.test(command) && !targetSelector.test(command);
  const hasExamples = (path: string): boolean =>
    path.endsWith('.rs') && /^\s*\/\/[/!] *```|\bdoc *= *include_str!/m.test(files.read(path));
  for (const { text, folder, offer } of chooser.checks.filter(
    (each) => each.folder === files.folder && named.test(each.text),
  )) {
    const isNarrowed = chooser.leftOut.some((each) => each.offer === offer && each.omitted.some(hadThem));
    if (isNarrowed && plainCall.test(text) && files.paths().some(hasExamples))
      chooser.take({ text: text.replace(named, ' --doc'), folder, role: 'test', name: 'doctest' });
  }
  // nextest runs none of them. What the step for them has beside it, the job's other tests have too.
  const jobOf = (offer: Offer): string | undefined => (offer as Partial<CiLine>).job;
  const jobs = chooser.checks.flatMap(({ role, offer }) => (role === 'test' && jobOf(offer)) || []);
  for (const offer of new Set(chooser.required))
    if (
      offer.folder === files.folder &&
      /^cargo test\b.* --doc\b/.test(offer.text) &&
      plainCall.test(offer.text) &&
      jobs.includes(jobOf(offer) ?? '')
    )
      chooser.take({ ...offer, only: undefined, name: 'doctest' });
}

/** `builds` are those of CI. Gives the notes. */
export function arrangeCargoChecks(
  chooser: Chooser,
  files: ProjectFiles,
  builds: string[],
  linted: LintedRun[],
): string[] {
  addBuilds(chooser, files, builds);
  addDocTests(chooser, files);
  addExcludedMembers(chooser, files);
  const isOwn = ({ folder, commands }: Chosen): boolean =>
    commands.some(
      (command) => pathWithin(files.folder, cargoRunOf(command)?.crate ?? folder) && command.words[0] === 'cargo',
    );
  const usedNextest = chooser.checks.some((check) => isOwn(check) && /\bnextest\b/.test(check.text));
  const untried: string[] = [];
  for (const check of chooser.checks.filter(isOwn)) {
    const manifest = filesAt(check.folder, files).read('Cargo.toml');
    // A check's two streams are read together anyway.
    const texts = check.text
      .replace(/ 2>&1$/, '')
      .split(' && ')
      .flatMap((text) => runsForFeatures(text, manifest) ?? text);
    check.text = texts.join(' && ');
    untried.push(...texts.filter((text) => losesFeatures(text) && plainCall.test(quickest(text))));
    adapt(check, files, linted);
    if (check.name === 'lint' && check.tools.every(({ name }) => /^cargo (?:rust)?doc$/.test(name)))
      check.name = 'cargo-doc';
  }
  const found = chooser.checks.flatMap((check) => variantsOf(check, chooser.checks, files.folder));
  // The usual command gives way to the project's own, whichever features it has and wherever it starts.
  const kindOf = ({ run }: Variant): string => `${run.crate} ${run.tool.replace('nextest', 'test')}`;
  const own = found.filter(({ check, run }) => !check.offer.isGuess && !run.rest.includes('--doc')).map(kindOf);
  const givesWay = (variant: (typeof found)[number]): boolean =>
    variant.check.offer.isGuess === true && own.includes(kindOf(variant));
  const { kept, surplus } = fewVariants(
    found.filter((variant) => !givesWay(variant)),
    files,
  );

  for (const check of new Set(found.flatMap(({ check, text }) => (text ? check : [])))) {
    const texts = kept.flatMap((variant) => (variant.check === check && variant.text) || []);
    check.text = texts.join(' && ');
    check.folder = found.find((variant) => variant.check === check)?.folder ?? files.folder;
    check.commands = texts.map((text) => commandOf(text, check.folder));
  }
  const dropped = chooser.checks.filter(({ text }) => !text);
  chooser.checks = chooser.checks.filter(({ text }) => text);
  const left = kept.map(({ check }) => check);
  for (const check of dropped) handOver(check, left);
  const lost = surplus.map(({ text }) => `\`${text}\``);
  return [
    ...(lost.length > 0 ? [`Left out ${listed(lost, 3)}: every further set of features is a build of its own.`] : []),
    ...untried.map((text) => `Left out the features that \`${text}\` tries: only the default ones are checked.`),
    ...notesOnSubcommands(usedNextest, chooser.checks.filter(isOwn), files),
  ];
}
