/** The one place that says what makes a stored result stale. */
import { createHash, type Hash } from 'node:crypto';
import { realpathSync } from 'node:fs';
import type { Check } from '../config/config.ts';
import { resultVariables } from '../ecosystems/index.ts';
import type { Toolchain } from '../ecosystems/toolchain.ts';
import type { Workspace } from '../ecosystems/workspace.ts';
import { commandsIn } from '../effects/commands.ts';
import { findProgram } from '../exec/find-program.ts';
import { fileStamp } from '../platform/files.ts';
import type { Trees } from '../snapshots/trees.ts';
import type { CheckRun } from './check-run.ts';
import type { Task } from './plan.ts';
import type { Snapshot } from './snapshot.ts';

/** The store adds turngate's own build, since another may read the same output differently. */
interface KeyParts {
  /** Its whole definition: a shorter time limit, too, can turn it red. */
  check: Check;
  folder: string;
  /** What {files} stood for. */
  files?: string[];
  /** The content of its inputs, or the id of the whole tree. */
  content: string;
  /** Dependencies and .env files, which git ignores. */
  installed: string;
  node: string;
  /** The programs that the command names, so that an upgrade of ruff or cargo counts. */
  programs: string[];
  /** Variables that change what common tools do. */
  variables: (string | undefined)[];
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

function programsOf(command: string, { path }: Toolchain): string[] {
  return commandsIn(command)
    .flatMap(({ words: [name = ''] }) => (name.includes('/') ? [] : (findProgram(name, path) ?? [])))
    .map((file) => `${realpathSync(file)} ${fileStamp(file)}`);
}

export function keyOf(task: Task, { tree, installed }: Snapshot, trees: Trees, run: CheckRun): string {
  const { toolchain, workspace } = run;
  const parts: KeyParts = {
    check: task.check,
    folder: task.folder,
    files: task.files,
    content: contentOf(task, tree, trees, workspace),
    installed,
    node: `${toolchain.node.version} ${realpathSync(toolchain.node.program)}`,
    programs: programsOf(task.check.run ?? '', toolchain),
    variables: resultVariables().map((name) => toolchain.env[name]),
  };
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 40);
}
