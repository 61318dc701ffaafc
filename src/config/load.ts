import { readFileSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { type Config, resolveConfig } from './config.ts';
import { decodeFile } from './decode-text.ts';
import { configFilesIn, personalFolder } from './locate.ts';
import { type ParsedConfig, parseConfig } from './parse.ts';
import type { ConfigProblem } from './problem.ts';
import type { ConfigFile } from './schema.ts';

export interface ConfigSource extends ParsedConfig {
  /** Absent when the folder has no config. */
  file?: string;
  text: string;
}

export interface LoadedConfig {
  /** A file with problems adds nothing to this. */
  config: Config;
  problems: ConfigProblem[];
  personal: ConfigSource;
  project: ConfigSource;
}

const maxBytes = 1024 * 1024;

function readSource(folder: string, base?: ConfigFile): ConfigSource {
  const [file, twin] = configFilesIn(folder);
  if (!file) return { text: '', value: {}, problems: [] };
  const broken = (message: string): ConfigSource => ({ file, text: '', value: {}, problems: [{ file, message }] });
  if (twin) return broken(`${basename(twin)} is here too. Keep one of the two.`);
  try {
    const stats = statSync(file);
    if (!stats.isFile()) return broken('is not a regular file.');
    if (stats.size > maxBytes) return broken('is larger than 1 MB.');
    const text = decodeFile(readFileSync(file));
    return { file, text, ...parseConfig(file, text, base) };
  } catch (error) {
    return broken(
      error instanceof RangeError ? 'is nested too deeply.' : `cannot be read (${(error as Error).message}).`,
    );
  }
}

/** Reads the personal defaults and the project's config. Never throws: what is wrong is in `problems`. */
export function loadConfig(root: string): LoadedConfig {
  const personal = readSource(personalFolder());
  const project = readSource(root, personal.value);
  return {
    config: resolveConfig(personal.value, project.value),
    problems: [...personal.problems, ...project.problems],
    personal,
    project,
  };
}
