import type { EventOf } from '../../events.ts';
import type { JobContext, JobResult, RuleBreach } from '../job.ts';

export async function rememberReply(_event: EventOf<'reply'>, _context: JobContext): Promise<JobResult> {
  return {};
}

/** `changed` lists the files (relative to the root) that differ from the turn's start; unknown without a snapshot. */
export async function judgeTurn(
  _event: EventOf<'stop' | 'subagent-stop'>,
  _changed: string[] | undefined,
  _context: JobContext,
): Promise<RuleBreach[]> {
  return [];
}
