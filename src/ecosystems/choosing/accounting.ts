/** A step is taken only if all that it runs is accounted for: known tools, plain helpers, and programs that were read. */
import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import { programOf } from '../harm.ts';
import { isNonSourceFolder } from '../index.ts';
import type { ProjectFiles } from '../project-files.ts';
import { type Command, isHelper, resolveFrom, type ScriptReader } from '../scripts.ts';
import type { Catalogs } from './catalog.ts';
import { namedOutputs } from './changed-files.ts';
import { commandsStartedBy, doubtAboutWrites, type Program, textsForCommands } from './own-programs.ts';
import { otherRunner, reachesOut, startsOthers } from './unknown-checkers.ts';

const maxDepth = 3;
const notKnown = 'is not known to only check';
/** A launcher whose arguments are computed. */
const lacksArguments = /^(?:git|node|python3?|npx|(?:npm|pnpm|yarn|bun|uv)(?: exec| run)?)$/;
/** With `diff`, a program looks at what differs from a commit, and that is not what a turn changed. */
const partOfChore =
  /^(?:install|add|audit|pack|publish|deploy|release|migrate|seed|push|pull|fetch|clone|commit|checkout|restore|reset|clean|stash|diff|kill|pkill|rm|generate|dev|start)(?: |$)|^ci -|(?:^| )--(?:fix|write|update)\b|\b(?:npm|pnpm|yarn|bun) run /;

export class Accounting {
  private readonly catalogs: Catalogs;
  private readonly reader: ScriptReader;
  private readonly root: ProjectFiles;
  private readonly doubts = new Map<string, string | undefined>();

  constructor(catalogs: Catalogs, reader: ScriptReader, root: ProjectFiles) {
    this.catalogs = catalogs;
    this.reader = reader;
    this.root = root;
  }

  /** What cannot be told about a command of an expansion, or what is wrong with it, in words that follow "it". */
  doubtAbout(command: Command, callers: Command[] = []): string | undefined {
    const key = JSON.stringify([command, callers]);
    if (!this.doubts.has(key)) this.doubts.set(key, this.examine(command, callers));
    return this.doubts.get(key);
  }

  private examine(command: Command, callers: Command[]): string | undefined {
    const { catalogs } = this;
    const [name = ''] = command.words;
    const [absolute] = /^\/(?:Users|home|opt)\/\S+/.exec(command.launcher ?? command.path) ?? [];
    if (absolute && !existsSync(absolute)) return `needs ${absolute}, which this machine lacks`;
    // A known tool that CI starts this way goes no further than its launcher's cache.
    if (catalogs.downloadsItself(command) && !(catalogs.toolOf(command) && catalogs.ci.includes(command)))
      return 'downloads its tool first';
    if (isHelper(name) || catalogs.toolOf(command) || catalogs.isPlain(command)) return undefined;
    if (command.isRecursive) return 'starts itself';
    // A shell file is among the commands only if it has nothing but helpers.
    if (this.reader.follow(command)) return undefined;
    if (name === 'trap')
      return this.onlyChecks(command.words[1] ?? '', [...callers, command], command.folder) ? undefined : notKnown;
    if (otherRunner.test(name)) return 'needs a task runner whose tasks init does not read';
    const programs = callers.length < maxDepth ? this.programsOf(command) : [];
    if (programs.length === 0) return this.writesOnlyIgnored(command) ? undefined : notKnown;
    return this.doubtAboutPrograms(programs, command, callers);
  }

  /** A dependency that reads from no address does no harm where git ignores what it writes. */
  private writesOnlyIgnored(command: Command): boolean {
    if (reachesOut(command)) return false;
    const files = this.root.below(command.folder);
    const isIgnored = (path: string): boolean => Boolean(files.ignored([path, `${path}/`])?.length);
    const outputs = namedOutputs(command);
    if (outputs.length > 0) return this.catalogs.isDependency(command) && outputs.every(isIgnored);
    // A build of CI's that names no output is taken to write to the usual folders, if git ignores one and tracks none.
    const isBuild = /^(?:build|bundle|compile)$/.test(command.words[1] ?? '') && this.catalogs.ci.includes(command);
    const tracksOutput = files.paths().some((path) => /^(?:dist|build|out)\/|(?:^|[/._])generated[/._]/.test(path));
    return (
      isBuild && !startsOthers.test(command.words[0] ?? '') && !tracksOutput && ['dist', 'build', 'out'].some(isIgnored)
    );
  }

  private programsOf(command: Command): Program[] {
    const { words, folder } = command;
    const [name = '', flag = '', inline] = words;
    if (/^(?:node|bun|tsx|python[\d.]*)$/.test(name) && /^(?:-[ecp]|--eval)$/.test(flag) && inline)
      return [{ path: name.startsWith('python') ? 'inline.py' : 'inline.js', code: inline }];
    const path = programOf(command, this.reader);
    if (!path || this.reader.read(resolveFrom(folder, path)) === undefined) return [];
    return this.catalogs.partsOfProgram(posix.normalize(path), folder);
  }

  /** For shell code that a command starts. */
  private onlyChecks(code: string, callers: Command[], folder: string): boolean {
    const { commands } = this.reader.expand(code, folder);
    return !commands.some((inner) => this.catalogs.hazardOf(inner) ?? this.doubtAbout(inner, callers));
  }

  private doubtAboutPrograms(programs: Program[], command: Command, callers: Command[]): string | undefined {
    const started = programs.map(commandsStartedBy);
    const lines = started.flatMap((each) => each ?? []);
    const chain = [...callers, command];
    const unfit = lines.find((line) => !lacksArguments.test(line) && !this.onlyChecks(line, chain, command.folder));
    if (unfit) return `runs \`${unfit}\`, which is not known to only check`;
    const isComputed = started.includes(undefined) || lines.some((line) => lacksArguments.test(line));
    return (
      (isComputed ? this.doubtAboutComputed(programs, command, chain) : undefined) ??
      programs.map((program) => doubtAboutWrites(program, command, this.root.paths())?.why).find(Boolean)
    );
  }

  /** What CI runs without a server is taken, unless a text that could be part of a command speaks against it. */
  private doubtAboutComputed(programs: Program[], { words, folder }: Command, chain: Command[]): string | undefined {
    const { catalogs, reader } = this;
    const isInCi = (command: Command): boolean =>
      catalogs.ci.runOf(command).runs.some(({ isSame, hasServer }) => isSame && !hasServer);
    if (!chain.some(isInCi)) return 'puts together commands that cannot be read';
    // Most texts are no commands. One is if it names another program of the project, or gives a dependency a flag.
    const isCommand = (inner: Command): boolean =>
      this.programsOf(inner).some(({ path }) => !programs.some((own) => own.path === path)) ||
      (inner.words.some((word) => word.startsWith('-')) && catalogs.isDependency(inner));
    const isUnfit = (inner: Command): boolean =>
      Boolean(catalogs.hazardOf(inner) ?? (isCommand(inner) && this.doubtAbout(inner, chain)));
    const texts = [...words.slice(2), ...programs.flatMap(textsForCommands)];
    const unfit = texts.find(
      (text) =>
        partOfChore.test(text) ||
        (text === 'ci' && texts.some((each) => /^npm(?:\.cmd)?$/.test(each))) ||
        (!lacksArguments.test(text) &&
          !isNonSourceFolder(text.split(' ')[0] ?? '') &&
          reader.expand(text.replace(/^(?=--test\b)/, 'node '), folder).commands.some(isUnfit)),
    );
    return unfit && `puts together commands, and has \`${unfit}\` among its texts`;
  }
}
