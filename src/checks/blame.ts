/** Decides whether a failure is the machine's, and what the person should then do. What the agent's change broke is the agent's. */
import { posix, relative, resolve } from 'node:path';
import { adviceOn, faultsIn } from '../ecosystems/faults.ts';
import { mayNamePrograms } from '../ecosystems/index.ts';
import type { Advice } from '../platform/wording.ts';
import { pathsOf } from '../snapshots/trees.ts';
import type { CheckRun } from './check-run.ts';
import type { Task } from './plan.ts';
import type { Result } from './report.ts';

/** Whether the change added or took away this name: as a file, or as a word in a script or manifest. */
function changeTouches(name: string, folder: string, { trees, base, now, root }: CheckRun): boolean {
  if (!trees || !now) return false;
  try {
    // Without a start tree, what is not committed is the best guess at the agent's work.
    const from = base?.tree ?? trees.ask('rev-parse', '--verify', 'HEAD^{tree}');
    const paths = pathsOf(trees.changes(from, now.tree));
    const file = relative(root, resolve(root, folder, name)).replaceAll('\\', '/');
    if (name.includes('/') && paths.some((path) => path === file || path.endsWith(`/${posix.normalize(name)}`)))
      return true;
    const word = new RegExp(`(?<![\\w-])${name.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')}(?![\\w-])`, 'gi');
    const count = (lines: string[]): number => lines.join('\n').match(word)?.length ?? 0;
    return [...trees.hunks(from, now.tree)].some(
      ([path, hunks]) =>
        mayNamePrograms(path) &&
        count(hunks.flatMap(({ added }) => added)) !== count(hunks.flatMap(({ removed }) => removed)),
    );
  } catch {
    return false;
  }
}

/** What the person should do, if the failure is the environment's. */
export async function environmentAdvice({ folder }: Task, result: Result, run: CheckRun): Promise<Advice | undefined> {
  const { root, toolchain, workspace } = run;
  if (result.startError)
    return { problem: `Its shell cannot be started: ${result.startError}.`, fix: 'Check that its folder exists.' };
  const faults = faultsIn(result);
  for (const fault of faults) {
    if (fault.kind !== 'runtime' && changeTouches(fault.name, folder, run)) continue;
    const advice = await adviceOn(fault, { root, folder, toolchain, workspace: () => workspace });
    if (advice) return advice;
  }
  // Findings are real on any Node. A failure without any may well be the wrong Node's.
  return faults.length + result.findings.length === 0 ? toolchain.problem : undefined;
}
