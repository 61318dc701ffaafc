/**
 * The checks of CI whose work cannot be told by reading, such as a script that puts its commands together. They are taken
 * as they stand, to run offline and in a copy, where neither a service nor the project's files can come to harm.
 */
import { posix } from 'node:path';
import { isInstallFolder } from '../copying.ts';
import type { ProjectFiles } from '../project-files.ts';
import { type Command, resolveFrom } from '../scripts.ts';
import type { Knowledge } from './accounting.ts';
import type { CiLine } from './automation/jobs.ts';
import type { Chooser } from './chooser.ts';
import { needsItsJob, needsMoreThanCode, saysChange, saysItChecks, shellWritesOutside } from './own-checks.ts';
import { doubtAboutWrites, mayWriteOutside, type Program } from './own-programs.ts';
import { isSideFolder } from './project-folders.ts';
import { judges, roleNamed } from './roles.ts';
import { standsAlone } from './shell-lines.ts';
import { withoutComments } from './source-files.ts';
import { isEndToEnd, spellOut } from './spelling-out.ts';
import type { Step } from './steps.ts';
import { mentionsServer } from './suites/server-hints.ts';
import { otherRunner, reachesOut } from './unknown-checkers.ts';

const maxDepth = 3;
const maxSteps = 40;

const interpreter = /^(?:node|tsx|ts-node|bun|python[\d.]*|php|ruby|perl|(?:ba|z)?sh)$/;
/** The shell's own commands, and the programs that every system with a shell has. */
const ofSystem =
  /^(?:trap|local|declare|readonly|return|command|type|read|mapfile|shopt|unset|wait|break|continue|eval|source|\.|git|find|xargs|diff|cmp|comm|mktemp|date|env|ls|ln|cp|mv|rm|tar|stat|file|od|paste|realpath|readlink|jq|rustc|gcc|cc)$/;
/** What a copy and a closed network do not protect. */
const reachesMachine =
  /\$\{?HOME\b|["' =]~\/|\b(?:homedir|User(?:Home|Config)Dir|expanduser|Path\.home|Dir\.home)\b|\b(?:sudo|pkill|killall|launchctl|systemctl|crontab|xvfb\S*)["' ]|["' ]--global\b|(?:import|require|from)\b.*\b(?:playwright|puppeteer|selenium)\b/;
/** A call in a program that starts a command which could not work offline. */
const startsClient =
  /[([]\s*["'`](?:(?:curl|wget|gh|docker|podman|kubectl|psql|ssh|uvx)["'` ]|(?:npm|pnpm|yarn|bun|pip3?|uv)["',\s[]+(?:install|ci|add|audit|sync|pack|build|dlx)\b)/;
const asksAddress = /\b(?:curl|wget) [-"$h]/;
/** These would build from scratch in a copy, or download what they need. */
const slowInCopy = /\b(?:cargo|mvnw?|gradlew?|dotnet|swift|sbt|deno) |\btarget\/(?:debug|release)\b/;
/** In a job with more than the code, other words may well stand for a test of the running application. */
const namesReading = /check|lint|verify|validate|[._]test\./;

/** Whether a program's code starts a tool that the project does not have, through a launcher that fetches it. */
export const downloadsTool = (code: string, folder: string, { reader, catalogs }: Knowledge): boolean =>
  /\b(?:uvx|dlx)\b/.test(code) ||
  [...code.matchAll(/\b(?:npx|bunx)["', []+(?:-\S+["', ]+)*([@\w][\w/-]*)/g)]
    .flatMap(([, name]) => reader.commandsOf(`npx ${name}`, folder))
    .some((command) => catalogs.downloadsItself(command));

class UnreadSteps {
  private readonly chooser: Chooser;
  private readonly knowledge: Knowledge;
  private readonly root: ProjectFiles;

  constructor(chooser: Chooser, knowledge: Knowledge, root: ProjectFiles) {
    this.chooser = chooser;
    this.knowledge = knowledge;
    this.root = root;
  }

  /** The smallest parts of a line that can run by themselves and have a command which no check has. */
  partsOf(line: CiLine, depth = 0): CiLine[] {
    const { reader, catalogs } = this.knowledge;
    const { commands, scripts } = reader.expand(line.text, line.folder);
    const isOpen = (command: Command): boolean =>
      !catalogs.toolOf(command) &&
      (!catalogs.isPlain(command) || scripts.some(({ isWholeFile }) => isWholeFile)) &&
      !this.chooser.checkThatRuns(command);
    if (!standsAlone(line) || !commands.some(isOpen) || scripts.some(isEndToEnd)) return [];
    const behind = scripts.flatMap(({ isWholeFile, text }) => (isWholeFile ? [] : text));
    const isCheck = saysItChecks(line.text)
      ? !behind.some(saysChange)
      : [line.text, ...behind].every((text) => saysItChecks(text, 'check')) &&
        [line.text, ...behind].some((text) => saysItChecks(text, line.title));
    const whole = isCheck ? [line] : [];
    if (!commands.some((each) => catalogs.toolOf(each) ?? this.hazardOf(each, line))) return whole;
    // What a script that checks starts is there to check, unless it says otherwise.
    const title = /^(?:lint|check)$/.test(roleNamed(line.text) ?? '') ? 'check' : undefined;
    const inner = depth < maxDepth ? spellOut(line, [], reader, () => false) : undefined;
    if (!inner) return commands.length === 1 ? whole : [];
    return inner.flatMap((each) =>
      this.partsOf({ ...line, ...each, title: title ?? (depth > 0 ? line.title : undefined) }, depth + 1),
    );
  }

  /** A bare job shows that a program does without a server, whatever its code could reach. */
  private hazardOf(command: Command, { isBare }: CiLine): string | undefined {
    const { catalogs } = this.knowledge;
    const [hazard, unfit] = [catalogs.hazardOf(command), isBare ? catalogs.unfitness(command) : undefined];
    return unfit?.mayOnlyUseServer && unfit.why === hazard ? undefined : hazard;
  }

  /** The files of the project that a command runs. Undefined if it starts a program that this machine may well lack. */
  private codeOf(command: Command): string[] | undefined {
    const { reader, catalogs, accounting } = this.knowledge;
    const [{ words, path, folder }, programs] = [command, accounting.programsOf(command)];
    const [name = ''] = words;
    if (otherRunner.test(name) || reachesOut(command)) return undefined;
    const leavesCopy = (program: Program): boolean =>
      doubtAboutWrites(program, command, [])?.kind === 'unknown' && mayWriteOutside(program, command);
    if (programs.length > 0) return programs.some(leavesCopy) ? undefined : programs.map(({ code }) => code);
    const [, goPackage] = /^go run (\.\/[\w./-]+)/.exec(words.join(' ')) ?? [];
    const isInPackage = (file: string): boolean =>
      posix.dirname(file) === posix.join(folder, goPackage ?? '', '.').replace(/\/$/, '') &&
      /(?<!_test)\.go$/.test(file);
    if (goPackage)
      return this.root
        .paths()
        .filter(isInPackage)
        .map((file) => this.root.read(file));
    const operand = interpreter.test(name) ? words.slice(1).find((word) => /^[\w.].*[./]/.test(word)) : path;
    const own = operand && /[./]/.test(operand) ? reader.read(resolveFrom(folder, operand)) : undefined;
    if (own !== undefined) return [own];
    // A dependency's script is there once that is installed.
    if (interpreter.test(name) && isInstallFolder(operand?.split('/')[0] ?? '')) return [''];
    const isAtHand =
      catalogs.isPlain(command) ||
      path.includes('$') ||
      (interpreter.test(name) && (operand === undefined || /[$*]/.test(operand))) ||
      (!interpreter.test(name) && catalogs.isDependency(command) && !catalogs.downloadsItself(command)) ||
      ofSystem.test(name);
    return isAtHand ? [] : undefined;
  }

  /** Shell code may start another file by a path that it computes. */
  private withFilesNamed(shell: string): string {
    const names: string[] = withoutComments(shell).match(/[\w-]+\.sh\b/g) ?? [];
    const named = this.root.paths().filter((path) => names.includes(posix.basename(path)));
    return withoutComments([shell, this.root.read(...named)].join('\n'));
  }

  /** Why a step could do harm or could not work, even offline and in a copy. In words that follow "it". */
  private objectionTo(step: Step, line: CiLine, programs: string[]): string | undefined {
    const { commands, scripts } = step;
    const shellFile = scripts.find(({ isWholeFile }) => isWholeFile)?.file;
    const shell = this.withFilesNamed([line, ...scripts].map(({ text }) => text).join('\n'));
    const code = `${shell}\n${withoutComments(programs.join('\n'))}`;
    if (reachesMachine.test(code)) return 'may use your home folder, a browser or other programs that are running';
    if (shellWritesOutside(shell)) return 'may write outside the project';
    if (startsClient.test(code) || asksAddress.test(shell) || downloadsTool(code, line.folder, this.knowledge))
      return 'needs the network';
    if (slowInCopy.test(shell)) return 'cannot be read, and would build from scratch in a copy';
    const lacksJob =
      (!line.isBare && (mentionsServer.test(code) || !namesReading.test(line.text))) ||
      needsItsJob({ path: shellFile ?? line.text, code, isShell: !!shellFile }, step, line, this.root);
    return (
      needsMoreThanCode(code, commands[0]?.words ?? []) ?? (lacksJob ? 'may need what its job sets up' : undefined)
    );
  }

  /** Gives the reason if it refuses a line for what its code shows. */
  take(line: CiLine): string | undefined {
    const { commands, scripts } = this.knowledge.reader.expand(line.text, line.folder);
    const hazard = commands.map((command) => this.hazardOf(command, line)).find(Boolean);
    if (hazard) return hazard;
    const programs = commands.map((command) => this.codeOf(command));
    const [role, code] = [roleNamed(line.text), programs.flatMap((each) => each ?? [])];
    // What a dependency does with unknown words is anyone's guess.
    const isUnknown = programs.includes(undefined) || (code.length === 0 && !scripts.some((each) => each.isWholeFile));
    if (isUnknown || role === 'build' || this.chooser.checkThatRuns(...commands)) return undefined;
    const step: Step = { ...line, commands, scripts, tools: [], role: 'check' };
    const objection = this.objectionTo(step, line, code);
    if (!objection) this.chooser.takeUnread(judges({ role }) ? { ...step, role } : step);
    return objection;
  }
}

/** Gives the lines and their parts that are candidates, each with the reason if it is refused. */
export function addUnreadSteps(lines: CiLine[], chooser: Chooser, knowledge: Knowledge, root: ProjectFiles): CiLine[] {
  if (!knowledge.catalogs.canRunOffline) return lines;
  const steps = new UnreadSteps(chooser, knowledge, root);
  const parts = lines
    .filter(({ isAside, hasCloud, compared, folder }) => !isAside && !hasCloud && !compared && !isSideFolder(folder))
    .flatMap((line) => steps.partsOf(line));
  // So many are hardly meant for every change.
  if (new Set(parts.map(({ text }) => text)).size > maxSteps) return lines;
  const reasons = new Map(parts.map((part) => [part, steps.take(part)]));
  return [...new Set([...lines, ...parts])].map((line) => ({ ...line, passedOver: reasons.get(line) }));
}
