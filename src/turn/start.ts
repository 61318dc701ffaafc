import { type Snapshot, takeSnapshot, treesOf } from '../checks/snapshot.ts';
import type { LoadedConfig } from '../config/load.ts';
import type { EventOf } from '../protocol/event.ts';
import { followUpClosing, followUpOpening } from '../protocol/follow-up.ts';
import type { JobContext } from '../protocol/job.ts';
import { pathsOf, type Trees } from '../snapshots/trees.ts';
import { loopMemory, needsSnapshots, type Turn, turnMemory } from './memory.ts';

/** A person is waiting. If a first snapshot takes longer than this, the stop finishes it. */
const snapshotMs = 15_000;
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

/** The agent's unfixed work is taken back out of the start tree; what the person has changed since stays in. */
function baseAfter({ base, end }: Turn, now: Snapshot, trees: Trees): Snapshot {
  if (!base || !end || base.tree === end) return now;
  const carried = { ...base, alsoInstalled: now.installed };
  try {
    const agents = new Set(pathsOf(trees.changes(base.tree, end)));
    const persons = pathsOf(trees.changes(end, now.tree)).filter((path) => !agents.has(path));
    return { ...carried, tree: trees.overlay(base.tree, now.tree, persons) };
  } catch {
    return carried;
  }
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
  const turn: Turn = { open: true, pinned, abandonedFailures: before?.abandonedFailures };

  if (snapshots) {
    const trees = treesOf(root, Math.min(deadline, Date.now() + snapshotMs));
    const now = takeSnapshot(trees, context);
    // No stop has judged the work since the last prompt: this one was typed mid-turn, or the agent was interrupted.
    const unjudged = before?.open && before.start && before.end !== now?.tree;
    turn.start = unjudged ? before.start : now;
    turn.base = unjudged ? before.base : before && now && trees ? baseAfter(before, now, trees) : now;
  }
  memory.write(turn);

  const loop = loopMemory(conversation, context);
  const last = loop.read();
  if (last && (last.repairs > 0 || last.pending)) loop.write({ repairs: 0, hostCount: last.hostCount });
}
