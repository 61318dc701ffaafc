/** From a decoded event to what turngate has to say about it, with a record for each decision. */

import { newDecisionId } from '../audit/write.ts';
import { isEditorFolder } from '../hosts/facts.ts';
import type { Host } from '../hosts/host.ts';
import { findHookEntry } from '../hosts/index.ts';
import { blocks } from '../protocol/decision.ts';
import type { Event } from '../protocol/event.ts';
import type { JobContext, JobResult } from '../protocol/job.ts';
import type { Reason } from '../protocol/reason.ts';
import { markFired } from '../state/last-fired.ts';
import { activeNap } from '../state/nap.ts';
import type { HookLine } from './arguments.ts';
import { isTwin, restrictedConfig, yieldsToOwnLine } from './duplicate-hooks.ts';
import { cannotJudge, reasonForError } from './failure-mode.ts';
import { findProjects } from './find-projects.ts';
import { mergeResults } from './merge-results.ts';
import { brokenConfig, deliverNotes, distrustNote } from './notes.ts';
import { openProject, type Project } from './open-project.ts';
import { recordDecision } from './record-decision.ts';
import { routeEvent } from './routes.ts';
import { deadlineFor } from './time-limit.ts';
import { trace } from './trace.ts';

export interface Delivery {
  line: HookLine;
  caller: Host;
  event: Event;
  /** Why the payload could not be read; `event` is then blank. */
  fault?: string;
}

/** How long a job may overrun its deadline, ending its commands, before the hook answers without it. */
const graceMs = 1500;
/** Set by `simulate` and `init`, whose events are not the host's and do not belong in its history. */
const simulated = process.env.TURNGATE_SIMULATED === '1';

function inTime(work: Promise<JobResult>, deadline: number, late: JobResult): Promise<JobResult> {
  return new Promise((resolve, reject) => {
    setTimeout(() => resolve(late), deadline + graceMs - Date.now());
    work.then(resolve, reject);
  });
}

async function decide(
  { line, caller, event, fault }: Delivery,
  project: Project,
  context: JobContext,
): Promise<JobResult> {
  const nap = activeNap();
  if (nap?.all) return { facts: { reason: { kind: 'paused' } } };
  const unjudged = (reason: Reason): JobResult => cannotJudge(reason, event, line.failClosed);
  if (fault) return unjudged({ kind: 'bad-payload', detail: fault });
  try {
    const work = routeEvent(event, { project, context, napping: nap !== undefined });
    const result = await (event.kind === 'before-tool'
      ? work
      : inTime(work, context.deadline, unjudged({ kind: 'out-of-time' })));
    if (event.kind === 'before-tool' && !blocks(result.decision) && project.problems.length > 0)
      return mergeResults(result, unjudged(brokenConfig(project)));
    return mergeResults(result, await distrustNote(event, caller, project));
  } catch (error) {
    trace(String((error as Error)?.stack ?? error));
    return unjudged(reasonForError(error));
  }
}

/** `among` is the number of projects that share the answer. */
async function handleIn(root: string, delivery: Delivery, among: number): Promise<JobResult> {
  const { line, caller, event } = delivery;
  if (yieldsToOwnLine(line, caller, root, event)) return {};
  if (!simulated) markFired(caller.id, line.scope, root);
  const project = await openProject(root, line.scope);
  const { trusted } = project;
  const twin = (role: unknown): boolean => isTwin(line, caller, root, event, `${root} ${role}`);
  trace(`project ${root}; config ${project.project.file ?? 'none'}${trusted ? '' : '; not trusted'}`);

  // Lines may judge a call differently, and no line's denial may be lost: there, each judges before it gives way.
  const judgesFirst = event.kind === 'before-tool' && event.tool.kind !== 'subagent';
  if (!judgesFirst && twin(trusted)) return {};
  const standsIn = !trusted && !judgesFirst && findHookEntry(caller, 'project', root, event.kind) !== undefined;
  const config = standsIn ? restrictedConfig(project.config) : project.config;
  const context: JobContext = {
    root,
    config,
    trusted,
    environment: { variables: process.env, isEditorFolder },
    restricted: standsIn,
    conversation: event.conversation,
    abilities: {
      ...caller.abilities,
      maxFollowUp: Math.floor(caller.abilities.maxFollowUp / among) - 2,
    },
    id: config.audit.enabled && !simulated ? newDecisionId() : undefined,
    projectHeading: among > 1 ? `In ${root}:` : undefined,
    deadline: deadlineFor(event, line, caller, root, config),
    trace,
  };
  const result = await decide(delivery, project, context);
  if (standsIn && (result.decision?.kind ?? 'none') === 'none' && !result.note) return {};
  if ((judgesFirst || blocks(result.decision)) && twin(blocks(result.decision) ? 'denied' : 'passed')) return {};
  await recordDecision({ event, result, context, host: caller.id });
  return deliverNotes(result, event, context);
}

export async function handleEvent(delivery: Delivery): Promise<JobResult> {
  const { event, line } = delivery;
  const projects = findProjects(event, line.scope);
  if (projects.length === 1 || (event.kind !== 'stop' && event.kind !== 'prompt'))
    return handleIn(projects[0], delivery, 1);
  // A turn spans every open folder, and the host takes one follow-up for all of them, so one line must speak for all.
  if (
    line.scope === 'project' &&
    (yieldsToOwnLine(line, delivery.caller, projects[0], event) ||
      isTwin(line, delivery.caller, projects[0], event, 'all'))
  )
    return {};
  return mergeResults(...(await Promise.all(projects.map((root) => handleIn(root, delivery, projects.length)))));
}
