/**
 * Writes down what each tool call could have written, and when it ran. Every writing call loads this file, so it takes
 * no snapshot and starts no process: it appends one line, and copies the files that a file tool names.
 */
import { appendFileSync, copyFileSync, lstatSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Effect } from '../../effects/effect.ts';
import { isLiteral } from '../../effects/value.ts';
import { makePrivateFolder } from '../../platform/files.ts';
import { fileNameFor, shortHash } from '../../platform/hash.ts';
import { type EventOf, namedPaths, type ToolCall } from '../../protocol/event.ts';
import { stores } from '../../state/layout.ts';
import { pathOf } from '../../state/store.ts';

/** A file just before or after a call. */
export interface FileVersion {
  path: string;
  /** Its ctime; absent if there was no file. */
  changedAt?: number;
  /** The name of its copy in the state folder, where one was made. */
  copy?: string;
}

export interface StashedFile {
  path: string;
  /** Its mode and blob, as a tree lists them. Absent if the stash deletes it. */
  entry?: string;
  /** When it was really written. */
  changedAt: number;
}

/** One line of a conversation's log. Paths are absolute and real, and times are epoch milliseconds. */
export type LogLine = { time: number; root: string } & (
  | {
      kind: 'start';
      id: string;
      files: FileVersion[];
      /** It runs something that may write any file. */
      opaque?: boolean;
      /** Digests of the file names in its arguments. The command itself may hold a secret, and is not kept. */
      mentions?: string[];
      background?: 'listed' | 'detached';
      /** The guard put it to the person, who may have taken any time to answer. */
      asked?: boolean;
      /** The folders in which it commits. */
      commitsIn?: string[];
    }
  | { kind: 'end'; id: string; files?: FileVersion[]; failed?: boolean; background?: boolean }
  | { kind: 'subagent-start' | 'subagent-stop'; id: string }
  /** `reported`: the hook entries then reported the start and the end of every call. */
  | { kind: 'prompt'; reported: boolean }
  /** Uncommitted work, just before a call that may stash it or bring it back. */
  | { kind: 'stash'; files: StashedFile[] }
  /** The working tree around a call in which git may remove files that the command does not name. */
  | { kind: 'before-git' | 'after-git'; id: string; tree: string }
  | { kind: 'squash'; head: string; branch: string }
  /** The host says that no background shell is running. */
  | { kind: 'idle' }
  /** The turn has begun in this worktree too. */
  | { kind: 'worktree' }
);

/** Whose log a line goes to. A `JobContext` is one. */
export interface Recorder {
  root: string;
  conversation?: string;
}

export const logFile = (conversation: string): string => pathOf(stores.callLogs, {}, fileNameFor(conversation));

type Unstamped<Line> = Line extends unknown ? Omit<Line, 'time' | 'root'> & { time?: number } : never;

function inMadeFolder(file: string, write: () => void): boolean {
  try {
    try {
      write();
    } catch {
      makePrivateFolder(dirname(file));
      write();
    }
    return true;
  } catch {
    return false;
  }
}

/** Reports whether the line could be written. */
export function appendLine({ root, conversation }: Recorder, line: Unstamped<LogLine>): boolean {
  if (conversation === undefined) return false;
  const file = logFile(conversation);
  const text = `${JSON.stringify({ time: Date.now(), root, ...line })}\n`;
  return inMadeFolder(file, () => appendFileSync(file, text, { mode: 0o600 }));
}

function realPathOf(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(realPathOf(dirname(path)), basename(path));
  }
}

const maxCopiedBytes = 256 * 1024;
const maxCopiedFiles = 20;
let copies = 0;

/** The copies let two authors' edits of one file be told apart. Dot files may hold secrets, and are not copied. */
export function versionsOf(paths: readonly string[], root: string): FileVersion[] {
  return paths.map((path, index) => {
    try {
      const stats = lstatSync(path, { throwIfNoEntry: false });
      const isSource = stats?.isFile() && path.startsWith(root) && !basename(path).startsWith('.');
      if (!stats || !isSource || stats.size > maxCopiedBytes || index >= maxCopiedFiles)
        return { path, changedAt: stats?.ctimeMs };
      const copy = `${Date.now().toString(36)}-${process.pid}-${++copies}`;
      const file = pathOf(stores.callFiles, {}, copy);
      return {
        path,
        changedAt: stats.ctimeMs,
        copy: inMadeFolder(file, () => copyFileSync(path, file)) ? copy : undefined,
      };
    } catch {
      return { path };
    }
  });
}

/** Programs that write nothing, or nothing but what their effects name. */
const understood =
  ' : [ awk basename cat cd cmp cp cut date df diff dirname du echo env false fd file find grep head jq ln ls mkdir mv nl printf ps pwd readlink realpath rg rm rmdir sed sleep sort stat tail tee test touch tr tree true type uname uniq wc which whoami xargs ';
const gitReads = ' add blame branch commit diff fetch grep log ls-files push remote rev-parse show status tag ';
const detaches = /(?<![&>|])&(?![&>])|\b(?:nohup|setsid|disown|tmux|screen|pm2)\b/;

/** A commit runs the project's git hooks, which may rewrite files. */
export const isUnderstood = ({ program, args }: Extract<Effect, { kind: 'run' }>): boolean =>
  program === 'git' ? args[0] !== 'commit' && gitReads.includes(` ${args[0]} `) : understood.includes(` ${program} `);

export const mentionOf = (path: string): string => shortHash(basename(path)).slice(0, 8);

export const idOf = (tool: ToolCall): string =>
  tool.id ?? shortHash(tool.kind === 'shell' ? tool.command : `${tool.name} ${namedPaths(tool)}`);

const pathsOf = ({ tool, cwd }: EventOf<'before-tool' | 'after-tool'>, root: string): string[] =>
  namedPaths(tool).map((path) => realPathOf(resolve(root, cwd ?? '.', path)));

/** `effects` are the guard's, and absent if it could not analyse the whole call. Gives the files that the call names, or nothing if it cannot write. */
export function recordStart(
  event: EventOf<'before-tool'>,
  recorder: Recorder,
  effects?: readonly Effect[],
  asked = false,
): { paths: string[]; opaque?: boolean } | undefined {
  const { tool } = event;
  const id = idOf(tool);
  if (tool.kind === 'subagent') return { paths: [] };
  if (tool.kind !== 'shell') {
    const paths = pathsOf(event, recorder.root);
    appendLine(recorder, { kind: 'start', id, files: versionsOf(paths, recorder.root), opaque: paths.length === 0 });
    return { paths };
  }

  const targets = (effects ?? []).flatMap((effect) => {
    if (effect.kind === 'delete') return effect.movedTo ? [effect.path, effect.movedTo] : effect.path;
    return (effect.kind === 'write' || effect.kind === 'permissions') && !effect.path.startsWith('/dev/')
      ? effect.path
      : [];
  });
  const known = targets.filter(isLiteral).map((path) => resolve(recorder.root, path));
  const others = (effects ?? []).filter((effect) => effect.kind === 'run').filter((run) => !isUnderstood(run));
  const opaque =
    !effects || others.length > 0 || known.length < targets.length || effects.some(({ kind }) => kind === 'execute');
  if (!opaque && known.length === 0) return undefined;
  const names = others.flatMap(({ args }) => args.flatMap((arg) => arg.match(/[\w@+-][\w.@+-]*\.\w+/g) ?? []));
  appendLine(recorder, {
    kind: 'start',
    id,
    files: versionsOf([...new Set(known)].slice(0, 1000), recorder.root),
    opaque: opaque || known.length > 1000,
    mentions: [...new Set(names)].slice(0, 100).map(mentionOf),
    commitsIn: effects?.flatMap((effect) =>
      effect.kind === 'git-record' && effect.action === 'commit' ? effect.folder : [],
    ),
    asked: asked || undefined,
    background: tool.background ? 'listed' : detaches.test(tool.command) ? 'detached' : undefined,
  });
  return { paths: known, opaque };
}

export function recordEnd(event: EventOf<'after-tool'>, recorder: Recorder): void {
  const { tool, failed } = event;
  if (tool.kind === 'subagent') return;
  // A shell command that fails may have written all the same.
  const rest =
    tool.kind === 'shell'
      ? { background: tool.background }
      : { failed, files: versionsOf(pathsOf(event, recorder.root), recorder.root) };
  appendLine(recorder, { kind: 'end', id: idOf(tool), ...rest });
}

/** Records a step of turngate's own, such as formatting, as a call of the conversation. */
export async function recordOwnWrites<Value>(
  recorder: Recorder,
  files: string[],
  step: () => Promise<Value>,
): Promise<Value> {
  const id = `own-${process.pid}-${Date.now()}`;
  const paths = files.map((file) => join(recorder.root, file));
  appendLine(recorder, { kind: 'start', id, files: versionsOf(paths, recorder.root) });
  const value = await step();
  appendLine(recorder, { kind: 'end', id, files: versionsOf(paths, recorder.root) });
  return value;
}

/** Files that changed while the checks ran. A check may have written them, or the person, so the call gets no end. */
export function recordCheckWrites(recorder: Recorder, files: string[], started: number): void {
  const named = files.slice(0, 1000).map((file) => ({ path: join(recorder.root, file) }));
  appendLine(recorder, { kind: 'start', id: `checks-${process.pid}`, files: named, time: started });
}
