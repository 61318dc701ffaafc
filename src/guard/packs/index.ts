import type { Guard } from '../guard.ts';
import { executionGuards } from './execution.ts';
import { fileGuards, unsavedWork } from './files.ts';
import { gitGuards } from './git.ts';
import { operationGuards } from './operations.ts';
import { secretGuards } from './secrets.ts';
import { selfProtection } from './self.ts';

/** Among equally strong objections the first is reported, so the most serious and most specific guards come first. */
export const guards: readonly Guard[] = [
  ...fileGuards,
  ...gitGuards,
  ...secretGuards,
  ...executionGuards,
  selfProtection,
  ...operationGuards,
  unsavedWork,
];
