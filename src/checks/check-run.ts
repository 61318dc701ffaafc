import type { Config } from '../config/config.ts';
import type { ScriptReader } from '../ecosystems/scripts.ts';
import type { Toolchain } from '../ecosystems/toolchain.ts';
import type { Workspace } from '../ecosystems/workspace.ts';
import type { Environment } from '../platform/environment.ts';
import type { Trees } from '../snapshots/trees.ts';
import type { Task } from './plan.ts';
import type { KnownFailure, Report, Warning } from './report.ts';
import type { Snapshot } from './snapshot.ts';

/** A hook's checks end this long before its deadline, which leaves time to end the commands and write the answer. */
export const answerMs = 500;

/** How the background process steers an early run. */
export interface EarlyControl {
  /** The names of the checks that may run. Of the others, it only looks up a stored pass. */
  checks: string[];
  /** A newer run has taken over, so this one only finishes the commands that are running. */
  isSuperseded(): boolean;
  /** Runs a task's command. The signal aborts when one of its inputs changes. */
  watch<Value>(
    task: { label: string; isInput(path: string): boolean },
    work: (signal: AbortSignal) => Promise<Value>,
  ): Promise<Value>;
}

/** One request to run the checks, from a stop or from `turngate check`. */
export interface CheckRequest {
  root: string;
  config: Config;
  /** What the commands inherit. The engine reads no variable of its own process. */
  environment: Environment;
  /** Absent where there are no snapshots: then everything runs and every failure is reported. */
  trees?: Trees;
  now?: Snapshot;
  /** What changes are measured from. */
  base?: Snapshot;
  /** By check, an earlier start state, where work from before `base` has not been judged. '' stands for every check. */
  carried?: Record<string, Snapshot>;
  /** By label. */
  known?: Record<string, KnownFailure[]>;
  /** The person has accepted whatever fails. */
  acceptAll?: boolean;
  /** Of the changed files, those that someone else may have written too, and those that only the agent wrote. */
  authors?: { shared: string[]; own: string[] };
  /** Only these checks, with what they run after. */
  only?: string[];
  useStored: boolean;
  /** Nothing has acted on the project since then, so a failure from a run that started later is not run again. */
  quietSince?: number;
  /** Set when the agent goes on working during this run. */
  early?: EarlyControl;
  /** Slow checks are not waited for once another has a failure whose repair will outdate them. */
  failFast?: boolean;
  /** Someone has asked for this very run, so the checks' scripts may do whatever they do. */
  onRequest?: boolean;
  /** Heavy checks wait until the light ones have nothing for the agent. */
  holdHeavy: boolean;
  /** Epoch milliseconds. Checks that are running then time out. */
  deadline: number;
  /** Ends the running commands. They and the waiting ones are reported as skipped, and nothing is stored for them. */
  signal?: AbortSignal;
  trace(line: string): void;
  onStart?(label: string): void;
  onReport?(report: Report): void;
}

/** What the parts of one run share. */
export interface CheckRun extends CheckRequest {
  /** For the commands that run in this folder, relative to the root. */
  toolchainIn(folder: string): Toolchain;
  workspace: Workspace;
  scripts: ScriptReader;
  /** When the request was made, which may be before another run that it waited for. */
  askedAt: number;
  warn(warning: Warning): void;
  /** Runs work when a core is free. Work that is `urgent` skips the queue. */
  slot<Value>(work: () => Promise<Value> | Value, urgent?: boolean): Promise<Value>;
}

/** The state that one check's failures are compared with. */
export function baseOf(
  { base, carried = {} }: Pick<CheckRequest, 'base' | 'carried'>,
  check: string,
): Snapshot | undefined {
  const own = [check, ''].find((name) => Object.hasOwn(carried, name));
  return base && own !== undefined ? carried[own] : base;
}

export function isInputOf({ reads, packages }: Task, path: string, { workspace }: CheckRun): boolean {
  if (reads && !reads(path)) return false;
  const owners = packages ? workspace.containing(path) : [];
  return owners.length === 0 || owners.some(({ dir }) => packages?.includes(dir));
}

export const knownFailuresOf = ({ known = {} }: CheckRequest, label: string): KnownFailure[] =>
  (Object.hasOwn(known, label) && known[label]) || [];
