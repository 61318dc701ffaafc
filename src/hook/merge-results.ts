import type { Verdict } from '../audit/record.ts';
import { strongest } from '../protocol/decision.ts';
import type { JobFacts, JobResult } from '../protocol/job.ts';

const weakestFirst: Verdict[] = ['neutral', 'green', 'warned', 'error', 'red', 'repair', 'asked', 'denied'];

/** The audit log's word for a result. */
export function verdictOf({ decision, facts, note }: JobResult): Verdict {
  if (decision?.kind === 'deny') return 'denied';
  if (decision?.kind === 'ask') return 'asked';
  if (decision?.kind === 'follow-up') return 'repair';
  return facts?.verdict ?? (note ? 'warned' : 'neutral');
}

/** Each fact comes from the strongest result that states it; of equally strong ones, from the last. */
function mergeFacts(results: JobResult[]): JobFacts {
  const strength = (result: JobResult): number => weakestFirst.indexOf(verdictOf(result));
  const merged: JobFacts = {};
  for (const result of results.toSorted((a, b) => strength(a) - strength(b))) {
    for (const [name, value] of Object.entries(result.facts ?? {}))
      if (value !== undefined) Object.assign(merged, { [name]: value });
    merged.verdict = verdictOf(result);
  }
  return merged;
}

/** Joins what several jobs said about one event. */
export function mergeResults(...results: JobResult[]): JobResult {
  const joined = (part: 'context' | 'note'): string | undefined =>
    results.flatMap((result) => result[part] || []).join('\n\n') || undefined;
  return {
    decision: strongest(...results.map((result) => result.decision)),
    context: joined('context'),
    note: joined('note'),
    urgent: results.some((result) => result.urgent),
    facts: mergeFacts(results),
  };
}
