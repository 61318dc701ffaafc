/** A stop: finds what the turn changed and has it checked. A turn that changed nothing loads no more code than this. */

import type { Verification } from '../checks/report.ts';
import { isSame, type Snapshot, takeSnapshot, treesOf } from '../checks/snapshot.ts';
import { resolveConfig } from '../config/config.ts';
import type { LoadedConfig } from '../config/load.ts';
import { describeProblems } from '../config/problem.ts';
import type { JobContext, JobResult, RuleBreach } from '../protocol/job.ts';
import { describeReason, type Reason } from '../protocol/reason.ts';
import { pathsOf, type Trees } from '../snapshots/trees.ts';
import { type Stop, StopMemory } from './stop-memory.ts';
import { needsSnapshots, type Turn } from './turn.ts';

/** The other jobs' parts of a stop. They get the config that was in force at the start of the turn. */
export interface OtherJobs {
  /** Reports whether it ran anything. */
  format(files: string[], context: JobContext): Promise<boolean>;
  rules(changed: string[] | undefined, context: JobContext): Promise<RuleBreach[]>;
}

/** Leaves time to end the commands and write the answer. */
const answerMs = 500;

/** The project's files that differ from the turn's start. A start tree that can no longer be read is forgotten. */
function changedIn(turn: Turn, now: Snapshot | undefined, trees: Trees | undefined): string[] | undefined {
  if (!trees || !now || !turn.start) return undefined;
  try {
    if (turn.base && !isSame(turn.start, now)) trees.changes(turn.base.tree, now.tree);
    return pathsOf(trees.changes(turn.start.tree, now.tree)).filter((path) => !path.startsWith('../'));
  } catch {
    turn.start = turn.base = undefined;
    return undefined;
  }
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

export async function endTurn(
  event: Stop,
  given: JobContext,
  loaded: LoadedConfig,
  others: OtherJobs,
): Promise<JobResult> {
  const { root, trusted, deadline, trace } = given;
  const memory = new StopMemory(event, given);
  const { turn, loop } = memory;
  const config = turn.pinned ? resolveConfig(turn.pinned.personal, turn.pinned.project) : given.config;
  const context = { ...given, config };
  const trees = trusted && needsSnapshots(config) ? treesOf(root, deadline) : undefined;

  const skipped = reasonToSkip(event, context);
  if (skipped) {
    memory.close(turn.start && takeSnapshot(root, trees, trace), false);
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

  let now = takeSnapshot(root, trees, trace);
  let files = changedIn(turn, now, trees);
  if (files?.length && config.edit.some(({ format }) => format) && (await others.format(files, context))) {
    now = takeSnapshot(root, trees, trace);
    files = changedIn(turn, now, trees);
  }
  const breaches = Object.values(config.reply).some((rules) => rules.length > 0)
    ? await others.rules(files, context)
    : [];
  const configNote = noteOnConfig(turn, loaded);
  // A repair that went back to the start tree is still checked: the last word on this turn was red.
  const checks = config.checks.length > 0 && (!isSame(turn.start, now) || loop.failures === true);
  const facts = { repairs: loop.repairs, files };
  if (!checks && breaches.length === 0 && !configNote) {
    memory.close(now, config.checks.length === 0);
    return { facts: { ...facts, reason: { kind: config.checks.length > 0 ? 'nothing-changed' : 'no-checks' } } };
  }

  let verification: Verification = { reports: [], warnings: [], after: now };
  if (checks) {
    const { runChecks } = await import('../checks/run-checks.ts');
    const holdHeavy = loop.repairs >= config.stop.skipHeavyAfter;
    verification = await runChecks({
      environment: context.environment,
      root,
      config,
      trees,
      now,
      base: now && turn.base,
      endured: turn.endured,
      useStored: true,
      holdHeavy,
      deadline: deadline - answerMs,
      trace,
    });
  }
  const { conclude } = await import('./conclude.ts');
  const result = await conclude({
    event,
    context,
    memory,
    verification,
    breaches,
    trees,
    arrived: now?.tree,
    configNote,
  });
  return { ...result, facts: { ...result.facts, ...facts } };
}
