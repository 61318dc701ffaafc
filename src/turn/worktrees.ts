/** A conversation may work in several worktrees, and its prompt comes in only one of them. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { promptSnapshotMs, type Snapshot, takeSnapshot, treesOf } from '../checks/snapshot.ts';
import { findRepository } from '../platform/repository.ts';
import { readText } from '../platform/text.ts';
import type { JobContext } from '../protocol/job.ts';
import type { Trees } from '../snapshots/trees.ts';
import { stores } from '../state/layout.ts';
import { openStore } from '../state/store.ts';
import { readLog } from './authors/calls.ts';
import { appendLine } from './authors/record.ts';
import { turnMemory } from './memory.ts';

/** Begins the turn in a worktree, just before a call that may write there. */
export function joinWorktree(context: JobContext): void {
  const memory = turnMemory(context.conversation, context);
  const before = memory.read();
  if (before?.open || context.conversation === undefined) return;
  // What has changed since the last stop here is told apart by the calls, as within a turn.
  const start = before?.start ?? takeSnapshot(treesOf(context.root, Date.now() + promptSnapshotMs), context);
  if (!start) return;
  memory.write({ ...before, open: true, start, prompted: start.tree });
  appendLine(context, { kind: 'worktree' });
}

/** For a stop in a worktree where no call was seen. If it was made since the last prompt, it started as its first commit. */
export function startOfNewWorktree(trees: Trees, now: Snapshot, conversation: string): Snapshot | undefined {
  const { gitDir, commonDir } = trees.store.repository;
  const prompt = gitDir === commonDir ? undefined : readLog(conversation).findLast(({ kind }) => kind === 'prompt');
  try {
    const [, commit, seconds] = (prompt && /^0+ (\w+) .*?> (\d+) /.exec(readText(join(gitDir, 'logs', 'HEAD')))) ?? [];
    const time = Number(seconds) * 1000;
    if (!prompt || !commit || time <= prompt.time - 1000) return undefined;
    return { tree: trees.ofCommit(commit, now.tree), installed: now.installed, time, commit, reflog: 0 };
  } catch {
    return undefined;
  }
}

/** The project's roots in the other worktrees of its repository in which the conversation has a turn open. */
export function worktreesAtWork(root: string, conversation: string): string[] {
  const home = findRepository(root)?.commonDir;
  if (!home || !existsSync(join(home, 'worktrees'))) return [];
  return [...new Set(readLog(conversation).map((line) => line.root))].filter(
    (other) =>
      other !== root &&
      existsSync(other) &&
      findRepository(other)?.commonDir === home &&
      openStore(stores.turn, { root: other, conversation }).read()?.open,
  );
}
