/** The tests that a command runs, and the files that each of them loads. */
import { posix } from 'node:path';
import picomatch from 'picomatch/posix';
import { type Command, type ScriptReader, valuesOfFlag } from '../../scripts.ts';
import { isSideFolder } from '../project-folders.ts';
import { type SourceFiles, startsProcess, supportsTests } from '../source-files.ts';
import { canBeTakenApart, type Part } from './definitions.ts';
import type { SuiteSettings, SuiteSigns } from './signs.ts';
import { maySkip, switchesIn } from './switches.ts';
import { UsedCode } from './used-code.ts';

interface TestFiles {
  /** The test, its set-up files and their helpers. */
  support: string[];
  /** The files of the program that lie one or two imports from these. */
  program: string[];
  /** The signs that all the code of `support` was asked for. */
  shown: Map<RegExp, boolean>;
}

/** A web framework's file for an address, which may well have `test` in it. */
const isRoute = /\/(?:route|page|\+server|\+page\.server)\.[jt]sx?$/;

const isScript = /^#!|^if __name__ ==/m;
const isEntry = /(?:^|\/)_*(?:main|index|cli|app|server)_*\.\w+$/;

/** A function that is no test runs only if something calls it, and a member only with its class. */
const needsCaller = /^(?:async )?(?:def|func|class) |^\s+(?:async )?def /m;
/** A class may have all of its tests from another, and a Go suite has them as methods. */
const holdsTests = /^class \w+\(|^func \(.*?\) Test/m;

/** A path, a glob or a part of a path, as runners take them. */
function matcher(pattern: string): (path: string) => boolean {
  const plain = pattern.replace(/^(?:<rootDir>|\.)(?:\/|$)|(?<=\.py)::.*|\/?\.\.\.$|\/$|\\/g, '').replace(/^\//, '');
  const end = pattern.endsWith('/') ? '/' : '';
  if (!/[*{(]/.test(plain)) return (path) => plain === '' || `/${path}/`.includes(`/${plain}${end}`);
  const matches = picomatch([plain, `${plain}/**`], { dot: true });
  return (path) => matches(path);
}

const leavesOut = /^--(?:(?:path-)?ignore|exclude|deselect|testPathIgnore)/;

const plain = (word: string): string => word.replace(/^--\w+=/, '').replace(/^(?:<rootDir>|\.)\//, '');

/** Each of CI's runs is compared with every command of its runner. */
const suitesOfRuns = new WeakMap<Command, Suite>();

/** By the list of sources that the suites of one folder share, and then by all else on which the answers depend. */
const answers = new WeakMap<string[], Map<string, Map<string, unknown>>>();

function answersFor<Answer>({ sources }: SourceFiles, ...given: unknown[]): Map<string, Answer> {
  const [known, key] = [answers.get(sources) ?? new Map(), JSON.stringify(given)];
  answers.set(sources, known.set(key, known.get(key) ?? new Map()));
  return known.get(key);
}

export class Suite {
  readonly signs: SuiteSigns;
  readonly command: Command;
  readonly reader: ScriptReader;
  readonly files: SourceFiles;
  readonly settings: SuiteSettings;
  readonly setup: string[];
  readonly tests: string[];
  /** The tests that the command's own flags leave out. */
  readonly excluded: string[];
  /** The files that are taken to run only on request. */
  readonly resting: string[];
  /** The words of the command that choose tests. */
  readonly named: string[];
  /** It is judged as a run without a network. */
  readonly isOffline: boolean = false;
  private readonly siblings = new Map<string, string[]>();
  private readonly off: Map<string, boolean>;
  private readonly loaded: Map<string, TestFiles>;

  constructor(signs: SuiteSigns, command: Command, reader: ScriptReader, files: SourceFiles) {
    this.signs = signs;
    this.command = command;
    this.reader = reader;
    this.files = files;
    // Every script and step on the way to a command asks for its suite anew.
    const known = answersFor<Suite>(files, 'suites');
    const key = JSON.stringify(command);
    const same = known.get(key);
    this.settings = same?.settings ?? signs.settings?.(command, (name) => this.files.code(name)) ?? { text: '' };
    const loaded = command.words.filter(
      (word, at) =>
        /^(?:-r|--require|--import|--file)$/.test(command.words[at - 1] ?? '') ||
        (word.startsWith('--') && !leavesOut.test(word)),
    );
    const ofSettings = same ? [] : (this.settings.setup ?? []).map((name) => this.fileAtEndOf(plain(name)));
    const named = new Set([...ofSettings, ...loaded.map(plain)]);
    this.setup =
      same?.setup ??
      this.files.sources.filter(
        (path) =>
          (signs.setup?.test(path) && !this.settings.unloaded?.test(path)) ||
          named.has(path) ||
          named.has(this.files.moduleOf(path)),
      );
    this.off = answersFor(files, 'off', command.words, this.settings.text);
    this.loaded = answersFor(files, 'loaded', this.setup, this.settings, signs.siblingsOf && command);
    ({ tests: this.tests, named: this.named, excluded: this.excluded, resting: this.resting } = same ?? this.select());
    known.set(key, this);
  }

  /** Settings may start a path at the top of a workspace, or with a part that is computed. */
  private fileAtEndOf(name: string): string {
    const { files, command } = this;
    const ends = name.split('/').map((_, at, parts) => parts.slice(at).join('/'));
    const leadsHere = (end: string): boolean => {
      const start = name.slice(0, -end.length);
      return start === '' || start.endsWith('}/') || `/${start}`.endsWith(`/${posix.basename(command.folder)}/`);
    };
    const exists = (end: string): boolean => files.sources.some((path) => path === end || files.moduleOf(path) === end);
    return ends.filter(leadsHere).find(exists) ?? name;
  }

  /** What another command of the same runner would run. */
  under(command: Command): Suite {
    const suite = suitesOfRuns.get(command) ?? new Suite(this.signs, command, this.reader, this.files);
    suitesOfRuns.set(command, suite);
    return suite;
  }

  /** The suite with only the code that a test file uses, or some of its functions do. Nothing where that cannot be told. */
  usedBy(test: string, functions?: string[]): Suite | undefined {
    const code = UsedCode.of(this.files);
    if (!canBeTakenApart(test) || code.hasTakenTooLong) return undefined;
    const { support } = this.filesOf(test);
    const parts = code.partsOf(test);
    // A runner calls what a set-up file exports, but only the fixtures that are asked for.
    const setup = support.filter((path) => this.setup.includes(path) && !this.signs.setup?.test(path));
    const { functionName } = this.signs;
    const left = this.testsLeftIn(test);
    const isRun = (part: Part): boolean => {
      if (!functionName) return true;
      return functionName(part) ? left.includes(part) : !needsCaller.test(part.code) || holdsTests.test(part.code);
    };
    const own = parts.filter((part) => (functions ? functions.includes(functionName?.(part) ?? '') : isRun(part)));
    const entries = [...own, ...setup.flatMap((path) => code.partsOf(path))];
    const partOf = code.from(entries, support, this.settings.text, functions?.length === 1);
    return code.hasGivenUp ? undefined : this.narrowed(partOf);
  }

  /** The same tests with only a part of the code. `partOf` gives nothing for a file that stays whole. */
  narrowed(partOf: (path: string) => string | undefined): Suite {
    return Object.assign(Object.create(this), { files: this.files.narrowed(partOf) });
  }

  offline(): Suite {
    return Object.assign(Object.create(this), { isOffline: true });
  }

  /** The names by which the runner can leave out single tests of a file. None unless every test has one. */
  functionsOf(test: string): string[] {
    const { functionName, hidesFunctions } = this.signs;
    if (!functionName || hidesFunctions?.(test, this)) return [];
    return this.testsLeftIn(test).flatMap((part) => functionName(part) ?? []);
  }

  /** The test functions of a file that the settings do not deselect, by their own code or by their class. */
  private testsLeftIn(test: string): Part[] {
    const parts = UsedCode.of(this.files).partsOf(test);
    const off = parts.filter((part) => this.settings.isOff?.(part.code));
    const covers = (each: Part, part: Part): boolean =>
      each === part ||
      (each.names.length === 0 && (!each.owner || each.owner === part.owner)) ||
      (!each.owner && each.names[0] === part.owner && part.owner !== undefined);
    return parts.filter((part) => this.signs.functionName?.(part) && !off.some((each) => covers(each, part)));
  }

  /** Whether a file waits for a switch which the command does not set. */
  waits(path: string): boolean {
    const switches = this.files.ask(switchesIn, path);
    return (
      switches.length > 0 && !switches.some((name) => JSON.stringify([this.command, this.settings.text]).includes(name))
    );
  }

  /** Those of a test's files in which it may skip. */
  skippersOf(test: string): string[] {
    return this.filesOf(test).support.filter((path) => this.files.ask(maySkip, path));
  }

  has(pattern: RegExp, path: string): boolean {
    return this.files.has(pattern, path);
  }

  filesOf(test: string): TestFiles {
    if (!this.loaded.has(test)) this.loaded.set(test, this.load(test));
    return this.loaded.get(test) as TestFiles;
  }

  /** The text of a test with its set-up files and helpers. */
  contextOf(test: string): string {
    return this.filesOf(test)
      .support.map((path) => this.files.code(path))
      .join('\n');
  }

  /** Whether a test, its set-up files or its helpers show a sign. */
  shows(sign: RegExp, test: string): boolean {
    const { support, shown } = this.filesOf(test);
    const isShown = (): boolean => support.some((path) => this.has(sign, path));
    if (this.files !== this.files.whole) return isShown();
    return shown.get(sign) ?? shown.set(sign, isShown()).get(sign) === true;
  }

  /** The command's own paths go before those of its settings. */
  private select(): Pick<Suite, 'tests' | 'named' | 'excluded' | 'resting'> {
    const { signs, command, settings } = this;
    // A glob among the operands runs its files, whatever they are named.
    const operands = command.words.filter(
      (word, at) => !word.startsWith('-') && !/^--(?!no-|allow-|test$)[^=]*$/.test(command.words[at - 1] ?? ''),
    );
    const globs = [...(settings.included ?? []), ...operands]
      .filter((pattern) => /\*[^/]*\.\S+$/.test(pattern))
      .map(matcher);
    const all = this.files.sources.filter(
      (path) => signs.isTest(path, command, settings) || globs.some((matches) => matches(path)),
    );
    const words = command.words.slice(1).flatMap((word) => (word.startsWith('--') ? word.split(/=(.*)/s, 2) : word));
    // A list from git has every test file but those that it excludes.
    const listing = words.find((word) => /\bls-files .*":!/.test(word));
    const unwanted = [...valuesOfFlag(words, leavesOut), ...(listing?.match(/(?<=":!)[^"]+/g) ?? [])];
    const values = valuesOfFlag(words, /^-(?:[mkrc]$|-(?:cov|config|require|import|project|reporter))/);
    const named = words.filter(
      (word, at) =>
        !signs.takesTasks &&
        !listing &&
        !/^-|^$/.test(word) &&
        !(at === 0 && /^(?:run|test)$/.test(word) && command.words[0] !== 'pytest') &&
        ![...unwanted, ...values].includes(word) &&
        all.filter(matcher(word)).some((path) => !settings.excludes?.(path)),
    );
    const wanted = (named.length > 0 ? named : (settings.included ?? [])).map(matcher);
    const ignored = (settings.ignored ?? []).filter(Boolean).map(matcher);
    const flagged = unwanted.filter((word) => word && !word.includes('::')).map(matcher);
    const excluded = all.filter((path) => settings.excludes?.(path) || flagged.some((matches) => matches(path)));
    const chosen = all.filter((path) => wanted.some((matches) => matches(path)));
    const found = (chosen.length > 0 ? chosen : all).filter(
      (path) => !excluded.includes(path) && !ignored.some((matches) => matches(path)),
    );
    const resting = found.filter((path) => this.isOff(path));
    return { tests: found.filter((path) => !this.isOff(path)), named, excluded, resting };
  }

  isOff(path: string): boolean {
    if (this.off.has(path)) return this.off.get(path) === true;
    const code = this.files.whole.code(path);
    const isOff = this.settings.isOff
      ? this.settings.isOff(code) && this.testsLeftIn(path).length === 0
      : this.signs.isOff?.(code, `${this.command.words.join(' ')}\n${this.settings.text}`) === true;
    this.off.set(path, isOff);
    return isOff;
  }

  isForOtherProjects(setup: string, test: string): boolean {
    const { projects = [], setup: all = [] } = this.settings;
    const isIt = (name: string): boolean => plain(name) === setup;
    const owners = projects.filter((project) => project.setup.some(isIt));
    // One that the settings name once more is there for all.
    return (
      owners.length > 0 &&
      owners.length === all.filter(isIt).length &&
      owners.every(({ runs }) => runs?.(test) === false)
    );
  }

  private setupOf(test: string): string[] {
    const { signs, files } = this;
    const above = this.setup
      .filter((path) => !this.isForOtherProjects(path, test))
      .filter((path) => !signs.setup?.test(path) || test.startsWith(path.slice(0, path.lastIndexOf('/') + 1)));
    return above.filter((path) => {
      const asks = signs.askedForBy && files.ask(signs.askedForBy, path);
      return (
        !asks ||
        asks.test(this.settings.text) ||
        [test, ...above].some((each) => each !== path && files.has(asks, each))
      );
    });
  }

  private siblingsOf(path: string): string[] {
    const known =
      this.siblings.get(path) ??
      (this.signs.siblingsOf?.(path, this.files) ?? []).filter((each) => !this.isOff(each) && !this.waits(each));
    this.siblings.set(path, known);
    return known;
  }

  /** A script that stands by itself is no part of the program, and runs only for a test that names it. */
  private browserDrivers(starters: string[]): string[] {
    const { files, signs } = this;
    const isStarted = (path: string, name = posix.basename(files.moduleOf(path))): boolean =>
      !files.has(isScript, path) ||
      isEntry.test(path) ||
      starters.some((each) => files.whole.code(each).includes(name)) ||
      files.leadingTo([path]).size > 1;
    return files
      .matching(signs.browser)
      .filter((path) => !isSideFolder(posix.dirname(path)) && !supportsTests.test(path) && isStarted(path));
  }

  private load(test: string): TestFiles {
    const support = new Set([test, ...this.setupOf(test)]);
    const program = new Set<string>();
    for (const path of support)
      for (const other of [...this.siblingsOf(path), ...this.files.importsOf(path)])
        if (!support.has(other) && !program.has(other))
          (this.files.supportsTests(other) && !isRoute.test(other) ? support : program).add(other);
    for (const path of [...program]) for (const other of this.files.importsOf(path)) program.add(other);
    // A test that starts a process may start the program itself.
    const starters = [...support].filter((path) => this.has(startsProcess, path));
    const started = starters.length > 0 ? this.browserDrivers(starters) : [];
    return { support: [...support], program: [...new Set([...program, ...started])], shown: new Map() };
  }
}
