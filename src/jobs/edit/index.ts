import type { EventOf } from '../../events.ts';
import type { JobContext, JobResult } from '../job.ts';

export async function handleEdit(
  _event: EventOf<'after-tool' | 'file-edited'>,
  _context: JobContext,
): Promise<JobResult> {
  return {};
}

/** Formats files (relative to the root) that changed in the turn. Reports whether any command ran. */
export async function formatFiles(_files: string[], _context: JobContext): Promise<boolean> {
  return false;
}
