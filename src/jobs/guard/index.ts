import type { EventOf } from '../../events.ts';
import type { JobContext, JobResult } from '../job.ts';

export interface Protection {
  /** The hosts' settings files, which may hold turngate's lines. */
  settingsFiles: string[];
  /** A nap has paused self-protection. */
  napping: boolean;
}

export async function guardToolCall(
  _event: EventOf<'before-tool'>,
  _context: JobContext,
  _protection: Protection,
): Promise<JobResult> {
  return {};
}
