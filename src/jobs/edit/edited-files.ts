import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { EditRule } from '../../config/config.ts';
import { globMatcher } from '../../config/globs.ts';
import { realPathInside } from '../../platform/paths.ts';

/** Larger files are generated or data, and a copy of each is held in memory while its formatter runs. */
const maxBytes = 2 * 1024 * 1024;

/** One command, and the files (relative to the root) that it is for. */
export interface EditCommand {
  command: string;
  seconds: number;
  /** Where it runs, relative to the root. */
  cwd?: string;
  files: string[];
}

/** The project's names for those paths that lead to one of its ordinary files. */
export function projectFiles(root: string, from: string, paths: readonly string[]): string[] {
  const files = paths.flatMap((path) => {
    try {
      const name = realPathInside(root, resolve(from, path));
      if (name === undefined || /(^|\/)\.git(\/|$)/i.test(name)) return [];
      const stats = statSync(join(root, name));
      return stats.isFile() && stats.size <= maxBytes ? name : [];
    } catch {
      return [];
    }
  });
  return [...new Set(files)];
}

/** In the order of the rules. */
export function commandsFor(rules: readonly EditRule[], kind: 'format' | 'check', files: string[]): EditCommand[] {
  return rules.flatMap((rule) => {
    const command = rule[kind];
    const matching = command === undefined ? [] : files.filter(globMatcher(rule.files));
    return command === undefined || matching.length === 0
      ? []
      : { command, seconds: rule.timeout, cwd: rule.cwd, files: matching };
  });
}
