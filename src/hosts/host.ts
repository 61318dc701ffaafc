import type { Abilities, Event, Outcome } from '../events.ts';

export type HostId = 'cursor' | 'claude-code' | 'codex' | 'gemini-cli' | 'copilot-cli';
export type Scope = 'project' | 'user';
export type Payload = Record<string, unknown>;

export interface Answer {
  stdout: string;
  stderr?: string;
  /** How long to stay alive after writing, for a host that loses the output of a fast hook. */
  lingerMs?: number;
}

/** The call that is being answered. */
export interface Call {
  payload: Payload;
  event: Event;
  failClosed: boolean;
}

/** A payload of a known event that lacks what that event must carry. */
export class MalformedPayload extends Error {}

export interface Host {
  id: HostId;
  title: string;
  abilities: Abilities;
  /** `eventName` is the hook line's; without it the payload's own is used. May throw `MalformedPayload`. */
  decode(payload: Payload, eventName?: string): Event;
  /** The event for a payload that cannot be decoded: of the kind that the name implies, and empty. */
  blank(eventName?: string): Event;
  encode(outcome: Outcome, call: Call): Answer;
}
