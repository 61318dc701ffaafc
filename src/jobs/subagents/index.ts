import type { Event } from '../../events.ts';
import type { JobContext, JobResult } from '../job.ts';

export async function governSubagents(_event: Event, _context: JobContext): Promise<JobResult> {
  return {};
}
