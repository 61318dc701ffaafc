import type { Event } from '../events.ts';
import type { JobContext, JobResult } from '../jobs/job.ts';
import { appendAudit } from '../state/audit-log.ts';
import { elapsedMs } from './time-limit.ts';

export interface Decision {
  event: Event;
  result: JobResult;
  context: JobContext;
  host: string;
  scope: 'project' | 'user';
}

/** Never throws. */
export async function recordDecision({ event, result, context, host }: Decision): Promise<void> {
  if (!context.id) return;
  const verdict =
    result.facts?.verdict ?? (result.deny ? 'denied' : result.followUp ? 'repair' : result.note ? 'warned' : 'neutral');
  const { conversation, kind } = event;
  appendAudit({
    v: 1,
    time: new Date().toISOString(),
    id: context.id,
    host,
    project: context.root,
    conversation,
    event: kind,
    ...result.facts,
    verdict,
    ms: Math.round(elapsedMs()),
  });
}
