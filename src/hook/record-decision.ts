/** Makes the audit record of a decision: the job's facts, and what the event itself tells. */

import { realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { AuditRecord, Facts } from '../audit/record.ts';
import { scrubRecord } from '../audit/scrub.ts';
import { appendAudit } from '../audit/write.ts';
import { pathInside } from '../platform/paths.ts';
import { type Event, namedPaths, writtenPaths } from '../protocol/event.ts';
import type { JobContext, JobResult } from '../protocol/job.ts';
import { describeReason } from '../protocol/reason.ts';
import type { HookCall } from './call.ts';
import { stackOf } from './failure-mode.ts';
import { verdictOf } from './merge-results.ts';

/** With only the guard's hook installed no stop ever comes, so this share of the other events starts the pruner. */
const pruneChance = 1 / 2000;

/** Relative to the project, also when the host reached it through a link. A file outside keeps its full path. */
function projectPath(root: string, file: string): string {
  try {
    return pathInside(root, file) ?? pathInside(root, join(realpathSync.native(dirname(file)), basename(file))) ?? file;
  } catch {
    return file;
  }
}

function editedFiles(event: Event): string[] {
  if (event.kind === 'file-edited') return [event.path];
  if (event.kind !== 'after-tool' || event.failed) return [];
  return ['write', 'edit', 'patch', 'delete'].includes(event.tool.kind) ? namedPaths(event.tool) : [];
}

function factsOf(event: Event, { root, config }: JobContext): Facts {
  const tool = 'tool' in event ? event.tool : undefined;
  const files = editedFiles(event).map((file) => projectPath(root, resolve(root, event.cwd ?? '', file)));
  return {
    tool: tool?.name || undefined,
    files: files.length > 0 ? files : undefined,
    subagent: 'subagent' in event ? event.subagent.type : tool?.kind === 'subagent' ? tool.type : event.within?.type,
    thought: event.kind === 'thought' && config.audit.thoughts ? event.text || undefined : undefined,
  };
}

async function writeRecord(
  id: string,
  { event, caller, unrecognised, environment }: HookCall,
  result: JobResult,
  context: JobContext,
): Promise<void> {
  const own = factsOf(event, context);
  const verdict = verdictOf(result);
  // A stop inside a subagent comes again as `subagent-stop`, and would count as a turn.
  const minor = event.kind === 'reply' || event.kind === 'thought' || (event.kind === 'stop' && event.within);
  if (minor && verdict === 'neutral' && !own.thought) return;
  const { rules, reason } = result.facts ?? {};
  const draft: AuditRecord = {
    v: 1,
    time: new Date().toISOString(),
    id,
    host: caller.id,
    project: context.root,
    conversation: event.conversation,
    event: event.kind,
    ...result.facts,
    verdict,
    rules: rules?.length ? rules : undefined,
    rule: rules?.join(', ') || undefined,
    reason: reason?.kind,
    cause: reason && describeReason(reason),
    tool: result.facts?.tool ?? own.tool,
    files: own.files ?? result.facts?.files,
    subagent: result.facts?.subagent ?? own.subagent,
    thought: own.thought,
    contextChars: (context.abilities.contextAt.includes(event.kind) && result.context?.length) || undefined,
    unrecognisedCaller: unrecognised || undefined,
    untrusted: !context.trusted || undefined,
    ms: Math.round(Date.now() - environment.startedAt),
  };
  const record = await scrubRecord(draft);

  if (event.kind === 'session-end') {
    const counted = (await import('../audit/read.ts')).summariseSession(record);
    const session = { reason: event.reason, ...counted, ms: event.durationMs ?? counted.ms };
    return appendAudit(await scrubRecord({ ...draft, session }));
  }
  // A host with a `file-edited` event reports one write twice, if both of its events have a hook.
  const mayRepeat =
    event.kind === 'after-tool' &&
    writtenPaths(event.tool).length > 0 &&
    context.abilities.events.includes('file-edited');
  const onlyFiles = record.files && verdict === 'neutral' && !record.contextChars && !record.checks;
  if (mayRepeat && onlyFiles && (await import('../audit/read.ts')).repeatsEdit(record)) return;
  appendAudit(record);
}

/** Never throws. Also keeps the state folder from growing, whether or not the log is on. */
export async function recordDecision(call: HookCall, result: JobResult, context: JobContext): Promise<void> {
  const { event } = call;
  const report = (error: unknown): void => context.trace(stackOf(error));
  if (context.id) await writeRecord(context.id, call, result, context).catch(report);

  const turnIsOver =
    event.kind === 'session-end' || (event.kind === 'stop' && !event.within && result.decision?.kind !== 'follow-up');
  if (!turnIsOver && Math.random() >= pruneChance) return;
  await import('../state/prune.ts')
    .then(({ pruneIfDue }) => pruneIfDue(context.deadline, turnIsOver ? context : undefined))
    .catch(report);
}
