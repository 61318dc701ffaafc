/** Turns the commands that are on offer into checks, so that nothing harmful runs and nothing runs twice. */
import type { Command } from '../scripts.ts';
import type { Write } from './accounting.ts';
import type { ToolUse } from './catalog.ts';
import { covers, isSelectionOf } from './coverage.ts';
import { judges, type Role } from './roles.ts';
import type { Line } from './shell-lines.ts';
import { type Omission, onlyRemoves, type Split, type Step, type StepReader } from './steps.ts';
import type { Withheld } from './suites/withheld-variables.ts';

export interface Offer extends Line {
  name?: string;
  role?: Role;
  /** Offers from one source may use a tool twice, with other arguments. Without a source, a tool is used once. */
  source?: object;
  /** It is only what is usual, and gives way to any other use of its tool. */
  isGuess?: boolean;
  /** Which of its steps are wanted. Then what is left out gets no note, unless it `tells`. */
  only?(step: Step): boolean;
  /** Why all of it is left out, in words that follow "it". */
  doubt?(split: Split): string | undefined;
  tells?: boolean;
  /** CI runs it. It gives way only to a check that covers it, and replaces those that it covers. */
  isRequired?: boolean;
  /** Other checks need what it writes, so it does not give way to a type check with the same compiler. */
  isForOutput?: boolean;
}

export interface Chosen extends Line {
  /** The name that it would like. */
  name: string;
  role: Role;
  after: Chosen[];
  heavy?: boolean;
  /** What its last command gets, unless it sets them itself. */
  variables?: [name: string, value: string][];
  /** Those of the person's that it does not get. */
  withheld?: Withheld[];
  /** With any, it runs in a copy. */
  writes: Write[];
  offline?: true | 'if-possible';
  /** It fails if it would change a file: at these paths, or anywhere if there are none. */
  drift?: string[];
  commands: Command[];
  tools: ToolUse[];
  offer: Offer;
}

export const hasCommand = ({ commands }: Chosen, pattern: RegExp): boolean =>
  commands.some(({ words }) => pattern.test(words.join(' ')));

const waitsFor = (check: Chosen, other: Chosen): boolean =>
  check === other || check.after.some((earlier) => waitsFor(earlier, other));

/** Where two rules ask for opposite orders, the first one holds. */
export function runAfter(later: Chosen[], earlier: Chosen[]): void {
  for (const check of later)
    for (const other of earlier)
      if (!waitsFor(other, check) && !waitsFor(check, other)) check.after = [...check.after, other];
}

/** Flags and paths may stand in any order. */
const identity = ({ folder, words }: Command): string =>
  `${folder} ${words
    .map((word) => word.replace(/^\.\/(?=\w)/, ''))
    .sort()
    .join(' ')}`;
const includesAll = (all: Command[], some: Command[]): boolean => {
  const known = new Set(all.map(identity));
  return some.length > 0 && some.every((command) => known.has(identity(command)));
};

/** Two hooks may run one tool, each on its own files. */
const haveOtherFiles = (a: Offer, b: Offer): boolean => !!a.inputs && !!b.inputs && `${a.inputs}` !== `${b.inputs}`;

/** A loop over folders may check more than its commands show. */
const isPlaced = ({ commands }: Chosen): boolean => !commands.some(({ mayRunElsewhere }) => mayRunElsewhere);

const gistOf = ({ command, why }: Omission): string => `${command.split(' ')[0]} ${why}`;

/** At the end of a chain, `|| true` would hide the failure of every step. */
const chained = (steps: Step[]): string =>
  steps.map(({ text }) => (steps.length > 1 && / \|\| (?:true|:)$/.test(text) ? `(${text})` : text)).join(' && ');

/** Steps that stay together in one check. */
interface Group {
  steps: Step[];
  after: (Group | Chosen)[];
}

export class Chooser {
  checks: Chosen[] = [];
  readonly leftOut: { offer: Offer; omitted: Omission[] }[] = [];
  private readonly steps: StepReader;
  private readonly told = new Set<string>();

  constructor(steps: StepReader) {
    this.steps = steps;
  }

  /** Gives the checks that it became. */
  take(offer: Offer): Chosen[] {
    const { steps, omitted, isWhole } = this.steps.split(offer, offer.role);
    const why = offer.doubt?.({ steps, omitted, isWhole });
    if (why) {
      this.tell([{ command: offer.text, why }], offer);
      return [];
    }
    const isNew = steps.some((step) => !this.doneBy(step, offer));
    const isWorthTelling = (omission: Omission): boolean => {
      if ((offer.isRequired || offer.isGuess) && this.told.has(gistOf(omission))) return false;
      if (offer.isRequired) return judges(omission.tool ?? {}) && omission.why !== 'rewrites files';
      return !offer.only || offer.tells === true;
    };
    this.tell(
      omitted.filter((each) => (!each.isPart || isNew) && isWorthTelling(each)),
      offer,
    );
    if (steps.every((step) => this.steps.doesNothing(step))) return [];
    const { only } = offer;
    // What only prepared for a step that was left out checks nothing.
    const isUseful = (step: Step): boolean => step.role !== undefined && step.role !== 'generate';
    if (only ? !steps.some(only) : !isWhole && !steps.some(isUseful)) return [];

    // Among a target's or a workflow's many steps, an unknown one is more likely a chore than a preparation.
    const isKept = (step: Step): boolean => (judges(step) ? only?.(step) === true : step.role !== undefined);
    const takesAll = !only || (isWhole && steps.filter(judges).length <= 1);
    // Once the test runner is left out, the unknown steps at the end do not stand in for it.
    const lostRunner = omitted.some(({ tool }) => tool?.role === 'test') && !steps.some(({ role }) => role === 'test');
    const useful = lostRunner ? steps.slice(0, steps.findLastIndex(isUseful) + 1) : steps;
    const wanted = takesAll ? useful : useful.filter(isKept);
    const together = this.group(wanted, offer);
    const asOffered = isWhole && together.length === 1 && together[0]?.steps.length === steps.length;
    const groups = asOffered ? together : this.group(this.withoutStrayCleaning(wanted, offer), offer);
    const made = new Map<Group | Chosen, Chosen>();
    const roleOf = (group: Group): Role =>
      group.steps.findLast(judges)?.role ??
      (group.steps.some(({ role }) => role === 'build') ? 'build' : undefined) ??
      (groups.some(({ after }) => after.includes(group)) ? 'generate' : (offer.role ?? 'check'));
    for (const group of groups) {
      const last = group.steps.findLast(judges) ?? (group.steps.at(-1) as Step);
      const role = roleOf(group);
      const isOnly = groups.filter((other) => roleOf(other) === role).length === 1;
      const isFree = !this.checks.some((check) => check.name === role && check.folder === last.folder);
      const ownName = last.script ?? last.tools.at(-1)?.name.replace(/[ -]+/g, '-');
      const check: Chosen = {
        name: (asOffered && offer.name) || (isOnly && isFree ? role : (ownName ?? role)),
        role,
        text: asOffered ? offer.text : chained(group.steps),
        folder: asOffered ? offer.folder : last.folder,
        after: group.after.map((earlier) => made.get(earlier) ?? (earlier as Chosen)),
        writes: group.steps.flatMap((step) => this.steps.writesOf(step)),
        commands: group.steps.flatMap(({ commands }) => commands),
        tools: group.steps.flatMap(({ tools }) => tools),
        offer,
      };
      made.set(group, check);
      // A script that cannot be taken apart replaces the checks that it runs anyway.
      this.checks = this.checks.filter(
        (other) =>
          !judges(other) ||
          !isPlaced(other) ||
          haveOtherFiles(other.offer, offer) ||
          !includesAll(check.commands, other.commands),
      );
      if (offer.isRequired) this.replaceWeaker(check);
      this.checks.push(check);
    }
    return [...made.values()];
  }

  /** For a line that does nothing worse than to rewrite files, and must not have to. */
  takeAsDrift(line: Line, drift: string[]): void {
    const [{ text, folder }, commands] = [line, this.steps.commandsOf(line)];
    if (this.checks.some((check) => check.drift && this.runs(check, { commands }))) return;
    const offer = { ...line, isRequired: true };
    const work = { commands, tools: this.steps.toolsOf(line), writes: [{ folder }], drift };
    this.checks.push({ name: 'up-to-date', role: 'check', text, folder, after: [], offer, ...work });
  }

  /** For a step of CI that is safe only offline and in a copy. */
  takeUnread({ text, folder, role = 'check', commands, scripts }: Step): void {
    const words = text.split(' ');
    const called = scripts.find(({ name = '' }) => words.includes(name))?.name;
    const file =
      words.findLast((word, at) => /^[^-=]+[./][^=]+$/.test(word) && (at < 2 || words[at - 1] === '-m')) ??
      words.find((word) => /\w\.\w/.test(word));
    const name =
      called ?? file?.replace(/(?:\.test)?\.(?:\w?sh|py|[cm]?[jt]s|php|rb|pl)$/, '').replace(/.*[./]/, '') ?? role;
    const offer = { text, folder, isRequired: true };
    const work = { commands, tools: [], writes: [{ folder }], offline: true as const };
    this.checks.push({ name, role, text, folder, after: [], offer, ...work });
  }

  /** `why` follows "it". */
  drop(check: Chosen, why: string): void {
    this.checks = this.checks.filter((other) => other !== check);
    this.tell([{ command: check.text, why, folder: check.folder }], check.offer);
  }

  /** The steps that CI requires, whether or not they became checks. */
  get required(): Offer[] {
    return this.leftOut.flatMap(({ offer }) => (offer.isRequired ? offer : []));
  }

  commandsOf(line: Line): Command[] {
    return this.steps.commandsOf(line);
  }

  runs(check: Chosen, step: Pick<Step, 'commands'>): boolean {
    return includesAll(check.commands, step.commands);
  }

  checkThatRuns(...commands: Command[]): Chosen | undefined {
    return this.checks.find((check) => this.runs(check, { commands }));
  }

  /** Whether a step runs test files that no check does. */
  addsTests(step: Step): boolean {
    return this.steps.runsOtherTests(
      step,
      this.checks.flatMap(({ commands }) => commands),
    );
  }

  /** Drops a run over a whole workspace that CI does not have, if CI's runs in the packages have all its test files. */
  dropRepeatedTests(isInCi: (command: Command) => boolean): void {
    const ofCi = this.checks.flatMap(({ commands, offer }) => (offer.isRequired ? commands : commands.filter(isInCi)));
    const isRepeated = (check: Chosen): boolean =>
      check.role === 'test' &&
      !check.offer.isRequired &&
      check.commands.every((command) => !isInCi(command) && this.steps.hasTests(command)) &&
      check.commands.length > 0 &&
      !this.steps.runsOtherTests(
        check,
        ofCi.filter(({ folder }) => folder !== check.commands[0]?.folder),
      );
    this.checks = this.checks.filter((check) => !isRepeated(check));
  }

  private replaceWeaker(check: Chosen): void {
    const isWeaker = (other: Chosen): boolean =>
      judges(other) &&
      !haveOtherFiles(other.offer, check.offer) &&
      other.tools.length > 0 &&
      isPlaced(other) &&
      other.commands.every((command) => this.steps.isKnown(command) || includesAll(check.commands, [command])) &&
      other.tools.every((tool) => check.tools.some((own) => covers(own, tool) || isSelectionOf(own, tool))) &&
      !this.checks.some(({ after }) => after.includes(other));
    const weaker = this.checks.filter(isWeaker);
    check.name = weaker[0]?.name ?? check.name;
    this.checks = this.checks.filter((other) => !weaker.includes(other));
  }

  private tell(omitted: Omission[], offer: Offer): void {
    for (const each of omitted) this.told.add(gistOf(each));
    this.leftOut.push({ offer, omitted });
  }

  /** Cleaning belongs to the build that follows it. Before anything else it would remove what another check has made. */
  private withoutStrayCleaning(steps: Step[], offer: Offer): Step[] {
    return steps.filter((step, at) => {
      const next = steps.slice(at + 1).find((each) => !onlyRemoves(each));
      return !onlyRemoves(step) || (next !== undefined && !judges(next) && !this.doneBy(next, offer));
    });
  }

  /** The check that already does what the step does. A step that prepares something stays in each script that has it. */
  private doneBy(step: Step, offered: Offer): Chosen | undefined {
    const { source, isGuess, isRequired, role } = offered;
    if (step.role === undefined || step.role === 'generate') return undefined;
    // A hook's `{files}` may be fewer than those that a step of CI names.
    const rivals = this.checks
      .filter(({ offer }) => !haveOtherFiles(offer, offered) && !(isRequired && offer.inputs && !offered.inputs))
      .filter((check) => !(offered.isForOutput && check.role === 'types'));
    const same = rivals.find((check) => this.runs(check, step));
    if (same) return same;
    // What a test script builds first, the build check has built already.
    const givesWay = !source || isGuess || (step.role === 'build' && role === 'test');
    const others = rivals.filter(({ offer }) => givesWay || offer.source !== source);
    const does = (tool: ToolUse, wanted: ToolUse): boolean => {
      // A compiler's settings say which files it reads, and those for a build mostly leave out the tests.
      const needsOwnSettings = isRequired && step.role === 'types';
      const like = needsOwnSettings ? wanted : { ...wanted, settings: wanted.settings ?? tool.settings };
      return covers(
        tool,
        isRequired && judges(step) ? like : { ...like, targets: [], strictness: [], limits: tool.limits },
      );
    };
    const userOf = (wanted: ToolUse): Chosen | undefined =>
      others.find(({ tools }) => tools.some((tool) => does(tool, wanted)));
    const users = step.tools.filter(({ role }) => role !== 'generate').map(userOf);
    if (!users.every(Boolean)) return undefined;
    const namesTests =
      isRequired &&
      step.tools.some((tool) => tool.role === 'test' && (!tool.targets.includes('.') || tool.limits.length > 0));
    return namesTests &&
      this.steps.runsOtherTests(
        step,
        others.flatMap(({ commands }) => commands),
      )
      ? undefined
      : users[0];
  }

  /**
   * Each step that judges becomes a check of its own, since in a chain an old failure of one would hide every new
   * failure of the next. The steps between them prepare for what follows.
   */
  private group(steps: Step[], offer: Offer): Group[] {
    const groups: Group[] = [];
    let needs: Group['after'] = [];
    let open: Group | undefined;
    const add = (step: Step): Group => groups[groups.push({ steps: [step], after: needs }) - 1] as Group;
    let dropped = false;
    let followsDroppedBuild = false;
    let followsBuild = false;
    for (const step of steps) {
      const earlier = this.doneBy(step, offer);
      dropped ||= earlier !== undefined;
      followsBuild = step.role === 'build' || (followsBuild && !judges(step));
      if (earlier?.role === 'build' && step.role === 'build') needs = [...needs, earlier];
      // `chmod +x dist/cli.js` finishes a build, which another check may have taken over.
      const finishesOther: boolean =
        !step.role && !open && followsDroppedBuild && step.commands.every((each) => this.steps.isPlain(each));
      followsDroppedBuild = (earlier !== undefined && !judges(step)) || finishesOther;
      if (earlier || finishesOther || (step.commands.length === 0 && !step.role && !open && steps.length > 1)) continue;
      if (open && (judges(step) || open.steps[0]?.folder !== step.folder)) [needs, open] = [[open], undefined];
      if (judges(step)) add(step);
      else if (open) open.steps.push(step);
      else open = add(step);
    }

    // What follows the tests, such as a coverage report, belongs to them.
    const before = groups.at(-2);
    if (open && !open.steps.some(({ role }) => role === 'build')) {
      const followsTests = before?.steps[0]?.role === 'test' && before.steps[0].folder === open.steps[0]?.folder;
      if (followsTests && !followsBuild) before.steps.push(...open.steps);
      if (followsTests || offer.only || (dropped && !before && offer.role !== 'test')) groups.pop();
    }
    return mergePreparations(groups);
  }
}

/** A preparation for a single check runs as a part of it. */
function mergePreparations(groups: Group[]): Group[] {
  return groups.filter((group) => {
    const [user, ...others] = groups.filter(({ after }) => after.includes(group));
    if (!user || others.length > 0 || user.steps[0]?.folder !== group.steps[0]?.folder) return true;
    user.steps.unshift(...group.steps);
    user.after = [...group.after, ...user.after.filter((each) => each !== group)];
    return false;
  });
}
