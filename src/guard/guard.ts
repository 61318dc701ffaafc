import type { GuardName } from '../config/guard-names.ts';
import type { Effect } from '../effects/effect.ts';
import type { FileSystemView } from './file-system.ts';

/** What a guard or a team's rule has against a call. */
export interface Harm {
  /** Completes the sentence "it would …". It goes into the audit log, so it may quote paths but no other argument. */
  loss: string;
  /** What the command calls its target. It is shown with the loss, and kept out of the log. */
  detail?: string;
  /** The path or host name that is concerned. */
  subject?: string;
  /** The safe alternative, if it differs from the guard's usual one. */
  instead?: string;
  /** If it differs from the guard's usual one. */
  action?: 'ask' | 'deny';
}

export interface Guard {
  name: GuardName;
  /** What it stops, for `turngate guards`. */
  stops: string;
  /** `deny` unless stated. */
  action?: 'ask';
  /** A command that it stops. */
  example: string;
  /** A safe way for the agent to reach the same goal. */
  instead: string;
  /** Called for each effect of a call. It returns a promise only when it has to load more code. */
  judge(effect: Effect, view: FileSystemView, all: readonly Effect[]): Harm | undefined | Promise<Harm | undefined>;
}

export interface RuleViolation extends Harm {
  /** A guard's name, or the config key of a team's rule. */
  rule: string;
}
