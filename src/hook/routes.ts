/** Which jobs meet which event. A job's code is loaded only when the config uses it. */

import { blocks } from '../protocol/decision.ts';
import { type Event, type EventOf, writtenPaths } from '../protocol/event.ts';
import type { JobContext, JobResult } from '../protocol/job.ts';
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
const edit = () => import('../jobs/edit/index.ts');
const reply = () => import('../jobs/reply/index.ts');

async function judge(event: EventOf<'before-tool'>, { context, napping, failClosed }: Route): Promise<JobResult> {
  return (await guard()).guardToolCall(event, {
    root: context.root,
    id: context.id,
    config: context.config.guard,
    napping,
    failClosed,
  });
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
  return edits ? (await edit()).handleEdit(event, context) : {};
}

async function onPrompt(event: EventOf<'prompt'>, route: Route): Promise<JobResult> {
  const { context, project } = route;
  const turns = await verify();
  if (event.within) return {};
  if (turns.isOwnFollowUp(event, context)) return { facts: { reason: { kind: 'own-follow-up' } } };
  const judged = await (await import('../jobs/prompt/index.ts')).judgePrompt(event, context);
  if (blocks(judged.decision)) return judged;
  const given = await giveContext(event, route);
  turns.startTurn(event, context, project);
  await (await journal()).journalPrompt(context);
  return mergeResults(given, judged);
}

async function onStop(event: EventOf<'stop' | 'subagent-stop'>, { context, project }: Route): Promise<JobResult> {
  const result = await (await verify()).endTurn(event, context, project);
  if (event.kind !== 'stop') return result;
  const final = result.decision?.kind !== 'follow-up';
  const lost = await (await journal()).journalStop(context, { final });
  return lost.note ? mergeResults(lost, result) : result;
}

export async function routeEvent(event: Event, route: Route): Promise<JobResult> {
  switch (event.kind) {
    case 'session-start':
    case 'compaction':
      return giveContext(event, route);
    case 'prompt':
      return onPrompt(event, route);
    case 'before-tool': {
      const judged = await judge(event, route);
      return judged.decision?.kind === 'deny' ? judged : mergeResults(judged, await governSubagents(event, route));
    }
    case 'after-tool':
      return mergeResults(
        await giveContext(event, route),
        await afterEdit(event, route),
        await governSubagents(event, route),
      );
    case 'file-edited':
      return afterEdit(event, route);
    case 'reply':
      return (await reply()).rememberReply(event, route.context);
    case 'stop':
      // A subagent's stop arrives a second time, as `subagent-stop`.
      return event.within ? {} : onStop(event, route);
    case 'subagent-start':
      return governSubagents(event, route);
    case 'subagent-stop': {
      const checked = route.context.config.subagents.verify ? await onStop(event, route) : {};
      return checked.decision?.kind === 'follow-up'
        ? checked
        : mergeResults(await governSubagents(event, route), checked);
    }
    default:
      return {};
  }
}
