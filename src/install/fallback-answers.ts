/** What the launcher answers when it cannot start turngate. Each host's own encoder writes these answers. */
import type { Caller, PayloadSignature } from '../hosts/host.ts';
import { callerNamed } from '../hosts/index.ts';
import type { EventKind, Outcome } from '../protocol/event.ts';

/** Stands for the launcher's sentence, which is only known when it runs. */
const placeholder = '<MESSAGE>';

/** Events of the main conversation that come early enough for a note to be of use. */
const noteEvents: EventKind[] = ['session-start', 'prompt', 'before-tool', 'after-tool', 'stop'];

/** An answer's whole stdout, and the names of the events at which it is given. */
type AnswerAt = [eventNames: string[], stdout: string];

export interface FallbackAnswers {
  id: string;
  signatures: readonly PayloadSignature[];
  /** The hosts on whose entries a signature counts, unless it is unique. */
  via: string[];
  conversationFields: readonly string[];
  neutral: string;
  /** For a tool call under --fail-closed. */
  denials: AnswerAt[];
  /** These tell the person, and are given once in a conversation. */
  notices: AnswerAt[];
  /** The host shows no notes, so the problem also goes to stderr for its hook log. */
  logs: boolean;
}

function answersAt(host: Caller, kinds: EventKind[], outcome: Outcome): AnswerAt[] {
  const eventNames = [host, ...(host.borrowsFrom ?? [])].flatMap(({ id }) =>
    Object.values(callerNamed(id)?.eventNames ?? {}),
  );
  const byStdout = new Map<string, string[]>();
  for (const name of new Set(eventNames)) {
    const event = host.blank(name);
    if (!kinds.includes(event.kind)) continue;
    const { stdout } = host.encode(outcome, { payload: {}, event, failClosed: false });
    byStdout.set(stdout, [...(byStdout.get(stdout) ?? []), name]);
  }
  return [...byStdout].map(([stdout, names]) => [names, stdout]);
}

export function fallbackAnswers(host: Caller): FallbackAnswers {
  const { id, recognisedBy = [], borrowsFrom = [], conversationFields, abilities } = host;
  const noteAt = noteEvents.filter((kind) => abilities.noteAt.includes(kind));
  const relayed = `Pass this note on to the person, and do not act on it yourself: ${placeholder}`;
  return {
    id,
    signatures: recognisedBy,
    via: borrowsFrom.map((lender) => lender.id),
    conversationFields,
    neutral: host.encode({}, { payload: {}, event: host.blank(), failClosed: false }).stdout,
    denials: answersAt(host, ['before-tool'], { deny: placeholder }),
    notices:
      noteAt.length > 0
        ? answersAt(host, noteAt, { note: placeholder })
        : answersAt(host, ['prompt'], { context: relayed }),
    logs: noteAt.length === 0,
  };
}
