/** Make and just, which projects in any language use to name their commands. */
import type { Ecosystem } from '../ecosystem.ts';

export const taskFilesOf = { make: ['Makefile'], just: ['justfile', 'Justfile'] };

export const taskRunners: Ecosystem = {
  id: 'task-runners',
  taskFiles: [...taskFilesOf.make, ...taskFilesOf.just],
  automationFiles: [...taskFilesOf.make, ...taskFilesOf.just],
  faults: {
    command: [/^(?:\S*\/)?make(?:\[\d+\])?: ['‘]?([^\s:'’]+)['’]?: (?:No such file or directory|Command not found)/m],
  },
  scripts: () => import('./scripts.ts'),
  weakenings: () => import('./weakenings.ts'),
};
