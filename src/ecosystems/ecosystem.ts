/**
 * What one ecosystem tells the rest of turngate. Every prompt loads all descriptors, so they hold data and small
 * functions only; what needs a parser or a library is loaded on demand.
 */
import type { Catalog } from './choosing/catalog.ts';
import type { OutsideState } from './copying.ts';
import type { Detect } from './detection.ts';
import type { Advise } from './faults.ts';
import type { Footprint } from './footprints.ts';
import type { Command, ScriptSupport } from './scripts.ts';
import type { Shortcuts } from './tuning/index.ts';
import type { WeakeningSigns } from './weakenings.ts';
import type { PackageSupport } from './workspace.ts';

/** File names without a folder, in which `*` stands for any text. */
export type FileNames = readonly string[];

export interface Ecosystem {
  id: string;
  /** Files that make a folder a project or a package. Its dependencies are installed beside them. */
  manifests?: FileNames;
  /** Files that pin the versions of dependencies. */
  lockfiles?: FileNames;
  /** The dependencies that a manifest's text asks for, in a form that can be compared. */
  declaredDependencies?(text: string | undefined): string;
  /** Files that say what a command such as `npm test` or `make` does. Every check depends on them. */
  taskFiles?: FileNames;
  /** Files at the root from which `init` learns what tools the project runs in its automation. */
  automationFiles?: readonly string[];
  installed?: InstalledState;
  ignored?: IgnoredFiles;
  tools?: Tools;
  /** Folders that hold nothing but installed or generated files, wherever they are. */
  nonSourceFolders?: readonly string[];
  /** Folders with the project's own programs, relative to a manifest. They go first on PATH. */
  programFolders?: readonly string[];
  variables?: Variables;
  faults?: FaultPatterns;
  /** The name of a file that holds a tool's settings. */
  settingsFile?: RegExp;
  /** What its tools read and write. */
  footprint?(): Promise<{ footprint: Footprint }>;
  /** How `init` makes its tools do less. */
  shortcuts?(): Promise<{ shortcuts: Shortcuts }>;
  /** How a check can be made to pass without a fix. */
  weakenings?(): Promise<{ signs: WeakeningSigns }>;
  /** How `init` recognises a project and chooses its checks. */
  detection?: { rootFiles: readonly string[]; load(): Promise<{ detect: Detect }> };
  /** The tools among which `init` chooses, and the commands that it must pass over. */
  catalog?(): Promise<{ catalog: Catalog }>;
  /** How to find the packages of a workspace. */
  packages?(): Promise<PackageSupport>;
  /** How to follow a command into the scripts that it runs. */
  scripts?(): Promise<ScriptSupport>;
  /** What a command uses outside the project. */
  outside?(): Promise<{ outside: OutsideState }>;
  /** What the person should do about a fault. */
  advice?(): Promise<{ advise: Advise }>;
}

/** What checks read although git ignores it. Paths are relative to a manifest's folder. */
export interface InstalledState {
  /** Lines that change whenever the installed state does; none if nothing is installed. `names` lists the folder. */
  fingerprint(folder: string, names: ReadonlySet<string>): string[];
  /** The same for what is installed outside the project and named by a variable. */
  externalFingerprint?(env: NodeJS.ProcessEnv): string[];
  /** The folders that hold the packages. */
  folders?: readonly string[];
  /** Names of caches, there and among other ignored files. They stay out of a scratch copy. */
  caches?: FileNames;
  /** Paths in those folders that a tool generates from the project's own files. */
  generated?: readonly RegExp[];
  /** Paths in those folders of small text files that may hold the working tree's path, such as launcher scripts. */
  holdsOwnPath?: readonly RegExp[];
}

/** Kinds of files that git usually ignores, besides installed packages. */
export interface IgnoredFiles {
  /** Logs, reports and scratch folders, which tools write and no result depends on. */
  leftovers?: FileNames;
  leftoverPaths?: readonly RegExp[];
  /** Caches that go by the files' content and stand for no output, so a copy may keep its own from run to run. */
  soundCaches?: readonly RegExp[];
  /** Paths of generated files that only declare types. */
  typeDeclarations?: readonly RegExp[];
  /** Local settings, which may name a database or a service. */
  settings?: FileNames;
}

/** Patterns for a command's words, joined by spaces. */
export interface Tools {
  /** Linters, formatters and type checkers. They read the code and do not run it, so they are safe on old code. */
  analysers?: readonly RegExp[];
  /** Those among them that also write output which later checks may need. */
  compilers?: readonly RegExp[];
  /** Commands that rewrite the folder from which a dev server serves, and the path that shows one to have run there. */
  sharedWithDevServer?: readonly { command: RegExp; mark: string }[];
  /** Findings, as `file rule message`, that only show a generated file to be older than the sources. */
  staleFindings?: readonly RegExp[];
  /** By their names in findings. All checkouts share their cache, which tells a finding by its path in the first. */
  sharingCache?: readonly string[];
  /** Programs that refuse to run while another run of theirs holds a lock in the folder for temporary files. */
  tempLocks?: readonly { program: string; refusal: RegExp }[];
  /** Tools that fetch the project's dependencies as they start: how they fail offline, and what only fetches. */
  downloads?: readonly {
    lacking: RegExp;
    fetch(command: Command, check: string): string | undefined;
    /** A project's build may download at every run, so that no fetch is enough. */
    mayAlwaysLack?: boolean;
  }[];
  /** Build tools that keep the network in an offline check, and start only their tests without it. */
  forkingTests?: readonly { command: RegExp; load(): Promise<{ forkedTests: ForkedTests }> }[];
  /** How to make a command go on, where its output shows that tests `failed` and that it `skipped` others for that. */
  pastFailedTests?: readonly {
    command: RegExp;
    failed: RegExp;
    skipped(output: string): boolean;
    variables(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv;
  }[];
}

/** How a build tool is made to start its tests offline. Folders are absolute paths. */
export interface ForkedTests {
  /** Whether the project's settings let it start all of them that way. */
  forksAll(command: Command, folder: string): boolean;
  /** The command that fetches the tool itself, if the check's shell `code` would do that. */
  installer(folder: string, code: string): string | undefined;
  /** Variables with which it only tells which runtime it has. */
  asking(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv;
  runtimesIn(output: string): string[];
  /** Fills the empty `folder`, and gives the variables with which each process for tests makes the file `mark` and starts behind `launcher`. */
  confining(
    env: NodeJS.ProcessEnv,
    means: { runtime: string; folder: string; launcher: string; mark: string },
  ): NodeJS.ProcessEnv;
  /** The tool's own failure to download. */
  failedToFetch: RegExp;
}

export interface Variables {
  /** They differ between two starts and change no result. Every other variable is part of a result's key. */
  incidental?: RegExp;
  /** Set for every command. */
  set?: Record<string, string>;
  /** Set for a command in this folder, whose absolute path is given. */
  inFolder?(folder: string): NodeJS.ProcessEnv;
  /** Never handed on from the process that started turngate. */
  unset?: readonly string[];
  /** Set for a command that runs offline. A test may pass there by skipping, so no cache may hand that result to other runs. */
  offline?(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv;
  /** Set for a command in a scratch copy, whose root is given, with the working tree's folders that have a manifest. */
  inCopy?(copy: { root: string; projects: string[] }): NodeJS.ProcessEnv;
}

/** Output that shows something missing from the machine. The first group of a pattern captures its name. */
export interface FaultPatterns {
  command?: readonly RegExp[];
  script?: readonly RegExp[];
  /** Global patterns, which must also match a single diagnostic's message. */
  module?: readonly RegExp[];
  /** A host that cannot be reached. The pattern captures its name, where the output has one. */
  network?: readonly RegExp[];
  /** The language's runtime has an unsuitable version. It captures nothing. */
  runtime?: readonly RegExp[];
}
