import { personalFolder } from '../platform/folders.ts';
import { type Config, resolveConfig } from './config.ts';
import { encodingProblems } from './encoding-problems.ts';
import { type ParsedConfig, parseConfig } from './parse.ts';
import type { ConfigProblem } from './problem.ts';
import { readSource, type SourceText } from './read-source.ts';
import type { ConfigFile } from './schema.ts';

export type ConfigSource = Omit<ParsedConfig, 'warnings'> & Omit<SourceText, 'fault'>;

export interface LoadedConfig {
  /** A file with problems adds nothing to this. */
  config: Config;
  problems: ConfigProblem[];
  /** Mistakes that leave the config in force, such as an unknown guard name. Hooks do not report them. */
  warnings: ConfigProblem[];
  personal: ConfigSource;
  project: ConfigSource;
}

function parseSource({ file, text, fault }: SourceText, base?: ConfigFile): ConfigSource & ParsedConfig {
  if (!file) return { text, value: {}, problems: [], warnings: [] };
  const broken = (message: string) => ({ file, text, value: {}, problems: [{ file, message }], warnings: [] });
  try {
    if (fault) return broken(fault);
    const problems = encodingProblems(file, text);
    if (problems.length > 0) return { file, text, value: {}, problems, warnings: [] };
    return { file, text, ...parseConfig(file, text, base) };
  } catch (error) {
    return broken(
      error instanceof RangeError ? 'is nested too deeply.' : `cannot be read (${(error as Error).message}).`,
    );
  }
}

/** Never throws: what is wrong is in `problems`. */
export function parseSources(personalText: SourceText, projectText: SourceText): LoadedConfig {
  const personal = parseSource(personalText);
  const project = parseSource(projectText, personal.value);
  return {
    config: resolveConfig(personal.value, project.value),
    problems: [...personal.problems, ...project.problems],
    warnings: [...personal.warnings, ...project.warnings],
    personal,
    project,
  };
}

/** Reads the personal defaults and the project's config. */
export const loadConfig = (root: string): LoadedConfig => parseSources(readSource(personalFolder()), readSource(root));
