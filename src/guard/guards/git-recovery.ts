import type { Guard } from '../guard.ts';

export const gitRecovery: Guard = {
  name: 'git-recovery',
  stops: 'Expiring the reflog, pruning at once, and clearing the stashes',
  example: 'git reflog expire --expire=now --all',
  instead: 'Plain `git gc` keeps recent work recoverable; drop a single stash with `git stash drop`.',
  judge: (effect) =>
    effect.kind === 'git' && effect.action === 'drop-recovery'
      ? { loss: 'destroy the only means of getting lost commits or stashes back' }
      : undefined,
};
