/** Which jobs meet which event. A job's code is loaded only when the config uses it. */

import { existsSync } from 'node:fs';
import { checksAtCommit, earlyChecks, needsSnapshots } from '../config/config.ts';
import type { Effect } from '../effects/effect.ts';
import { fileNameFor } from '../platform/hash.ts';
import { blocks } from '../protocol/decision.ts';
import { type Event, type EventOf, mayWrite, writtenPaths } from '../protocol/event.ts';
import type { JobContext, JobResult } from '../protocol/job.ts';
import { stores } from '../state/layout.ts';
import { pathOf } from '../state/store.ts';
import { mergeResults } from './merge-results.ts';
import type { Project } from './open-project.ts';

export interface Route {
  project: Project;
  context: JobContext;
  /** A nap has paused self-protection. */
  napping: boolean;
  failClosed?: boolean;
}

const guard = () => import('../guard/index.ts');
const verify = () => import('../turn/index.ts');
const journal = () => import('../journal/index.ts');
const calls = () => import('../turn/calls.ts');
const edit = () => import('../jobs/edit/index.ts');
const reply = () => import('../jobs/reply/index.ts');

async function judge(
  event: EventOf<'before-tool'>,
  { context, napping, failClosed }: Route,
  onEffects: (effects: readonly Effect[]) => void,
): Promise<JobResult> {
  return (await guard()).guardToolCall(event, {
    root: context.root,
    id: context.id,
    conversation: context.conversation,
    config: context.config.guard,
    napping,
    onEffects,
    failClosed,
  });
}

/** The checks and `undo` need to know who wrote a file. A turn that began with checks keeps its record, even if the config has lost them since. */
function recordsCalls({ context: { trusted, config, conversation } }: Route): boolean {
  if (!trusted || conversation === undefined) return false;
  if (needsSnapshots(config) || config.guard.state === 'on') return true;
  return existsSync(pathOf(stores.callLogs, {}, fileNameFor(conversation)));
}

async function holdCommit(effects: readonly Effect[] = [], { context }: Route): Promise<JobResult> {
  const isDue =
    context.trusted && checksAtCommit(context.config).length > 0 && effects.some(({ kind }) => kind === 'git-record');
  return isDue ? (await import('../turn/commit.ts')).checkCommit(effects, context) : {};
}

/** A call that goes ahead is recorded, also when the guard could not judge it. */
async function beforeTool(event: EventOf<'before-tool'>, route: Route): Promise<JobResult> {
  let effects: readonly Effect[] | undefined;
  let result: JobResult = {};
  try {
    result = await judge(event, route, (found) => {
      effects = found;
    });
    if (result.decision?.kind !== 'deny') result = mergeResults(result, await governSubagents(event, route));
    if (result.decision?.kind !== 'deny') result = mergeResults(result, await holdCommit(effects, route));
    return result;
  } finally {
    if (result.decision?.kind !== 'deny' && mayWrite(event.tool) && recordsCalls(route)) {
      const asked = result.decision?.kind === 'ask';
      const { inWorktree } = await (await calls()).noteCallStart(event, route.context, effects, asked);
      if (inWorktree) (await journal()).journalWorktree(route.context);
    }
  }
}

/** The end is recorded after the formatters have run, so that what they write counts as part of the call. */
async function afterTool(event: EventOf<'after-tool'>, route: Route): Promise<JobResult> {
  const results = [await giveContext(event, route), await afterEdit(event, route), await governSubagents(event, route)];
  if (mayWrite(event.tool) && recordsCalls(route)) await (await calls()).noteCallEnd(event, route.context);
  return mergeResults(...results);
}

async function subagentStart(event: EventOf<'subagent-start'>, route: Route): Promise<JobResult> {
  const result = await governSubagents(event, route);
  if (!blocks(result.decision) && recordsCalls(route)) (await calls()).noteSubagent(event, route.context);
  return result;
}

async function subagentStop(event: EventOf<'subagent-stop'>, route: Route): Promise<JobResult> {
  const { context } = route;
  const records = recordsCalls(route);
  if (records) (await calls()).noteSubagent(event, context);
  const stop = (records && (await verify()).awaitedBy(event, context)) || (context.config.subagents.verify && event);
  const checked = stop ? await onStop(stop, route) : {};
  if (checked.decision?.kind !== 'follow-up') return mergeResults(await governSubagents(event, route), checked);
  // It goes back to work.
  if (records) (await calls()).noteSubagent({ ...event, kind: 'subagent-start' }, context);
  return checked;
}

async function giveContext(event: Event, { context }: Route): Promise<JobResult> {
  if (!context.config.context) return {};
  const { deliverContext } = await import('../jobs/context/index.ts');
  return deliverContext(event, context, async (path) =>
    (await guard()).mayRead(path, { root: context.root, config: context.config.guard }),
  );
}

async function governSubagents(event: Event, { context }: Route): Promise<JobResult> {
  const concerned = 'subagent' in event || ('tool' in event && event.tool.kind === 'subagent');
  return concerned ? (await import('../jobs/subagents/index.ts')).governSubagents(event, context) : {};
}

async function afterEdit(event: EventOf<'after-tool' | 'file-edited'>, { context }: Route): Promise<JobResult> {
  const edits = event.kind === 'file-edited' || (!event.failed && writtenPaths(event.tool).length > 0);
  const othersVersion = async (path: string): Promise<string | undefined> =>
    (await import('../turn/authors/index.ts')).othersVersionOf(path, context);
  return edits ? (await edit()).handleEdit(event, { ...context, othersVersion }) : {};
}

async function onPrompt(event: EventOf<'prompt'>, route: Route): Promise<JobResult> {
  const { context, project } = route;
  const turns = await verify();
  if (event.within) return {};
  if (turns.isOwnFollowUp(event, context)) return { facts: { reason: { kind: 'own-follow-up' } } };
  if (event.fromHost) return { facts: { reason: { kind: 'host-prompt' } } };
  const judged = await (await import('../jobs/prompt/index.ts')).judgePrompt(event, context);
  if (blocks(judged.decision)) return judged;
  const given = await giveContext(event, route);
  await turns.startTurn(event, context, project);
  await (await journal()).journalPrompt(context);
  return mergeResults(given, judged);
}

async function onSessionStart(event: EventOf<'session-start'>, route: Route): Promise<JobResult> {
  const { context, project } = route;
  const given = await giveContext(event, route);
  if (!context.abilities.mayLackPrompt || event.source === 'compact') return given;
  await (await verify()).startTurn(event, context, project);
  await (await journal()).journalPrompt(context, true);
  return event.source === 'new' ? mergeResults(given, { context: context.config.prompt.first }) : given;
}

async function onStop(event: EventOf<'stop' | 'subagent-stop'>, { context, project }: Route): Promise<JobResult> {
  const result = await (await verify()).endTurn(event, context, project);
  if (event.kind !== 'stop') return result;
  const final = result.decision?.kind !== 'follow-up' && result.facts?.reason?.kind !== 'subagents-at-work';
  const lost = await (await journal()).journalStop(context, final);
  return lost.note ? mergeResults(lost, result) : result;
}

async function runJobs(event: Event, route: Route): Promise<JobResult> {
  switch (event.kind) {
    case 'session-start':
      return onSessionStart(event, route);
    case 'compaction':
      return giveContext(event, route);
    case 'prompt':
      return onPrompt(
        event.turnKey ? (await import('./prompt-origin.ts')).withOrigin(event, route.context) : event,
        route,
      );
    case 'before-tool':
      return beforeTool(event, route);
    case 'after-tool':
      return afterTool(event, route);
    case 'file-edited':
      return afterEdit(event, route);
    case 'reply':
      return (await reply()).rememberReply(event, route.context);
    case 'stop':
      // A subagent's stop arrives a second time, as `subagent-stop`.
      return event.within ? {} : onStop(event, route);
    case 'subagent-start':
      return subagentStart(event, route);
    case 'subagent-stop':
      return subagentStop(event, route);
    default:
      return {};
  }
}

const invitesEarlyRun = (event: Event): boolean =>
  event.kind === 'after-tool' ? mayWrite(event.tool) : ['prompt', 'file-edited', 'reply'].includes(event.kind);

export async function routeEvent(event: Event, route: Route): Promise<JobResult> {
  const { context } = route;
  const result = await runJobs(event, route);
  if (invitesEarlyRun(event) && context.trusted && earlyChecks(context.config).length > 0 && !blocks(result.decision))
    await (await import('../turn/early/requests.ts')).requestEarlyRun(event, context);
  return result;
}
