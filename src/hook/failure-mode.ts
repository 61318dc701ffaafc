import type { Event } from '../protocol/event.ts';
import type { JobResult } from '../protocol/job.ts';

/** The answer when turngate cannot judge an event. Only a tool call is ever refused, and only under --fail-closed. */
export function cannotJudge(cause: string, event: Event, failClosed: boolean): JobResult {
  if (failClosed && event.kind === 'before-tool') {
    const deny = `turngate could not judge this call, and is set to deny in that case (--fail-closed): ${cause}\nTell the person; \`turngate doctor\` shows the fix.`;
    return { deny, facts: { verdict: 'denied', rule: 'fail-closed', cause } };
  }
  const note = event.kind === 'stop' ? `turngate could not check this turn: ${cause}` : undefined;
  return { note, urgent: true, facts: { verdict: 'error', cause } };
}
