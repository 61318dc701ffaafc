import type { GuardName } from '../config/guard-names.ts';
import type { Effect } from '../effects/effect.ts';
import type { Place } from './place.ts';

export interface Finding {
  /** What would have happened, to follow "it would". It goes into the audit log, so it quotes nothing but paths. */
  loss: string;
  /** The path or host name that decided. */
  subject?: string;
  /** The safe way, where it differs from the guard's usual one. */
  instead?: string;
}

export interface Guard {
  name: GuardName;
  /** What it stops, for `turngate guards`. */
  stops: string;
  /** A command that it denies. */
  example: string;
  /** The safe way to the same end. */
  instead: string;
  /** A promise only where rarely needed code has to be loaded. */
  judge(effect: Effect, place: Place, all: readonly Effect[]): Finding | undefined | Promise<Finding | undefined>;
}

export interface Breach extends Finding {
  /** A guard's name, or the config key of a team's rule. */
  rule: string;
}

export interface Denial extends Breach {
  instead: string;
}
