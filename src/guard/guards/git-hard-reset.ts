import type { Guard } from '../guard.ts';

export const gitHardReset: Guard = {
  name: 'git-hard-reset',
  stops: 'A hard reset',
  example: 'git reset --hard',
  instead: 'Use `git stash` to set changes aside, or `git reset --keep`, which stops before it loses any.',
  judge: (effect) =>
    effect.kind === 'git' && effect.action === 'hard-reset'
      ? { loss: 'throw away every uncommitted change' }
      : undefined,
};
