/** Make, just, Task and mise, which projects in any language use to name their commands. */
import type { Ecosystem } from '../ecosystem.ts';

export const taskFilesOf = {
  make: ['GNUmakefile', 'Makefile', 'makefile'],
  just: ['justfile', 'Justfile', '.justfile'],
  task: ['Taskfile.yml', 'Taskfile.yaml', 'taskfile.yml', 'taskfile.yaml'],
  mise: ['mise.toml', '.mise.toml'],
};
const taskFiles = Object.values(taskFilesOf).flat();

export const taskRunners: Ecosystem = {
  id: 'task-runners',
  taskFiles,
  automationFiles: taskFiles,
  faults: {
    command: [/^(?:\S*\/)?make(?:\[\d+\])?: ['‘]?([^\s:'’]+)['’]?: (?:No such file or directory|Command not found)/m],
  },
  scripts: () => import('./scripts.ts'),
  catalog: () => import('./catalog.ts'),
  weakenings: () => import('./weakenings.ts'),
};
