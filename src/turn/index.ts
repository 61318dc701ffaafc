/** The main job: check each finished turn, and hand the failures back. */

export { isOwnFollowUp, startTurn } from './start.ts';
export { endTurn } from './stop.ts';
