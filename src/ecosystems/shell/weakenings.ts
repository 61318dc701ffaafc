import { posix } from 'node:path';
import type { WeakeningSigns } from '../weakenings.ts';

export const signs: WeakeningSigns = {
  scripts: {
    files: ['*.sh', '*.bash'],
    read: (text, path) => (text === undefined ? {} : { [posix.basename(path)]: text }),
    isCalledBy: (name, word) => posix.basename(word) === name,
  },
  interpreters: ['sh', 'bash'],
};
