/** Whose change is it? Others' changes join the start tree, so that only the agent's own are held against it. */
import { lstatSync, readFileSync, type Stats } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Snapshot } from '../../checks/snapshot.ts';
import { decodeText } from '../../platform/text.ts';
import type { JobContext } from '../../protocol/job.ts';
import type { TreeEditor } from '../../snapshots/compose.ts';
import { pathsOf, type Trees } from '../../snapshots/trees.ts';
import { stores } from '../../state/layout.ts';
import { openStore, pathOf } from '../../state/store.ts';
import { type Call, callsIn, otherLogs, readLog, reportsEveryCall } from './calls.ts';
import { type Arrival, readHistory, type Squash } from './from-git.ts';
import { authorOfFile, authorOfWrite, type FileTimes, names, type Witnesses } from './judge-author.ts';
import type { FileVersion, LogLine, StashedFile } from './record.ts';

/** The files that differ from the start of the turn, by author. Paths are relative to the root. */
export interface Authorship {
  /** Only the agent wrote them. */
  own: string[];
  /** The agent did not write them. */
  othersFiles: string[];
  /** Both did, in different lines. */
  split: string[];
  /** It is not known who wrote what in them. */
  shared: string[];
  /** The start of the turn, with all that is not the agent's. */
  base: Snapshot;
  /**
   * The checks must run even if all changes are others'. The agent has had git bring some, or has run a program that may
   * have written a file before someone else did, which no time can show.
   */
  needsChecks: boolean;
  /** The commits that were made in the turn. */
  commits: string[];
}

export interface TurnStates {
  trees: Trees;
  start: Snapshot;
  now: Snapshot;
  /** The commits that the conversation made in earlier turns. */
  commits: readonly string[];
  /** The agent could not write at any time in the turn. */
  readOnly: boolean;
}

type TreeAroundGit = Extract<LogLine, { tree: string }>;

interface Testimony extends Witnesses {
  /** This conversation's calls in earlier turns too. */
  allOwn: Call[];
  stashed: StashedFile[];
  squashes: Squash[];
  aroundGit: TreeAroundGit[];
}

/** The conversation whose calls are weighed. A `JobContext` is one. */
export interface Asker extends Pick<JobContext, 'root' | 'conversation' | 'reportsCalls'> {
  abilities: { subagentsLookLikeChats?: boolean };
}

export function witnessesOf(since: number, { root, conversation, abilities, reportsCalls }: Asker): Testimony {
  if (conversation === undefined)
    return {
      own: [],
      theirs: [],
      complete: false,
      seesStarts: false,
      allOwn: [],
      stashed: [],
      squashes: [],
      aroundGit: [],
    };
  const recent = (calls: Call[]): Call[] => calls.filter(({ end }) => end >= since);
  const log = readLog(conversation);
  const allOwn = callsIn(log);
  const own = recent(allOwn);
  const theirs: Call[] = [];
  const delegated = log.find(({ kind }) => kind === 'subagent-start');
  for (const other of otherLogs(conversation, since)) {
    const calls = recent(callsIn(other)).map((call) => ({ ...call, opaque: call.opaque && call.root === root }));
    // Some hosts give a subagent a conversation of its own, which on most never gets a prompt. It may be this one's.
    const prompt = other.find(({ kind }) => kind === 'prompt');
    const mayBeOwn = delegated && (!prompt || (abilities.subagentsLookLikeChats && prompt.time >= delegated.time));
    (mayBeOwn ? own : theirs).push(...calls);
  }
  const complete = reportsEveryCall(log, reportsCalls?.() === true);
  const squashes = log.flatMap((line) => (line.kind === 'squash' && line.time >= since ? line : []));
  const stashed = log.flatMap((line) => (line.kind === 'stash' ? line.files : []));
  return {
    own,
    theirs,
    complete,
    seesStarts: complete || log.some(({ kind }) => kind === 'start'),
    allOwn,
    stashed,
    squashes,
    aroundGit: log.flatMap((line) => ('tree' in line && line.root === root && line.time >= since ? line : [])),
  };
}

function statOf(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export function timesOf(path: string, since: number): FileTimes {
  const stats = statOf(path);
  if (stats?.isDirectory() === false && stats.ctimeMs > since)
    return {
      path,
      changedAt: stats.ctimeMs,
      isExact: true,
      bornAt: stats.birthtimeMs > since ? stats.birthtimeMs : undefined,
    };
  for (let folder = dirname(path); ; folder = dirname(folder)) {
    const changedAt = statOf(folder)?.ctimeMs ?? 0;
    if (changedAt > since || dirname(folder) === folder)
      return { path, changedAt: Math.max(changedAt, since), isExact: false };
  }
}

/** The text of a file as a call found or left it. A missing file is empty, and one without a copy is unknown. */
function textOf({ changedAt, copy }: FileVersion): string | undefined {
  try {
    return copy ? readFileSync(pathOf(stores.callFiles, {}, copy), 'latin1') : changedAt === undefined ? '' : undefined;
  } catch {
    return undefined;
  }
}

class Attribution {
  readonly files: Pick<Authorship, 'own' | 'othersFiles' | 'split' | 'shared'> = {
    own: [],
    othersFiles: [],
    split: [],
    shared: [],
  };
  private readonly root: string;
  private readonly states: TurnStates;
  private readonly witnesses: Testimony;
  private editing?: TreeEditor;

  constructor(root: string, states: TurnStates, witnesses: Testimony) {
    this.root = root;
    this.states = states;
    this.witnesses = witnesses;
  }

  /** Most turns have one author, and need no code for merging. */
  private async editor(): Promise<TreeEditor> {
    const { trees, start } = this.states;
    this.editing ??= new (await import('../../snapshots/compose.ts')).TreeEditor(trees, start.tree);
    return this.editing;
  }

  tree(): string {
    return this.editing?.write() ?? this.states.start.tree;
  }

  async giveToOthers(path: string): Promise<void> {
    (await this.editor()).take(path, this.states.now.tree);
    this.files.othersFiles.push(path);
  }

  /** Gives the paths that git alone does not account for. */
  async takeArrivals(arrivals: Arrival[], changed: string[]): Promise<string[]> {
    if (arrivals.length === 0) return changed;
    const { trees } = this.states;
    const broughtBy = new Map(
      arrivals.flatMap(({ from, to }) => pathsOf(trees.changes(from, to)).map((path) => [path, to])),
    );
    const asked = trees.ask(
      '-c',
      'diff.relative=false',
      'diff',
      '--name-only',
      '--no-renames',
      '--no-ext-diff',
      '-z',
      'HEAD',
    );
    const dirty = new Set(asked.split('\0').map((path) => trees.fromTop(path)));
    const [head, now] = [trees.list(trees.ask('rev-parse', 'HEAD')), trees.list(this.states.now.tree)];
    // By git's own word, since a checkout may convert line ends or run a filter.
    const isAsBrought = (path: string): boolean => {
      const commit = broughtBy.get(path);
      const entry = commit && trees.list(commit).get(path);
      return (
        commit !== undefined &&
        (entry === now.get(path) || (entry !== undefined && entry === head.get(path) && !dirty.has(path)))
      );
    };
    const editor = await this.editor();
    // The agent's work may come back in someone else's commit, as when its branch is squashed upstream.
    const lastWritten = new Map(
      this.witnesses.allOwn.flatMap(({ after = [] }) => after).map((each) => [each.path, each]),
    );
    const isAsWritten = (path: string): boolean => {
      const written = lastWritten.get(join(this.root, path));
      return written?.copy !== undefined && textOf(written) === editor.textIn(this.states.now.tree, path);
    };
    const rest = new Set<string>();
    for (const path of changed)
      if (!isAsBrought(path)) rest.add(path);
      else if (isAsWritten(path)) this.files.own.push(path);
      else await this.giveToOthers(path);

    const merges = arrivals.filter(({ isReset }) => !isReset);
    const conflicts = new Set(merges.flatMap(({ from, to }) => editor.mergeTrees(from, to, (path) => rest.has(path))));
    this.files.shared.push(...conflicts);
    return [...rest].filter((path) => !conflicts.has(path));
  }

  async attribute(path: string): Promise<void> {
    const { witnesses, states } = this;
    const file = join(this.root, path);
    const stashed = witnesses.stashed.find(
      (each) => each.path === file && each.entry && each.entry === states.trees.list(states.now.tree).get(path),
    );
    const times = stashed ? { ...stashed, isExact: true } : timesOf(file, states.start.time);
    // Work from before the turn may have come back from a stash.
    const own = times.changedAt < states.start.time ? witnesses.allOwn : witnesses.own;
    const author = authorOfFile(times, { ...witnesses, own });
    if (author === 'unknown' && !times.isExact && this.wasMovedByGit(path)) return void this.files.own.push(path);
    if (author === 'others') return this.giveToOthers(path);
    if (author === 'unknown') return void this.files.shared.push(path);
    const authors = times.isExact ? await this.split(path, times) : 'one';
    const isOwn = authors === 'one' && author === 'agent';
    this.files[isOwn ? 'own' : authors === 'two' ? 'split' : 'shared'].push(path);
  }

  /** Whether the file first came or went in one of the agent's git commands, while no other chat could have done it. */
  private wasMovedByGit(path: string): boolean {
    const { trees, start } = this.states;
    const { aroundGit, theirs, stashed } = this.witnesses;
    const file = join(this.root, path);
    // The command may have applied someone else's stash.
    if (stashed.some((each) => each.path === file && !each.entry)) return false;
    const differs = ({ tree }: TreeAroundGit): boolean =>
      trees.list(tree).has(path) !== trees.list(start.tree).has(path);
    try {
      const after = aroundGit.find(differs);
      const before = aroundGit.findLast(
        ({ kind, id, time }) => kind === 'before-git' && id === after?.id && time < after.time,
      );
      if (after?.kind !== 'after-git' || !before) return false;
      const mayWrite = (call: Call): boolean => call.opaque || names(call, file);
      return !theirs.some((call) => mayWrite(call) && call.start <= after.time && call.end >= before.time);
    } catch {
      // A snapshot has been pruned.
      return false;
    }
  }

  /** Whatever changed between two of the agent's calls on a file, and not by another of its calls, is someone else's. */
  private async split(path: string, { path: file, changedAt }: FileTimes): Promise<'one' | 'two' | 'unknown'> {
    const { start, now } = this.states;
    const calls = this.witnesses.own.filter((call) => names(call, file) && call.start >= start.time);
    const versionIn = (files: FileVersion[] = []): FileVersion | undefined => files.find((each) => each.path === file);
    // A write that a call found already made cannot be that call's own.
    const isOthers = (time = 0, index: number): boolean => {
      const own = this.witnesses.own.filter((call) => calls.indexOf(call) < index);
      return time > start.time && authorOfWrite(file, time, { ...this.witnesses, own }) !== 'agent';
    };
    const found = [...calls.map(({ before }) => versionIn(before)?.changedAt), changedAt];
    const gaps = calls.length === 0 ? [] : [...found.keys()].filter((index) => isOthers(found[index], index));
    if (gaps.length === 0) return 'one';

    const editor = await this.editor();
    const textAt = (version: FileVersion | undefined): string | undefined => version && textOf(version);
    let changed = false;
    for (const index of gaps) {
      const own = this.witnesses.own.filter((call) => calls.indexOf(call) < index);
      const from = index === 0 ? editor.textIn(start.tree, path) : textAt(versionIn(calls[index - 1]?.after));
      const to = index === calls.length ? editor.textIn(now.tree, path) : textAt(versionIn(calls[index]?.before));
      if (from !== undefined && from === to) continue;
      const isSure = authorOfWrite(file, found[index] ?? 0, { ...this.witnesses, own }) === 'others';
      if (!isSure || from === undefined || to === undefined || !editor.mergeTexts(path, from, to)) return 'unknown';
      changed = true;
    }
    return changed ? 'two' : 'one';
  }
}

export async function findAuthors(states: TurnStates, context: JobContext): Promise<Authorship> {
  const { trees, start, now, commits, readOnly } = states;
  const changed = [...new Set(pathsOf(trees.changes(start.tree, now.tree)))];
  const witnesses = witnessesOf(start.time, context);
  const attribution = new Attribution(context.root, states, witnesses);
  const { arrivals, made } = readHistory(trees, start, commits, {
    calls: witnesses.allOwn,
    squashes: witnesses.squashes,
  });
  if (readOnly && witnesses.own.length === 0) for (const path of changed) await attribution.giveToOthers(path);
  else for (const path of await attribution.takeArrivals(arrivals, changed)) await attribution.attribute(path);

  const { files } = attribution;
  const tree = attribution.tree();
  const firstProgramAt = witnesses.own.reduce(
    (first, call) => (call.opaque ? Math.min(first, call.start) : first),
    Infinity,
  );
  const mayHideWrite = (path: string): boolean =>
    firstProgramAt < timesOf(join(context.root, path), start.time).changedAt;
  // An agent that has changed nothing and run nothing has not installed or generated anything either.
  const wasIdle = tree === now.tree && witnesses.own.length === 0 && (witnesses.complete || readOnly);
  return {
    ...files,
    base: wasIdle ? now : { ...start, tree },
    needsChecks: files.othersFiles.some((path) => !wasIdle && (arrivals.length > 0 || mayHideWrite(path))),
    commits: made,
  };
}

/** A file as someone else last left it in this turn, before a call of the agent's. `path` is absolute. */
export function othersVersionOf(path: string, context: JobContext): string | undefined {
  const since = openStore(stores.turn, context).read()?.start?.time ?? Date.now();
  const witnesses = witnessesOf(since, context);
  const versions = witnesses.own.flatMap(({ before }, index) => {
    const version = before.find((each) => each.path === path);
    const earlier = { ...witnesses, own: witnesses.own.slice(0, index) };
    const isOthers =
      version?.changedAt && version.changedAt > since && authorOfWrite(path, version.changedAt, earlier) === 'others';
    return isOthers ? (textOf(version) ?? []) : [];
  });
  const bytes = versions.at(-1);
  return bytes === undefined ? undefined : decodeText(Buffer.from(bytes, 'latin1'));
}
