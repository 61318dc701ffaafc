/** What an ecosystem tells about its test runners, and what is found out about a run of one. */
import type { ProjectFiles } from '../../project-files.ts';
import type { Command } from '../../scripts.ts';
import type { SourceFiles, SourceSigns } from '../source-files.ts';
import type { Part } from './definitions.ts';
import type { Need } from './needs.ts';

export interface UnfitFunctions {
  test: string;
  names: string[];
}

/** Paths are relative to the command's folder. */
export interface SuiteParts {
  unfit: string[];
  fit: string[];
  /** Those in the fit files. */
  unfitFunctions: UnfitFunctions[];
  /** The words of the command that choose tests. */
  named: string[];
  settings: SuiteSettings;
  files: SourceFiles;
}

/** A file with tasks, how one is called, and the names of those that may start tests. */
export type TestTasks = [file: string, call: string, names: RegExp];

/** How the test runners of one ecosystem find their tests, and what shows that a test needs more than the code. */
export interface SuiteSigns extends SourceSigns {
  isTest(path: string, command: Command, settings: SuiteSettings): boolean;
  /** A file that is loaded for every test in and below its folder. */
  setup?: RegExp;
  /** For a set-up file that does nothing unasked: the code by which a test, another such file or the settings ask for it. */
  askedForBy?(setup: string): RegExp | undefined;
  /** For a runner that can run its projects apart. `others` are the names of those that may stay. */
  projects?: {
    chosenBy(command: Command): string[];
    without(text: string, unwanted: string[], others: string[]): string | undefined;
  };
  /** Whether a file has a marker that the settings register for tests which need more than the code. */
  isMarked?(code: string, settings: string): boolean;
  /** The name by which the runner can leave out a part of a file, if that is a test. */
  functionName?(part: Part): string | undefined;
  /** Whether such names would miss a test of the file. */
  hidesFunctions?(test: string, suite: { command: Command; settings: SuiteSettings; files: SourceFiles }): boolean;
  /** For a language whose functions the ecosystem follows itself: a test's need, and the functions that have it if not all do. */
  unfitFunctionsOf?(
    test: string,
    suite: { command: Command; files: SourceFiles },
    isRunBare: boolean,
  ): (Need & { names?: string[] }) | undefined;
  /** The framework's calls that reach a cache or a queue server, if its settings name one. `options` holds the command and its settings. */
  storeCalls?(files: SourceFiles, options: string): RegExp | undefined;
  /** The flag that spares the tests which need more, if the command lacks it. */
  sparing?(suite: { command: Command; tests: string[]; files: SourceFiles }, ci: RunInCi): Unfitness | undefined;
  /** A copy of the project needs no build from scratch, so tests that change tracked files can run there. */
  runsInCopy?: boolean;
  /** The runner downloads nothing, and enough of the tests is read to tell which could not pass offline. */
  runsOffline?: boolean;
  /** What test code has to have to get an answer from a server, where that can be told. */
  waitsForAnswer?: RegExp;
  /** The settings file that has the runner turn to a database server before any test, or for most. */
  startsOnServer?(command: Command, files: SourceFiles, tests: string[], settings: string): string | undefined;
  /** Whether the settings show that tests need nothing of what their job may have started. */
  doWithoutServers?(project: ProjectFiles): boolean;
  /** Code can use nothing that it does not import. */
  importsAll?: boolean;
  /** Where it can be told: whether anything but an import in the tests may put a container library to use. */
  hidesContainers?(project: ProjectFiles): boolean;
  /** The other test files whose code a test file runs without an import. */
  siblingsOf?(test: string, files: SourceFiles): string[];
  /** The runner's settings as text, and the patterns in them. `read` takes a path from the command's folder. */
  settings?(command: Command, read: (name: string) => string): SuiteSettings;
  /** Whether a test runs only on request. `options` holds the command and the text of its settings. */
  isOff?(code: string, options: string): boolean;
  /** The files whose code a test may run, where its imports do not show them. */
  reach?(test: string, files: SourceFiles): string[];
  /** Shows in the manifests that code is loaded in ways that `imports` does not follow. */
  hidesImports?: RegExp;
  /** Finds in the manifests the other packages of a workspace, whose code is not read. */
  siblingPackages?: RegExp;
  /** A test that starts the whole application, with the addresses in its settings. */
  startsApplication?: RegExp;
  /** `without` can name a path with any characters in it. */
  namesAnyPath?: boolean;
  /** The command's words are tasks, and never paths. */
  takesTasks?: boolean;
  /** The command is worth running without any test, because it compiles the code. */
  compiles?: boolean;
  scripts?: TestTasks;
  /** Where the dependencies are declared, if not in those of `database`. */
  manifests?: string[];
  /** The manifests show a `driver` for a database server, and perhaps a framework that gives tests their `own` database. */
  database?: {
    manifests: string[];
    driver: RegExp;
    own?: RegExp;
    writes?: RegExp;
    /** The calls without which no code gets to a server, where they can be listed. */
    opens?: RegExp;
    /** The usual ones, where they cannot. They speak only for a test that asks for none of its database fixtures. */
    opensItself?: RegExp;
    /** A query as tests usually write it, and what a test has to have to wait for any. */
    queries?: RegExp;
    mayQuery?: RegExp;
  };
  /** How a test says that it needs a server. */
  marksServer?: RegExp;
  /** A database's client in `manifests`, for a language in which only the tests' own code is read. */
  databaseClient?: RegExp;
  /** The command's text, changed to leave out the unfit tests. Nothing if the runner cannot do that. */
  without?(text: string, command: Command, parts: SuiteParts): string | undefined;
}

export interface TestProject {
  name: string;
  setup: string[];
  /** Undefined if its globs cannot be read. */
  runs?(path: string): boolean;
}

export interface SuiteSettings {
  text: string;
  included?: string[];
  /** Which files are tests, where the settings say so in place of the usual names. */
  finds?(path: string): boolean;
  /** The files that are tests besides those. */
  alsoFinds?(path: string): boolean;
  ignored?: string[];
  /** Whether the command's own flags leave a test out, in a way that is the runner's own. */
  excludes?(path: string): boolean;
  /** Whether the command and its settings deselect a test by what its code says. */
  isOff?(code: string): boolean;
  setup?: string[];
  /** The usual set-up files that only another runner loads. */
  unloaded?: RegExp;
  /** The runner names its tests from another folder than the command's. */
  isAbove?: boolean;
  /** The projects that the settings spell out. */
  projects?: TestProject[];
  /** The folders that the project's scripts run as end-to-end tests. */
  endToEnd?: string[];
}

/** What a job of CI has beside a command. */
export interface Surroundings {
  hasDatabase: boolean;
  /** A server of any kind. */
  hasServer: boolean;
  /** The variables in which tests get secrets. */
  secrets: string[];
}

/** How CI runs a command's test runner in its folder. */
export interface RunInCi {
  runs: (Surroundings & {
    command: Command;
    isSame: boolean;
    isBare?: boolean;
    /** Its job installs a browser for it alone. */
    hasBrowser: boolean;
    /** A task of its job may have started one. */
    mayHideServer: boolean;
    precedesMigration: boolean;
    followsMigration: boolean;
    /** Its job starts no server, but runs on a machine that may have one. */
    hasOnlyOwnMachine?: boolean;
    /** The variable and the value with which it uses SQLite in place of its job's server. */
    sqlite?: [string, string];
  })[];
  /** The lines of all the steps that run tests, as they are written. */
  lines: string[];
  /** What to assume for a test that is in none of these runs. */
  usual: Surroundings;
  /** A job may get a browser from its image, or from a script or an action of the project. */
  mayHideBrowser: boolean;
  /** Whether CI starts a file as a program of its own, and only where it has more than the code. */
  runsApart(path: string): boolean;
  /** The project's own task that starts a database server before this runner. */
  taskWithServer?: string;
  /** CI runs it only beside a database server, whose address is that of a container or stands in the script that starts it. */
  isTiedToServer?: boolean;
}

/** Whether CI runs this very command in a bare job. */
export const isRunInBareJob = ({ runs }: RunInCi): boolean => runs.some(({ isSame, isBare }) => isSame && isBare);

export interface Unfitness {
  /** Follows "it". */
  why: string;
  /** It does nothing worse than to write files of the project. */
  onlyWrites?: boolean;
  /** It has the means to use a server, which does not show that it needs one. */
  mayOnlyUseServer?: boolean;
  /** The command's text without the unfit part, if that can be had. */
  narrow?(text: string): string | undefined;
}
