/** The main job: check each finished turn, and hand the failures back. */
export { isOwnFollowUp, startTurn } from './start.ts';
export { awaitedBy, endTurn } from './stop.ts';
export { worktreesAtWork } from './worktrees.ts';
