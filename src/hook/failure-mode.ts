import { deny } from '../protocol/decision.ts';
import type { Event } from '../protocol/event.ts';
import { type JobResult, LimitError } from '../protocol/job.ts';
import { describeReason, type Reason } from '../protocol/reason.ts';

export const stackOf = (error: unknown): string => (error instanceof Error && error.stack) || String(error);

export function reasonForError(error: unknown): Reason {
  const detail = error instanceof Error ? error.message : String(error);
  return { kind: error instanceof LimitError ? error.kind : 'crash', detail };
}

function adviceFor({ kind }: Reason): string {
  if (kind === 'broken-config') return 'Tell the person; `turngate doctor` shows the fix.';
  if (kind === 'past-limit') return 'Do the work in smaller, plainer steps, or tell the person.';
  if (kind === 'unsupported-shell') return 'Correct the syntax or word the command more plainly, or tell the person.';
  return 'Tell the person; TURNGATE_DEBUG=1 shows more.';
}

/** The answer when turngate cannot judge an event. Only a tool call is ever refused, and only under --fail-closed. */
export function cannotJudge(reason: Reason, event: Event, failClosed: boolean): JobResult {
  const cause = describeReason(reason);
  if (failClosed && event.kind === 'before-tool') {
    const message = `turngate could not judge this call, and is set to deny in that case (--fail-closed): ${cause}\n${adviceFor(reason)}`;
    return { decision: deny(message), facts: { rules: ['fail-closed'], reason } };
  }
  const note = event.kind === 'stop' ? `turngate could not check this turn: ${cause}` : undefined;
  return { note, urgent: true, facts: { verdict: 'error', reason } };
}
