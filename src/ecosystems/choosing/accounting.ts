/** A step is taken only if all that it runs is accounted for: known tools, plain helpers, and programs that were read. */
import { posix } from 'node:path';
import { programOf } from '../harm.ts';
import type { ProjectFiles } from '../project-files.ts';
import { type Command, isHelper, resolveFrom, type ScriptReader } from '../scripts.ts';
import type { Catalogs } from './catalog.ts';
import { namedOutputs } from './changed-files.ts';
import { commandsStartedBy, doubtAboutWrites, type Program } from './own-programs.ts';
import { otherRunner, reachesOut, startsOthers } from './unknown-checkers.ts';

const maxDepth = 3;
const notKnown = 'is not known to only check';

export class Accounting {
  private readonly catalogs: Catalogs;
  private readonly reader: ScriptReader;
  private readonly root: ProjectFiles;

  constructor(catalogs: Catalogs, reader: ScriptReader, root: ProjectFiles) {
    this.catalogs = catalogs;
    this.reader = reader;
    this.root = root;
  }

  /** What cannot be told about a command of an expansion, or what is wrong with it, in words that follow "it". */
  doubtAbout(command: Command, depth = 0): string | undefined {
    const { catalogs } = this;
    const [name = ''] = command.words;
    // A known tool that CI starts this way goes no further than its launcher's cache.
    if (catalogs.downloadsItself(command) && !(catalogs.toolOf(command) && catalogs.ci.includes(command)))
      return 'downloads its tool first';
    if (isHelper(name) || catalogs.toolOf(command) || catalogs.isPlain(command)) return undefined;
    if (command.isRecursive) return 'starts itself';
    // A shell file is among the commands only if it has nothing but helpers.
    if (this.reader.follow(command)) return undefined;
    if (name === 'trap') return this.onlyChecks(command.words[1] ?? '', command, depth) ? undefined : notKnown;
    if (otherRunner.test(name)) return 'needs a task runner whose tasks init does not read';
    const programs = depth < maxDepth ? this.programsOf(command) : [];
    if (programs.length === 0) return this.writesOnlyIgnored(command) ? undefined : notKnown;
    return programs.map((program) => this.doubtAboutProgram(program, command, depth)).find(Boolean);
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
  private onlyChecks(code: string, { folder }: Command, depth: number): boolean {
    const { commands } = this.reader.expand(code, folder);
    return !commands.some((inner) => this.catalogs.hazardOf(inner) ?? this.doubtAbout(inner, depth + 1));
  }

  private doubtAboutProgram(program: Program, command: Command, depth: number): string | undefined {
    const lines = commandsStartedBy(program);
    if (!lines) return 'puts together commands that cannot be read';
    const unfit = lines.find((line) => !this.onlyChecks(line, command, depth));
    if (unfit) return `runs \`${unfit}\`, which is not known to only check`;
    return doubtAboutWrites(program, command, this.root.paths());
  }
}
