import type { Proposal } from '../detection.ts';

/** What Maven's or Gradle's files say. */
export interface Build extends Required<Pick<Proposal, 'label' | 'checks' | 'notes'>> {
  /** The version that the code is written for, or 0. */
  java: number;
  /** A run of the tests may fail for too little coverage. */
  hasGate: boolean;
  /** A build installs git hooks. */
  setsHooks: boolean;
}
