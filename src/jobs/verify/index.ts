/** The main job: check each finished turn, and hand the failures back. */
export { endTurn } from './end-turn.ts';
export { isOwnFollowUp, startTurn } from './start-turn.ts';
