import { realpathSync } from 'node:fs';
import { type LoadedConfig, loadConfig } from '../config/load.ts';
import { findRoot } from '../config/locate.ts';
import { describeProblems } from '../config/problem.ts';
import { colors, escapeControls, printError } from '../render/terminal.ts';
import { UsageError } from './command.ts';

export interface CurrentProject extends LoadedConfig {
  root: string;
}

/** The project around the working directory, whatever state its config is in. */
export function currentProject(): CurrentProject {
  const { root } = findRoot(realpathSync.native(process.cwd()));
  return { root, ...loadConfig(root) };
}

/** The same, for a command that cannot work with a broken config. Warnings go to stderr, which keeps --json clean. */
export function validProject(): CurrentProject {
  const project = currentProject();
  if (project.problems.length > 0) throw new UsageError(describeProblems(project.problems));
  for (const warning of project.warnings)
    printError(colors.yellow(escapeControls(`warning: ${describeProblems([warning])}`)));
  return project;
}
