import type { Guard } from '../guard.ts';

export const forkBomb: Guard = {
  name: 'fork-bomb',
  stops: 'Code that starts processes without end',
  example: ':(){ :|:& };:',
  instead: 'Give the recursion or loop an end, and wait for the processes that it starts.',
  judge: ({ kind }) => (kind === 'fork-bomb' ? { loss: 'start processes until the machine hangs' } : undefined),
};
