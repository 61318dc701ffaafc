import type { Proposal } from '../detection.ts';

/** What Maven's or Gradle's files say. `java` is the version that the code is written for, or 0. */
export type Build = Required<Pick<Proposal, 'label' | 'checks' | 'notes'>> & { java: number };
