/** What a Go project runs, including the commands that cannot become checks as they stand. */
import { posix } from 'node:path';
import { linesBelow } from '../choosing/automation/jobs.ts';
import { readYaml } from '../choosing/automation/yaml-files.ts';
import type { Chosen } from '../choosing/chooser.ts';
import type { Line } from '../choosing/shell-lines.ts';
import { ciFiles, type ProjectFiles, workflowsIn } from '../project-files.ts';
import { type Command, loadScriptReader, workingTreeSource } from '../scripts.ts';
import { tablesIn } from '../tables.ts';
import { targetChecks } from '../task-runners/checks.ts';
import { readWorkspace } from '../workspace.ts';

export const rootOf = (project: ProjectFiles): ProjectFiles =>
  project.below(posix.relative(`/${project.folder}`, '/') || '.');

/** The commands of each job of CI, and of each target that checks. */
export async function runsOf(project: ProjectFiles): Promise<Record<'inCi' | 'inTargets', Command[][]>> {
  const root = rootOf(project);
  const reader = await loadScriptReader(workingTreeSource(root.root, await readWorkspace(root.root, [])));
  const jobs = [
    ...workflowsIn(root).flatMap((path) => tablesIn(readYaml(root, path).jobs)),
    ...ciFiles.map((name) => readYaml(root, name)),
  ].map((job) => linesBelow(job, '.'));
  const targets = targetChecks(project, []).map(({ text }) => [{ text, folder: project.folder }]);
  const commandsOf = (lines: Line[]): Command[] =>
    lines.flatMap(({ text, folder }) => reader.expand(text, folder).commands);
  return { inCi: jobs.map(commandsOf), inTargets: targets.map(commandsOf) };
}

const startsTests = /^(?:go test|gotestsum|ginkgo)\b(?!.* -bench)/;
const needsMore = /e2e|integration|acceptance|conformance/;

/** The long tests may need what only CI has, so the project's own short run stays. */
export function notesOnShortTests(checks: Chosen[], inCi: Command[][]): string[] {
  const isShort = ({ words }: Command): boolean => words.includes('-short');
  const tests = inCi.flat().filter(({ words }) => startsTests.test(words.join(' ')));
  const short = checks.find(({ commands }) => commands.some(isShort));
  return short && tests.length > 0 && !tests.some(isShort)
    ? [`\`${short.text}\` runs the tests with -short, and CI runs them without.`]
    : [];
}

/** The packages to which CI keeps its tests. None if any run takes them all, or does not name them. */
export function testedPackages(project: ProjectFiles, runs: Command[][]): string[] {
  const lists = runs
    .flat()
    .filter(({ words, folder }) => folder === project.folder && startsTests.test(words.join(' ')))
    .filter(({ words }) => !needsMore.test(words.join(' ')))
    .map(({ words }) => words.filter((word) => word === '.' || word.startsWith('./')));
  if (lists.some((list) => list.length === 0 || list.includes('./...'))) return [];
  const isOwnPackage = (pattern: string): boolean => {
    const folder = pattern.replace(/\/\.\.\.$/, '');
    return folder === '.' || (project.list(folder).length > 0 && !project.find(`${folder}/go.mod`));
  };
  return [...new Set(lists.flat())].filter(isOwnPackage);
}
