/** Takes a command apart into the steps that can run alone, and leaves out those that are no checks. */
import { posix } from 'node:path';
import { chainOf, statementsOf } from '../../effects/commands.ts';
import { programOf } from '../harm.ts';
import { type Command, isHelper, resolveFrom, type Script, type ScriptReader } from '../scripts.ts';
import type { Accounting } from './accounting.ts';
import type { Catalogs, ToolUse } from './catalog.ts';
import { isSideFolder } from './project-folders.ts';
import { type Role, roleNamed } from './roles.ts';

/** Shell code, and where it starts, relative to the root. */
export interface Line {
  text: string;
  folder: string;
}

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
  /** That of its tool, if this is known. */
  role?: Role;
}

export interface Split {
  steps: Step[];
  omitted: Omission[];
  /** Whether the steps together do just what the command does. */
  isWhole: boolean;
}

export const judges = ({ role }: Pick<Step, 'role'>): boolean =>
  role !== undefined && role !== 'build' && role !== 'generate';

/** Outside its runner a line lacks the runner's variables, and outside its file those that the file sets. */
export const standsAlone = ({ text }: Line): boolean =>
  !/[$`]|\{\{|^#!|^(?:export|source|\.|if|then|else|elif|fi|for|while|do|done|case|esac|\w+=\S*$)(?: |$)|\|\| exit 0/.test(
    text,
  );

const maxDepth = 8;
const maxPackages = 8;
const isChore =
  /(?:^|[:_-])(?:migrat\w*|seed\w*|deploy|publish|release|upload)(?:[:_-]|$)|^db[:_-](?:push|reset|setup|drop|init|create)/;
const providesService = /^starts /;
const providesBuild = /which git tracks$/;

/** Splits at `&&` and at the ends of lines, and turns `cd` into each line's folder. */
export function linesOf({ text, folder: start }: Line): Line[] {
  let folder = start;
  return statementsOf(text.replace(/\s*\\\n\s*/g, ' ')).flatMap((statement): Line[] => {
    const subshell = /^\(([^()]*)\)$/.exec(statement)?.[1];
    if (subshell) return linesOf({ text: subshell, folder });
    const [, target, rest] = /^cd\s+["']?([\w.][\w./-]*)["']?\s*(?:&&\s*(.*))?$/s.exec(statement) ?? [];
    if (target) folder = resolveFrom(folder, target);
    if (target) return rest ? linesOf({ text: rest, folder }) : [];
    return /^set [-+]/.test(statement) ? [] : chainOf(statement).map((step) => ({ text: step, folder }));
  });
}

/** A line, or a script that stays in one piece. */
type Piece = Line & Pick<Script, 'name'>;

/** The sources of end-to-end tests may be linted and built, but such tests never run. */
const isEndToEnd = ({ name = '' }: Piece): boolean =>
  /(?:^|[:_-])e2e(?:[:_-]|$)/.test(name) &&
  !/(?:no|not|skip)[:_-]e2e/.test(name) &&
  (roleNamed(name) ?? 'test') === 'test';

const namedOmission = ({ name, text, folder }: Piece): Omission & { folder: string } => ({
  command: text,
  why: `is named ${name}`,
  folder,
});

const piecesOf = (script: Script): Piece[] => (isEndToEnd(script) ? [script] : linesOf(script));

/** Whether a step removes what the line would make again. */
function cleansFor({ text, folder }: Step, line: Line): boolean {
  const [program = '', ...args] = text.split(/\s+/);
  const paths = args.map((arg) => arg.replace(/^["']?(?:\.\/)?|[/*"']+$/g, '')).filter((arg) => /^[\w.]/.test(arg));
  const written = line.text.split(/[\s=>"']+/).map((word) => `${word.replace(/^\.\//, '')}/`);
  const isMadeAgain = (path: string): boolean => written.some((word) => word.startsWith(`${path}/`));
  return /^(?:rm|rimraf|del|del-cli|premove)$/.test(program) && folder === line.folder && paths.some(isMadeAgain);
}

/** A recipe with a shebang stays in one piece unless each of its lines can run alone. */
function partsOf(script: Script): Line[] {
  const lines = piecesOf(script);
  return script.text.startsWith('#!') && !lines.every(standsAlone) ? [script] : lines;
}

/** A fixture or an example is built for a step that uses it, and is no check once the script is taken apart. */
const isSideBuild = ({ role, folder }: Step): boolean => role === 'build' && isSideFolder(folder);

export class StepReader {
  private readonly reader: ScriptReader;
  private readonly catalogs: Catalogs;
  private readonly accounting: Accounting;

  constructor(reader: ScriptReader, catalogs: Catalogs, accounting: Accounting) {
    this.accounting = accounting;
    this.reader = reader;
    this.catalogs = catalogs;
  }

  isKnown(command: Command): boolean {
    return this.catalogs.toolOf(command) !== undefined;
  }

  /** `role` is what the command is meant for. */
  split(line: Line, role: Role | undefined): Split {
    return this.splitAll(linesOf(line), role, 0);
  }

  /**
   * The statements of the script file that a line starts, without those that need its variables. Nothing if they cannot
   * be placed: a `cd` to a variable is taken to lead to where the line starts, unless it names a folder below.
   */
  insideOf({ text, folder }: Line): Line[] {
    const files = this.reader.commandsOf(text, folder).flatMap((command) => this.reader.follow(command) ?? []);
    return files
      .filter(
        (script) => script.isWholeFile && !/\b(?:cd|pushd) .*\$.*\/\w[\w-]*"?(?: |$)|^\s*pushd /m.test(script.text),
      )
      .map((script) => ({
        folder: script.folder,
        text: statementsOf(script.text.replace(/ "\$@"/g, ''))
          .filter((statement) => standsAlone({ text: statement, folder }) && !/\n|[|<>]/.test(statement))
          .join('\n'),
      }));
  }

  private splitAll(lines: Line[], role: Role | undefined, depth: number): Split {
    const all: Split = { steps: [], omitted: [], isWhole: true };
    for (const line of lines) {
      const { steps, omitted, isWhole } = this.splitOne(line, role, depth);
      if (steps.length === 0) all.steps = all.steps.filter((step) => !cleansFor(step, line));
      const lacksService = all.omitted.some(({ why }) => providesService.test(why));
      const lacksBuild = all.omitted.some(({ why }) => providesBuild.test(why));
      for (const step of steps)
        if (lacksService && !step.tools.some((tool) => tool.role !== 'test'))
          all.omitted.push({ command: step.text, why: 'needs what that step starts' });
        else if (lacksBuild && !judges(step) && step.role !== 'generate')
          all.omitted.push({ command: step.text, why: 'belongs to that build' });
        else all.steps.push(step);
      all.omitted.push(...omitted);
      all.isWhole &&= isWhole;
    }
    for (const [at, step] of all.steps.entries()) {
      const next = all.steps[at + 1]?.tools[0];
      if (step.commands.length === 1 && step.tools[0]?.emits && next?.readsSources) step.role = 'types';
    }
    return all;
  }

  private splitOne(line: Piece, role: Role | undefined, depth: number): Split {
    if (isEndToEnd(line)) return { steps: [], omitted: [namedOmission(line)], isWhole: false };
    const step = this.describe(line, role);
    const whole: Split = { steps: [step], omitted: [], isWhole: true };
    const commands = [...step.commands, ...this.helpersIn(step)];
    const withReason = (reasonOf: (command: Command) => string | undefined): (Omission & { folder: string })[] =>
      commands.flatMap((command) => {
        const [why, { folder, words }] = [reasonOf(command), command];
        return why ? { command: words.join(' '), why, folder, role: this.catalogs.toolOf(command)?.role } : [];
      });
    const unfit = withReason((command) => this.catalogs.hazardOf(command));
    if (unfit.length === 0) unfit.push(...this.choresIn(step));
    const endToEnd = step.scripts.filter(isEndToEnd).map(namedOmission);
    unfit.push(...endToEnd.filter(({ folder }) => !unfit.some((each) => each.folder === folder)));
    const doubts = withReason((command) => this.accounting.doubtAbout(command));
    for (const doubt of doubts)
      if (!unfit.some(({ command }) => command === doubt.command)) unfit.push({ ...doubt, isDoubt: true });
    if (unfit.length === 0 && step.tools.length < 2) return whole;

    const folders = [...new Set(unfit.map(({ folder }) => folder))];
    const isNamed = unfit.some(({ why }) => why === `is named ${step.script}`);
    const inner = depth < maxDepth && !isNamed ? this.spellOut(line, folders) : undefined;
    if (inner) {
      const named = step.script ? roleNamed(step.script) : undefined;
      // CI and hooks come without a role. Their formatting is required, whatever the script is called.
      const split = this.splitAll(inner, named === 'format' && !role ? undefined : (named ?? role), depth + 1);
      const kinds = split.steps.filter(judges).length + Number(split.steps.some((each) => each.role === 'build'));
      if (unfit.length === 0) return kinds > 1 && split.steps.every(standsAlone) ? split : whole;
      // What is unfit only as the script's last step would pass for a preparation.
      if (split.isWhole) return { steps: [], omitted: unfit, isWhole: false };
      return { ...split, steps: split.steps.filter((each) => standsAlone(each) && !isSideBuild(each)), isWhole: false };
    }
    if (unfit.length === 0) return whole;
    const [command, ...others] = step.commands;
    // Behind a script's name, the runner might not get the arguments.
    const suite = command && others.length === 0 && !step.script ? this.catalogs.unfitness(command) : undefined;
    const narrowed = unfit.every(({ why }) => why === suite?.why) && suite?.narrow?.(line.text);
    if (narrowed) {
      const omitted = unfit.map((each) => ({ ...each, isPart: true }));
      return { steps: [this.describe({ ...line, text: narrowed }, role)], omitted, isWhole: false };
    }
    const reporting = unfit.every(({ why }) => why === 'rewrites files') ? this.withoutFixing(step, role) : undefined;
    return { steps: reporting ? [reporting] : [], omitted: reporting ? [] : unfit, isWhole: false };
  }

  /** The programs that are not known, in scripts whose names say that they are no checks. */
  private choresIn({ scripts }: Step): (Omission & { folder: string })[] {
    return scripts.flatMap(({ name = '', text, folder }) => {
      const commands = isChore.test(name) && !roleNamed(name) ? this.reader.expand(text, folder).commands : [];
      return commands.some((command) => !this.catalogs.toolOf(command)) ? namedOmission({ name, text, folder }) : [];
    });
  }

  /** An expansion leaves out such programs as `sed`, which may rewrite files all the same. */
  private helpersIn(step: Step): Command[] {
    return [step, ...step.scripts]
      .flatMap(({ text, folder }) => this.reader.commandsOf(text, folder))
      .filter(({ words: [program = ''] }) => isHelper(program));
  }

  private describe(line: Line, wanted: Role | undefined): Step {
    const { commands, scripts } = this.reader.expand(line.text, line.folder);
    const tools = commands.flatMap((command) => this.catalogs.toolOf(command) ?? []);
    const words = line.text.split(/\s+/);
    // A script that only starts the program of its name says nothing about what is asked of it.
    const called = scripts.filter(({ name }) => name && words.includes(name));
    const script =
      (called.find(({ name, text }) => !text.startsWith(`${name} `)) ?? called[0])?.name ??
      (wanted ? undefined : this.checkingProgram(commands));
    const named = script === undefined ? undefined : roleNamed(script);
    const onlyChecks = ['types', 'lint', 'check'].includes(named ?? wanted ?? '');
    const found = tools.map((tool) => (tool.emits && !onlyChecks ? 'build' : tool.role));
    const role =
      found.find((each) => each === named) ??
      found.findLast((each) => each !== 'generate') ??
      (commands.length > tools.length ? named : (found[0] ?? named));
    return { ...line, role, script, commands, scripts, tools };
  }

  /** The name of the project's own program, if that says that it checks and it needs nothing from CI's surroundings. */
  private checkingProgram([command, ...others]: Command[]): string | undefined {
    const path = (command && others.length === 0 && programOf(command, this.reader)) || '';
    const name = /(?:^|\/)((?:check|lint|verify|validate)[\w-]*)\.\w+$/.exec(path)?.[1];
    const code = name && this.reader.read(path);
    return code && !/\.env\b|environ|getenv|GITHUB_|origin\/|\b(?:dist|coverage)\b/.test(code) ? name : undefined;
  }

  /** What a call of a script or a target comes down to, one level deeper. */
  private spellOut({ text, folder }: Line, unfitFolders: string[]): Line[] | undefined {
    const [variables] = /^(?:\w+=[\w.:/-]* )+/.exec(text) ?? [];
    if (variables) {
      const lines = this.spellOut({ text: text.slice(variables.length), folder }, unfitFolders);
      const takesThem = lines?.every((line) => standsAlone(line) && !/[|;&(]/.test(line.text));
      return takesThem ? lines?.map((line) => ({ ...line, text: variables + line.text })) : undefined;
    }
    const [command, ...others] = this.reader.commandsOf(text, folder);
    // Wrappers before the call would be lost.
    const scripts = command && others.length === 0 && text.startsWith(command.path) && this.reader.follow(command);
    if (!scripts) return undefined;
    if (scripts.some(({ isWholeFile }) => isWholeFile))
      return scripts.flatMap(linesOf).every(standsAlone) ? scripts.flatMap(linesOf) : undefined;
    if (!scripts.some(({ inWorkspace }) => inWorkspace)) return scripts.flatMap(partsOf);

    // A workspace's runner keeps the order and the cache, so only the packages with an unfit step are taken out of it.
    const isUnfit = (script: Script): boolean =>
      unfitFolders.some((each) => posix.relative(each, script.folder) === '');
    const apart = [...new Set(scripts.filter(isUnfit).map((script) => script.folder))];
    if (apart.length === 0) return undefined;
    const fit = scripts.filter((script) => !isUnfit(script));
    const rest = fit.length > 0 ? this.reader.excluding(command, apart) : undefined;
    // The other packages may still need the builds of these.
    const kept = rest ? this.reader.expand(rest, folder) : undefined;
    const isKept = (script: Script): boolean =>
      kept?.scripts.some((each) => each.folder === script.folder && each.text === script.text) === true;
    const taken = scripts.filter((each) => isUnfit(each) && !isKept(each));
    const tasks = command.words.filter((word) => taken.some(({ name }) => name === word));
    const keepsOnlyBuilds = tasks.length === 1 && !this.runsUnfit({ text: rest ?? '', folder });
    if (rest && (keepsOnlyBuilds || !kept?.scripts.some(isUnfit)))
      return [{ text: rest, folder }, ...taken.flatMap(piecesOf)];
    if (Math.max(apart.length, new Set(fit.map((script) => script.folder)).size) <= maxPackages)
      return scripts.flatMap(piecesOf);
    if (command.words.filter((word) => scripts.some(({ name }) => name === word)).length > 1) return undefined;
    // The packages that need an unfit build go with it.
    const lost = this.reader.withDependents(apart);
    const remainder = fit.some((each) => !lost.includes(each.folder)) && this.reader.excluding(command, lost);
    return remainder && !this.reader.expand(remainder, folder).scripts.some(isUnfit)
      ? [
          { text: remainder, folder },
          ...scripts
            .filter(isUnfit)
            .flatMap(piecesOf)
            .filter((line) => isEndToEnd(line) || this.runsUnfit(line)),
        ]
      : undefined;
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
    return step.commands.some((command) => this.catalogs.hazardOf(command)) ? undefined : step;
  }
}
