import type { Guard } from '../guard.ts';

export const gitForcePush: Guard = {
  name: 'git-force-push',
  stops: 'A forced or mirror push, and deleting main or master on a remote',
  example: 'git push --force',
  instead: 'Use `git push --force-with-lease` on your own branch, or pull and push again.',
  judge: (effect) =>
    effect.kind === 'git' && effect.action === 'force-push'
      ? { loss: "overwrite the remote's history, other people's commits included" }
      : undefined,
};
