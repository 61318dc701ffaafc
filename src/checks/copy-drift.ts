/** An isolated `drift` check: the files that its command changes in a copy become findings, which can be old like any other. */
import { createHash } from 'node:crypto';
import { lstatSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { globMatcher } from '../config/globs.ts';
import { variablesInCopy } from '../ecosystems/index.ts';
import { isInside } from '../platform/paths.ts';
import { records } from '../snapshots/git.ts';
import { readingGit } from '../snapshots/private-store.ts';
import type { Trees } from '../snapshots/trees.ts';
import type { Task } from './plan.ts';
import { listFromTop, type ProjectCopy } from './project-copy.ts';
import { driftTool, type Finding, type Result } from './report.ts';

/** By copy: the last of the runs that are measured in it. They go one by one, so that each change has one author. */
const lastRuns = new WeakMap<ProjectCopy, Promise<unknown>>();

/** When each file that git does not ignore was last written, by its path from the repository's top. */
function writeTimes(copy: ProjectCopy, trees: Trees, tree: string): Map<string, bigint> {
  // Without an index, since the command may have changed the copy's.
  const seen = records(readingGit(trees.store, copy.top)(['ls-files', '--others', '--exclude-standard', '-z']), 'utf8');
  const caches = Object.values(variablesInCopy(copy.root)).filter((value) => value?.startsWith(copy.root)) as string[];
  const others = seen.filter((path) => !caches.some((cache) => isInside(cache, join(copy.top, path))));
  const times = new Map<string, bigint>();
  for (const path of new Set([...listFromTop(trees, tree).keys(), ...others])) {
    try {
      const stats = lstatSync(join(copy.top, path), { bigint: true });
      if (!stats.isDirectory()) times.set(path, stats.ctimeNs);
    } catch {
      // It is gone, or its folder is.
    }
  }
  return times;
}

/** Whether a file in the copy is as the snapshot has it. A generator may have written the copy's path for the tree's. */
function isAsIn(tree: string, path: string, copy: ProjectCopy, trees: Trees): boolean {
  const [mode, , blob = ''] = trees.list(tree).get(trees.fromTop(path))?.split(' ') ?? [];
  const file = join(copy.top, path);
  const stats = lstatSync(file);
  if (!stats.isFile() && !stats.isSymbolicLink()) return false;
  const isExecutable = process.platform === 'win32' ? mode === '100755' : (stats.mode & 0o100) !== 0;
  if (mode !== (stats.isSymbolicLink() ? '120000' : isExecutable ? '100755' : '100644')) return false;

  const bytes = stats.isSymbolicLink() ? readlinkSync(file, 'buffer') : readFileSync(file);
  const idOf = (content: Buffer): string =>
    createHash(blob.length > 40 ? 'sha256' : 'sha1')
      .update(`blob ${content.length}\0`)
      .update(content)
      .digest('hex');
  if (idOf(bytes) === blob) return true;
  if (bytes.includes(copy.top) && idOf(Buffer.from(copy.withOwnPaths(bytes.toString()))) === blob) return true;
  // Of a very large file, the snapshot has only a stand-in.
  const original = join(copy.source, path);
  const hasSameSize = lstatSync(original, { throwIfNoEntry: false })?.size === bytes.length;
  return hasSameSize && !trees.holdsContent(tree, trees.fromTop(path)) && readFileSync(original).equals(bytes);
}

/** Runs `work` in a copy of the snapshot `tree`. If the task is such a check, a run that changed files has failed. */
export function withDrift(
  { check }: Task,
  { copy, trees, tree }: { copy: ProjectCopy; trees: Trees; tree: string },
  work: () => Promise<Result>,
): Promise<Result> {
  if (!check.drift || !check.isolated) return work();
  const counts = check.outputs ? globMatcher(check.outputs) : () => true;
  const measure = async (): Promise<Result> => {
    const before = writeTimes(copy, trees, tree);
    const result = await work();
    // A command that fails may have left anything behind.
    if (result.exitCode !== 0 || result.timedOut) return result;
    const after = writeTimes(copy, trees, tree);
    const findings = [...new Set([...before.keys(), ...after.keys()])]
      .filter((path) => before.get(path) !== after.get(path) && counts(trees.fromTop(path)))
      .sort()
      .flatMap((path): Finding[] => {
        const file = trees.fromTop(path);
        const would = (how: string): Finding[] => [
          { tool: driftTool, severity: 'error', file, message: `would be ${how}` },
        ];
        if (!trees.list(tree).has(file)) return after.has(path) ? would('added') : [];
        if (!after.has(path)) return would('deleted');
        return isAsIn(tree, path, copy, trees) ? [] : would('changed');
      });
    if (findings.length === 0) return result;
    const output = findings.map(({ file, message }) => `${file} ${message}`).join('\n');
    return { ...result, exitCode: 1, output, findings, unexplained: [], stoppedEarly: false, incomplete: false };
  };
  const run = (lastRuns.get(copy) ?? Promise.resolve()).then(measure, measure);
  lastRuns.set(copy, run);
  return run;
}
