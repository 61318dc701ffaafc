/**
 * A result's key does not see generated files that git ignores. At a stop they are as the agent left them, but an early
 * run may have come before a generator did. So its result holds only while no such file changes.
 */
import { lstatSync } from 'node:fs';
import { join, posix } from 'node:path';
import { isInstallFolder, isLeftover } from '../ecosystems/copying.ts';
import { entriesIn } from '../ecosystems/folder-listing.ts';
import { foldersOf } from '../platform/paths.ts';
import { stores } from '../state/layout.ts';
import { openStore } from '../state/store.ts';
import type { CheckRequest } from './check-run.ts';
import type { Result } from './report.ts';

type Place = Pick<CheckRequest, 'root' | 'environment'>;

const maxEntries = 50_000;
const maxBuilds = 50;
/** A file's time is taken from a coarser clock. */
const slackMs = 20;

/** Installed packages are part of the key, and no result depends on caches and logs. */
export const mayBeRead = (path: string, { environment }: Place): boolean =>
  !isInstallFolder(path) && !isLeftover(path, false) && !environment.belongsToHost(posix.basename(path));

/** The outermost ignored files and folders that a check could read. */
export function ignoredEntries(request: CheckRequest): string[] {
  const { root, trees, now } = request;
  const sources = (now && trees?.list(now.tree)) ?? new Map<string, string>();
  const folders = foldersOf([...sources.keys()].filter((path) => !path.startsWith('../'))).add('.');
  return [...folders]
    .flatMap((folder) => entriesIn(join(root, folder)).map(({ name }) => posix.join(folder, name)))
    .filter(
      (path) => !sources.has(path) && !folders.has(path) && !/(?:^|\/)\.git$/.test(path) && mayBeRead(path, request),
    );
}

/** What a check's own build writes follows from its inputs, and so is no change. */
export function noteBuild({ time, ms }: Result, place: Place): void {
  const memory = openStore(stores.buildTimes, place);
  memory.write([...(memory.read() ?? []), [time - ms - slackMs, time] as [number, number]].slice(-maxBuilds));
}

/** When anything in these entries last changed. Infinite if one of them is gone. */
export function lastChangeIn(entries: readonly string[], place: Place): number {
  const builds = openStore(stores.buildTimes, place).read() ?? [];
  const waiting = [...entries];
  let last = 0;
  for (const [index, path] of waiting.entries()) {
    const stats = lstatSync(join(place.root, path), { throwIfNoEntry: false });
    if (!stats && index < entries.length) return Infinity;
    const names = stats?.isDirectory() ? entriesIn(join(place.root, path)).map(({ name }) => name) : [];
    // An ignored checkout, such as a worktree, is a project of its own.
    if (!stats || names.includes('.git')) continue;
    const inner = names.map((name) => posix.join(path, name)).filter((each) => mayBeRead(each, place));
    if (waiting.length < maxEntries) waiting.push(...inner);
    // A folder's time shows a deletion, unless a cache in it may have moved that time.
    const isOwn = builds.some(([start, end]) => start <= stats.ctimeMs && stats.ctimeMs <= end + 1);
    if (!isOwn && inner.length === names.length) last = Math.max(last, stats.ctimeMs);
  }
  return last;
}

/** Tells whether a stored result is an early one that the ignored files have outdated. It looks at them once. */
export function outdatedByIgnoredFiles(request: CheckRequest): (result: Result) => boolean {
  let seen: { entries: Set<string>; last: number } | undefined;
  return ({ early, time, ms }) => {
    if (!early) return false;
    const entries = seen?.entries ?? new Set(ignoredEntries(request));
    seen ??= { entries, last: lastChangeIn([...entries], request) };
    return seen.last > time - ms || early.ignored.some((path) => !entries.has(path));
  };
}
