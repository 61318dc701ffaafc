/**
 * Some failed runs have not judged the code: the tool met another run's lock, could not fetch its dependencies offline,
 * or skipped what follows a failed test.
 */
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { cleanOutput } from '../diagnostics/clean.ts';
import { collect } from '../ecosystems/registry.ts';
import { onlyAnalyses } from '../ecosystems/scripts.ts';
import type { Place } from '../exec/offline.ts';
import { baseOf, type CheckRun } from './check-run.ts';
import { historyOf } from './history.ts';
import type { LogFile } from './log-file.ts';
import { type Task, textsOf } from './plan.ts';
import type { Result } from './report.ts';

export interface RawRun extends Pick<Result, 'exitCode' | 'timedOut' | 'startError' | 'needsNetwork'> {
  text: string;
  /** Whether `text` lacks some of the output. */
  cut: boolean;
  log: LogFile;
  /** For an offline check: this is the failure of a download or a build before its tests, or a run for which offline was not possible. */
  hadNetwork?: boolean;
}

/** Runs the command with these further variables. */
type Attempt = (variables: NodeJS.ProcessEnv) => Promise<RawRun>;

const tempLocks = () => collect(({ tools }) => tools?.tempLocks);
const linesOf = ({ expansion }: Task): string[] => expansion.commands.map(({ words }) => words.join(' '));
const hasFailed = ({ exitCode, timedOut }: RawRun): boolean => exitCode !== 0 && !timedOut;

/** The program that gave up because another run of it held its lock. */
export const lockedOut = (output: string): string | undefined =>
  tempLocks().find(({ refusal }) => refusal.test(output))?.program;

function newTempFolder(): string | undefined {
  try {
    return mkdtempSync(join(tmpdir(), 'turngate-'));
  } catch {
    return undefined;
  }
}

function remove(folder: string): void {
  try {
    rmSync(folder, { recursive: true, force: true });
  } catch {
    // The system clears it in time.
  }
}

async function withOwnTempFolder(attempt: Attempt): Promise<RawRun> {
  const folder = newTempFolder();
  if (!folder) return attempt({});
  return attempt({ TMPDIR: folder, TMP: folder, TEMP: folder }).finally(() => remove(folder));
}

/** Tests may mind a longer path, as those with sockets do. So a check that runs code moves only after a clash. */
async function pastLocks(task: Task, attempt: Attempt): Promise<RawRun> {
  const locks = tempLocks().some(({ program }) => task.expansion.commands.some(({ words }) => words[0] === program));
  if (locks && onlyAnalyses(task.expansion)) return withOwnTempFolder(attempt);
  const first = await attempt({});
  if (!hasFailed(first) || !lockedOut(cleanOutput(first.text))) return first;
  first.log.discard();
  return withOwnTempFolder(attempt);
}

/**
 * For a task that runs offline. `download` runs a command with the network. That is the task's own only if
 * the task may do without being offline, and cannot get to its tests there.
 */
export function withDownloads(
  task: Task,
  attempt: Attempt,
  download: (command: string, folder: string) => Promise<RawRun>,
): Attempt {
  return async (variables) => {
    const first = await attempt(variables);
    const output = hasFailed(first) ? first.text : '';
    const tools = collect(({ tools }) => tools?.downloads).filter(({ lacking }) => lacking.test(output));
    const fetches = task.expansion.commands.flatMap((command) =>
      tools
        .flatMap(({ fetch }) => fetch(command, task.command) ?? [])
        .map((text) => ({ text, folder: command.folder })),
    );
    if (fetches.length === 0) return first;
    first.log.discard();
    for (const { text, folder } of new Map(fetches.map((each) => [`${each.folder} ${each.text}`, each])).values()) {
      const fetched = await download(text, folder);
      // Its failure is the one that the command would have had with a network.
      if (fetched.exitCode !== 0 || fetched.timedOut) return { ...fetched, hadNetwork: true };
      fetched.log.discard();
    }
    const second = await attempt(variables);
    const isStillLacking = ({ lacking, mayAlwaysLack }: (typeof tools)[number]): boolean =>
      mayAlwaysLack === true && lacking.test(second.text);
    if (!hasFailed(second) || !tools.some(isStillLacking)) return second;
    if (task.check.offline === true) return { ...second, needsNetwork: true };
    second.log.discard();
    return { ...(await download(task.command, task.folder)), hadNetwork: true };
  };
}

/** The ways to run something for an offline task. */
interface Ways {
  /** The task, all of it offline. */
  offline: Attempt;
  /** The task with the network. */
  online: Attempt;
  download(command: string, folder: string): Promise<RawRun>;
}

/**
 * For a task that runs offline in the tree at `top`. If it is nothing but a build tool that forks its tests, the tool keeps
 * the network. In any doubt that its tests would lose it, all of the task runs offline.
 */
export async function withForkedTests(task: Task, top: string, place: Place, ways: Ways): Promise<Attempt> {
  const { commands } = task.expansion;
  const isAll = (command: RegExp): boolean => commands.length > 0 && linesOf(task).every((line) => command.test(line));
  const known = collect(({ tools }) => tools?.forkingTests).find(({ command }) => isAll(command));
  const tool = (await known?.load())?.forkedTests;
  if (!tool || !commands.every((each) => !each.mayRunElsewhere && tool.forksAll(each, join(top, each.folder))))
    return ways.offline;
  const code = textsOf(task).join('\n');

  return async (variables) => {
    const env = { ...place.env, ...variables };
    for (const folder of new Set([task.folder, ...commands.map((each) => each.folder)])) {
      const installer = tool.installer(join(top, folder), code);
      const installed = installer && (await ways.download(installer, folder));
      if (installed && (installed.exitCode !== 0 || installed.timedOut)) return { ...installed, hadNetwork: true };
      if (installed) installed.log.discard();
    }
    // The answers also show that these variables get to the tool. Where none does, this was the task's run.
    const asked = await ways.offline({ ...variables, ...tool.asking(env) });
    const runtimes = tool.runtimesIn(asked.text);
    const [runtime] = runtimes;
    if (!runtime) return asked;
    asked.log.discard();
    const isClear = runtimes.length === commands.length && runtimes.every((each) => each === runtime);
    // A variable for options cannot hold a path with a space.
    const folder = isClear && !/\s/.test(tmpdir()) ? newTempFolder() : undefined;
    if (!folder) return ways.offline(variables);
    try {
      const launcher = await (await import('../exec/offline.ts')).offlineLauncher(place);
      const mark = join(folder, 'started');
      const raw = await ways.online({ ...variables, ...tool.confining(env, { runtime, folder, launcher, mark }) });
      return { ...raw, hadNetwork: !existsSync(mark) || tool.failedToFetch.test(cleanOutput(raw.text)) };
    } finally {
      remove(folder);
    }
  };
}

/** Where the start of the turn was green, every failure is new, and none can hide behind an old one. */
function startedGreen(task: Task, run: CheckRun): boolean {
  const green = historyOf(task, run).read()?.green;
  return green !== undefined && green.tree === baseOf(run, task.check.name)?.tree;
}

/** `env` is what the command gets anyway. */
export async function fullestRun(task: Task, env: NodeJS.ProcessEnv, run: CheckRun, attempt: Attempt): Promise<RawRun> {
  const first = await pastLocks(task, attempt);
  // With a further step, the failure may be what keeps that step from doing harm.
  const [line = '', ...others] = linesOf(task);
  const way = collect(({ tools }) => tools?.pastFailedTests).find(({ command }) => command.test(line));
  if (!way || others.length > 0 || !hasFailed(first)) return first;
  const output = cleanOutput(first.text);
  if (!way.failed.test(output) || !way.skipped(output) || startedGreen(task, run)) return first;

  // The second run may exit with 0, so the verdict stays that of the first.
  const second = await attempt(way.variables(env));
  // A cancelled run must leave no result, which would be reused with its skipped tests.
  const isFuller = second.timedOut ? run.signal?.aborted : way.failed.test(cleanOutput(second.text));
  (isFuller ? first : second).log.discard();
  return isFuller ? { ...second, exitCode: first.exitCode } : first;
}
