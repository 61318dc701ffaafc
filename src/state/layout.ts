/**
 * Everything that turngate keeps in its state folder. store.ts opens these stores and prune.ts walks them, so adding
 * one takes only an entry here. To re-shape a store, raise its version; unless it is a cache, add a migration too.
 */
import type { ConfigFile } from '../config/schema.ts';
import { codeCacheFolderName } from '../platform/folders.ts';
import {
  array,
  boolean,
  isObject,
  number,
  object,
  oneOf,
  optional,
  pair,
  record,
  type Shape,
  type Shaped,
  string,
  strings,
} from './shape.ts';

export const minute = 60_000;
export const hour = 60 * minute;
export const day = 24 * hour;
const megabyte = 1024 * 1024;

/** Ages are milliseconds since the last change. */
export type Retention =
  /** As long as its scope lasts: for ever, or until its project or conversation is removed. */
  | { kind: 'scope' }
  /** The newest entries that fit. */
  | { kind: 'newest'; age: number; count?: number; bytes?: number }
  /** A git directory. It is removed whole when old, and cut back to the trees still in use when it nears its size. */
  | { kind: 'whole'; age: number; bytes: number }
  /** An entry's name starts with a process id, and it stays while that process runs. */
  | { kind: 'process'; age: number }
  /** Lock files. A fresh one shows that a hook is at work in the project. */
  | { kind: 'locks'; age: number };

export interface Store {
  /** The folder that `path` starts from: the state folder, one project's, or one conversation's in a project. */
  scope: 'user' | 'project' | 'conversation';
  /** A `*` stands for an entry's key. */
  path: string;
  keep: Retention;
  /** Losing it costs only time or a repeated message. A cache that cannot be read is deleted; nothing else is. */
  cache: boolean;
}

/** A store of JSON files, each `{ "v": version, "data": value }`. */
export interface JsonStore<Value> extends Store {
  version: number;
  /** A function, so that only the validators of the stores in use are built. */
  shape: () => Shape<Value>;
  /** By the version that each starts from; each gives the data of the next version. */
  migrations?: Record<number, (data: unknown) => unknown>;
  /** The value depends on turngate's own code, so every build has entries of its own. */
  perBuild?: boolean;
  /** What a trusted hook stored must never reach an untrusted one, even in the same conversation. */
  perTrust?: boolean;
  /** An answer depends on it, so it goes to the temporary folder when the state folder is full or read-only. */
  durable?: boolean;
}

export type StoredValue<Name extends keyof typeof stores> = (typeof stores)[Name] extends { shape: () => infer Test }
  ? Shaped<Test>
  : never;

const withScope = { kind: 'scope' } as const;
const inConversation = { scope: 'conversation', keep: withScope, cache: true } as const;
/** For once.ts: digests of what has been said. */
const saidOnce = { version: 1, shape: () => strings };

/** A config is validated before it is stored, and one that was valid stays valid in every later release. */
const configFile = (value: unknown): value is ConfigFile => isObject(value);
const snapshot = () =>
  object({ tree: string, installed: string, time: number, commit: optional(string), reflog: optional(number) });
const finding = () =>
  object({
    tool: string,
    severity: oneOf('error', 'warning'),
    message: string,
    file: optional(string),
    line: optional(number),
    column: optional(number),
    rule: optional(string),
    detail: optional(string),
    source: optional(string),
  });
const result = () =>
  object({
    exitCode: number,
    timedOut: boolean,
    ms: number,
    time: number,
    tree: optional(string),
    output: string,
    omittedLines: number,
    findings: array(finding()),
    unexplained: strings,
    stoppedEarly: boolean,
    incomplete: boolean,
    log: optional(string),
    confirmed: optional(string),
    offline: optional(boolean),
    keptFrom: optional(string),
    needsNetwork: optional(boolean),
    skippedOffline: optional(number),
    early: optional(object({ ignored: strings })),
    lacked: optional(array(object({ path: string, kind: oneOf('installed', 'types', 'other') }))),
  });

/** Version 1 had one start state for all checks, and no times. Without a time, no ignored file counts as unchanged. */
function turnWithCarriedChecks(data: unknown): unknown {
  const { start, base, ...rest } = isObject(data) ? data : { start: undefined, base: undefined };
  const timed = (old: unknown): unknown => (isObject(old) ? { ...old, time: 0 } : undefined);
  return { ...rest, start: timed(start), carried: base ? { '': timed(base) } : undefined };
}

export const stores = {
  // What the person decided or must be able to look up.
  trust: {
    scope: 'user',
    path: 'trust/*.json',
    keep: withScope,
    cache: false,
    version: 1,
    // `config` is the text itself: comparing needs no node:crypto, and `turngate trust` can show what has changed.
    shape: () => object({ root: string, config: string, time: string }),
  },
  nap: {
    scope: 'user',
    path: 'nap.json',
    keep: withScope,
    cache: false,
    version: 1,
    shape: () => object({ all: boolean, until: number }),
  },
  /** Calls that were denied because the host could not ask, by the id that `turngate allow` takes. */
  askedCalls: {
    scope: 'user',
    path: 'asked/*.json',
    keep: { kind: 'newest', age: day, count: 200 },
    cache: true,
    version: 1,
    shape: () => object({ digest: string, root: string, call: string, objection: string }),
  },
  /** The calls that the person has let through, by their digest. */
  allowedCalls: {
    scope: 'user',
    path: 'allowed/*.json',
    keep: { kind: 'newest', age: day },
    cache: true,
    version: 1,
    shape: () => object({ until: number, usedAt: optional(string), usedBy: strings }),
  },
  /** What `uninstall` needs to restore a host's settings file byte for byte. */
  installReceipts: {
    scope: 'user',
    path: 'installs/*.json',
    keep: withScope,
    cache: false,
    version: 1,
    shape: () =>
      object({
        hollow: optional(record(string)),
        blank: optional(string),
        addedVersionBeside: optional(number),
        keepFile: optional(boolean),
        keepFolder: optional(string),
      }),
  },
  /** Each line has a version of its own, and audit/rotate.ts bounds the size. */
  audit: { scope: 'user', path: 'audit*.jsonl', keep: withScope, cache: false },

  // The hook's own.
  debugLog: { scope: 'user', path: 'debug.log*', keep: { kind: 'newest', age: 14 * day }, cache: true },
  claims: { scope: 'user', path: 'claims/*', keep: { kind: 'newest', age: hour }, cache: true },
  codeCache: {
    scope: 'user',
    path: `${codeCacheFolderName}/*`,
    keep: { kind: 'newest', age: 30 * day, count: 100, bytes: 64 * megabyte },
    cache: true,
  },
  parsedConfigs: {
    scope: 'user',
    path: 'configs/*.json',
    keep: { kind: 'newest', age: 30 * day, count: 200 },
    cache: true,
    perBuild: true,
    version: 1,
    shape: () => object({ sources: string, personal: configFile, project: configFile }),
  },
  /** One empty file for each host, whose time is when a hook last ran. */
  userHookRuns: { scope: 'user', path: 'fired/*', keep: withScope, cache: true },
  projectHookRuns: { scope: 'project', path: 'fired/*', keep: withScope, cache: true },
  distrustNotes: { scope: 'project', path: 'distrust-notice.json', keep: withScope, cache: true, ...saidOnce },
  /** The notes of a stop that hold for the project, whatever the conversation. */
  projectNotes: { scope: 'project', path: 'notes.json', keep: withScope, cache: true, ...saidOnce },
  /** Notes that the host could not show at a stop, waiting for the next prompt. */
  waitingNotes: { ...inConversation, path: 'relay*.json', version: 1, shape: () => object({ waiting: strings }) },
  /** The host's key for the person's last prompt. */
  turnKey: { ...inConversation, path: 'prompt-key*.json', version: 1, shape: () => object({ key: string }) },
  relayedNotes: { ...inConversation, path: 'notes-relayed*.json', ...saidOnce },

  // The pruner's own, and the folders of the other two scopes.
  lastPruned: { scope: 'user', path: 'last-pruned', keep: withScope, cache: true },
  trash: { scope: 'user', path: 'trash', keep: withScope, cache: true },
  projects: { scope: 'user', path: 'projects/*', keep: { kind: 'newest', age: 60 * day, count: 100 }, cache: true },
  conversations: {
    scope: 'project',
    path: 'conversations/*',
    keep: { kind: 'newest', age: 30 * day, count: 500 },
    cache: true,
  },

  // Jobs.
  contextSent: {
    ...inConversation,
    path: 'context*.json',
    version: 1,
    shape: () => object({ at: optional(string), pack: optional(string) }),
  },
  firstPrompt: { ...inConversation, path: 'prompt*.json', version: 1, shape: () => object({ begun: boolean }) },
  replyMatches: {
    ...inConversation,
    path: 'reply*.json',
    version: 1,
    shape: () => object({ key: optional(string), matches: optional(record(oneOf('met', 'missed', 'slow'))) }),
  },
  reminders: { ...inConversation, path: 'reminded*.json', ...saidOnce },
  editCommandFaults: { ...inConversation, path: 'edit-troubles*.json', ...saidOnce },
  /** For each quick check and file, the ids of the problems that the agent has seen and not yet fixed. */
  editProblems: { ...inConversation, path: 'findings*.json', version: 1, shape: () => record(strings) },
  formattedFiles: {
    scope: 'project',
    path: 'formatted.json',
    keep: withScope,
    cache: true,
    version: 1,
    shape: () => array(pair(string, object({ digest: string, retry: optional(boolean), faults: optional(strings) }))),
  },
  subagentSlots: {
    ...inConversation,
    path: 'subagents*.json',
    version: 1,
    shape: () =>
      object({
        list: array(
          object({
            type: string,
            since: number,
            call: optional(string),
            agent: optional(string),
            calling: optional(boolean),
            stage: oneOf('asked', 'running', 'stopped'),
          }),
        ),
        reportsStarts: optional(boolean),
      }),
  },

  // Turns, checks and snapshots.
  turn: {
    ...inConversation,
    path: 'turn*.json',
    perTrust: true,
    version: 2,
    migrations: { 1: turnWithCarriedChecks },
    shape: () =>
      object({
        open: boolean,
        start: optional(snapshot()),
        carried: optional(record(snapshot())),
        end: optional(string),
        prompted: optional(string),
        standIn: optional(boolean),
        waiting: optional(boolean),
        readOnly: optional(boolean),
        accepting: optional(boolean),
        commits: optional(strings),
        unjudged: optional(boolean),
        unchecked: optional(strings),
        retry: optional(boolean),
        pinned: optional(object({ personal: configFile, project: configFile })),
      }),
  },
  /** By a task's label. */
  knownFailures: {
    ...inConversation,
    path: 'known-failures*.json',
    perTrust: true,
    version: 1,
    shape: () => record(array(object({ kind: oneOf('old', 'left', 'sent'), result: result() }))),
  },
  /** By a task's label. `time` is ISO 8601. */
  accepted: {
    scope: 'project',
    path: 'accepted.json',
    keep: withScope,
    cache: false,
    version: 1,
    shape: () => record(object({ check: string, time: string, result: result() })),
  },
  /** For each conversation, one line for the start and one for the end of each call that could write. */
  callLogs: { scope: 'user', path: 'calls/*.jsonl', keep: { kind: 'newest', age: 7 * day, count: 500 }, cache: true },
  /** The files that those calls named, as each found and left them. */
  callFiles: {
    scope: 'user',
    path: 'call-files/*',
    keep: { kind: 'newest', age: day, count: 5000, bytes: 64 * megabyte },
    cache: true,
  },
  heldCommits: { ...inConversation, path: 'held-commits*.json', ...saidOnce },
  /** The working tree at the last commit or push that was denied for a failure. */
  deniedTree: { ...inConversation, path: 'denied-tree*.json', version: 1, shape: () => string },
  namedWeakenings: { ...inConversation, path: 'weakenings*.json', ...saidOnce },
  lastReply: {
    ...inConversation,
    path: 'asks*.json',
    version: 1,
    shape: () => object({ asks: boolean, time: number }),
  },
  stopNotes: { ...inConversation, path: 'stop-notes*.json', perTrust: true, ...saidOnce },
  loop: {
    ...inConversation,
    path: 'loop*.json',
    perTrust: true,
    durable: true,
    version: 1,
    shape: () =>
      object({
        repairs: number,
        pending: optional(object({ firstLine: string, length: number })),
        tree: optional(string),
        failures: optional(boolean),
        digest: optional(string),
        sameCount: optional(number),
        hostCount: optional(number),
      }),
  },
  results: {
    scope: 'project',
    path: 'results/*.json',
    keep: { kind: 'newest', age: 14 * day, count: 2000, bytes: 64 * megabyte },
    cache: true,
    perBuild: true,
    version: 1,
    shape: result,
  },
  /** What a task's runs in the working tree have shown, beyond their results. Times are epoch milliseconds. */
  taskHistory: {
    scope: 'project',
    path: 'task-history/*.json',
    keep: { kind: 'newest', age: 14 * day, count: 2000 },
    cache: true,
    version: 1,
    shape: () =>
      object({
        green: optional(object({ tree: string, time: number, conditions: string })),
        redSince: optional(number),
        timedOutSince: optional(number),
        // The key of the last run, and a digest of the ignored files that it left.
        outputs: optional(object({ key: string, stamp: string })),
        // A digest of the names of the inputs that were written during the last run.
        rewrites: optional(string),
        // How long the last run took, or ran before it was ended.
        ms: optional(number),
        // How runs in the kept copy compare with those in the working tree, and the key of the last that failed there.
        copy: optional(object({ conditions: string, verdict: oneOf('passed', 'differs') })),
        failedInCopy: optional(string),
        // Digests of the scripts that were not run because the guard objects to them.
        refused: optional(array(string)),
      }),
  },
  logs: {
    scope: 'project',
    path: 'logs/*.log',
    keep: { kind: 'newest', age: 14 * day, count: 2000, bytes: 256 * megabyte },
    cache: true,
  },
  /** The start and the end of the last builds in the working tree. */
  buildTimes: {
    scope: 'project',
    path: 'build-times.json',
    keep: withScope,
    cache: true,
    version: 1,
    shape: () => array(pair(number, number)),
  },
  /** What the hooks last asked of the early runs. Times are epoch milliseconds. */
  earlyRequest: {
    scope: 'project',
    path: 'early-request.json',
    keep: withScope,
    cache: true,
    version: 1,
    shape: () => object({ conversation: string, time: number, startAt: optional(number), yields: optional(boolean) }),
  },
  /** `outcome` is JSON that only the same build reads, and `digest` stands for all that it depends on. */
  earlyOutcome: {
    scope: 'project',
    path: 'early-outcome/last*.json',
    keep: { kind: 'newest', age: day },
    cache: true,
    perBuild: true,
    version: 1,
    shape: () => object({ digest: string, outcome: string, time: number, ignored: strings }),
  },
  earlyWeakenings: {
    scope: 'project',
    path: 'early-weakenings/last*.json',
    keep: { kind: 'newest', age: day },
    cache: true,
    perBuild: true,
    version: 1,
    shape: () =>
      object({ digest: string, found: array(object({ id: string, path: string, text: string, inRepair: boolean })) }),
  },
  /** The early run that is under way. It counts only while its lock is held. */
  earlyRun: {
    scope: 'project',
    path: 'early-run.json',
    keep: withScope,
    cache: true,
    version: 1,
    shape: () => object({ checks: strings, since: number }),
  },
  keptCopies: { scope: 'user', path: 'copies/*', keep: { kind: 'newest', age: 3 * day, count: 3 }, cache: true },
  locks: { scope: 'project', path: 'locks/*', keep: { kind: 'locks', age: day }, cache: true },
  // No check runs for days, so by then the process id is another's.
  scratchCopies: { scope: 'project', path: 'scratch/*', keep: { kind: 'process', age: 2 * day }, cache: true },
  snapshots: {
    scope: 'project',
    path: 'snapshots/*',
    keep: { kind: 'whole', age: 21 * day, bytes: 500 * megabyte },
    cache: true,
  },

  // The journal, for `diff` and `undo`.
  /** journal/entries.ts has the format. */
  journal: {
    scope: 'project',
    path: 'journal/*.entry',
    keep: { kind: 'newest', age: 14 * day, count: 1000, bytes: 250 * megabyte },
    cache: false,
  },
  /** Where the conversation's latest turn began; once it is over, where the next would begin without a prompt. */
  journalTurn: {
    ...inConversation,
    path: 'journal*.json',
    version: 1,
    shape: () =>
      object({
        open: boolean,
        id: string,
        conversation: string,
        time: number,
        tree: string,
        permissions: optional(array(pair(string, number))),
        head: optional(string),
        standIn: optional(boolean),
        checkpointed: optional(boolean),
        recorded: optional(boolean),
        subagentsLookLikeChats: optional(boolean),
        /** The note on an interrupted turn, which waits for the next stop. */
        untold: optional(string),
      }),
  },
  /** The id of an undo that has begun and not ended. */
  undoUnderWay: {
    scope: 'project',
    path: 'undoing.json',
    keep: withScope,
    cache: true,
    version: 1,
    shape: () => string,
  },
} as const satisfies Record<string, Store | JsonStore<unknown>>;
