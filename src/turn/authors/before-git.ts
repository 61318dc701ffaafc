/** Notes, around a git command, what will be needed of it later and is in no reflog. */
import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { takeSnapshot, treesOf } from '../../checks/snapshot.ts';
import type { ToolCall } from '../../protocol/event.ts';
import type { JobContext } from '../../protocol/job.ts';
import { pathsOf, type Trees } from '../../snapshots/trees.ts';
import { callsIn, ranAtGitTime, readLog } from './calls.ts';
import { appendLine, idOf, type StashedFile } from './record.ts';

const maxFiles = 1000;
const maxStashes = 5;
const snapshotMs = 5000;

function filesIn(
  trees: Trees,
  root: string,
  tree: string,
  paths: Iterable<string>,
  timeOf: (path: string, isDeleted: boolean) => number | undefined,
): StashedFile[] {
  return [...paths].slice(0, maxFiles).flatMap((name) => {
    const [path, entry] = [join(root, name), trees.list(tree).get(name)];
    const changedAt = timeOf(path, entry === undefined);
    return changedAt === undefined ? [] : { path, entry, changedAt };
  });
}

/** The files in the stashes that this conversation did not make. A third parent holds the untracked ones. */
function inOthersStashes(trees: Trees, root: string, conversation: string): StashedFile[] {
  const calls = callsIn(readLog(conversation)).filter(({ opaque }) => opaque);
  const stashes = trees.ask('stash', 'list', `--max-count=${maxStashes}`, '--format=%ct %H %P').split('\n');
  return stashes.flatMap((row) => {
    const [seconds, stash, head, , untracked] = row.split(' ');
    if (!stash || !head || ranAtGitTime(calls, seconds)) return [];
    return [
      ...filesIn(trees, root, stash, pathsOf(trees.changes(head, stash)), () => 0),
      ...(untracked ? filesIn(trees, root, untracked, trees.list(untracked).keys(), () => 0) : []),
    ];
  });
}

/** `git stash` and `git stash pop` write files anew without changing them, so their real times are kept. */
export function recordStash(context: JobContext): void {
  const { root, conversation, trace } = context;
  const trees = treesOf(root, Date.now() + snapshotMs);
  const now = takeSnapshot(trees, context);
  if (!trees || !now || conversation === undefined) return;
  try {
    const head = trees.ofCommit(trees.ask('rev-parse', 'HEAD'), now.tree);
    const uncommitted = pathsOf(trees.changes(head, now.tree));
    const files = [
      ...filesIn(trees, root, now.tree, uncommitted, (path, isDeleted) =>
        isDeleted ? undefined : lstatSync(path).ctimeMs,
      ),
      ...inOthersStashes(trees, root, conversation),
    ];
    appendLine(context, { kind: 'stash', files });
  } catch (error) {
    trace(`the stash cannot be read: ${(error as Error).message}`);
  }
}

/** A deleted file has no time of its own, so only a look before and after the call shows that the call took it. */
export function recordTree(kind: 'before-git' | 'after-git', tool: ToolCall, context: JobContext): void {
  const now = takeSnapshot(treesOf(context.root, Date.now() + snapshotMs), context);
  if (now) appendLine(context, { kind, id: idOf(tool), tree: now.tree });
}

/** A squashed merge brings a branch's changes without moving HEAD. `args` are git's. */
export function recordSquash(args: string[], context: JobContext): void {
  const branch = args.includes('pull') ? 'FETCH_HEAD' : args.findLast((arg) => !arg.startsWith('-'));
  const trees = treesOf(context.root, Date.now() + snapshotMs);
  if (!trees || !branch) return;
  const resolved = (name: string): string => {
    try {
      return trees.ask('rev-parse', '--verify', `${name}^{commit}`);
    } catch {
      // An earlier part of the call may fetch it.
      return name;
    }
  };
  appendLine(context, {
    kind: 'squash',
    head: resolved('HEAD'),
    branch: branch === 'FETCH_HEAD' ? branch : resolved(branch),
  });
}
