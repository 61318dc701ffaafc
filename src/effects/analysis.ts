/** The state that all shells and programs share while one tool call is analysed. */
import type { Effect, EffectOf, SystemView } from './effect.ts';
import { limits } from './limits.ts';
import type { Value } from './value.ts';

/** The shell languages that a command can be written in. `bash` also stands for sh, zsh and similar shells. */
export type Dialect = 'bash' | 'powershell' | 'cmd';

export interface IoStream {
  read(): Value;
  write(value: Value): void;
}

/** A program that may do more than its own module says. follow.ts looks into it once the command has been walked. */
export interface Start {
  run: EffectOf<'run'>;
  /** The program as it was written. */
  path: string;
  cwd: string;
  input: Value;
  variables: Record<string, string>;
  /** No module describes the program. */
  isOther?: boolean;
}

/**
 * `plain` takes every branch, and leaves unknown what it cannot see. `mishaps` also assumes that a variable which nothing
 * sets is empty, and that a `cd` to a missing folder fails. `certain` leaves out what runs only under a condition.
 */
export type Reading = 'plain' | 'mishaps' | 'certain';

export interface Analysis {
  /** The text that is being read. */
  command: string;
  reading: Reading;
  /** What a `mishaps` reading would assume so far. Each completes "if …". */
  mishaps: string[];
  starts: Start[];
  /** The paths whose existence PowerShell or inline code has tested. Only in Bash is it followed what a test governs. */
  testedPaths: Set<string>;
  /** The real system, plus the links and folders that the command has made so far. */
  system: SystemView;
  effects: Effect[];
  /** What the command has written into files, by path. */
  files: Map<string, Value>;
  links: Map<string, string>;
  folders: Set<string>;
  /** Pipes that have a path, such as `/dev/fd/63`. */
  pipes: Map<string, IoStream>;
  depth: number;
  work: number;
  /** Why a part of the command was not analysed. Only the first reason is kept. */
  limit?: string;
}

/** What any process has, whichever shell started it. */
export interface Process {
  readonly analysis: Analysis;
  cwd: string;
  /** By descriptor: 0 is standard input, 1 standard output. */
  streams: Readonly<Record<number, IoStream>>;
  /** The files that a test has shown to be absent whenever this place is reached. */
  absent?: readonly string[];
}

export function startAnalysis(system: SystemView, reading: Reading = 'plain'): Analysis {
  const links = new Map<string, string>();
  const folders = new Set<string>();
  return {
    command: '',
    reading,
    mishaps: [],
    starts: [],
    testedPaths: new Set(),
    system: {
      ...system,
      linkTarget: (path) => links.get(path) ?? system.linkTarget(path),
      isFolder: (path) => folders.has(path) || system.isFolder(path),
    },
    effects: [],
    files: new Map(),
    links,
    folders,
    pipes: new Map(),
    depth: 0,
    work: 0,
  };
}

/** Ends the analysis. The effects that were found up to then still count. */
export class WorkLimitError extends Error {}

export const tooMuchWork = 'the command expands to more work than the guard allows for one call';

/** Counts work towards `limits.work`, so that no command can keep the hook busy for long. */
export function spend(analysis: Analysis, work: number): void {
  analysis.work += work;
  if (analysis.work > limits.work) throw new WorkLimitError();
}

/** Runs one level deeper. A part that is too deep is skipped, so that what follows it is still judged. */
export function nested(analysis: Analysis, work: () => void): void {
  if (analysis.depth > limits.depth) {
    analysis.limit ??= `the command is nested more than ${limits.depth} levels deep`;
    return;
  }
  analysis.depth++;
  work();
  analysis.depth--;
}

/** Starts the reason that is given for code with a syntax error. */
export const cannotRead = 'the guard cannot read';
