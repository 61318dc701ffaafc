/** What `init` knows about the programs that a script may start. Each ecosystem has a catalog of its own. */
import { posix } from 'node:path';
import { isCarried } from '../carried-variables.ts';
import { describeOperation, operationsBy, operationsInFile, programOf } from '../harm.ts';
import type { ProjectFiles } from '../project-files.ts';
import { ecosystems } from '../registry.ts';
import { type Command, isOutside, type Script, type ScriptReader } from '../scripts.ts';
import { CiRuns } from './automation/ci-runs.ts';
import type { CiLine } from './automation/jobs.ts';
import { testStepsOf } from './automation/services.ts';
import { localFileLost, trackedOutput, trackedReport } from './changed-files.ts';
import { failsOnMore, limitsOf, otherSettingsOf, partOf, targetsOf } from './coverage.ts';
import { MissingInputs } from './missing-inputs.ts';
import type { Program } from './own-programs.ts';
import { pathWithin } from './project-folders.ts';
import { judges, type Role, roleNamed } from './roles.ts';
import { type Line, linesOf } from './shell-lines.ts';
import { SourceFiles, supportsTests } from './source-files.ts';
import { needsDatabase, withBoth } from './suites/judge.ts';
import { changesHomeAsProgram } from './suites/machine-use.ts';
import { outsideSelection } from './suites/selections.ts';
import { isRunInBareJob, type SuiteSigns, type Unfitness } from './suites/signs.ts';
import { TestCommands } from './suites/test-commands.ts';
import { checkerShownByCi, isDeclared } from './unknown-checkers.ts';

export interface Tool {
  /** For a command's words, joined by spaces. What it matches is the tool's name, unless `name` is given. */
  match: RegExp;
  name?: string;
  role: Role;
  /** A type checker that also writes what a later step may need. */
  emits?: boolean;
  /** A bundler that reads the sources, and so needs nothing from a compiler before it. */
  readsSources?: boolean;
  /** Captures a settings file other than the usual one. With it, the tool covers other files. */
  namesSettings?: RegExp;
  /** The flags with which it finds more. */
  stricter?: RegExp[];
  /** It judges what a build has made. */
  needsBuild?: boolean;
  /** The flags that make it rewrite files, and the one that makes it report instead. */
  fixing?: { drop?: RegExp; add?: string };
}

export type Hazard =
  | 'watches for changes'
  | 'starts a server'
  | 'starts containers'
  | 'drives a browser'
  | 'packages an application'
  | 'rewrites files'
  | 'installs or downloads something'
  | 'uses the network'
  | 'changes the repository'
  | 'would fail for any uncommitted change'
  | 'runs a task that no package has'
  | 'is a placeholder';

export type HazardInSettings = (command: Command, folder: ProjectFiles) => Unfitness | undefined;

export interface Catalog {
  /** The first that matches counts. */
  tools: Tool[];
  /** The commands that check nothing, start nothing else and do no harm, such as `mkdir`. */
  helpers?: RegExp[];
  /** Whether the command's launcher would fetch the program first. */
  downloadsItself?(command: Command, root: ProjectFiles): boolean;
  /** The files that declare a project's development tools. */
  manifests?: string[];
  /** Commands that are no checks. What a command does to a database, a cloud or a release is the guard's knowledge. */
  hazards: Partial<Record<Hazard, RegExp[]>>;
  /** What has to be there for a command to work. */
  needs?: {
    /** The start of the commands whose operands are all paths, and which fail for one that is missing. */
    paths?: RegExp;
    /** Its tools fail in a package without any. */
    sources?: boolean;
    /** These commands look for one of these files, in their folder and above. */
    manifest?: { commands: RegExp; files: string[] };
  };
  /** A hazard that only the tool's settings show. */
  hazardInSettings?: HazardInSettings;
  /** What a command writes where no flag says so, from its folder. Without a tool, it is any program. */
  outputsOf?(command: Command, tool: ToolUse | undefined, folder: ProjectFiles, reader: ScriptReader): string[];
  /** For the tools with the role `test`. */
  suite?: SuiteSigns;
  /** Whether a command's tests need no download and no database of their own on a server, unless `suite` shows that. */
  worksOffline?(command: Command, folder: ProjectFiles): boolean;
  /** The commands in the settings of a runner that is itself no check, since it installs first. */
  commandsInSettings?(files: ProjectFiles): string[];
  /** Those of them that one call of such a runner asks for, from the call's folder. */
  linesBehind?(command: Command, folder: ProjectFiles): Line[];
  /** Whether installing the project's dependencies puts programs at such a path. */
  installsAt?(path: string, folder: ProjectFiles): boolean;
  /** The command that does what a GitHub action does, by its name. */
  equivalents?: Record<string, string>;
}

export interface ToolUse extends Tool {
  name: string;
  folder: string;
  settings?: string;
  /** One of several projects in its settings. */
  part?: string;
  /** The paths that it is given, from its folder. */
  targets: string[];
  limits: string[];
  /** Those of the `stricter` flags that it has. */
  strictness: RegExp[];
  /** The id of the one whose catalog has it. */
  ecosystem: string;
}

const projectFile = / (?:-[cpP]|--(?:config|project))[= ](?:\.\/)?(\S+\.\w+)(?= |$)/;
const onlyAsks = / (?:--?version|--help)$/;

type NamedCatalog = Catalog & { ecosystem: string };

export class Catalogs {
  readonly ci: CiRuns;
  readonly tests: TestCommands;
  /** This machine can. Then a check may depend on it. */
  readonly canRunOffline: boolean;
  private readonly catalogs: NamedCatalog[];
  private readonly reader: ScriptReader;
  private readonly root: ProjectFiles;
  private readonly missing: MissingInputs;
  private readonly buildVariables = new Map<string, string>();
  private readonly uses = new Map<string, ToolUse | undefined>();
  private readonly hazards = new Map<string, string | undefined>();
  private readonly unfit = new Map<string, Unfitness | undefined>();

  constructor(catalogs: NamedCatalog[], reader: ScriptReader, root: ProjectFiles, canRunOffline: boolean) {
    this.canRunOffline = canRunOffline;
    this.root = root;
    this.missing = new MissingInputs(root);
    this.catalogs = catalogs;
    this.reader = reader;
    this.tests = new TestCommands(this, reader, root);
    this.ci = new CiRuns(
      reader,
      (command) => this.toolOf(command),
      () => testStepsOf(root),
    );
  }

  /** Takes in the checkers that only the project's CI shows to be such, and then what CI gives its commands. */
  learn(lines: CiLine[]): void {
    for (const { text, folder, title, isBare } of lines) {
      const { commands, scripts } = this.reader.expand(text, folder);
      this.learnOutputs({ text, folder });
      for (const script of scripts) this.learnBuildVariables(script);
      for (const command of commands) {
        if (this.toolOf(command) || this.isPlain(command) || operationsBy(command, this.reader).length > 0) continue;
        const script = scripts.findLast((each) => this.spelledOutBy(each).includes(command.words.join(' ')));
        const isAlone = script ? this.isMainStep(command, script) : commands.length === 1;
        const readsCode = command.words.slice(1).some((word) => /^[\w.]/.test(word) && this.has(command.folder, word));
        const around = { script, isAlone, readsCode, isBare, title: commands.length === 1 ? title : undefined };
        for (const catalog of this.catalogs) {
          const tool = checkerShownByCi(command, around, catalog.manifests ?? [], this.root);
          const namesSettings = tool?.role === 'types' ? projectFile : undefined;
          if (!tool || this.toolOf(command)) continue;
          catalog.tools = [...catalog.tools, { ...tool, namesSettings }];
          this.uses.clear();
        }
      }
    }
    this.ci.learn(lines);
    this.hazards.clear();
  }

  /** Takes note of the paths that a line's other steps may make for its checks. */
  learnOutputs({ text, folder }: Line): void {
    for (const script of [{ text, folder }, ...this.reader.expand(text, folder).scripts])
      for (const command of this.reader.commandsOf(script.text, script.folder)) {
        const tool = this.toolOf(command);
        const onlyReads = tool ? judges(tool) && !tool.emits : this.reader.follow(command);
        this.missing.mayBeMadeBy(onlyReads ? { ...command, words: [] } : command);
      }
  }

  /** In `MODE=production npm run build && size-limit`, the check reads what only such a build makes. */
  private learnBuildVariables(script: Script): void {
    const [build, next] = linesOf(script);
    const [prefix] = /^(?:\w+=\S+ )+/.exec(build?.text ?? '') ?? [];
    if (!build || !next || !prefix) return;
    const isPlain = [...prefix.matchAll(/(\w+)=(\S+)/g)].every(([, name = '', value = '']) => isCarried(name, value));
    const { commands } = this.reader.expand(next.text, next.folder);
    if (isPlain && commands.some((each) => this.toolOf(each)?.needsBuild))
      this.buildVariables.set(this.workOf(build), prefix);
  }

  /** The assignments that CI has before a build, for the same build without any. */
  variablesFor(build: Line): string {
    return (!/^\w+=/.test(build.text) && this.buildVariables.get(this.workOf(build))) || '';
  }

  private workOf({ text, folder }: Line): string {
    return JSON.stringify(this.reader.expand(text, folder).commands.map((each) => [each.folder, each.words]));
  }

  /** The only command of a script, or the last of a test script that starts no known runner. */
  private isMainStep({ words }: Command, script: Script): boolean {
    const lines = this.spelledOutBy(script);
    if (lines.length === 1) return true;
    if (roleNamed(script.name ?? '') !== 'test' || lines.at(-1) !== words.join(' ') || /[|]/.test(script.text))
      return false;
    return !this.reader.expand(script.text, script.folder).commands.some((each) => this.toolOf(each)?.role === 'test');
  }

  private spelledOutBy({ text, folder }: Script): string[] {
    return this.reader.commandsOf(text, folder).map(({ words }) => words.join(' '));
  }

  toolOf(command: Command): ToolUse | undefined {
    const key = [command.folder, ...command.words].join('\0');
    if (!this.uses.has(key)) this.uses.set(key, this.findTool(command));
    return this.uses.get(key);
  }

  private findTool({ words, folder }: Command): ToolUse | undefined {
    const line = words.join(' ');
    if (onlyAsks.test(line)) return undefined;
    for (const { tools, ecosystem } of this.catalogs)
      for (const tool of tools) {
        const [found] = tool.match.exec(line) ?? [];
        if (!found || /^[\w-]/.test(line.slice(found.length))) continue;
        const rest = words.slice(found.split(' ').length - 1);
        const exists = (path: string): boolean => this.has(folder, path);
        return {
          name: found.trim(),
          ...tool,
          folder,
          ecosystem,
          settings: tool.namesSettings ? tool.namesSettings.exec(line)?.[1] : otherSettingsOf(tool, words, exists),
          part: partOf(tool, rest, exists),
          targets: targetsOf(rest, exists),
          limits: limitsOf(tool, rest, exists),
          strictness: [...(tool.stricter ?? []), failsOnMore].filter((flag) => flag.test(line)),
        };
      }
    return undefined;
  }

  isPlain({ words }: Command): boolean {
    const line = words.join(' ');
    return onlyAsks.test(line) || this.catalogs.some(({ helpers }) => helpers?.some((helper) => helper.test(line)));
  }

  downloadsItself(command: Command): boolean {
    return !isOutside(command) && this.catalogs.some((each) => each.downloadsItself?.(command, this.root));
  }

  /** Whether a manifest at the root or in the command's folder names its program. */
  isDependency(command: Command): boolean {
    return this.catalogs.some(({ manifests = [] }) => isDeclared(command, manifests, this.root));
  }

  private has(folder: string, path: string): boolean {
    return this.root.find(posix.join(folder, path)) !== undefined;
  }

  /** Why the command is unfit for a check, in words that follow "it". */
  hazardOf(command: Command): string | undefined {
    const key = JSON.stringify(command);
    if (!this.hazards.has(key)) this.hazards.set(key, this.findHazard(command));
    return this.hazards.get(key);
  }

  private findHazard(command: Command): string | undefined {
    const [harmful] = operationsBy(command, this.reader);
    if (harmful) return describeOperation(harmful.operation);
    const line = command.words.join(' ');
    if (onlyAsks.test(line)) return undefined;
    return (
      this.catalogs
        .flatMap(({ hazards }) => Object.entries(hazards))
        .find(([, patterns]) => patterns.some((pattern) => pattern.test(line)))?.[0] ?? this.unfitness(command)?.why
    );
  }

  /** What a tool's settings, the tests that it runs, or the code of a program show against a command. */
  unfitness(command: Command): Unfitness | undefined {
    if (isOutside(command)) return undefined;
    const key = JSON.stringify([command.folder, command.words, command.variables, command.outputFiles]);
    if (!this.unfit.has(key)) this.unfit.set(key, this.examine(command));
    return this.unfit.get(key);
  }

  private examine(command: Command): Unfitness | undefined {
    const tool = this.toolOf(command);
    const [catalog, files] = [this.catalogOf(tool), this.root.below(command.folder)];
    const local = localFileLost(command);
    if (local) return { why: `replaces or removes ${local}, which may be your only copy` };
    if (!tool) return this.unfitnessOfProgram(command);
    const selection = tool.role === 'test' && outsideSelection(command);
    if (selection) return { why: `asks for the tests that are marked ${selection}` };
    const { hazardInSettings, suite } = catalog ?? {};
    const [own, missing] = [hazardInSettings?.(command, files), catalog && this.missing.of(command, tool, catalog)];
    const inSettings = missing ? withBoth(missing, own) : own;
    if (!suite || tool.role !== 'test') return inSettings;
    const inTests = this.tests.unfitness(command);
    if (inSettings) return withBoth(inSettings, inTests);
    // Tests that are left out for another reason do not show which ones the browser is for.
    const isExplained = inTests && (!inTests.narrow || inTests.why.includes('browser'));
    return !isExplained && this.ci.givesBrowser(command) ? { why: 'gets a browser in CI' } : inTests;
  }

  /** For a command that runs tests. */
  signsOf(command: Command): SuiteSigns | undefined {
    const tool = isOutside(command) ? undefined : this.toolOf(command);
    return tool?.role === 'test' ? this.catalogOf(tool)?.suite : undefined;
  }

  worksOffline(command: Command): boolean {
    const catalog = isOutside(command) ? undefined : this.catalogOf(this.toolOf(command));
    return catalog?.worksOffline?.(command, this.root.below(command.folder)) ?? catalog?.suite?.runsOffline === true;
  }

  signsOfFile(path: string): SuiteSigns | undefined {
    return this.catalogs.find(({ suite }) => suite?.source.test(path))?.suite;
  }

  private catalogOf(tool: ToolUse | undefined): Catalog | undefined {
    return this.catalogs.find(({ ecosystem }) => ecosystem === tool?.ecosystem);
  }

  /** The tracked file or folder that a command with these `outputs` would change, from the root. */
  trackedOutputOf(command: Command, outputs: string[]): string | undefined {
    if (isOutside(command)) return undefined;
    const tool = this.toolOf(command);
    const path =
      tool && tool.role !== 'build' && !tool.emits
        ? trackedReport(command, outputs, this.root)
        : trackedOutput(command, outputs, this.root);
    return path && posix.join(command.folder, path);
  }

  /** What a command writes besides the paths that it names, from its folder. */
  outputsOf(command: Command): string[] {
    const [tool, files] = [this.toolOf(command), this.root.below(command.folder)];
    const catalogs = this.catalogs.filter(({ ecosystem }) => !tool || ecosystem === tool.ecosystem);
    return catalogs.flatMap((each) => each.outputsOf?.(command, tool, files, this.reader) ?? []);
  }

  private sourcesLike(path: string, folder: string): SourceFiles | undefined {
    const signs = this.signsOfFile(path);
    return signs && new SourceFiles(signs, folder, this.reader, this.root);
  }

  /** A program's file and those that it loads from its own folder. A library elsewhere may do much that it is not asked to. */
  partsOfProgram(path: string, folder: string): Program[] {
    if (path.startsWith('../') && folder !== '.')
      return this.partsOfProgram(posix.join(folder, path), '.').map((part) => ({
        ...part,
        path: posix.relative(`/${folder}`, `/${part.path}`),
      }));
    const files = this.sourcesLike(path, folder);
    const isOwn = (each: string): boolean => pathWithin(posix.dirname(path), each) !== undefined;
    // What a test loads is under test. But `scripts/test.js` is a runner, whose helpers may start what it names.
    const isTest = supportsTests.test(path) && !/(?:^|\/)(?:scripts?|tools?|bin|ci)\/[^/]+$/.test(path);
    const parts = isTest ? [path] : files?.reachedFrom([path]).filter(isOwn);
    return files && parts ? parts.map((each) => ({ path: each, code: files.code(each) })) : [];
  }

  /** The project's other files that a program loads, however deep. */
  librariesOf(path: string, folder: string): Program[] {
    const files = this.sourcesLike(path, folder);
    const others = files?.reachedFrom([path]).filter((each) => pathWithin(posix.dirname(path), each) === undefined);
    return files && others ? others.map((each) => ({ path: each, code: files.code(each) })) : [];
  }

  private unfitnessOfProgram(command: Command): Unfitness | undefined {
    const { reader } = this;
    const path = posix.normalize(programOf(command, reader) ?? '');
    const files = this.sourcesLike(path, command.folder);
    if (!files) return undefined;
    const [operation] = files.importsOf(path).flatMap((file) => operationsInFile(file, command.folder, reader));
    if (operation) return { why: describeOperation(operation) };
    if (supportsTests.test(path) && changesHomeAsProgram(files, path))
      return { why: 'changes files in your home folder' };
    const needsServer = supportsTests.test(path) && this.ci.givesDatabase(command);
    const isRunBare = isRunInBareJob(this.ci.runOf(command));
    return files.unfitnessOfProgram(path, isRunBare) ?? (needsServer ? { why: needsDatabase } : undefined);
  }

  linesInSettings(files: ProjectFiles): Line[] {
    return this.catalogs
      .flatMap((each) => each.commandsInSettings?.(files) ?? [])
      .map((text) => ({ text, folder: '.' }));
  }

  installsAt(path: string, folder: string): boolean {
    return this.catalogs.some((each) => each.installsAt?.(path, this.root.below(folder)));
  }

  linesBehind(command: Command): Line[] {
    return this.catalogs.flatMap((each) => each.linesBehind?.(command, this.root.below(command.folder)) ?? []);
  }

  equivalentOf(name: string): string | undefined {
    return this.catalogs.find(({ equivalents = {} }) => Object.hasOwn(equivalents, name))?.equivalents?.[name];
  }
}

export async function loadCatalogs(reader: ScriptReader, root: ProjectFiles, canRunOffline = false): Promise<Catalogs> {
  const loading = ecosystems.flatMap(
    ({ id, catalog }) => catalog?.().then((module) => ({ ...module.catalog, ecosystem: id })) ?? [],
  );
  return new Catalogs(await Promise.all(loading), reader, root, canRunOffline);
}
