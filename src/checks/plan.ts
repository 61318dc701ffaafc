/** Turns the config's checks into tasks: one for each place where a check has to run, with the files that it reads. */
import { posix } from 'node:path';
import type { Check, Config } from '../config/config.ts';
import { globMatcher, isNegated } from '../config/globs.ts';
import { definesChecks, isManifest, isToolSettings } from '../ecosystems/index.ts';
import { affectedMark, compiles, type Expansion, mayBuild, resolveFrom } from '../ecosystems/scripts.ts';
import type { Toolchain } from '../ecosystems/toolchain.ts';
import type { Package } from '../ecosystems/workspace.ts';
import { takesFiles } from '../exec/file-arguments.ts';
import { type Change, pathsOf } from '../snapshots/trees.ts';
import { walkFiles } from '../snapshots/walk-files.ts';
import { baseOf, type CheckRun } from './check-run.ts';

export interface Task {
  check: Check;
  label: string;
  command: string;
  /** What the command comes down to. */
  expansion: Expansion;
  /** Relative to the root. */
  folder: string;
  toolchain: Toolchain;
  /** Which files the result depends on; all of them without it. A check's tasks share this function. */
  reads?: (path: string) => boolean;
  /** For a task in one package: the folders of all that it depends on, then its own. Other packages do not count. */
  packages?: string[];
  /** What {files} stands for, relative to the root. */
  files?: string[];
  /** Set when there is nothing for it to judge; says why. It may still have to build for a later check. */
  idle?: 'no-files' | 'no-packages';
  /** For the later steps of a chain: the task whose command stopped before them. */
  continues?: Task;
  /** For the first steps of a chain: the task with the whole command. */
  begins?: Task;
}

/** Its command, and every script behind that. */
export const textsOf = ({ command, expansion }: Task): string[] => [
  command,
  ...expansion.scripts.map(({ text }) => text),
];

export const isUnder = (path: string, dir: string): boolean => dir === '.' || path.startsWith(`${dir}/`);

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

/** The isolated checks among a check and all that it runs after. */
export const isolatedUpTo = (check: Check, { checks }: Config): Check[] =>
  withPredecessors([check], checks).filter(({ isolated }) => isolated);

/** For the later steps of a chain: the tasks that it continues, from the first. */
export const earlierSteps = ({ continues }: Task): Task[] => (continues ? [...earlierSteps(continues), continues] : []);

export const driftsInTree = ({ drift, isolated }: Check): boolean => drift === true && !isolated;

/** A `drift` check that follows an isolated one into the copy has to be measured there. */
export function withIsolatedDrift(config: Config): Config {
  const follows = (check: Check): boolean => isolatedUpTo(check, config).length > 0;
  const checks = config.checks.map((check) => (check.drift && follows(check) ? { ...check, isolated: true } : check));
  return { ...config, checks };
}

const hasSuccessor = ({ name }: Check, { checks }: Config): boolean => checks.some(({ after }) => after.includes(name));

/** Whether there is a sign that what it writes is used: by a later check, or by the packages that depend on its own. */
export function isOutputUsed({ check, command, expansion, packages }: Task, config: Config): boolean {
  if (hasSuccessor(check, config)) return true;
  const isNamedBuild = /\b(?:build|bundle|compile|codegen|generate)\b/.test(`${check.name} ${command}`);
  return packages !== undefined && (check.outputs !== undefined || compiles(expansion) || isNamedBuild);
}

/** The tasks for one state of the tree. Each check is planned once, in time that is linear in the number of files. */
export class Plan {
  private readonly run: CheckRun;
  private readonly tasks = new Map<Check, Task[]>();
  private readonly building = new Map<Task, boolean>();
  private readonly matchingFiles = new Map<Check, string[]>();
  private allPaths?: string[];

  constructor(run: CheckRun) {
    this.run = run;
  }

  /** In the order of their packages' dependencies. None for a check that runs no command. */
  tasksOf(check: Check): Task[] {
    const tasks = this.tasks.get(check) ?? (check.run === undefined ? [] : this.plan(check, check.run));
    this.tasks.set(check, tasks);
    return tasks;
  }

  /** The tasks whose output this one may need, each after those that it needs itself. */
  buildsFor({ check, packages, folder }: Pick<Task, 'check'> & Partial<Task>): Task[] {
    const { config } = this.run;
    const family = packages && new Set(packages);
    const own = family ? this.tasksOf(check) : [];
    const place = own.findIndex((task) => task.folder === folder);
    return withPredecessors([check], config.checks)
      .slice(0, -1)
      .flatMap((earlier) => this.tasksOf(earlier))
      .concat(own.filter((task, at) => at < place && family?.has(task.folder) && isOutputUsed(task, config)))
      .filter((task) => !task.files || (task.check.isolated && !task.idle))
      .filter((task) => (!family || !task.packages || family.has(task.folder)) && this.builds(task));
  }

  /** The isolated checks that keep a task out of the working tree: those whose output it may need, and its own. */
  isolatedFor(task: Parameters<Plan['buildsFor']>[0]): Check[] {
    if (isolatedUpTo(task.check, this.run.config).length === 0) return [];
    return [...new Set([...this.buildsFor(task), task].map(({ check }) => check))].filter(({ isolated }) => isolated);
  }

  /** Whether a task is in the copy only to keep it from a database file. All else may then be as in the working tree. */
  isOnlyKept(task: Task): boolean {
    const isolated = this.isolatedFor(task);
    return isolated.length > 0 && isolated.every(({ keptFrom }) => keptFrom);
  }

  /** Whether a later check may need what it writes. */
  builds(task: Task): boolean {
    const { outputs, isolated } = task.check;
    if (!this.building.has(task))
      this.building.set(task, isolated || outputs !== undefined || mayBuild(task.expansion));
    return this.building.get(task) === true;
  }

  private paths(): string[] {
    const { root, trees, now } = this.run;
    this.allPaths ??= trees && now ? [...trees.list(now.tree).keys()] : walkFiles(root);
    return this.allPaths;
  }

  /** Unknown without a start state. A change to what is installed may affect anything, so it counts as unknown. */
  private changesFor({ name }: Check): Change[] | undefined {
    const { trees, now } = this.run;
    const base = baseOf(this.run, name);
    return trees && base && now && base.installed === now.installed ? trees.changes(base.tree, now.tree) : undefined;
  }

  private plan(check: Check, command: string): Task[] {
    const { workspace, scripts } = this.run;
    const cwd = resolveFrom('.', check.cwd ?? '.');
    const inPackages = check.scope === 'affected' && workspace.packages.some(({ dir }) => isUnder(dir, cwd));
    const taskIn = (each?: Package): Task => ({
      check,
      command,
      label: each ? `${check.name} (${each.dir})` : check.name,
      folder: each?.dir ?? cwd,
      toolchain: this.run.toolchainIn(cwd),
      expansion: scripts.expand(command, each?.dir ?? cwd),
      packages: each && workspace.withDependencies([each]).map(({ dir }) => dir),
    });
    const tasks = inPackages
      ? this.packagesFor(check, command)
          .filter(({ dir }) => isUnder(dir, cwd))
          .map(taskIn)
      : [taskIn()];
    const reads = this.inputsOf(check, tasks);
    const affected = inPackages ? this.affectedFolders(check, reads) : undefined;
    return tasks.map((task): Task => {
      if (affected && !affected.has(task.folder)) return { ...task, reads, idle: 'no-packages' };
      if (command.includes(affectedMark)) return this.withAffected({ ...task, reads });
      return takesFiles(command) ? this.withFiles({ ...task, reads }) : { ...task, reads };
    });
  }

  /** A package that had the script at the start still counts, so that renaming the script fails the check. */
  private packagesFor(check: Check, command: string): Package[] {
    const { workspace, trees, scripts } = this.run;
    const base = baseOf(this.run, check.name);
    const able = new Set(workspace.ableToRun(command));
    const before = trees && base && scripts.reading((path) => trees.read(base.tree, path));
    const edited = new Set(this.editedManifests(check).map((path) => posix.dirname(path)));
    const hadScript = ({ dir }: Package): boolean =>
      edited.has(dir) && before?.expand(command, dir).scripts.some(({ file }) => posix.dirname(file) === dir) === true;
    return workspace.packages.filter((each) => able.has(each) || hadScript(each));
  }

  private editedManifests({ name }: Check): string[] {
    const { trees, now } = this.run;
    const base = baseOf(this.run, name);
    const changes = trees && base && now ? trees.changes(base.tree, now.tree) : [];
    return changes.filter(({ kind, path }) => kind === 'changed' && isManifest(path)).map(({ path }) => path);
  }

  /** Nothing means all of them. */
  private affectedFolders(check: Check, reads: Task['reads']): Set<string> | undefined {
    const { workspace, early } = this.run;
    const changes = this.changesFor(check);
    // Before the first edit, an early run finds out how each package does at the start of the turn.
    if (!changes || (changes.length === 0 && early?.checks.includes(check.name))) return undefined;
    const owners = pathsOf(changes)
      .filter((path) => reads?.(path) ?? true)
      .map((path) => workspace.containing(path));
    if (owners.some(({ length }) => length === 0)) return undefined;
    return new Set([...workspace.withDependents(owners.flat())].map(({ dir }) => dir));
  }

  /** Whatever `inputs` say, a result also depends on the scripts that it runs, the dependencies, and what was built. */
  private inputsOf(check: Check, tasks: Task[]): Task['reads'] {
    const { name, inputs } = check;
    if (!inputs?.length) return undefined;
    const unmatched = inputs.filter((glob) => !isNegated(glob) && !this.paths().some(globMatcher([glob])));
    for (const glob of unmatched) this.run.warn({ kind: 'unmatched-glob', check: name, glob });
    const built = [...new Set(this.buildsFor({ check }).map(({ reads }) => reads))];
    if (unmatched.length > 0 || built.includes(undefined)) return undefined;
    const matches = globMatcher(inputs);
    const named = new Set(tasks.flatMap(({ expansion }) => [...expansion.named]));
    return (path) => matches(path) || named.has(path) || definesChecks(path) || built.some((reads) => reads?.(path));
  }

  /** A deleted file or a changed setting can break files that did not change, so then all matching files are given. */
  private filesFor(task: Task): string[] {
    const wanted = globMatcher(task.check.inputs?.length ? task.check.inputs : ['**']);
    const changes = this.changesFor(task.check);
    const reachesOthers = ({ kind, path, from }: Change): boolean =>
      (kind === 'deleted' && wanted(path)) ||
      (from !== undefined && wanted(from)) ||
      definesChecks(path) ||
      isToolSettings(path) ||
      (task.expansion.named.has(path) && !wanted(path));
    const candidates = !changes || changes.some(reachesOthers) ? this.paths() : changes.map(({ path }) => path);
    const deleted = new Set(changes?.flatMap(({ kind, path }) => (kind === 'deleted' ? path : [])));
    return candidates.filter((path) => !deleted.has(path) && !/^(\.\.|\.turngate)\//.test(path) && wanted(path));
  }

  /** A check that others run after builds all that they may need. */
  private withAffected(task: Task): Task {
    const { check, command, folder, reads } = task;
    const isNeeded = hasSuccessor(check, this.run.config);
    const changes = isNeeded ? undefined : this.changesFor(check);
    const paths = changes && pathsOf(changes).filter((path) => reads?.(path) ?? true);
    const idle = paths?.length === 0 ? 'no-packages' : undefined;
    return { ...task, command: this.run.scripts.limitedTo(idle ? undefined : paths, command, folder), idle };
  }

  private withFiles(task: Task): Task {
    const matching = this.matchingFiles.get(task.check) ?? this.filesFor(task);
    this.matchingFiles.set(task.check, matching);
    const files = matching.filter((path) => isUnder(path, task.folder));
    return files.length > 0 ? { ...task, files } : { ...task, files, idle: 'no-files' };
  }
}
