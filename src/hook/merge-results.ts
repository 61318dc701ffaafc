import type { JobResult } from '../protocol/job.ts';

/** Joins what several jobs said about one event. Of two values for one fact, the later stays. */
export function mergeResults(...results: JobResult[]): JobResult {
  const joined = (part: 'deny' | 'followUp' | 'context' | 'note'): string | undefined =>
    results.flatMap((result) => result[part] || []).join('\n\n') || undefined;
  return {
    deny: joined('deny'),
    followUp: joined('followUp'),
    context: joined('context'),
    note: joined('note'),
    urgent: results.some((result) => result.urgent),
    facts: Object.assign({}, ...results.map((result) => result.facts)),
  };
}
