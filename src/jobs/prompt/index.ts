import type { EventOf } from '../../events.ts';
import type { JobContext, JobResult } from '../job.ts';

export async function judgePrompt(_event: EventOf<'prompt'>, _context: JobContext): Promise<JobResult> {
  return {};
}
