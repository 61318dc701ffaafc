/** What CI prepares for its checks has to be there for them here too: generated code, and builds. */
import { posix } from 'node:path';
import type { ProjectFiles } from '../project-files.ts';
import type { Command, Script } from '../scripts.ts';
import type { Knowledge } from './accounting.ts';
import type { CiLine } from './automation/jobs.ts';
import type { ToolUse } from './catalog.ts';
import { type Chooser, type Chosen, hasCommand, runAfter } from './chooser.ts';
import { firstOfEach } from './job-variables.ts';
import { mayWrite, readsBuild, variablesOf } from './own-checks.ts';
import { commandsStartedBy } from './own-programs.ts';
import { inFolder, pathWithin } from './project-folders.ts';
import { judges } from './roles.ts';
import type { Step, StepReader } from './steps.ts';
import { isRunInBareJob } from './suites/signs.ts';
import { downloadsTool } from './unread-steps.ts';

const namesGenerator = /(?:^|[:_-])(?:code)?gen(?:erate)?\b/;
const generates = ({ role, tools, script = '' }: Step): boolean =>
  tools.length > 0 ? role === 'generate' : role === undefined && namesGenerator.test(script);

export function addPreparations(lines: CiLine[], chooser: Chooser, reader: StepReader, root: ProjectFiles): void {
  dropBuildsWithGaps(chooser);
  waitForFrontEnds(chooser.checks, root);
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
    runAfter(users, made);
  }
}

/** Captures the path that a Go or Rust file compiles into its program. */
const embedding =
  /^\/\/go:embed (?:all:)?"?([\w./-]+)|(?:#\[folder *= *|include_dir!\()"(?:\$CARGO_MANIFEST_DIR\/)?([\w./-]+)/m;
const onlySometimes = /^\/\/go:build |\bcfg\(|\ballow_missing\b/m;

/** A back end cannot be compiled without the files of its front end that it takes in. */
function waitForFrontEnds(checks: Chosen[], root: ProjectFiles): void {
  const builds = checks.filter((check) => check.role === 'build' && !hasCommand(check, /^(?:go|cargo) /));
  const [only, ...others] = builds.filter(({ tools }) => tools.some(({ readsSources }) => readsSources));
  for (const path of builds.length > 0 ? root.paths().filter((each) => /\.(?:go|rs)$/.test(each)) : []) {
    const code = root.read(path);
    const [, inGo, named = inGo] = embedding.exec(code) ?? [];
    const embedded = named && posix.join(inGo ? posix.dirname(path) : path.replace(/(?:^|\/)src\/.*/, ''), named);
    if (!embedded || root.paths().some((each) => each.startsWith(embedded))) continue;
    const build =
      builds.findLast(({ commands }) => commands.some(({ folder }) => pathWithin(folder, embedded))) ??
      (others.length === 0 && /dist|build/.test(embedded) ? only : undefined);
    // Behind a build in a copy, Cargo would compile from scratch.
    if (!build || (!inGo && build.writes.length > 0)) continue;
    const compiler = inGo ? /^(?:go (?:build|vet|test)|golangci-lint|staticcheck|gotestsum)/ : /^cargo (?!fmt)/;
    for (const check of checks)
      if (hasCommand(check, compiler) && (!onlySometimes.test(code) || hasCommand(check, /-features/))) {
        runAfter([check], [build]);
        build.heavy = false;
      }
  }
}

const copiesSettings = /^cp (?:-[fn] )?([\w./-]+) ([\w./-]*(?:\.env[\w.]*|\.(?:json|ya?ml|toml|ini|py|[jt]s)))$/;

/** What CI prepares for a check, and is left to the person: their files of settings, and generators that are left out. */
export function notesOnUnprepared(lines: CiLine[], chooser: Chooser, reader: StepReader, root: ProjectFiles): string[] {
  const work = chooser.checks.flatMap(({ role, tools }) => (role === 'format' || role === 'generate' ? [] : tools));
  const isChosen = ({ name, folder }: ToolUse): boolean =>
    work.some((own) => own.name === name && own.folder === folder);
  const noteOn = (line: CiLine): [string, string] | undefined => {
    const [, from = '', to = ''] = copiesSettings.exec(line.text) ?? [];
    const files = to ? root.below(line.folder) : root;
    if (to && files.find(from) && !files.find(to) && files.find(posix.dirname(to))) {
      const copy = `CI runs \`${line.text}\`${inFolder(line.folder)} before its checks.`;
      return [posix.join(line.folder, to), `${copy} You have no ${to}, and they may fail without one.`];
    }
    const isLeftOut = (script: Script): boolean =>
      reader.commandsOf(script).some((each) => !reader.isPlain(each) && !chooser.checkThatRuns(each));
    const script = reader.expand(line).scripts.find((each) => namesGenerator.test(each.name ?? '') && isLeftOut(each));
    const named = script && !line.compared && `\`${script.name}\`${inFolder(script.folder)}`;
    return named
      ? [named, `No check does all of ${named}, so they use what it last made. Run it yourself in a fresh clone.`]
      : undefined;
  };
  const notes = lines.flatMap((line, at) => {
    const note = noteOn(line);
    const isUsed = note && lines.slice(at).some((each) => each.job === line.job && reader.toolsOf(each).some(isChosen));
    return isUsed ? [note] : [];
  });
  return firstOfEach(notes).map(([, note]) => note);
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
    const isOwn = (command: Command): boolean => chooser.runs(check, { commands: [command] });
    const gap = all.slice(start, all.findLastIndex(isOwn) + 1).find((each) => !chooser.checkThatRuns(each));
    if (gap) chooser.drop(check, `needs \`${gap.words[0]}\`, which is left out`);
  }
}

/** In `vite build -c other.js && node verify.js`, the program judges what that very build has made. */
function waitForBuildOfLine(check: Chosen, lines: CiLine[], chooser: Chooser, reader: StepReader): void {
  const before = lines
    .map((line) => reader.commandsOf(line))
    .flatMap((all) => all.flatMap((each, at) => (chooser.runs(check, { commands: [each] }) ? [all[at - 1]] : [])));
  const [command] = before;
  if (!command || before.includes(undefined) || chooser.runs(check, { commands: [command] })) return;
  const text = command.words.join(' ');
  if (reader.toolsOf({ text, folder: command.folder })[0]?.role !== 'build') return;
  const maker = chooser.checkThatRuns(command);
  if (maker) runAfter([check], [maker]);
  // Without settings of its own, it is the usual build in another spelling.
  if (!maker && / (?:-c|--config)[= ]/.test(text)) chooser.drop(check, 'needs a build that is left out');
}

/** A program of the project's own gets what its job has for it: the variables that it reads, and the builds before it. */
export function prepareOwnChecks(lines: CiLine[], chooser: Chooser, reader: StepReader): void {
  for (const check of chooser.checks.filter(({ tools, offer }) => tools.length === 0 && offer.isRequired)) {
    waitForBuildOfLine(check, lines, chooser, reader);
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
    runAfter([check], makers);
    const lacksArchive = archive.test(program.code) && !built.every((each) => isTaken(each, chooser, reader));
    if (lacksArchive || (built.length > 0 && makers.length === 0))
      chooser.drop(check, 'needs a build that is left out');
  }
}

const fetchesFonts = /^(?:next|nux[ti]|astro|gatsby) (?:--\S+ )*(?:build|generate)(?: |$)/;

/** A framework's build in the same check may fetch fonts or data. That keeps it online only where a bare job shows the tests to be safe. */
export function offlineFor(check: Chosen, knowledge: Knowledge): Chosen['offline'] {
  const { role, folder, commands, tools, writes, withheld = [] } = check;
  const { catalogs, accounting } = knowledge;
  const wishes = commands.map((command) => catalogs.tests.offlineFor(command));
  if (wishes.includes(true) || writes.some(({ isUnread }) => isUnread)) return true;
  if (tools.length === 0) {
    const programs = commands.flatMap((command) => accounting.programsOf(command));
    const mayDoAnything = role === 'test' || programs.some((program) => !commandsStartedBy(program));
    const isWorthIt =
      judges({ role }) && mayDoAnything && !programs.some(({ code }) => downloadsTool(code, folder, knowledge));
    return withheld.length > 0 || isWorthIt ? 'if-possible' : undefined;
  }
  const isProven = (command: Command, at: number): boolean => !wishes[at] || isRunInBareJob(catalogs.ci.runOf(command));
  const mayFetch =
    (hasCommand(check, fetchesFonts) && commands.every(isProven)) ||
    commands.some((each) => catalogs.tests.needsNetwork(each));
  return !mayFetch && (wishes.includes('if-possible') || withheld.length > 0) ? 'if-possible' : undefined;
}
