/** What turngate decides at an event. There is no approval, so a host's permissions can only narrow. */
import type { Outcome } from './event.ts';

export type Decision =
  | { kind: 'none' }
  /** Leaves the tool call to the person. */
  | { kind: 'ask'; message: string }
  /** Sends the agent back to work at a stop. */
  | { kind: 'follow-up'; message: string }
  /** Refuses the tool call, prompt or subagent. */
  | { kind: 'deny'; message: string };

export const none: Decision = { kind: 'none' };
export const ask = (message: string): Decision => ({ kind: 'ask', message });
export const followUp = (message: string): Decision => ({ kind: 'follow-up', message });
export const deny = (message: string): Decision => ({ kind: 'deny', message });

const strength: Record<Decision['kind'], number> = { none: 0, ask: 1, 'follow-up': 2, deny: 3 };

/** The strongest decision wins. Where several are equally strong, it carries all their messages. */
export function strongest(...decisions: (Decision | undefined)[]): Decision {
  let winner = none;
  for (const decision of decisions) {
    if (!decision || decision.kind === 'none' || strength[decision.kind] < strength[winner.kind]) continue;
    winner =
      winner.kind === decision.kind
        ? { kind: decision.kind, message: `${winner.message}\n\n${decision.message}` }
        : decision;
  }
  return winner;
}

/** Whether the tool call, prompt or subagent is kept from going ahead. */
export const blocks = (decision: Decision | undefined): boolean =>
  decision?.kind === 'deny' || decision?.kind === 'ask';

/** The flat form that hosts encode. An ask is left in a result only where the event says that the host can ask. */
export function toOutcome({
  decision = none,
  context,
  note,
}: {
  decision?: Decision;
  context?: string;
  note?: string;
}): Outcome {
  if (decision.kind === 'none') return { context, note };
  if (decision.kind === 'ask') return { ask: decision.message, context, note };
  return decision.kind === 'follow-up'
    ? { followUp: decision.message, context, note }
    : { deny: decision.message, context, note };
}
