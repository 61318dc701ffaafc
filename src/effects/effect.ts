/** What a tool call would do. Paths are absolute, with forward slashes. A part that cannot be known is `UNKNOWN`. */
import type { Operation } from './packs/pack.ts';
import type { Source } from './value.ts';

export interface Target {
  /** With symbolic links followed. */
  path: string;
  /** The absolute path without following links. */
  named: string;
  /** `tree` is the path and all below it; `entries` is what `path/*` selects, whose matches are also listed singly. */
  extent: 'one' | 'tree' | 'entries';
  /** Selected by a `*` or by `find`, not by its name. */
  byWildcard?: boolean;
}

export interface Write extends Target {
  kind: 'write';
  /** `edit` starts from the present content; `copy` carries bytes over as they are; `pack` makes an archive. */
  how: 'replace' | 'append' | 'edit' | 'copy' | 'pack';
  content?: string;
  replacements?: { before: string; after: string; all?: boolean }[];
  sources: readonly Source[];
  /** An `edit` by a program that has not read the file, so that nothing of it stays. */
  truncates?: boolean;
  /** git puts the stored version in its place. */
  discards?: boolean;
  /** The command seems to spare an existing file, as `cp -n` and `[ -f a ] || cp b a` do. */
  ifAbsent?: boolean;
}

export type GitAction =
  'hard-reset' | 'clean' | 'discard' | 'force-push' | 'rewrite' | 'forced-rewrite' | 'drop-recovery';

/** What a command does to a working tree before a later part of the call could discard something there. */
export type GitChange =
  /** A new clone or worktree. */
  | 'created'
  | 'staged-all'
  /** `tracked` changes, or those of `all` files that are not ignored, are committed or stashed. */
  | 'saved-tracked'
  | 'saved-all'
  | 'committed'
  /** Work that git held becomes uncommitted, as by `stash pop` or `reset --soft`. */
  | 'unsaved'
  /** Commits get another name or place, as by a merge or a push. */
  | 'copied-commits'
  /** The working tree gets the files of `other-commits`, as by a pull, or `other-content`, as from a stash or a patch. */
  | 'other-commits'
  | 'other-content';

/** Where an effect was found, if not in the command itself. */
interface Origin {
  /** The file of the project's script that has it, or the program that runs it on another machine. */
  via?: string;
  /** It happens only in this case, such as "$DIR is unset". */
  onlyIf?: string;
}

export type Effect = Origin &
  /** A `script` is a file or module that an interpreter was given. */
  (
    | { kind: 'run'; program: string; args: string[]; script?: boolean }
    /** A `quiet` read loads, counts or tests a file without printing its content. */
    | ({ kind: 'read'; quiet?: boolean } & Target)
    /** The names in a folder are listed. Links in the path are not followed. */
    | { kind: 'list'; path: string }
    | Write
    | ({ kind: 'delete'; movedTo?: string } & Target)
    /** `grants` only adds access, `locks` takes the owner's access away, and `alters` is any other change. */
    | ({ kind: 'permissions'; recursive: boolean; change: 'grants' | 'alters' | 'locks' } & Target)
    /** Data that ends up in the tool's output, and so with the model. */
    | { kind: 'show'; sources: readonly Source[] }
    | { kind: 'fetch'; url: string }
    | { kind: 'send'; sources: readonly Source[] }
    /** Code that cannot be read is run. */
    | { kind: 'execute'; sources: readonly Source[] }
    /** `args` are the options that decide how far it reaches. */
    | { kind: 'git'; action: GitAction; folder: string; args?: string[]; otherGitDir?: boolean }
    | { kind: 'git-change'; change: GitChange; folder: string; subcommand?: string }
    /** Work is committed, or commits are pushed. The operands are paths, or a remote and its branches. */
    | { kind: 'git-record'; action: 'commit' | 'push'; folder: string; operands: string[] }
    /** With `onto`, a branch is not deleted but set to another commit. The current one is named `HEAD`. */
    | { kind: 'git-remove'; what: 'branch' | 'worktree' | 'stash'; name: string; folder: string; onto?: string }
    | ({ kind: 'operation' } & Operation)
    /** Storage is formatted or destroyed. `device` is set if the target could also be a harmless image file. */
    | { kind: 'format'; program: string; device?: string }
    | { kind: 'fork-bomb' }
    | { kind: 'remove-package'; name: string }
    /** An agent host or turngate itself is started with these arguments. */
    | { kind: 'control'; program: string; args: string[] }
  );

export type EffectOf<Kind extends Effect['kind']> = Extract<Effect, { kind: Kind }>;

/** An effect that alters a file or a folder. */
export type PathChange = EffectOf<'write' | 'delete' | 'permissions'>;

/** Shell code of the project's that a command runs. */
export interface ProjectScript {
  text: string;
  /** Absolute. */
  folder: string;
  /** The file that holds it, as a person would write it. */
  file: string;
}

/** The read-only questions that the analysis may ask about the machine. */
export interface SystemView {
  home: string;
  /** Undefined if the variable is not set. `UNKNOWN` if it is set, but may differ in the agent's shell or be secret. */
  variable(name: string): string | undefined;
  entries(folder: string): string[];
  linkTarget(path: string): string | undefined;
  isFolder(path: string): boolean;
  /** The path with its names in the case that they have on disk, where the file system ignores case. */
  spelled?(path: string): string;
  /** The existing credential and settings files with this name. It stands in for a search of the whole disk. */
  protectedFilesNamed(name: string): string[];
  /** Whether a program is a coding agent, whose arguments can switch its hooks off. */
  isAgent(program: string): boolean;
  /** The start of a text file. */
  text?(path: string): string | undefined;
  /** The package scripts, make recipes or shell script that a command runs. `words` start with the program as written. */
  scriptsRunBy?(words: string[], cwd: string): Promise<ProjectScript[]>;
}
