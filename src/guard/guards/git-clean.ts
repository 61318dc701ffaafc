import type { Guard } from '../guard.ts';

export const gitClean: Guard = {
  name: 'git-clean',
  stops: 'A forced clean of the whole working folder',
  example: 'git clean -fdx',
  instead: 'See what would go with `git clean -n` and remove those paths by name, or use `git stash -u`.',
  judge: (effect) =>
    effect.kind === 'git' && effect.action === 'clean'
      ? { loss: 'delete all untracked files, of which git has no copy' }
      : undefined,
};
