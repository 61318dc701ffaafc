/** A tool that runs both in a project and from a folder above it, over the same files. */
import { posix } from 'node:path';
import type { ToolUse } from '../choosing/catalog.ts';
import type { Chooser, Chosen } from '../choosing/chooser.ts';
import { pathWithin } from '../choosing/project-folders.ts';
import { type ProjectFiles, rootOf } from '../project-files.ts';
import { readSettings } from './settings.ts';

const reaches = ({ folder, targets }: ToolUse, path: string): boolean =>
  targets.some((target) => pathWithin(posix.join(folder, target), path) !== undefined);

const isTest = (path: string): boolean => /(?:^|\/)test_[^/]*\.py$|_test\.py$/.test(path);

/** A project that has only the settings for a tool cannot start it in its own environment. CI starts it from above. */
function isBorrowedFromAbove(
  { offer, tools: [tool], commands }: Chosen,
  checks: Chosen[],
  root: ProjectFiles,
): boolean {
  if (!offer.isGuess || tool?.ecosystem !== 'python' || tool.role === 'test') return false;
  const { name, folder } = tool;
  const ofCi = checks.flatMap((check) => (check.offer.isRequired ? check.tools : []));
  return (
    ofCi.some((use) => use.name === name && use.folder !== folder && reaches(use, folder)) &&
    !readSettings(root.below(folder)).requires(commands[0]?.words[0] ?? '')
  );
}

/** The inner run stays, since it has the project's environment and settings. CI's tests stay wherever it starts them. */
export function withoutOuterRepeats(chooser: Chooser, project: ProjectFiles): Chosen[] {
  const [all, root] = [chooser.checks, rootOf(project)];
  const isTestedInCi = ({ folder }: ToolUse): boolean =>
    chooser.required.some((line) =>
      chooser.commandsOf(line).some((each) => each.folder === folder && each.words.includes('pytest')),
    );
  const checks = all.filter((check) => !isBorrowedFromAbove(check, all, root));
  const uses = checks.flatMap(({ tools }) => tools);
  const isRepeat = (outer: ToolUse, { offer }: Chosen): boolean => {
    const inner = uses.filter(
      ({ name, folder, settings }) =>
        name === outer.name && settings === outer.settings && (pathWithin(outer.folder, folder) ?? '.') !== '.',
    );
    const runsTests = outer.role === 'test';
    if (outer.ecosystem !== 'python' || inner.length === 0) return false;
    if (runsTests && !offer.isGuess && (offer.isRequired || isTestedInCi(outer) || !inner.every(isTestedInCi)))
      return false;
    const isLeft = (path: string): boolean => reaches(outer, path) && !inner.some((use) => reaches(use, path));
    return !root.paths().some((path) => (runsTests ? isTest(path) : path.endsWith('.py')) && isLeft(path));
  };
  const isAwaited = (check: Chosen): boolean => checks.some(({ after }) => after.includes(check));
  return checks.filter(
    (check) => check.tools.length === 0 || isAwaited(check) || !check.tools.every((tool) => isRepeat(tool, check)),
  );
}
