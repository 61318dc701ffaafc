import { promptSnapshotMs, type Snapshot, takeSnapshot, treesOf } from '../checks/snapshot.ts';
import type { LoadedConfig } from '../config/load.ts';
import type { EventOf } from '../protocol/event.ts';
import { followUpClosing, followUpOpening } from '../protocol/follow-up.ts';
import type { JobContext } from '../protocol/job.ts';
import { pathsOf, type Trees } from '../snapshots/trees.ts';
import { loopMemory, needsSnapshots, type Turn, turnMemory } from './memory.ts';

/** What a host may wrap around a follow-up when it hands it back. */
const wrapperChars = 500;

/** Some hosts deliver a follow-up as a prompt. It neither starts a turn nor faces the prompt rules. */
export function isOwnFollowUp({ conversation, text }: EventOf<'prompt'>, context: JobContext): boolean {
  if (!text.includes(followUpOpening)) return false;
  // The follow-up may be another open folder's, or another hook's, and then it is not in this memory.
  const pending = loopMemory(conversation, context).read()?.pending;
  if (pending && text.includes(pending.firstLine) && text.length <= pending.length + wrapperChars) return true;
  return text.trimStart().startsWith(followUpOpening) && text.trimEnd().endsWith(followUpClosing);
}

/** What the person has changed between two turns joins each carried state, except in files that the agent changed. */
function carriedInto({ open, start, carried, end }: Turn, now: Snapshot, trees: Trees): Turn['carried'] {
  const withPersons = (base: Snapshot): Snapshot => {
    try {
      const agents = new Set(pathsOf(trees.changes(base.tree, end ?? now.tree)));
      const persons = pathsOf(trees.changes(end ?? now.tree, now.tree)).filter((path) => !agents.has(path));
      return { ...base, tree: trees.overlay(base.tree, now.tree, persons) };
    } catch {
      return base;
    }
  };
  const states = Object.entries({ ...(open && start && { '': start }), ...carried });
  const owed = states.filter(([, base]) => base.tree !== end || base.installed !== now.installed);
  return owed.length > 0 ? Object.fromEntries(owed.map(([check, base]) => [check, withPersons(base)])) : undefined;
}

export function startTurn({ conversation }: EventOf<'prompt'>, context: JobContext, loaded: LoadedConfig): void {
  const { root, config, trusted, deadline } = context;
  const snapshots = trusted && needsSnapshots(config);
  if (conversation === undefined || (!snapshots && config.reply.require.length === 0)) return;
  const memory = turnMemory(conversation, context);
  const before = memory.read();
  const pinned =
    trusted && loaded.problems.length === 0
      ? { personal: loaded.personal.value, project: loaded.project.value }
      : undefined;
  let turn: Turn = { open: true, pinned };

  if (snapshots) {
    const trees = treesOf(root, Math.min(deadline, Date.now() + promptSnapshotMs));
    const now = takeSnapshot(trees, context);
    turn.start = now;
    // No stop has seen the work since the last prompt: this one was typed mid-turn, or the agent was interrupted.
    if (before?.open && before.start && before.end !== now?.tree) turn = { ...before, pinned };
    else if (before && now && trees) {
      const retry = before.retry || before.end !== now.tree;
      turn = { ...before, ...turn, carried: carriedInto(before, now, trees), end: now.tree, retry };
    }
  }
  memory.write(turn);

  const loop = loopMemory(conversation, context);
  const last = loop.read();
  if (last && (last.repairs > 0 || last.pending)) loop.write({ repairs: 0, hostCount: last.hostCount });
}
