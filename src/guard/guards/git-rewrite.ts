import type { Guard } from '../guard.ts';

export const gitRewrite: Guard = {
  name: 'git-rewrite',
  stops: 'A history rewrite that is forced past its safety checks',
  example: 'git filter-repo --force --path src',
  instead: 'Run it without --force in a fresh clone, and let the person review the result.',
  judge: (effect) =>
    effect.kind === 'git' && effect.action === 'forced-rewrite'
      ? { loss: "rewrite the whole history with the tool's safety checks off" }
      : undefined,
};
