/** A stop: finds what the turn changed and has it checked. A turn that changed nothing loads no more code than this. */

import type { CheckOutcome } from '../checks/report.ts';
import { isSame, type Snapshot, takeSnapshot, treesOf } from '../checks/snapshot.ts';
import { resolveConfig } from '../config/config.ts';
import type { LoadedConfig } from '../config/load.ts';
import { describeProblems } from '../config/problem.ts';
import type { JobContext, JobResult, RuleBreach } from '../protocol/job.ts';
import { describeReason, type Reason } from '../protocol/reason.ts';
import { pathsOf, type Trees } from '../snapshots/trees.ts';
import { needsSnapshots, type Turn } from './memory.ts';
import { type Stop, StopMemory } from './stop-memory.ts';

/** Leaves time to end the commands and write the answer. */
const answerMs = 500;

interface TurnChanges {
  now?: Snapshot;
  /** The project's files that differ from the turn's start; unknown if there is no start tree that can be read. */
  files?: string[];
}

function readChanges({ start, carried = {} }: Turn, trees: Trees | undefined, context: JobContext): TurnChanges {
  const now = takeSnapshot(trees, context);
  if (!trees || !now || !start) return { now };
  try {
    if (!isSame(start, now)) for (const { tree } of Object.values(carried)) trees.changes(tree, now.tree);
    return { now, files: pathsOf(trees.changes(start.tree, now.tree)).filter((path) => !path.startsWith('../')) };
  } catch (error) {
    context.trace(`the start tree cannot be read: ${(error as Error).message}`);
    return { now };
  }
}

/** Reports whether a formatter ran. */
async function format(files: string[] | undefined, context: JobContext): Promise<boolean> {
  if (!files?.length || !context.config.edit.some((rule) => rule.format)) return false;
  return (await import('../jobs/edit/index.ts')).formatFiles(files, context);
}

async function applyRules(event: Stop, files: string[] | undefined, context: JobContext): Promise<RuleBreach[]> {
  if (Object.values(context.config.reply).every((rules) => rules.length === 0)) return [];
  return (await import('../jobs/reply/index.ts')).judgeTurn(event, files, context);
}

async function check(
  memory: StopMemory,
  only: string[] | undefined,
  now: Snapshot | undefined,
  trees: Trees | undefined,
  { root, config, environment, deadline, trace }: JobContext,
): Promise<CheckOutcome> {
  const { turn, loop } = memory;
  const { runChecks } = await import('../checks/run-checks.ts');
  return runChecks({
    root,
    config,
    environment,
    trees,
    now,
    base: now && turn.start,
    carried: turn.carried,
    known: memory.knownFailures(),
    only,
    useStored: true,
    holdHeavy: loop.repairs >= config.stop.skipHeavyAfter,
    deadline: deadline - answerMs,
    trace,
  });
}

function reasonToSkip({ status }: Stop, { config }: JobContext): Reason | undefined {
  if (status === 'aborted') return { kind: 'aborted' };
  return status === 'error' && config.stop.onError === 'skip' ? { kind: 'turn-error' } : undefined;
}

function noteOnConfig({ pinned }: Turn, { problems, project }: LoadedConfig): string | undefined {
  if (pinned && problems.length > 0)
    return `The config is broken now, so the next turn cannot be checked:\n${describeProblems(problems)}`;
  const edited = pinned && JSON.stringify(pinned.project) !== JSON.stringify(project.value);
  return edited ? 'The config changed during this turn. The checks from its start were used.' : undefined;
}

export async function endTurn(event: Stop, given: JobContext, loaded: LoadedConfig): Promise<JobResult> {
  const { root, trusted, deadline } = given;
  const memory = new StopMemory(event, given);
  const { turn, loop } = memory;
  const config = turn.pinned ? resolveConfig(turn.pinned.personal, turn.pinned.project) : given.config;
  const context = { ...given, config };
  const trees = trusted && needsSnapshots(config) ? treesOf(root, deadline) : undefined;

  const skipped = reasonToSkip(event, context);
  if (skipped) {
    memory.closeUnjudged(turn.start && takeSnapshot(trees, context));
    return { facts: { reason: skipped } };
  }
  if (trusted && !turn.pinned && loaded.problems.length > 0) {
    const reason: Reason = { kind: 'broken-config', problems: describeProblems(loaded.problems) };
    return {
      note: `turngate could not check this turn, because ${describeReason(reason)}`,
      urgent: true,
      facts: { verdict: 'error', reason },
    };
  }

  // 1. Format what the turn changed.
  const unformatted = readChanges(turn, trees, context);
  const { now, files } = (await format(unformatted.files, context)) ? readChanges(turn, trees, context) : unformatted;
  if (now && !files) memory.forgetStart();

  // 2. Apply the project's rules for a finished turn.
  const breaches = await applyRules(event, files, context);
  const configNote = noteOnConfig(turn, loaded);

  // 3. Run the checks. A repair that went back to the start tree is checked too, since the last verdict was red.
  const checks = config.checks.map(({ name }) => name);
  const allDue = !isSame(turn.start, now) || loop.failures === true || turn.unjudged === true;
  const only = allDue ? undefined : checks.filter((name) => turn.retry && turn.unchecked?.includes(name));
  const due = (only ?? checks).length > 0;
  const facts = { repairs: loop.repairs, files };
  if (!due && breaches.length === 0 && !configNote) {
    memory.close(now, { checks, reports: [] });
    return { facts: { ...facts, reason: { kind: config.checks.length > 0 ? 'nothing-changed' : 'no-checks' } } };
  }
  const outcome = due ? await check(memory, only, now, trees, context) : { reports: [], warnings: [], after: now };

  // 4. Decide between a follow-up, a note and silence.
  const { conclude } = await import('./conclude.ts');
  const result = await conclude({
    event,
    context,
    memory,
    outcome,
    breaches,
    trees,
    treeBeforeChecks: now?.tree,
    configNote,
  });
  return { ...result, facts: { ...result.facts, ...facts } };
}
