import type { LoadedConfig } from '../../config/load.ts';
import type { EventOf } from '../../events.ts';
import type { JobContext, JobResult, RuleBreach } from '../job.ts';

export interface OtherJobs {
  format(files: string[], context: JobContext): Promise<boolean>;
  rules(changed: string[] | undefined, context: JobContext): Promise<RuleBreach[]>;
}

export function isOwnFollowUp(_event: EventOf<'prompt'>, _context: JobContext): boolean {
  return false;
}

export async function startTurn(
  _event: EventOf<'prompt'>,
  _context: JobContext,
  _loaded: LoadedConfig,
): Promise<void> {}

export async function endTurn(
  _event: EventOf<'stop' | 'subagent-stop'>,
  _context: JobContext,
  _loaded: LoadedConfig,
  _others: OtherJobs,
): Promise<JobResult> {
  return {};
}
