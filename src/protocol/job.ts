import type { Facts } from '../audit/record.ts';
import type { Config } from '../config/config.ts';
import type { Abilities, Outcome } from './event.ts';

/** What every job gets beside the event. */
export interface JobContext {
  /** The project's real path. */
  root: string;
  config: Config;
  /** False under a `--user` line in a folder that the person has not trusted: run nothing there, git included. */
  trusted: boolean;
  abilities: Abilities;
  /** This decision's id in the audit log; absent when the log is off. */
  id?: string;
  /** When the job must have answered, in epoch milliseconds. */
  deadline: number;
  /** Writes a line under TURNGATE_DEBUG. */
  trace: (line: string) => void;
}

export interface JobResult extends Outcome {
  facts?: Facts;
  /** The note must reach the person. Where the host shows none at a stop, the agent passes it on later. */
  urgent?: boolean;
}

/** A rule that a finished turn did not meet. */
export interface RuleBreach {
  rule: string;
  message: string;
  action: 'warn' | 'repair';
}

/** Thrown when input is past a stated limit, so that the failure mode decides the answer. */
export class LimitError extends Error {}
