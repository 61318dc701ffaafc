/** One line of the audit log. Other programs read this format: add fields, and never change one. */

export type Verdict =
  /** Nothing to say, or nothing to do. */
  | 'neutral'
  | 'denied'
  /** The host was told to leave the tool call to the person. */
  | 'asked'
  /** Let through, with a note for the person. */
  | 'warned'
  /** Every check passed. */
  | 'green'
  /** A follow-up went to the agent. */
  | 'repair'
  /** The turn ended with checks that are not green. */
  | 'red'
  /** turngate could not judge. */
  | 'error';

export interface CheckFact {
  /** As shown to people, with the package if it ran in one: "test (packages/ui)". */
  name: string;
  /** The check's name in the config. */
  check?: string;
  /** The package in which it ran, relative to the project. */
  folder?: string;
  /** `old` is red for reasons from before the turn; `broken` is a fault of the environment. */
  status: 'passed' | 'failed' | 'old' | 'timeout' | 'broken' | 'skipped';
  /** Whether a stored result stood in for a run; `ms` is then the time that the stored run took. */
  reused: boolean;
  /** Why it ran, was reused or was skipped. */
  why: string;
  ms: number;
  exitCode?: number;
  newFindings?: number;
  oldFindings?: number;
  log?: string;
  /** What was known about the start of the turn, and what finding out cost. `gap` says why a failure may be older. */
  evidence?: { source: string; ms: number; text: string; gap?: string };
  /** Why a failure was not sent to the agent again. */
  known?: string;
  /** Why a new failure may be hidden. */
  blindSpot?: string;
}

/** What a job knows about its decision. Never prompt or reply text, file content or a secret. */
export interface Facts {
  verdict?: Verdict;
  /** The guards or rules that decided. */
  rules?: string[];
  /** `rules`, joined by commas. */
  rule?: string;
  /** Why, as a fixed word for programs: the `kind` of a `Reason`. */
  reason?: string;
  /** Why, in words for people. */
  cause?: string;
  /** The host's name for the tool. */
  tool?: string;
  /** A shell call's structure: each program with its subcommand and flag names, without values. */
  commands?: string[];
  /** The paths or host names that decided the verdict. */
  paths?: string[];
  /** Files edited, relative to the project. */
  files?: string[];
  /** At a stop, the files that someone else changed during the turn. */
  othersFiles?: string[];
  checks?: CheckFact[];
  /** Follow-ups sent in this turn before this stop. */
  repairs?: number;
  subagent?: string;
  /** Only with `audit.thoughts`. */
  thought?: string;
}

/** What happened in a session, counted from its records. */
export interface SessionSummary {
  /** The host's word for why it ended. */
  reason?: string;
  /** The host's figure, or else the time since the session's first record. */
  ms?: number;
  turns: number;
  repairs: number;
  toolCalls: number;
  denials: number;
  filesEdited: number;
  subagents: number;
}

export type ListName = 'commands' | 'paths' | 'files' | 'othersFiles' | 'checks';

/** The events that a person's commands add to the log; their `host` is "person". */
export type ControlEvent = 'accept' | 'trust' | 'untrust' | 'nap' | 'wake' | 'allow';

export interface AuditRecord extends Facts {
  v: 1;
  /** ISO 8601, UTC. */
  time: string;
  id: string;
  host: string;
  project: string;
  conversation?: string;
  event: string;
  verdict: Verdict;
  /** From the start of the hook's process to its answer. */
  ms: number;
  /** A `--user` hook ran in a folder that the person has not trusted. */
  untrusted?: boolean;
  /** An unknown program ran `host`'s entry. It was answered in that host's form, and may have ignored the answer. */
  unrecognisedCaller?: boolean;
  /** How much text went to the model without blocking anything. */
  contextChars?: number;
  session?: SessionSummary;
  /** `until` is ISO 8601, UTC. */
  nap?: { all: boolean; until: string };
  /** How many entries were left off each list that was too long. */
  omitted?: Partial<Record<ListName, number>>;
}

// Plain tests and not a schema library, since `stats` reads millions of records.
type Fields = Record<string, unknown>;

const isText = (value: unknown): boolean => typeof value === 'string';
const isNumber = (value: unknown): boolean => Number.isFinite(value);
const isTime = (value: unknown): boolean => typeof value === 'string' && !Number.isNaN(Date.parse(value));
const isObject = (value: unknown): value is Fields => typeof value === 'object' && value !== null;
const isTexts = (value: unknown): boolean => Array.isArray(value) && value.every(isText);
const maybe = (value: unknown, test: (value: unknown) => boolean): boolean => value === undefined || test(value);

const isCheck = (check: unknown): boolean =>
  isObject(check) &&
  isText(check.name) &&
  isText(check.status) &&
  isText(check.why) &&
  isNumber(check.ms) &&
  maybe(check.check, isText) &&
  maybe(check.folder, isText) &&
  maybe(check.log, isText) &&
  maybe(check.evidence, (evidence) => isObject(evidence) && isText(evidence.text) && isNumber(evidence.ms)) &&
  maybe(check.known, isText) &&
  maybe(check.blindSpot, isText) &&
  maybe(check.exitCode, isNumber) &&
  maybe(check.newFindings, isNumber) &&
  maybe(check.oldFindings, isNumber);
const isChecks = (checks: unknown): boolean => Array.isArray(checks) && checks.every(isCheck);

const isSession = (session: unknown): boolean =>
  isObject(session) &&
  maybe(session.reason, isText) &&
  maybe(session.ms, isNumber) &&
  ['turns', 'repairs', 'toolCalls', 'denials', 'filesEdited', 'subagents'].every((count) => isNumber(session[count]));
const isNap = (nap: unknown): boolean => isObject(nap) && isTime(nap.until);
const isCounts = (counts: unknown): boolean => isObject(counts) && Object.values(counts).every(isNumber);

/** Fields, events and verdicts that a later release adds are let through. */
const isRecord = (record: unknown): record is AuditRecord =>
  isObject(record) &&
  record.v === 1 &&
  isTime(record.time) &&
  isText(record.id) &&
  isText(record.host) &&
  isText(record.project) &&
  isText(record.event) &&
  isText(record.verdict) &&
  isNumber(record.ms) &&
  maybe(record.conversation, isText) &&
  maybe(record.rule, isText) &&
  maybe(record.rules, isTexts) &&
  maybe(record.reason, isText) &&
  maybe(record.cause, isText) &&
  maybe(record.tool, isText) &&
  maybe(record.subagent, isText) &&
  maybe(record.thought, isText) &&
  maybe(record.commands, isTexts) &&
  maybe(record.paths, isTexts) &&
  maybe(record.files, isTexts) &&
  maybe(record.othersFiles, isTexts) &&
  maybe(record.checks, isChecks) &&
  maybe(record.repairs, isNumber) &&
  maybe(record.contextChars, isNumber) &&
  maybe(record.session, isSession) &&
  maybe(record.nap, isNap) &&
  maybe(record.omitted, isCounts);

/** Gives a record only if readers can rely on its types. */
export function parseAuditLine(line: string): AuditRecord | undefined {
  try {
    const record: unknown = JSON.parse(line);
    return isRecord(record) ? record : undefined;
  } catch {
    // A hook may die mid-write just after another has looked at the file's end; that one's record is then joined on.
    const start = line.lastIndexOf('{"v":');
    return start > 0 ? parseAuditLine(line.slice(start)) : undefined;
  }
}
