import type { Event } from '../../events.ts';
import type { JobContext, JobResult } from '../job.ts';

export async function deliverContext(
  _event: Event,
  _context: JobContext,
  _mayRead: (path: string) => Promise<boolean>,
): Promise<JobResult> {
  return {};
}
