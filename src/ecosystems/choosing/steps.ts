/** Takes a command apart into the steps that can run alone, and leaves out those that are no checks. */
import { programOf } from '../harm.ts';
import type { ProjectFiles } from '../project-files.ts';
import { type Command, type Expansion, isHelper, type Script, type ScriptReader } from '../scripts.ts';
import type { Accounting, Write } from './accounting.ts';
import type { Catalogs, ToolUse } from './catalog.ts';
import { HiddenFailures } from './hidden-failures.ts';
import { bundles, checkingNameOf, roleOfProgram, saysChange } from './own-checks.ts';
import type { Program } from './own-programs.ts';
import { isSideFolder } from './project-folders.ts';
import { judges, type Role, roleNamed } from './roles.ts';
import { type Line, linesOf, standsAlone } from './shell-lines.ts';
import { isEndToEnd, isPlaceholder, type Piece, spellOut } from './spelling-out.ts';

export interface Step extends Line {
  /** Absent for a step that is not known to check or build anything. It may prepare for those after it. */
  role?: Role;
  /** The script or target that it calls. */
  script?: string;
  commands: Command[];
  /** Every script on the way to them. */
  scripts: Script[];
  tools: ToolUse[];
}

export interface Omission {
  command: string;
  /** Follows "it". */
  why: string;
  /** The rest of its tests run. */
  isPart?: boolean;
  /** What it does could not be accounted for. */
  isDoubt?: boolean;
  tool?: ToolUse;
  /** Where it runs, if that is known. */
  folder?: string;
}

export type PlacedOmission = Omission & { folder: string };

export interface Split {
  steps: Step[];
  omitted: Omission[];
  /** Whether the steps together do just what the command does. */
  isWhole: boolean;
}

const maxDepth = 8;
const isChore =
  /(?:^|[:_-])(?:migrat\w*|seed\w*|deploy|publish|release|upload)(?:[:_-]|$)|^(?:install|setup)$|^db[:_-](?:push|reset|setup|drop|init|create)/;
const judgesBuild = /(?:check|verify|validate).*(?:build|compile)|(?:build|compile).*(?:check|verify|validate|smoke)/;
const providesService = /^starts /;

const namedOmission = ({ name, text, folder }: Piece): PlacedOmission => ({
  command: text,
  why: `is named ${name}`,
  folder,
});

const placeholderOmission = ({ text, folder }: Line): PlacedOmission => ({
  command: text,
  why: 'is a placeholder',
  folder,
});

/** It removes files, and at most makes their folders again. */
export function onlyRemoves({ commands }: Step): boolean {
  const lines = commands.map(({ words }) => words.join(' ')).filter((line) => !/^(?:shx )?mkdirp? /.test(line));
  return (
    lines.length > 0 && lines.every((line) => /^(?:(?:shx )?rm|rimraf|del|del-cli|premove|find)(?: |$)/.test(line))
  );
}

/** A fixture or an example is built for a step that uses it, and is no check once the script is taken apart. */
const isSideBuild = ({ role, folder }: Step): boolean => role === 'build' && isSideFolder(folder);

export class StepReader {
  private readonly reader: ScriptReader;
  private readonly catalogs: Catalogs;
  private readonly accounting: Accounting;
  private readonly failures: HiddenFailures;

  constructor(reader: ScriptReader, catalogs: Catalogs, accounting: Accounting, root: ProjectFiles) {
    this.failures = new HiddenFailures(reader, catalogs, root);
    this.accounting = accounting;
    this.reader = reader;
    this.catalogs = catalogs;
  }

  isKnown(command: Command): boolean {
    return this.catalogs.toolOf(command) !== undefined;
  }

  isPlain(command: Command): boolean {
    return this.catalogs.isPlain(command);
  }

  expand({ text, folder }: Line): Expansion {
    return this.reader.expand(text, folder);
  }

  commandsOf(line: Line): Command[] {
    return this.expand(line).commands;
  }

  /** The line's own text, and that of every script behind it. */
  scriptsOf({ text, folder }: Line): string[] {
    return [text, ...this.reader.expand(text, folder).scripts.map((script) => script.text)];
  }

  toolsOf(line: Line): ToolUse[] {
    return this.describe(line, 'test').tools;
  }

  /** What it may do to the project's files, so that it has to run in a copy. */
  writesOf(step: Step): Write[] {
    return [...step.commands, ...this.helpersIn(step)].flatMap((command) => this.accounting.writeBy(command) ?? []);
  }

  hasTests(command: Command): boolean {
    return this.catalogs.tests.filesOf(command).length > 0;
  }

  /** A runner without paths seems to cover every folder, but its settings may hold it to some. */
  runsOtherTests(step: Pick<Step, 'commands'>, others: Command[]): boolean {
    const known = new Set(others.flatMap((command) => this.catalogs.tests.filesOf(command)));
    return step.commands.some((command) => this.catalogs.tests.filesOf(command).some((test) => !known.has(test)));
  }

  /** Such as a script that only says that there are no tests yet. A plain `true` holds the place of a later check, at no cost. */
  doesNothing(step: Step): boolean {
    return (
      step.commands.length === 0 &&
      this.helpersIn(step).every(({ words }) => /^(?:(?:echo|exit|:)(?: |$)|test$)/.test(words.join(' ')))
    );
  }

  /** `role` is what the command is meant for. */
  split(line: Line & { title?: string }, role: Role | undefined): Split {
    this.catalogs.learnOutputs(line);
    const variables = role === 'build' ? this.catalogs.variablesFor(line) : '';
    const lines = linesOf({ ...line, text: variables + line.text }).map((each) => ({ ...each, title: line.title }));
    const split = this.splitAll(lines, role, 0);
    return variables ? { ...split, isWhole: false } : split;
  }

  private splitAll(lines: Line[], role: Role | undefined, depth: number): Split {
    const all: Split = { steps: [], omitted: [], isWhole: true };
    for (const [at, line] of lines.entries()) {
      if (isPlaceholder(line) || this.tidiesOutput(line, lines[at - 1])) {
        all.isWhole = false;
        continue;
      }
      const { steps, omitted, isWhole } = this.splitOne(line, role, depth);
      // What is removed before a step that is left out would not be made again, and its folders are not needed.
      if (steps.length === 0)
        all.steps = all.steps.slice(
          0,
          all.steps.findLastIndex((step) => !onlyRemoves(step) && !/^mkdirp? /.test(step.text)) + 1,
        );
      const lacksService = all.omitted.some(({ why }) => providesService.test(why));
      for (const step of steps)
        if (!lacksService || step.tools.some((tool) => tool.role !== 'test')) all.steps.push(step);
        else if (step.commands.length > 0) all.omitted.push({ command: step.text, why: 'needs what that step starts' });
      all.omitted.push(...omitted);
      all.isWhole &&= isWhole;
    }
    for (const [at, step] of all.steps.entries()) {
      const next = all.steps[at + 1]?.tools[0];
      if (step.commands.length === 1 && step.tools[0]?.emits && next?.readsSources) step.role = 'types';
    }
    return all;
  }

  /** A formatter that rewrites files right behind a generator is a part of it. As a check, it would fail on the raw output. */
  private tidiesOutput(line: Line, before: Line | undefined): boolean {
    const rewrites = (command: Command): boolean =>
      this.catalogs.toolOf(command)?.role === 'format' && this.catalogs.hazardOf(command) === 'rewrites files';
    if (!before || this.toolsOf(before).at(-1)?.role !== 'generate') return false;
    const commands = this.commandsOf(line);
    return commands.length > 0 && commands.every(rewrites);
  }

  private splitOne(line: Piece, role: Role | undefined, depth: number): Split {
    if (isEndToEnd(line)) return { steps: [], omitted: [namedOmission(line)], isWhole: false };
    const sure = depth < maxDepth && this.failures.surerThan(line);
    if (sure) return { ...this.splitAll(linesOf({ ...line, text: sure }), role, depth + 1), isWhole: false };
    const step = this.describe(line, role);
    const whole: Split = { steps: [step], omitted: [], isWhole: true };
    const unfit = this.unfitIn(step);
    const lost = this.failures.lostIn(step);
    const needsParts = lost.length > 0 || this.failures.maySkip(step) || this.bundlesOffline(step);
    if (unfit.length === 0 && !needsParts && step.tools.length < 2 && !this.endsInOwnCheck(step, role)) return whole;
    // In `standard | snazzy` or `tsc | tail`, what follows the tool only dresses up its report.
    const [, first] = /^([^|(`]+?) *\|(?!\|)[^&;]*$/.exec(line.text) ?? [];
    const isFirstTool = first && step.tools.length === 1 && this.toolsOf({ ...line, text: first }).some(judges);
    if (isFirstTool && unfit.length + lost.length > 0)
      return { ...this.splitOne({ ...line, text: first }, role, depth), isWhole: false };

    const folders = [...new Set([...unfit, ...lost].map(({ folder }) => folder))];
    const isNamed = unfit.some(({ why }) => why === `is named ${step.script}`);
    const inner =
      depth < maxDepth && !isNamed ? spellOut(line, folders, this.reader, (each) => this.runsUnfit(each)) : undefined;
    if (inner) {
      const named = step.script ? roleNamed(step.script) : undefined;
      // The formatting that CI, a hook or a test script asks for is required, whatever its own script is called.
      const split = this.splitAll(
        inner,
        named === 'format' && role !== 'format' ? undefined : (named ?? role),
        depth + 1,
      );
      const kinds = split.steps.filter(judges).length + Number(split.steps.some((each) => each.role === 'build'));
      if (unfit.length === 0 && !needsParts) return kinds > 1 && split.steps.every(standsAlone) ? split : whole;
      // What is unfit only as the script's last step would pass for a preparation.
      if (split.isWhole && unfit.length > 0) return { steps: [], omitted: unfit, isWhole: false };
      const isLeft = (each: Step): boolean =>
        standsAlone(each) && !isSideBuild(each) && !(each.role && this.doesNothing(each));
      return { ...split, steps: split.steps.filter(isLeft), isWhole: false };
    }
    if (unfit.length === 0) return lost.length === 0 ? whole : this.failures.without(step, lost);
    return this.fitFormOf(step, role, unfit);
  }

  /** A bundler may fetch fonts or data, so it is better off without tests that have to run offline. */
  private bundlesOffline({ tools, commands }: Step): boolean {
    return (
      tools.some(({ readsSources }) => readsSources) &&
      commands.some((each) => this.catalogs.tests.offlineFor(each) === true)
    );
  }

  private unfitIn(step: Step): PlacedOmission[] {
    const commands = [...step.commands, ...this.helpersIn(step)];
    const withReason = (reasonOf: (command: Command) => string | undefined): PlacedOmission[] =>
      commands.flatMap((command) => {
        const [why, { folder, words }] = [reasonOf(command), command];
        return why ? { command: words.join(' '), why, folder, tool: this.catalogs.toolOf(command) } : [];
      });
    const unfit = withReason((command) => this.catalogs.hazardOf(command));
    if (unfit.length === 0) unfit.push(...this.choresIn(step));
    if (step.commands.length > 0) unfit.push(...step.scripts.filter(isPlaceholder).map(placeholderOmission));
    const endToEnd = step.scripts.filter(isEndToEnd).map(namedOmission);
    unfit.push(...endToEnd.filter(({ folder }) => !unfit.some((each) => each.folder === folder)));
    const doubts = withReason((command) => this.accounting.doubtAbout(command));
    for (const doubt of doubts)
      if (!unfit.some(({ command }) => command === doubt.command)) unfit.push({ ...doubt, isDoubt: true });
    return unfit;
  }

  /** For a step that cannot be taken apart: the same without its unfit tests, or without fixing files. */
  private fitFormOf(step: Step, role: Role | undefined, unfit: Omission[]): Split {
    const [command, ...others] = step.commands;
    // Behind a script's name, the runner might not get the arguments.
    const suite = command && others.length === 0 && !step.script ? this.catalogs.unfitness(command) : undefined;
    const narrowed = unfit.every(({ why }) => why === suite?.why) && suite?.narrow?.(step.text);
    if (narrowed) {
      const omitted = unfit.map((each) => ({ ...each, isPart: true }));
      return { steps: [this.describe({ ...step, text: narrowed }, role)], omitted, isWhole: false };
    }
    const reporting = unfit.every(({ why }) => why === 'rewrites files') ? this.withoutFixing(step, role) : undefined;
    if (!reporting) return { steps: [], omitted: unfit, isWhole: false };
    const rest = this.unfitIn(reporting);
    return rest.length > 0
      ? this.fitFormOf(reporting, role, rest)
      : { steps: [reporting], omitted: [], isWhole: false };
  }

  /** The programs that are not known, in scripts whose names say that they are no checks. */
  private choresIn({ scripts }: Step): PlacedOmission[] {
    return scripts.flatMap(({ name = '', text, folder }) => {
      const commands = isChore.test(name) && !roleNamed(name) ? this.reader.expand(text, folder).commands : [];
      return commands.some((command) => !this.catalogs.toolOf(command)) ? namedOmission({ name, text, folder }) : [];
    });
  }

  /** An expansion leaves out such programs as `sed`, which may rewrite files all the same. */
  private helpersIn(step: Step): Command[] {
    return [{ ...step, file: '', isWholeFile: false }, ...step.scripts]
      .flatMap(({ text, folder, file, isWholeFile }) =>
        this.reader.commandsOf(text, folder, isWholeFile ? file : undefined),
      )
      .filter(({ words: [program = ''] }) => isHelper(program));
  }

  private describe(line: Line & { title?: string }, wanted: Role | undefined): Step {
    const { commands, scripts } = this.reader.expand(line.text, line.folder);
    const tools = commands.flatMap((command) => this.catalogs.toolOf(command) ?? []);
    const words = line.text.split(/\s+/);
    // A script that only starts the program of its name says nothing about what is asked of it.
    const called = scripts.filter(({ name }) => name && words.includes(name));
    const name = (called.find(({ name, text }) => !text.startsWith(`${name} `)) ?? called[0])?.name;
    // `verify:build` judges what a build has made.
    const saysRole = roleNamed(name ?? '') && !(tools.length === 0 && judgesBuild.test(name ?? ''));
    const program =
      wanted === 'build' || saysRole
        ? undefined
        : this.checkingProgram({ commands, scripts }, `${name ?? ''} ${line.title ?? ''}`);
    const script = name ?? program;
    const named = program
      ? roleOfProgram(program)
      : tools.length === 0 && saysChange(name)
        ? undefined
        : roleNamed(name ?? '');
    const onlyChecks = ['types', 'lint', 'check'].includes(named ?? wanted ?? '');
    const found = tools.map((tool) => (tool.emits && !onlyChecks ? 'build' : tool.role));
    const role =
      found.find((each) => each === named) ??
      found.findLast((each) => each !== 'generate') ??
      (commands.length > tools.length ? (named ?? this.roleOfBundling({ commands, scripts })) : (found[0] ?? named));
    return { ...line, role, script, commands, scripts, tools };
  }

  /** The shell, JavaScript or Python file of a step that is nothing but a program of the project's own. */
  programOf({ commands, scripts }: Pick<Step, 'commands' | 'scripts'>): Program | undefined {
    const [command, ...others] = commands;
    const shellFile = scripts.find(({ isWholeFile }) => isWholeFile);
    if (shellFile && commands.every((each) => this.isPlain(each) || this.reader.follow(each)))
      return { path: shellFile.file, code: scripts.map(({ text }) => text).join('\n'), isShell: true };
    const isFile = command && others.length === 0 && programOf(command, this.reader);
    return isFile ? this.accounting.programsOf(command)[0] : undefined;
  }

  /** As in `vite build && node smoke.js`, which is more than a build. */
  private endsInOwnCheck({ role, tools, commands }: Step, wanted: Role | undefined): boolean {
    const last = { commands: commands.slice(-1), scripts: [] };
    return role === 'build' && wanted !== 'build' && tools.length > 0 && this.checkingProgram(last) !== undefined;
  }

  private roleOfBundling(step: Pick<Step, 'commands' | 'scripts'>): Role | undefined {
    const program = this.programOf(step);
    return program && bundles(program) ? 'build' : undefined;
  }

  private checkingProgram(step: Pick<Step, 'commands' | 'scripts'>, hint = ''): string | undefined {
    const program = this.programOf(step);
    return program && checkingNameOf(program, (!program.isShell && step.commands[0]?.words) || [], hint);
  }

  private runsUnfit({ text, folder }: Line): boolean {
    const { commands, scripts } = this.reader.expand(text, folder);
    return (
      scripts.some(isEndToEnd) ||
      commands.some((command) => this.catalogs.hazardOf(command) ?? this.accounting.doubtAbout(command))
    );
  }

  /** A linter's or a formatter's command, changed to report what it would fix. */
  private withoutFixing({ text, folder, commands, tools: [tool] }: Step, role: Role | undefined): Step | undefined {
    // A script that formats files does not show that the project requires them to be formatted.
    const isRequired =
      tool?.role === 'format' ? role === undefined || role === 'lint' || role === 'check' : role !== 'format';
    if (!tool?.fixing || commands.length > 1 || !isRequired || /[<>|;]/.test(text)) return undefined;
    const { drop, add } = tool.fixing;
    const kept = drop ? text.replace(new RegExp(` (?:${drop.source})(?= |$)`, 'g'), '') : text;
    const step = this.describe({ text: add ? kept.replace(/ -- |$/, ` ${add}$&`) : kept, folder }, role);
    return step.commands.some((command) => this.catalogs.hazardOf(command) === 'rewrites files') ? undefined : step;
  }
}
