import { promptSnapshotMs, type Snapshot, takeSnapshot, treesOf } from '../checks/snapshot.ts';
import { needsSnapshots } from '../config/config.ts';
import type { LoadedConfig } from '../config/load.ts';
import type { EventOf } from '../protocol/event.ts';
import { followUpClosing, followUpOpening } from '../protocol/follow-up.ts';
import type { JobContext } from '../protocol/job.ts';
import type { Trees } from '../snapshots/trees.ts';
import { trimLog } from './authors/calls.ts';
import { appendLine } from './authors/record.ts';
import { loopMemory, type Turn, turnMemory } from './memory.ts';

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

/** What others have changed between two turns joins each carried state. */
async function carriedInto({ carried, end }: Turn, now: Snapshot, trees: Trees): Promise<Turn['carried']> {
  const states = Object.entries(carried ?? {});
  const owed = states.filter(([, base]) => base.tree !== end || base.installed !== now.installed);
  if (owed.length === 0) return undefined;
  if (end === undefined || end === now.tree) return Object.fromEntries(owed);
  const { withChanges } = await import('../snapshots/compose.ts');
  const joined = (base: Snapshot): Snapshot => {
    try {
      return { ...base, tree: withChanges(trees, base.tree, end, now.tree) };
    } catch {
      return base;
    }
  };
  return Object.fromEntries(owed.map(([check, base]) => [check, joined(base)]));
}

/** It counts only as a word of its own. turngate's messages have it in quotes, so pasting one back accepts nothing. */
const acceptWord = /(?:^|\s)turngate:accept[.,;!]?(?:\s|$)/;

function pinnedConfig({ problems, personal, project }: LoadedConfig, trusted: boolean): Turn['pinned'] {
  return trusted && problems.length === 0 ? { personal: personal.value, project: project.value } : undefined;
}

export async function startTurn(
  event: EventOf<'prompt' | 'session-start'>,
  context: JobContext,
  loaded: LoadedConfig,
): Promise<void> {
  const { conversation, readOnly } = event;
  const { root, config, trusted, deadline } = context;
  const snapshots = trusted && needsSnapshots(config);
  if (conversation === undefined || (!snapshots && config.reply.require.length === 0)) return;
  const memory = turnMemory(conversation, context);
  const stored = memory.read();
  const before = stored?.standIn && event.kind === 'prompt' ? { ...stored, open: false } : stored;
  let turn: Turn = { open: true, commits: before?.commits };

  if (snapshots) {
    const trees = treesOf(root, Math.min(deadline, Date.now() + promptSnapshotMs));
    const now = takeSnapshot(trees, context);
    // No stop has seen the work since the last prompt: this one was typed mid-turn, or the agent was interrupted.
    const goesOn = before?.open && before.start && (before.end !== now?.tree || before.start.reflog !== now?.reflog);
    if (goesOn) turn = now && trees ? await withOthersFiles(before, now, trees, context) : before;
    else if (before?.open && before.start && now)
      turn = { ...before, start: now, carried: trees && (await carriedAfterRepair(before, now, trees, context)) };
    else if (before && now && trees) {
      const retry = before.retry || before.end !== now.tree;
      turn = {
        ...before,
        open: true,
        start: now,
        carried: await carriedInto(before, now, trees),
        end: now.tree,
        retry,
      };
    } else turn.start = now;
    // What a subagent did while the person asked how it was going is still this turn's work.
    if (!goesOn || !before.waiting) turn.prompted = now?.tree;
    // A conversation that an earlier release began may still run under that release's hook entries.
    const reported = context.reportsCalls?.() === true && before?.start?.time !== 0;
    appendLine(context, { kind: 'prompt', reported });
    if (turn.start && !turn.carried) trimLog(conversation, turn.start.time);
  }
  memory.write({
    ...turn,
    waiting: undefined,
    readOnly,
    standIn: event.kind === 'session-start' && !before?.open,
    accepting: event.kind === 'prompt' && acceptWord.test(event.text),
    pinned: pinnedConfig(loaded, trusted),
  });

  const loop = loopMemory(conversation, context);
  const last = loop.read();
  if (last && (last.repairs > 0 || last.pending)) loop.write({ repairs: 0, hostCount: last.hostCount });
}

/**
 * The files that only others have changed join the start of a turn that goes on. A file's time shows just its last write,
 * so once the agent has written one of them, nothing would show that.
 */
async function withOthersFiles(turn: Turn, now: Snapshot, trees: Trees, context: JobContext): Promise<Turn> {
  const { start } = turn;
  const { authors } = await (await import('./changes.ts')).startStates(turn, now, trees, context, false);
  if (!start || !authors?.othersFiles.length) return turn;
  const { TreeEditor, withChanges } = await import('../snapshots/compose.ts');
  try {
    const editor = new TreeEditor(trees, start.tree);
    for (const path of authors.othersFiles) editor.take(path, now.tree);
    const tree = editor.write();
    const carried = Object.entries(turn.carried ?? {}).map(([check, base]) => [
      check,
      { ...base, tree: withChanges(trees, base.tree, start.tree, tree) },
    ]);
    const unjudged = turn.unjudged || authors.needsChecks;
    return { ...turn, start: { ...start, tree }, carried: turn.carried && Object.fromEntries(carried), unjudged };
  } catch {
    return turn;
  }
}

/** A prompt has cut a repair short before it changed anything. The agent's part of that turn stays its own. */
async function carriedAfterRepair(
  turn: Turn,
  now: Snapshot,
  trees: Trees,
  context: JobContext,
): Promise<Turn['carried']> {
  if (!turn.start || turn.start.tree === now.tree) return turn.carried;
  const { startStates } = await import('./changes.ts');
  const { base, carried } = await startStates(turn, now, trees, context, false);
  return base && { '': base, ...carried };
}
