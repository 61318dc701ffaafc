import type { Abilities, Event, EventKind, Outcome, ToolAction } from '../protocol/event.ts';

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

/** Reads one tool's arguments. */
export type ToolReader = (input: Payload) => ToolAction;

export type JsonPath = (string | number)[];

/** One hook in a settings file. */
export interface Entry {
  eventName: string;
  path: JsonPath;
  fields: Payload;
  /** The entry's own, or its group's. */
  matcher: unknown;
}

export interface SettingsFault {
  path: JsonPath;
  message: string;
}

/** Where a host keeps its hooks, and what an entry looks like there. */
export interface SettingsLayout {
  /** The file that turngate's lines go in. */
  file(scope: Scope, root: string): string;
  /** Further files from which the host takes hooks. */
  otherFiles?(scope: Scope, root: string): string[];
  /** Files that hold no lines of turngate's, but can switch them off. */
  switchFiles?(root: string): string[];
  /** Entries stand in groups, `{ matcher, hooks: [...] }`, not directly under the event. */
  grouped: boolean;
  /** The file has a `"version": 1`. */
  versioned: boolean;
  allowsComments: boolean;
  /** A byte order mark makes the host drop the file. */
  breaksOnMark: boolean;
  /** The keys of an entry that may hold its command. */
  commandKeys: readonly string[];
  timeout: {
    key: string;
    perSecond: 1 | 1000;
    /** For an entry without a limit, in seconds. */
    fallback: number;
    fallbackAt?: Partial<Record<EventKind, number>>;
  };
  /** Where an entry sets its own cap on follow-ups. */
  loopLimit?: { key: string; fallback: number };
  /** A matcher must fit the whole tool name; `*` and the empty string are then no wildcards. */
  anchoredMatchers: boolean;
  /** The tools that write files or start subagents: the only ones whose end matters to most jobs. */
  watchedTools: readonly string[];
  /** What in a parsed file would make the host drop all of its hooks. */
  faults(settings: Payload, entries: Entry[]): SettingsFault[];
}

/** The ways in which a host's hooks can be switched off, so that the guard can refuse them. */
export interface OffSwitches {
  /** Text in one of the host's settings files. Each pattern needs the `g` flag, since matches are counted. */
  inSettings: readonly RegExp[];
  /** The arguments of the host's program, joined by spaces. */
  inArguments: readonly RegExp[];
}

export interface Host {
  id: HostId;
  title: string;
  /** The commands that start the agent, and the names under which a package runner such as npx starts it. */
  programs: readonly string[];
  /** The variable in which the host tells a hook the project's root. */
  projectVariable?: string;
  /** Variables that move the host's own folder. */
  folderVariables?: readonly string[];
  /** Files and folders below the home folder that hold the host's credentials, in lower case. */
  credentialPaths: readonly string[];
  offSwitches?: OffSwitches;
  /** Matches the folders of the host's own programs that it puts on PATH, such as a bundled Node. */
  editorFolders?: RegExp;
  /** Other hosts whose hook entries this host also runs. */
  borrowsFrom?: readonly string[];
  /** Whether a payload is this host's, though it came through another host's entry. */
  recognises?(payload: Payload, entryHost: string | undefined): boolean;
  abilities: Abilities;
  /** The host's name for each event that turngate may wire. */
  eventNames: Partial<Record<EventKind, string>>;
  /** The session start does not fire everywhere, so context must also be offered after any tool. */
  contextFallsBack?: boolean;
  /** A session start follows each compaction. */
  startsAfterCompaction?: boolean;
  tools: Readonly<Record<string, ToolReader>>;
  settings: SettingsLayout;
  /** `eventName` is the hook line's; without it the payload's own is used. May throw `MalformedPayload`. */
  decode(payload: Payload, eventName?: string): Event;
  /** The event for a payload that cannot be decoded: of the kind that the name implies, and empty. */
  blank(eventName?: string): Event;
  encode(outcome: Outcome, call: Call): Answer;
}
