/** The one place that says what makes a stored result stale. */
import { createHash } from 'node:crypto';
import { realpathSync } from 'node:fs';
import type { Check } from '../config/config.ts';
import type { Toolchain } from '../ecosystems/toolchain.ts';
import { findProgram } from '../exec/find-program.ts';
import { fileStamp } from '../platform/files.ts';
import type { Trees } from '../snapshots/trees.ts';
import type { Task } from './plan.ts';
import type { Snapshot } from './snapshot.ts';

interface KeyParts {
  /** Another release may read the same output differently. */
  turngate: string;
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

const variables = [
  'NODE_ENV',
  'NODE_OPTIONS',
  'TZ',
  'PYTHONPATH',
  'GOFLAGS',
  'GOOS',
  'GOARCH',
  'RUSTFLAGS',
  'RUSTUP_TOOLCHAIN',
];

function contentOf({ reads }: Task, trees: Trees, tree: string): string {
  if (!reads) return tree;
  const hash = createHash('sha256');
  for (const [path, entry] of trees.list(tree)) if (reads(path)) hash.update(`${entry} ${path}\0`);
  return hash.digest('hex');
}

function programsOf(command: string, { path }: Toolchain): string[] {
  const names = [...command.matchAll(/(?:^|[;&|(])\s*(?:\w+=\S*\s+)*([\w.+-]+)(?=\s|$)/g)].map(
    (match) => match[1] ?? '',
  );
  return names
    .flatMap((name) => findProgram(name, path) ?? [])
    .map((file) => `${realpathSync(file)} ${fileStamp(file)}`);
}

export function keyOf(task: Task, { tree, installed }: Snapshot, trees: Trees, toolchain: Toolchain): string {
  const parts: KeyParts = {
    turngate: TURNGATE_VERSION,
    check: task.check,
    folder: task.folder,
    files: task.files,
    content: contentOf(task, trees, tree),
    installed,
    node: `${toolchain.node.version} ${realpathSync(toolchain.node.program)}`,
    programs: programsOf(task.check.run ?? '', toolchain),
    variables: variables.map((name) => toolchain.env[name]),
  };
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 40);
}
