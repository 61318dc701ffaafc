/** The commands of a repository's git hooks. */
import type { ProjectFiles } from '../../project-files.ts';
import { collect } from '../../registry.ts';
import type { Line } from '../shell-lines.ts';
import { linesBelow } from './jobs.ts';
import { type HookLine, hookLines } from './pre-commit.ts';
import { readYaml } from './yaml-files.ts';

/** A hook gets the staged files. As a check, it gets the whole folder. */
export function lefthookLines(files: ProjectFiles): Line[] {
  const hooks = readYaml(files, 'lefthook.yml', 'lefthook.yaml', '.lefthook.yml', '.lefthook.yaml');
  return linesBelow([hooks['pre-commit'], hooks['pre-push']], '.').map(({ text, folder }) => ({
    text: text.replace(/"?\{(?:staged_files|push_files|all_files|files)\}"?/g, '.'),
    folder,
  }));
}

/** A project with these hooks expects its people to have the tools. */
const usualHooks = /^(?:ruff|black|isort|flake8|biome|golangci-lint)$/;

/** A published hook brings its own tool. Unless CI asks for it, it counts only if the project may have that tool too. */
export function preCommitLines(files: ProjectFiles): HookLine[] {
  const declared = files.read(...collect(({ manifests }) => manifests));
  return hookLines(files).filter(({ text, isLocal, passedOver }) => {
    if (passedOver) return false;
    const [program = ''] = text.split(' ');
    return (
      isLocal || usualHooks.test(program) || new RegExp(`"${program}\\b`).test(declared) || files.hasProgram(program)
    );
  });
}
