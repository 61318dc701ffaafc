import type { Guard } from '../guard.ts';

export const runObfuscated: Guard = {
  name: 'run-obfuscated',
  stops: 'Running text that was decoded, unpacked or unscrambled on the way',
  example: 'echo ZWNobyBoaQ== | base64 -d | sh',
  instead: 'Decode it to a file and read it, then run the commands in plain text.',
  judge: (effect) =>
    effect.kind === 'execute' && effect.sources.some(({ kind }) => kind === 'decoded')
      ? { loss: 'run encoded text, whose effects nobody can see' }
      : undefined,
};
