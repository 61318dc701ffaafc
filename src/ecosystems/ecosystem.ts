/**
 * What one ecosystem tells the rest of turngate. Every prompt loads all descriptors, so they hold data and small
 * functions only; what needs a parser or a library is loaded on demand.
 */
import type { Detect } from './detection.ts';
import type { Advise } from './faults.ts';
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
  /** Other files that name the programs which a check starts or installs. */
  scriptFiles?: FileNames;
  /** Files at the root from which `init` learns what tools the project runs in its automation. */
  automationFiles?: readonly string[];
  installed?: InstalledState;
  /** Folders that hold nothing but installed or generated files, wherever they are. */
  nonSourceFolders?: readonly string[];
  /** Folders with the project's own programs, relative to a manifest. They go first on PATH. */
  programFolders?: readonly string[];
  variables?: Variables;
  faults?: FaultPatterns;
  weakenings?: WeakeningSigns;
  /** How `init` recognises a project and chooses its checks. */
  detection?: { rootFiles: readonly string[]; load(): Promise<{ detect: Detect }> };
  /** How to find the packages of a workspace. */
  packages?(): Promise<PackageSupport>;
  /** What the person should do about a fault. */
  advice?(): Promise<{ advise: Advise }>;
}

/** What checks read although git ignores it. Paths are relative to a manifest's folder. */
export interface InstalledState {
  /** Lines that change whenever the installed state does; none if nothing is installed. `names` lists the folder. */
  fingerprint(folder: string, names: ReadonlySet<string>): string[];
  /** The same for what is installed outside the project and named by a variable. */
  externalFingerprint?(env: NodeJS.ProcessEnv): string[];
  /** Folders that a scratch copy gets file by file. */
  mirrored?: readonly string[];
  /** Files that a scratch copy gets a copy of. */
  copied?: readonly string[];
  /** Files and folders that a scratch copy links to, because they do not work in another place. */
  linked?: readonly string[];
  /** Names within mirrored folders that hold results of earlier runs, and stay out of a copy. */
  caches?: FileNames;
  /** Dot folders within mirrored folders that hold packages. Other dot folders hold what tools generate. */
  packageStores?: readonly string[];
  /** Folders of launcher scripts, which may contain the working tree's path. */
  shimFolders?: readonly string[];
}

export interface Variables {
  /** They change what tools do, so a stored result holds only for the same values. */
  affectResults?: readonly string[];
  /** Set for every command. */
  set?: Record<string, string>;
  /** Never handed on from the process that started turngate. */
  unset?: readonly string[];
  /** Set for a command in a scratch copy. `paths` are the copy's files, relative to `root`. */
  inCopy?(copy: { root: string; paths: readonly string[]; env: NodeJS.ProcessEnv }): NodeJS.ProcessEnv;
}

/** Output that shows something missing from the machine. The first group of a pattern captures its name. */
export interface FaultPatterns {
  command?: readonly RegExp[];
  script?: readonly RegExp[];
  /** Global patterns, which must also match a single diagnostic's message. */
  module?: readonly RegExp[];
  /** The language's runtime has an unsuitable version. It captures nothing. */
  runtime?: readonly RegExp[];
}

/** The ways to make a check pass without fixing anything. */
export interface WeakeningSigns {
  /** A global pattern for comments and attributes that silence a tool. */
  suppression?: RegExp;
  /** A global pattern for marks that keep tests from running. */
  skip?: RegExp;
  /** The line that starts a test. */
  testCase?: RegExp;
  /** The path of a file of tests. */
  testFile?: RegExp;
  /** The path of a source file that may hold tests beside its code. */
  inlineTests?: RegExp;
  /** The name of a file that holds nothing but a tool's settings. */
  settingsFile?: RegExp;
  /** The tools' settings within a manifest, by key. The key is empty where they are compared as a whole. */
  manifestSettings?: { file: string; read(text: string | undefined): Record<string, string | undefined> };
  /** Named scripts that commands can call. */
  scripts?: {
    file: string;
    read(text: string | undefined): Record<string, string>;
    /** Whether a word of a command may start the script with this name. */
    isCalledBy(name: string, word: string): boolean;
  };
  /** Programs that run the file which is their first argument. */
  interpreters?: readonly string[];
  /** Programs that run a file without its being named, with the names that they look for. */
  implicitFiles?: Record<string, readonly string[]>;
}
