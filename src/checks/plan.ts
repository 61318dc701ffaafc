/** Turns the config's checks into tasks: one for each place where a check has to run, with the files that it reads. */
import { posix } from 'node:path';
import type { Check } from '../config/config.ts';
import { globMatcher, isNegated } from '../config/globs.ts';
import { isLockfile } from '../ecosystems/node/manifest.ts';
import { type WorkspacePackage, withDependencies } from '../ecosystems/node/workspaces.ts';
import { takesFiles } from '../exec/file-arguments.ts';

export interface Task {
  check: Check;
  label: string;
  /** Relative to the root. */
  folder: string;
  /** Which files the result depends on; all of them without it. */
  reads?: (path: string) => boolean;
  /** What {files} stands for, relative to the root. */
  files?: string[];
  /** The labels of the same check's tasks in the packages that this one depends on. */
  waitsFor: string[];
  /** Set when there is nothing to run; says why. */
  idle?: string;
}

export interface PlanInputs {
  /** Every file that is there now. */
  paths(): string[];
  /** The paths that changed; unknown without a start tree. */
  changed?: string[];
  /** The installed dependencies are not those of the start tree, which affects every package. */
  reinstalled: boolean;
  packages(): WorkspacePackage[];
  warn(text: string): void;
}

const isUnder = (path: string, dir: string): boolean => dir === '.' || path.startsWith(`${dir}/`);

/** The check's `inputs` as a test, or nothing for the whole tree. */
function inputsOf({ name, inputs }: Check, { paths, warn }: PlanInputs): ((path: string) => boolean) | undefined {
  if (!inputs?.length) return undefined;
  const idle = inputs.filter((glob) => !isNegated(glob) && !paths().some(globMatcher([glob])));
  for (const glob of idle) warn(`"${glob}" in the inputs of "${name}" matches no file, so the whole tree counts.`);
  return idle.length > 0 ? undefined : globMatcher(inputs);
}

/** Whatever `inputs` say, a result depends on the scripts that the command runs and on the dependencies. */
function definesCheck(command: string, folder: string): (path: string) => boolean {
  const named = new Set(command.split(/[\s"'=;&|()<>]+/).map((word) => posix.join(folder, word)));
  return (path) => named.has(path) || /(^|\/)(package\.json|Makefile|[jJ]ustfile)$/.test(path) || isLockfile(path);
}

/** The script that a command such as `pnpm test` runs, if it is one that some package has. */
function scriptOf(command: string, packages: WorkspacePackage[]): string | undefined {
  const script = /^(?:npm|pnpm|yarn|bun)\s+(?:(?:run|run-script|-s|--silent)\s+)*([\w:.-]+)(?:\s+[^;&|]*)?$/.exec(
    command.trim(),
  )?.[1];
  return script && packages.some(({ scripts = {} }) => Object.hasOwn(scripts, script)) ? script : undefined;
}

function packageTasks(check: Check, command: string, land: PlanInputs, inputs?: (path: string) => boolean): Task[] {
  const packages = land.packages();
  const script = scriptOf(command, packages);
  const labelOf = ({ dir }: WorkspacePackage): string => `${check.name} (${dir})`;
  const seen = new Set<WorkspacePackage>();
  const ordered = packages.flatMap((each) => withDependencies(each, packages, seen));
  const dirs = new Set(packages.map(({ dir }) => dir));
  const atRoot = (path: string): boolean => {
    for (let dir = posix.dirname(path); dir !== '.' && dir !== '..'; dir = posix.dirname(dir))
      if (dirs.has(dir)) return false;
    return true;
  };

  return ordered.flatMap((each, position) => {
    if (script && each.scripts && !Object.hasOwn(each.scripts, script)) return [];
    const family = withDependencies(each, packages);
    const defines = definesCheck(command, each.dir);
    const reads = (path: string): boolean =>
      (family.some(({ dir }) => isUnder(path, dir)) || atRoot(path)) && (!inputs || inputs(path) || defines(path));
    if (!land.reinstalled && land.changed?.some(reads) === false) return [];
    const waitsFor = family.filter((other) => ordered.indexOf(other) < position).map(labelOf);
    return [{ check, label: labelOf(each), folder: each.dir, reads, waitsFor }];
  });
}

function withFiles(task: Task, land: PlanInputs): Task {
  const wanted = globMatcher(task.check.inputs?.length ? task.check.inputs : ['**']);
  const changed = land.changed && new Set(land.changed);
  const files = land
    .paths()
    .filter(
      (path) =>
        (!changed || changed.has(path)) &&
        !/^(\.\.|\.turngate)\//.test(path) &&
        isUnder(path, task.folder) &&
        wanted(path),
    );
  return files.length > 0 ? { ...task, files } : { ...task, idle: 'no changed file matches its inputs' };
}

export function planTasks(check: Check, land: PlanInputs): Task[] {
  const whole: Task = { check, label: check.name, folder: '.', waitsFor: [] };
  const command = check.run;
  if (command === undefined) return [whole];
  const inputs = inputsOf(check, land);
  const defines = definesCheck(command, '.');
  const tasks =
    check.scope === 'affected' && land.packages().length > 0
      ? packageTasks(check, command, land, inputs)
      : [{ ...whole, reads: inputs && ((path: string) => inputs(path) || defines(path)) }];
  if (tasks.length === 0) return [{ ...whole, idle: 'no package that it covers is affected' }];
  return takesFiles(command) ? tasks.map((task) => withFiles(task, land)) : tasks;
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
