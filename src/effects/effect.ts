/** What a call would do. Paths are absolute with forward slashes; parts that cannot be known are `UNKNOWN`. */
import type { Source } from './value.ts';

export interface Target {
  /** With symbolic links followed. */
  path: string;
  /** As the call spelled it. */
  named: string;
  /** `tree` is the path and all below it; `entries` is what `path/*` selects, whose matches are also listed singly. */
  extent: 'one' | 'tree' | 'entries';
  /** Not asked for by name, but caught by a `*` or by `find`. */
  byWildcard?: boolean;
}

export interface Write extends Target {
  kind: 'write';
  /** `edit` starts from the present content; `copy` carries bytes over as they are; `pack` makes an archive. */
  how: 'replace' | 'append' | 'edit' | 'copy' | 'pack';
  content?: string;
  replacements?: { before: string; after: string; all?: boolean }[];
  sources: readonly Source[];
}

export type GitAction = 'hard-reset' | 'clean' | 'discard' | 'force-push' | 'forced-rewrite' | 'drop-recovery';

export type Effect =
  /** A `script` is a file or module that an interpreter was given. */
  | { kind: 'run'; program: string; args: string[]; script?: boolean }
  /** A `quiet` read loads, counts or tests a file, and hands nobody its content. */
  | ({ kind: 'read'; quiet?: boolean } & Target)
  /** Names in a folder are listed. The path is as the call spelled it. */
  | { kind: 'list'; path: string }
  | Write
  | ({ kind: 'delete'; movedTo?: string } & Target)
  /** A change either `grants` the person access and nothing else, `locks` them out, or `alters` things otherwise. */
  | ({ kind: 'permissions'; recursive: boolean; change: 'grants' | 'alters' | 'locks' } & Target)
  /** Data that ends up in the tool's output, and so with the model. */
  | { kind: 'show'; sources: readonly Source[] }
  | { kind: 'fetch'; url: string }
  | { kind: 'send'; sources: readonly Source[] }
  /** Code that cannot be read is run. */
  | { kind: 'execute'; sources: readonly Source[] }
  | { kind: 'git'; action: GitAction }
  /** Storage is formatted or destroyed by name; `device` is set where it might be a mere image file. */
  | { kind: 'format'; program: string; device?: string }
  | { kind: 'fork-bomb' }
  | { kind: 'remove-package'; name: string }
  /** An agent host or turngate itself is told to do something. */
  | { kind: 'control'; program: string; args: string[] };

export type EffectOf<Kind extends Effect['kind']> = Extract<Effect, { kind: Kind }>;

/** The facts that the analysis may ask for. None of it changes anything. */
export interface SystemView {
  home: string;
  /** A variable of the environment: `UNKNOWN` if it is set but not to be relied on, undefined if it is not set. */
  variable(name: string): string | undefined;
  entries(folder: string): string[];
  linkTarget(path: string): string | undefined;
  isFolder(path: string): boolean;
  /** The existing credential and settings files with this name. It stands in for a search of the whole disk. */
  protectedFilesNamed(name: string): string[];
  /** Whether a program is a coding agent, whose arguments can switch its hooks off. */
  isAgent(program: string): boolean;
}
