import type { Guard } from '../guard.ts';

export const gitDiscard: Guard = {
  name: 'git-discard',
  stops: 'Discarding the whole working tree by checkout, restore or a forced switch',
  example: 'git checkout -- .',
  instead: 'Restore single files by name, or use `git stash`, which can be undone.',
  judge: (effect) =>
    effect.kind === 'git' && effect.action === 'discard'
      ? { loss: 'throw away the uncommitted changes to every file' }
      : undefined,
};
