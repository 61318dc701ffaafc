/** A step is taken only if all that it runs is accounted for: known tools, plain helpers, and programs that were read. */
import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import { remembered } from '../../platform/remember.ts';
import { programOf } from '../harm.ts';
import { isNonSourceFolder } from '../index.ts';
import { type ProjectFiles, readMatching } from '../project-files.ts';
import { type Command, isHelper, resolveFrom, type ScriptReader } from '../scripts.ts';
import type { Catalogs } from './catalog.ts';
import { anywhere, namedOutputs } from './changed-files.ts';
import {
  commandsStartedBy,
  doubtAboutWrites,
  hasWrites,
  mayWriteOutside,
  type Program,
  textsForCommands,
  withInterpreterNamed,
} from './own-programs.ts';
import { testFoldersIn } from './own-runners.ts';
import { supportsTests, withoutComments } from './source-files.ts';
import { otherRunner, reachesOut, startsOthers } from './unknown-checkers.ts';

const maxDepth = 3;
const unreadable = 'puts together commands that cannot be read';
const notKnown = 'is not known to only check';
/** A launcher whose arguments are computed. */
const lacksArguments = /^(?:git(?: -C)?|node|python3?|npx|(?:npm|pnpm|yarn|bun|uv)(?: exec| run)?)$/;
/** With `diff`, a program looks at what differs from a commit, and that is not what a turn changed. */
const partOfChore =
  /^(?:install|add|audit|pack|publish|deploy|release|migrate|seed|push|pull|fetch|clone|commit|checkout|restore|reset|clean|stash|diff|kill|pkill|rm|dev|start)(?: |$)|^ci -|\b(?:npm|pnpm|yarn|bun) run /;
const buildingVerb =
  /^(?:(?:pre)?build|bundle|compile|inject|minify)(?:[:A-Z-](?!.*(?:[dD]eploy|serve|watch|image))\S*)?$/;
const beyondCopy =
  /karma|qunit|jasmine|mocha|puppeteer|playwright|cypress|protractor|phantom|selenium|webdriver|homedir|\bHOME\b|["']~\//i;
const namesChore = /deploy|publish|release|upload|serve|watch|install|test/i;
const partOfChange = /^generate(?: |$)|(?:^| )--(?:fix|write|update)\b/;

/** Something that a command may do to the project's files. In a copy, it costs nothing. */
export interface Write {
  /** The tracked file or folder, if it is known, and where the command runs. Both start at the root. */
  path?: string;
  folder: string;
  /** What the command does is not known at all, so it also has to run offline. */
  isUnread?: boolean;
}

/** What tells, in one project, what a command is and does. */
export interface Knowledge {
  catalogs: Catalogs;
  accounting: Accounting;
  reader: ScriptReader;
}

/** A text is a reason to leave the command out, in words that follow "it". */
type Finding = string | Write | undefined;

/** The programs that start a command: how many, and whether CI runs one of them without a server. */
interface Callers {
  depth: number;
  isInCi: boolean;
}
const outermost: Callers = { depth: 0, isInCi: false };

const worstOf = (findings: Finding[]): Finding =>
  findings.find((each) => typeof each === 'string') ??
  findings.find((each) => typeof each === 'object' && each.isUnread) ??
  findings.find(Boolean);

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
  doubtAbout(command: Command): string | undefined {
    const finding = this.findingOn(command, outermost);
    return typeof finding === 'string' ? finding : undefined;
  }

  writeBy(command: Command): Write | undefined {
    const finding = this.findingOn(command, outermost);
    if (finding) return typeof finding === 'string' ? undefined : finding;
    return this.catalogs.tests.writerAmong(command) ? { folder: command.folder } : undefined;
  }

  /** The JavaScript or Python that a command runs: a file of the project with its parts, or code in an argument. */
  programsOf(command: Command): Program[] {
    const { words, folder } = command;
    const [name = '', flag = '', inline] = words;
    if (/^(?:node|bun|tsx|python[\d.]*)$/.test(name) && /^(?:-[ecp]|--eval)$/.test(flag) && inline)
      return [{ path: name.startsWith('python') ? 'inline.py' : 'inline.js', code: inline }];
    const path = programOf(command, this.reader);
    if (!path || this.reader.read(resolveFrom(folder, path)) === undefined) return [];
    return this.catalogs.partsOfProgram(posix.normalize(path), folder);
  }

  private readonly findingOn = remembered((command: Command, callers: Callers): Finding => {
    const outputs = this.catalogs.outputsOf(command);
    const path = this.catalogs.trackedOutputOf(command, outputs);
    const mayWrite = path !== undefined || outputs.includes(anywhere);
    return worstOf([mayWrite ? { path, folder: command.folder } : undefined, this.examine(command, callers)]);
  });

  private within(command: Command, { depth, isInCi }: Callers): Callers {
    const { runs } = this.catalogs.ci.runOf(command);
    return { depth: depth + 1, isInCi: isInCi || runs.some(({ isSame, hasServer }) => isSame && !hasServer) };
  }

  private examine(command: Command, callers: Callers): Finding {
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
    if (name === 'trap') {
      const finding = this.findingOnCode(command.words[1] ?? '', this.within(command, callers), command.folder);
      return typeof finding === 'string' ? notKnown : finding;
    }
    if (otherRunner.test(name))
      return this.findingOnRunner(command) ?? 'needs a task runner whose tasks init does not read';
    const programs = callers.depth < maxDepth ? this.programsOf(command) : [];
    return programs.length === 0 ? this.findingOnBuilder(command) : this.findingOnPrograms(programs, command, callers);
  }

  /** What CI asks of Grunt or Gulp comes to an end. Offline and in a copy it can harm little, unless it has tests or a browser. */
  private findingOnRunner(command: Command): Write | undefined {
    const [{ catalogs }, { words, folder }] = [this, command];
    const [name = ''] = words;
    if (!/^(?:grunt|gulp)$/.test(name) || !catalogs.canRunOffline || !catalogs.ci.includes(command)) return undefined;
    const files = this.root.below(folder);
    const code = withoutComments(readMatching(files, new RegExp(`^${name}(?:file)?[./]`, 'i')));
    const isPlain = code.includes(name) && !beyondCopy.test(code) && !words.some((word) => namesChore.test(word));
    return isPlain ? { folder, isUnread: true } : undefined;
  }

  /** A dependency that reads from no address and names its output does nothing else. Nor does one that CI asks to build. */
  private findingOnBuilder(command: Command): Finding {
    if (reachesOut(command)) return notKnown;
    const { words, folder } = command;
    const files = this.root.below(folder);
    const isIgnored = (path: string): boolean => Boolean(files.ignored([path, `${path}/`])?.length);
    const outputs = namedOutputs(command);
    if (outputs.length > 0) {
      if (!this.catalogs.isDependency(command) || outputs.some((path) => /^[/~$]/.test(path))) return notKnown;
      const visible = outputs.find((path) => !isIgnored(path));
      return visible && { folder };
    }
    const [program = '', verb = ''] = words;
    const isAtHand = this.catalogs.isDependency(command) || ['dist', 'build', 'out'].some(isIgnored);
    const builds = buildingVerb.test(verb) && !startsOthers.test(program) && this.catalogs.ci.includes(command);
    return builds && isAtHand ? { folder } : notKnown;
  }

  /** For a command that a program starts. */
  private findingOnInner(inner: Command, callers: Callers): Finding {
    const hazard = this.catalogs.hazardOf(inner);
    const isKnown = this.catalogs.toolOf(inner) !== undefined;
    if (hazard && ((hazard === 'rewrites files' && isKnown) || this.catalogs.unfitness(inner)?.onlyWrites))
      return { folder: inner.folder };
    return hazard ?? this.findingOn(inner, callers);
  }

  private findingOnCode(code: string, callers: Callers, folder: string): Finding {
    return worstOf(this.reader.expand(code, folder).commands.map((inner) => this.findingOnInner(inner, callers)));
  }

  private findingOnPrograms(programs: Program[], command: Command, callers: Callers): Finding {
    const { folder } = command;
    const started = programs.map(commandsStartedBy);
    const lines = started.flatMap((each) => each ?? []);
    const chain = this.within(command, callers);
    // It hands the runner a list that it has made, which would otherwise be taken for every test of the project.
    const withTests = (line: string): string =>
      line === 'node --test'
        ? [line, ...testFoldersIn(programs[0] as Program, this.root.below(folder).paths())].join(' ')
        : line;
    const ofLine = (line: string): Finding => {
      const finding = lacksArguments.test(line) ? undefined : this.findingOnCode(withTests(line), chain, folder);
      return typeof finding === 'string' ? `runs \`${line}\`, which is not known to only check` : finding;
    };
    const ofWrites = (program: Program): Finding => {
      const { kind, why } = doubtAboutWrites(program, command, this.root.paths()) ?? {};
      return why && (kind === 'unknown' && mayWriteOutside(program, command) ? why : { folder });
    };
    const { path = '' } = programs[0] ?? {};
    const libraries = supportsTests.test(path) ? [] : this.catalogs.librariesOf(path, folder);
    const writer = libraries.find(({ code }) => hasWrites(code))?.path;
    const isComputed = started.includes(undefined) || lines.some((line) => lacksArguments.test(line));
    return worstOf([
      ...lines.map(ofLine),
      isComputed ? this.findingOnComputed(programs, command, chain) : undefined,
      ...programs.map(ofWrites),
      writer && { folder },
    ]);
  }

  /** What CI runs without a server is taken, unless a text that could be part of a command speaks against it. */
  private findingOnComputed(programs: Program[], { words, folder }: Command, chain: Callers): Finding {
    const { catalogs, reader } = this;
    if (!chain.isInCi) return unreadable;
    // Most texts are no commands. One is if it names another program of the project, or gives a dependency a flag.
    const isCommand = (inner: Command): boolean =>
      this.programsOf(inner).some(({ path }) => !programs.some((own) => own.path === path)) ||
      (inner.words.some((word) => word.startsWith('-')) && catalogs.isDependency(inner));
    const texts = [...words.slice(2), ...programs.flatMap(textsForCommands)];
    // Without a text for any program, its commands come from elsewhere, such as a file.
    const namesProgram = (text: string): boolean =>
      lacksArguments.test(text.split(' ')[0] ?? '') ||
      reader
        .commandsOf(text, folder)
        .some(
          (each) => catalogs.toolOf(each) ?? (catalogs.isPlain(each) || catalogs.isDependency(each) || isCommand(each)),
        );
    if (!programs.some(({ code }) => code !== withInterpreterNamed(code)) && !texts.some(namesProgram))
      return unreadable;
    const ofText = (text: string): Finding => {
      const why = `puts together commands, and has \`${text}\` among its texts`;
      if (partOfChore.test(text) || (text === 'ci' && texts.some((each) => /^npm(?:\.cmd)?$/.test(each)))) return why;
      const isWorthReading = !lacksArguments.test(text) && !isNonSourceFolder(text.split(' ')[0] ?? '');
      const inner = isWorthReading ? reader.expand(text.replace(/^(?=--test\b)/, 'node '), folder).commands : [];
      const finding = worstOf(
        inner
          .filter((each) => catalogs.hazardOf(each) ?? isCommand(each))
          .map((each) => this.findingOnInner(each, chain)),
      );
      if (finding === 'rewrites files' || (!finding && partOfChange.test(text))) return { folder };
      return typeof finding === 'string' ? why : finding;
    };
    // Reading each of the programs that it names takes long.
    let worst: Finding;
    for (const text of texts) if (typeof worst !== 'string') worst = worstOf([worst, ofText(text)]);
    return worst;
  }
}
