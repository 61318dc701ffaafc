// The ways to install, each as the docs give it. Package managers run in the caller's environment, for its npm settings.
import { join } from 'node:path';
import { pinnedTools, runProgram } from '../support/pinned-tools.js';

const localCommand = (project) => project.path('node_modules/.bin/turngate');

export function withNpm(project, source, ...flags) {
  runProgram('npm', ['install', '--save-dev', '--prefer-offline', ...flags, source], { cwd: project.root });
  return { turngate: localCommand(project) };
}

export function withPnpm(project, source, ...flags) {
  const tools = join(pinnedTools('pnpm', { pnpm: '10.34.10' }), '.bin');
  const folders = ['store', 'cache', 'state'].map((kind) => `--config.${kind}-dir=${project.path(`~/pnpm-${kind}`)}`);
  runProgram(join(tools, 'pnpm'), ['add', '--save-dev', ...folders, ...flags, source], { cwd: project.root });
  return { turngate: localCommand(project), tools };
}

export function globally(project, source, ...flags) {
  const prefix = project.path('~/global');
  runProgram('npm', ['install', '--global', '--prefer-offline', '--prefix', prefix, ...flags, source], {
    cwd: project.home,
  });
  const tools = process.platform === 'win32' ? prefix : join(prefix, 'bin');
  return { turngate: join(tools, 'turngate'), tools };
}
