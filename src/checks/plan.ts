/** Turns the config's checks into tasks: one for each place where a check has to run, with the files that it reads. */
import { posix } from 'node:path';
import type { Check } from '../config/config.ts';
import { globMatcher, isNegated } from '../config/globs.ts';
import { definesChecks } from '../ecosystems/index.ts';
import type { Workspace } from '../ecosystems/workspace.ts';
import { commandsIn } from '../effects/commands.ts';
import { takesFiles } from '../exec/file-arguments.ts';
import type { Warning } from './report.ts';

export interface Task {
  check: Check;
  label: string;
  /** Relative to the root. */
  folder: string;
  /** Which files the result depends on; all of them without it. A check's tasks share this function. */
  reads?: (path: string) => boolean;
  /** For a task in one package: its folder and those of all that it depends on. Other packages' files do not count. */
  packages?: string[];
  /** What {files} stands for, relative to the root. */
  files?: string[];
  /** The labels of the same check's tasks in the packages that this one depends on. */
  waitsFor: string[];
  /** Set when there is nothing to run; says why. */
  idle?: 'no-files' | 'no-packages';
}

export interface PlanInputs {
  /** Every file that is there now. */
  paths(): string[];
  /** The paths that changed; unknown without a start tree. */
  changed?: string[];
  /** The installed dependencies are not those of the start tree, which affects every package. */
  reinstalled: boolean;
  workspace: Workspace;
  warn(warning: Warning): void;
}

const isUnder = (path: string, dir: string): boolean => dir === '.' || path.startsWith(`${dir}/`);

/** The paths that a command line may name, if it is started in each of these folders. */
function namedPaths(command: string, folders: readonly string[]): Set<string> {
  const named = commandsIn(command).flatMap(({ words, inputFiles, folder = '.' }) =>
    [...words, ...inputFiles].map((word) => posix.join(folder, word.slice(word.indexOf('=') + 1))),
  );
  return new Set(folders.flatMap((folder) => named.map((path) => posix.join(folder, path))));
}

/** Whatever `inputs` say, a result also depends on the scripts that the command runs and on the dependencies. */
function inputsOf(check: Check, command: string, folders: string[], { paths, warn }: PlanInputs): Task['reads'] {
  const { name, inputs } = check;
  if (!inputs?.length) return undefined;
  const unmatched = inputs.filter((glob) => !isNegated(glob) && !paths().some(globMatcher([glob])));
  for (const glob of unmatched) warn({ kind: 'unmatched-glob', check: name, glob });
  if (unmatched.length > 0) return undefined;
  const [matches, named] = [globMatcher(inputs), namedPaths(command, folders)];
  return (path) => matches(path) || named.has(path) || definesChecks(path);
}

function packageTasks(check: Check, command: string, project: PlanInputs): Task[] {
  const { workspace, reinstalled } = project;
  const able = workspace.ableToRun(command);
  const folders = able.map(({ dir }) => dir);
  const reads = inputsOf(check, command, folders, project);
  const owners = project.changed?.filter((path) => reads?.(path) ?? true).map((path) => workspace.containing(path));
  const affectsAll = reinstalled || !owners || owners.some(({ length }) => length === 0);
  const affected = affectsAll ? undefined : workspace.withDependents(owners.flat());
  const labelOf = (dir: string): string => `${check.name} (${dir})`;

  return able
    .filter((each) => !affected || affected.has(each))
    .map((each) => {
      const packages = workspace.withDependencies([each]).map(({ dir }) => dir);
      const waitsFor = packages.slice(0, -1).map(labelOf);
      return { check, label: labelOf(each.dir), folder: each.dir, reads, packages, waitsFor };
    });
}

function withFiles(task: Task, project: PlanInputs): Task {
  const wanted = globMatcher(task.check.inputs?.length ? task.check.inputs : ['**']);
  const changed = project.changed && new Set(project.changed);
  const files = project
    .paths()
    .filter(
      (path) =>
        (!changed || changed.has(path)) &&
        !/^(\.\.|\.turngate)\//.test(path) &&
        isUnder(path, task.folder) &&
        wanted(path),
    );
  return files.length > 0 ? { ...task, files } : { ...task, idle: 'no-files' };
}

export function planTasks(check: Check, project: PlanInputs): Task[] {
  const whole: Task = { check, label: check.name, folder: '.', waitsFor: [] };
  const command = check.run;
  if (command === undefined) return [whole];
  const tasks =
    check.scope === 'affected' && project.workspace.packages.length > 0
      ? packageTasks(check, command, project)
      : [{ ...whole, reads: inputsOf(check, command, ['.'], project) }];
  if (tasks.length === 0) return [{ ...whole, idle: 'no-packages' }];
  return takesFiles(command) ? tasks.map((task) => withFiles(task, project)) : tasks;
}

/** The checks with all that they run after, each behind its predecessors. */
export function withPredecessors(wanted: readonly Check[], all: readonly Check[]): Check[] {
  const ordered = new Set<Check>();
  const add = (check: Check): void => {
    if (ordered.has(check)) return;
    for (const earlier of all) if (check.after.includes(earlier.name)) add(earlier);
    ordered.add(check);
  };
  for (const check of wanted) add(check);
  return [...ordered];
}
