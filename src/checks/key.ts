/** The one place that says what makes a stored result stale. */
import { createHash, type Hash } from 'node:crypto';
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { Check } from '../config/config.ts';
import { decisiveVariables, programFolders } from '../ecosystems/index.ts';
import type { Workspace } from '../ecosystems/workspace.ts';
import { commandsIn } from '../effects/commands.ts';
import { findProgram } from '../exec/find-program.ts';
import { fileStamp } from '../platform/files.ts';
import { isInside } from '../platform/paths.ts';
import type { Trees } from '../snapshots/trees.ts';
import type { CheckRun } from './check-run.ts';
import { isolatedUpTo, type Task } from './plan.ts';
import type { Snapshot } from './snapshot.ts';

/** What a result depends on besides the project's files. The store adds turngate's own build. */
interface Conditions {
  /** Its whole definition: a shorter time limit, too, can turn it red. */
  check: Check;
  /** The isolated checks that it runs after, which decide where it runs and on what. */
  isolated: Check[];
  command: string;
  folder: string;
  /** Dependencies and .env files, which git ignores. */
  installed: string;
  node: string;
  /** The programs outside the project that it runs, so that an upgrade of ruff or cargo counts. */
  programs: string[];
  /** Any variable may change what a script does, so all count but those that are known not to. */
  variables: [string, string | undefined][];
}

/** By a check's `reads` and a tree: a digest of the files of each package, and under '' of those outside all packages. */
const digestsByInputs = new WeakMap<object, Map<string, Map<string, string>>>();

/** One pass over the tree serves all of a check's packages. */
function digestsOf({ reads, packages }: Task, tree: string, trees: Trees, workspace: Workspace): Map<string, string> {
  const owner = reads ?? workspace;
  const byTree = digestsByInputs.get(owner) ?? new Map<string, Map<string, string>>();
  digestsByInputs.set(owner, byTree);
  const known = byTree.get(tree);
  if (known) return known;
  const hashes = new Map<string, Hash>();
  for (const [path, entry] of trees.list(tree)) {
    if (reads && !reads(path)) continue;
    const dirs = packages ? workspace.containing(path).map(({ dir }) => dir) : [];
    for (const dir of dirs.length > 0 ? dirs : [''])
      hashes.set(dir, (hashes.get(dir) ?? createHash('sha256')).update(`${entry} ${path}\0`));
  }
  const digests = new Map([...hashes].map(([dir, hash]) => [dir, hash.digest('hex')]));
  byTree.set(tree, digests);
  return digests;
}

function contentOf(task: Task, tree: string, trees: Trees, workspace: Workspace): string {
  if (!task.reads && !task.packages) return tree;
  const digests = digestsOf(task, tree, trees, workspace);
  return ['', ...(task.packages ?? [])].map((dir) => digests.get(dir)).join();
}

/** The files of the programs that a task starts by name. Those inside the repository are part of what is installed. */
export function outsidePrograms({ command, folder, expansion, toolchain }: Task, run: CheckRun): string[] {
  const { root, trees } = run;
  const top = trees?.store.repository.top ?? root;
  const path = [...programFolders(join(root, folder)), ...toolchain.path];
  const names = [...commandsIn(command).map(({ words }) => words[0]), ...expansion.commands.map((each) => each.path)];
  return [...new Set(names)]
    .flatMap((name) => (!name || name.includes('/') ? [] : (findProgram(name, path) ?? [])))
    .filter((file) => !isInside(top, file))
    .map((file) => realpathSync(file));
}

const digest = (value: unknown): string =>
  createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 40);

export function conditionsOf(task: Task, { installed }: Snapshot, run: CheckRun): string {
  const [{ toolchain }, { environment }] = [task, run];
  const conditions: Conditions = {
    // A database file may come or go during a turn, and the result from its start must still count.
    check: task.check.keptFrom ? { ...task.check, isolated: undefined, keptFrom: undefined } : task.check,
    isolated: isolatedUpTo(task.check, run.config).filter(({ keptFrom }) => !keptFrom),
    command: task.command,
    folder: task.folder,
    installed,
    node: `${toolchain.node.version} ${realpathSync(toolchain.node.program)}`,
    programs: outsidePrograms(task, run).map((file) => `${file} ${fileStamp(file)}`),
    variables: decisiveVariables(toolchain.env, environment),
  };
  return digest(conditions);
}

export const keyOf = (task: Task, snapshot: Snapshot, trees: Trees, run: CheckRun): string =>
  digest([conditionsOf(task, snapshot, run), task.files, contentOf(task, snapshot.tree, trees, run.workspace)]);
