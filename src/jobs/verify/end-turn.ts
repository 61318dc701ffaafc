/** A stop: finds what the turn changed, has it checked, and keeps the conversation's memory. */
import { resolveConfig } from '../../config/config.ts';
import type { LoadedConfig } from '../../config/load.ts';
import { describeProblems } from '../../config/problem.ts';
import type { EventOf } from '../../events.ts';
import { pathsOf, type Trees } from '../../repo/trees.ts';
import type { JobContext, JobResult, RuleBreach } from '../job.ts';
import type { Verification } from './report.ts';
import {
  isSame,
  type Loop,
  loopMemory,
  type Moment,
  momentOf,
  needsSnapshots,
  type Turn,
  treesOf,
  turnMemory,
} from './turn.ts';

export type Stop = EventOf<'stop' | 'subagent-stop'>;

/** The other jobs' parts of a stop. They get the config that was in force at the start of the turn. */
export interface OtherJobs {
  /** Reports whether it ran anything. */
  format(files: string[], context: JobContext): Promise<boolean>;
  rules(changed: string[] | undefined, context: JobContext): Promise<RuleBreach[]>;
}

/** Leaves time to end the commands and write the answer. */
const answerMs = 500;

/** The loop as it stands at this stop, from turngate's own count and the host's. */
function currentLoop(event: Stop, stored: Loop | undefined, turn: Turn | undefined): Loop {
  // A turn that was closed and goes on without a prompt is a new one, unless it is some hook's follow-up.
  const loop =
    !stored || (!stored.pending && event.afterFollowUp === false)
      ? { repairs: 0, hostCount: stored?.hostCount }
      : stored;
  const { loopCount = 0 } = event;
  const carried = turn && loopCount >= (loop.hostCount ?? 0) ? (loop.hostCount ?? 0) : 0;
  return { ...loop, hostCount: carried, repairs: Math.max(loop.repairs, loopCount - carried) };
}

function changedSince(
  start: Moment | undefined,
  now: Moment | undefined,
  trees: Trees | undefined,
): string[] | undefined {
  return (
    trees && start && now && pathsOf(trees.changes(start.tree, now.tree)).filter((path) => !path.startsWith('../'))
  );
}

export async function endTurn(
  event: Stop,
  given: JobContext,
  loaded: LoadedConfig,
  others: OtherJobs,
): Promise<JobResult> {
  const { root, trusted, trace } = given;
  const memory = turnMemory(event.conversation, given);
  const loops = loopMemory(
    event.conversation,
    given,
    event.kind === 'subagent-stop' ? (event.subagent.id ?? '') : undefined,
  );
  let turn = memory.read();
  const pinned = turn?.open ? turn.pinned : undefined;
  const config = pinned ? resolveConfig(pinned.personal, pinned.project) : given.config;
  const context = { ...given, config };
  const stored = loops.read();
  const loop = currentLoop(event, stored, turn);
  const skipped = event.status === 'aborted' || (event.status === 'error' && config.stop.onError === 'skip');

  const problems = trusted && loaded.problems.length > 0 ? describeProblems(loaded.problems) : undefined;
  if (problems && !pinned && !skipped) {
    return {
      note: `turngate could not check this turn, because its config is broken:\n${problems}`,
      urgent: true,
      facts: { verdict: 'error', cause: `the config is broken: ${problems}` },
    };
  }

  const trees =
    trusted && needsSnapshots(config) && (turn?.start || !skipped) ? treesOf(root, given.deadline) : undefined;
  let now = momentOf(root, trees, trace);
  try {
    // Reading the difference now shows whether the start tree is still there to be read.
    if (turn?.base) changedSince(turn.base, now, trees);
    changedSince(turn?.start, now, trees);
  } catch {
    turn = turn && { ...turn, start: undefined, base: undefined };
  }

  /** Ends the turn. Unless it `settles`, what the agent did stays its own in the turns to come. */
  const close = (end: string | undefined, settles: boolean, told = turn?.told ?? []): void => {
    const last = now && end ? { ...now, tree: end } : undefined;
    const start = turn?.start && last;
    if (event.kind === 'stop') memory.write({ open: false, start, base: settles ? start : turn?.base, end, told });
  };
  const leaveLoop = (repairs: number): void => {
    if (stored || repairs > 0 || event.loopCount) loops.write({ repairs, hostCount: event.loopCount });
  };

  if (skipped) {
    close(now?.tree, false);
    leaveLoop(0);
    return {
      facts: {
        cause:
          event.status === 'aborted'
            ? 'the turn was aborted'
            : 'the turn ended in an error, and stop.onError is "skip"',
      },
    };
  }

  const touched = changedSince(turn?.start, now, trees);
  const formats = touched?.length && config.edit.some(({ format }) => format);
  if (formats && (await others.format(touched, context))) now = momentOf(root, trees, trace);
  const changed = changedSince(turn?.start, now, trees);
  const breaches = Object.values(config.reply).some((rules) => rules.length > 0)
    ? await others.rules(changed, context)
    : [];

  // A repair that went back to the start tree is still checked: the last word on this turn was red.
  const idle = isSame(turn?.start, now) && !loop.failures;
  const checks = config.checks.length > 0 && !idle;
  const edited = pinned && JSON.stringify(pinned.project) !== JSON.stringify(loaded.project.value);
  if (!checks && breaches.length === 0 && !edited) {
    close(now?.tree, false);
    leaveLoop(0);
    return {
      facts: {
        cause: config.checks.length > 0 ? 'nothing changed' : 'no checks are configured',
        repairs: loop.repairs,
        files: changed,
      },
    };
  }

  const [{ runChecks }, { conclude }] = await Promise.all([import('./run-checks.ts'), import('./conclude.ts')]);
  const holdHeavy = loop.repairs >= config.stop.skipHeavyAfter;
  const verification: Verification = checks
    ? await runChecks({
        root,
        config,
        trees,
        now,
        base: now && turn?.base,
        useStored: true,
        holdHeavy,
        deadline: given.deadline - answerMs,
        trace,
      })
    : { reports: [], warnings: [], tree: now?.tree };

  const told = turn?.told ?? [];
  const configNote =
    edited &&
    (problems
      ? `The config is broken now, so the next turn cannot be checked:\n${problems}`
      : 'The config changed during this turn. The checks from its start were used.');
  const ending = conclude({
    event,
    context,
    loop,
    verification,
    breaches,
    trees,
    arrived: now?.tree,
    told,
    configNote: configNote || undefined,
    remember: loops.write,
  });
  if (ending.result.followUp) {
    if (event.kind === 'stop') memory.write({ ...turn, open: true, told: ending.told });
  } else {
    close(verification.tree, ending.settled, ending.told);
    leaveLoop(ending.settled ? 0 : loop.repairs);
  }
  return { ...ending.result, facts: { ...ending.result.facts, repairs: loop.repairs, files: changed } };
}
