/** A tool that runs both in a project and from a folder above it, over the same files. */
import { posix } from 'node:path';
import type { ToolUse } from '../choosing/catalog.ts';
import type { Chosen } from '../choosing/chooser.ts';
import { pathWithin } from '../choosing/project-folders.ts';
import { type ProjectFiles, rootOf } from '../project-files.ts';

const reaches = ({ folder, targets }: ToolUse, path: string): boolean =>
  targets.some((target) => pathWithin(posix.join(folder, target), path) !== undefined);

/** The inner run stays, since it has the project's environment and settings. */
export function withoutOuterRepeats(checks: Chosen[], project: ProjectFiles): Chosen[] {
  const root = rootOf(project);
  const uses = checks.flatMap(({ tools }) => tools);
  const isRepeat = (outer: ToolUse): boolean => {
    const inner = uses.filter(
      ({ name, folder, settings }) =>
        name === outer.name && settings === outer.settings && (pathWithin(outer.folder, folder) ?? '.') !== '.',
    );
    if (outer.ecosystem !== 'python' || outer.role === 'test' || inner.length === 0) return false;
    const isLeft = (path: string): boolean => reaches(outer, path) && !inner.some((use) => reaches(use, path));
    return !root.paths().some((path) => path.endsWith('.py') && isLeft(path));
  };
  const isAwaited = (check: Chosen): boolean => checks.some(({ after }) => after.includes(check));
  return checks.filter((check) => check.tools.length === 0 || isAwaited(check) || !check.tools.every(isRepeat));
}
