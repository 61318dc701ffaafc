/** What CI prepares for its checks has to be there for them here too: generated code, and the tests' variables. */
import { movesData, switchesOff } from '../carried-variables.ts';
import type { Command } from '../scripts.ts';
import type { Knowledge } from './accounting.ts';
import type { CiLine } from './automation/jobs.ts';
import { neededVariables } from './automation/test-variables.ts';
import type { Catalogs, ToolUse } from './catalog.ts';
import type { Chooser, Chosen } from './chooser.ts';
import { mayWrite, readsBuild, variablesOf } from './own-checks.ts';
import { commandsStartedBy } from './own-programs.ts';
import { pathWithin } from './project-folders.ts';
import { judges } from './roles.ts';
import type { Step, StepReader } from './steps.ts';

const generates = ({ role, tools, script = '' }: Step): boolean =>
  tools.length > 0 ? role === 'generate' : role === undefined && /(?:^|[:_-])(?:code)?gen(?:erate)?\b/.test(script);

export function addPreparations(lines: CiLine[], chooser: Chooser, reader: StepReader): void {
  dropBuildsWithGaps(chooser);
  for (const [at, line] of lines.entries()) {
    const { steps, isWhole } = reader.split(line, undefined);
    if (!isWhole || steps.length === 0 || !steps.every(generates)) continue;
    const runsIt = (check: Chosen): boolean => steps.every((step) => chooser.runs(check, step));
    if (chooser.checks.some((check) => check.role === 'generate' && runsIt(check))) continue;
    const later = lines
      .slice(at + 1)
      .filter(({ job }) => job !== undefined && job === line.job)
      .flatMap((each) => reader.split(each, undefined).steps.flatMap(({ tools }) => tools));
    const users = chooser.checks.filter(
      (check) =>
        !['format', 'generate'].includes(check.role) &&
        check.tools.some((tool) => later.some(({ name, folder }) => name === tool.name && folder === tool.folder)),
    );
    if (users.every(runsIt)) continue;
    const made = chooser.take({ ...line, role: 'generate', name: 'generate' });
    for (const user of users) user.after = [...user.after, ...made];
  }
}

const builds = (line: CiLine, reader: StepReader): boolean =>
  reader.toolsOf(line).some(({ role, emits }) => role === 'build' || emits) ||
  reader.expand(line).scripts.some(({ name = '' }) => /^(?:build|bundle|compile)\b/.test(name));

const archive = /\.(?:tar\.\w+|tgz|zip|whl|vsix)["'`]/;

/** Whether a check does all that a line does. A shell file may pack with helpers, which are not among its commands. */
function isTaken(line: CiLine, chooser: Chooser, reader: StepReader): boolean {
  const { commands, scripts } = reader.expand(line);
  const isSeen = !scripts.some(({ isWholeFile }) => isWholeFile);
  return chooser.checks.some((check) => check.text === line.text || (isSeen && chooser.runs(check, { commands })));
}

/** A build for another platform has tools of its own between its steps, and the later steps need what those make. */
function dropBuildsWithGaps(chooser: Chooser): void {
  for (const check of chooser.checks.filter(({ role }) => role === 'build')) {
    const all = chooser.commandsOf(check.offer);
    const start = all.findIndex(({ words }) => / --target[= ]\w+-\w+-\w+/.test(words.join(' ')));
    if (start < 0) continue;
    const isRun = (command: Command): boolean =>
      chooser.checks.some((each) => chooser.runs(each, { commands: [command] }));
    const isOwn = (command: Command): boolean => chooser.runs(check, { commands: [command] });
    const gap = all.slice(start, all.findLastIndex(isOwn) + 1).find((each) => !isRun(each));
    if (gap) chooser.drop(check, `needs \`${gap.words[0]}\`, which is left out`);
  }
}

/** A program of the project's own gets what its job has for it: variables, and the builds before it. */
export function prepareOwnChecks(lines: CiLine[], chooser: Chooser, reader: StepReader): void {
  for (const check of chooser.checks.filter(({ tools, offer }) => tools.length === 0 && offer.isRequired)) {
    const at = lines.findIndex(({ text, folder }) => text === check.offer.text && folder === check.offer.folder);
    const [line, program] = [lines[at], reader.programOf(reader.expand(check))];
    if (!line || !program || check.role === 'build') continue;
    check.variables = variablesOf(program.code, line, check.folder);
    // Where it writes may have been misread, and nothing else needs its output.
    if (mayWrite(program, check.commands[0]?.words ?? [])) check.writes.push({ folder: check.folder });
    if (!readsBuild(program)) continue;
    const built = lines.slice(0, at).filter((each) => each.job === line.job && builds(each, reader));
    // Without a build of its own, the job may fetch that of another.
    const folders = [check, ...built.flatMap((each) => reader.commandsOf(each))].map(({ folder }) => folder);
    const makers = chooser.checks.filter(
      ({ role, commands }) => role === 'build' && commands.some(({ folder }) => folders.includes(folder)),
    );
    check.after = [...check.after, ...makers.filter(({ after }) => !after.includes(check))];
    const lacksArchive = archive.test(program.code) && !built.every((each) => isTaken(each, chooser, reader));
    if (lacksArchive || (built.length > 0 && makers.length === 0))
      chooser.drop(check, 'needs a build that is left out');
  }
}

/** What these lines of CI set to keep the project's code from data and services. The first value of a name counts. */
export function protectionsIn(lines: CiLine[], folder: string, isWanted = movesData): [string, string][] {
  return lines
    .flatMap((line) => neededVariables(line, folder, () => true))
    .filter(([name, value]) => isWanted(name, value))
    .filter(([name], at, all) => all.findIndex(([other]) => other === name) === at);
}

export const movesOrSwitchesOff = (name: string, value: string): boolean =>
  movesData(name, value) || switchesOff(name, value);

/** A check may have been cut out of a step, and the code that reads a variable may lie far from the program. */
function addProtections(lines: CiLine[], check: Chosen, reader: StepReader, catalogs: Catalogs): void {
  const runsCode = (command: Command): boolean =>
    !catalogs.isPlain(command) && (catalogs.toolOf(command)?.role ?? 'test') === 'test';
  const workOf = (command: Command): string =>
    `${command.folder} ${catalogs.toolOf(command)?.name ?? command.words.slice(0, 3).join(' ')}`;
  const work = check.commands.filter(runsCode).map(workOf);
  const runs = lines.filter(
    (line) => work.length > 0 && reader.commandsOf(line).some((each) => work.includes(workOf(each))),
  );
  const hasRunner = check.role === 'test' && check.tools.length > 0;
  const isSet = (name: string): boolean =>
    [...(check.variables ?? []), ...(check.withheld ?? [])].some(([own]) => own === name) ||
    check.commands.some(({ variables = {} }) => Object.hasOwn(variables, name));
  const given = protectionsIn(runs, check.folder, hasRunner ? movesData : movesOrSwitchesOff);
  check.variables = [...(check.variables ?? []), ...given.filter(([name]) => !isSet(name))];
}

/** CI may enter the folder of the tests first. */
const isPlaced = (own: string, inCi: string): boolean => /^(?:\.|tests?|specs?)$/.test(pathWithin(own, inCi) ?? '');

/**
 * Each check of tests gets the variables of the first step that starts its runner in its folder. Neither it nor a
 * program of the project's own gets those that lead to the person's database.
 */
export function addVariables(lines: CiLine[], checks: Chosen[], reader: StepReader, catalogs: Catalogs): void {
  const withVariables = lines.filter(({ variables = {} }) => Object.keys(variables).length > 0);
  const runs = withVariables.map((line) => ({ line, tools: reader.toolsOf(line) }));
  const stepOf = (runner: Command): CiLine | undefined => {
    const own = catalogs.toolOf(runner);
    const isAlike = ({ name, folder, settings }: ToolUse): boolean =>
      name === own?.name && settings === own.settings && isPlaced(own.folder, folder);
    return runs.find(({ tools }) => tools.some(isAlike))?.line;
  };
  for (const check of checks) {
    const runners =
      check.role === 'test' ? check.commands.filter((command) => catalogs.toolOf(command)?.role === 'test') : [];
    const runner = runners.at(-1);
    if (!runner) {
      const programs = check.commands.filter((command) => !catalogs.toolOf(command));
      check.withheld = [...new Map(programs.flatMap((each) => catalogs.tests.withheldFrom(each, {})))];
      continue;
    }
    const line = stepOf(runner);
    const needed = line
      ? neededVariables(line, runner.folder, (name) => catalogs.tests.namesVariable(runner, name))
      : [];
    check.variables = needed.filter(([name]) => !Object.hasOwn(runner.variables ?? {}, name));
    const withheld = runners.flatMap((each) => catalogs.tests.withheldFrom(each, stepOf(each)?.variables ?? {}));
    // Of two runners, one may load a file that would bring back what is only taken away.
    withheld.sort(([, a], [, b]) => Number(a !== undefined) - Number(b !== undefined));
    check.withheld = [...new Map(withheld)].filter(([name]) => !needed.some(([other]) => other === name));
    // Turborepo hands on only the variables that its settings name.
    const isMadeUp = check.withheld.some(([, value]) => value !== undefined);
    if (isMadeUp && reader.scriptsOf(check).some((text) => /\bturbo /.test(text)))
      check.variables.push(['TURBO_ENV_MODE', 'loose']);
  }
  for (const check of checks) addProtections(withVariables, check, reader, catalogs);
}

const mayDownload = /\b(?:npx|bunx|uvx|dlx)\b/;

/** A bundler in the same check may fetch fonts or data, so that only a need for it makes the check run offline. */
export function offlineFor(
  { role, commands, tools, withheld = [] }: Chosen,
  { catalogs, accounting }: Knowledge,
): Chosen['offline'] {
  const wishes = commands.map((command) => catalogs.tests.offlineFor(command));
  if (wishes.includes(true)) return true;
  const startsUnknown = (command: Command): boolean =>
    accounting.programsOf(command).some((program) => !commandsStartedBy(program) && !mayDownload.test(program.code));
  if (tools.length === 0)
    return withheld.length > 0 || (judges({ role }) && commands.some(startsUnknown)) ? 'if-possible' : undefined;
  const mayFetch =
    tools.some(({ readsSources }) => readsSources) || commands.some((each) => catalogs.tests.needsNetwork(each));
  return !mayFetch && (wishes.includes('if-possible') || withheld.length > 0) ? 'if-possible' : undefined;
}
