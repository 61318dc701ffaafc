/** A build that CI does not run is nobody's promise, so it is taken only if it is plainly harmless. */
import { spawnSync } from 'node:child_process';
import { gitProgram } from '../../platform/git.ts';
import { programOf } from '../harm.ts';
import type { ProjectFiles } from '../project-files.ts';
import type { Command, ScriptReader } from '../scripts.ts';
import type { Catalogs } from './catalog.ts';
import type { Step } from './steps.ts';

/** Deleting what a search finds, and waiting for something else to answer. */
const doesMoreThanBuild = /^[^#\n]*(?:\bfind .*(?:-delete|\brm )|\bsleep \d)/m;

const movesFiles = /^(?:rm|rimraf|del(?:-cli)?|premove|cp|cpy|cpx|ncp|copyfiles|mv|mkdirp?|shx|chmod|touch)$/;

function ignoresNone(files: ProjectFiles, paths: string[]): boolean {
  const options = { cwd: files.root, input: paths.join('\n') };
  return paths.length > 0 && spawnSync(gitProgram(), ['check-ignore', '--stdin'], options).status === 1;
}

/** In words that follow "it". */
export function doubtAboutBuild(
  steps: Step[],
  catalogs: Catalogs,
  root: ProjectFiles,
  reader: ScriptReader,
): string | undefined {
  const commands = steps.flatMap((step) => step.commands);
  if (commands.every((command) => catalogs.ci.includes(command))) return undefined;
  if (steps.some(({ scripts }) => scripts.some(({ isWholeFile, text }) => isWholeFile && doesMoreThanBuild.test(text))))
    return 'starts a shell file that deletes files or waits for something';
  const isUnderstood = (command: Command): boolean => Boolean(catalogs.toolOf(command) ?? programOf(command, reader));
  const builder = commands.find(
    (command) =>
      !isUnderstood(command) &&
      !catalogs.ci.includes(command) &&
      !catalogs.hazardOf(command) &&
      !movesFiles.test(command.words[0] ?? '') &&
      (command.words[1] === 'build' || !commands.some(isUnderstood)),
  );
  if (builder)
    return `builds with \`${builder.words.join(' ')}\`, which is not known and which CI does not run that way`;
  // With flags, such as `-b`, other settings may decide where a compiler writes.
  const [compiler, ...others] = commands;
  if (!compiler || others.length > 0 || compiler.words.length > 1 || !catalogs.toolOf(compiler)?.emits)
    return undefined;
  const besideSources = catalogs.outputsOf(compiler).filter((path) => /\.[cm]?js$/.test(path));
  return ignoresNone(root.below(compiler.folder), besideSources) ? 'writes files that git does not ignore' : undefined;
}
