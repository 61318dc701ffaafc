/** The check engine's entry: runs a project's checks on the working tree, and reports on each. */
import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import { isNegated } from '../config/globs.ts';
import { isManifest } from '../ecosystems/index.ts';
import { loadScriptReader, readIfThere, workingTreeSource } from '../ecosystems/scripts.ts';
import { findToolchain, type Toolchain } from '../ecosystems/toolchain.ts';
import { readWorkspace, type Workspace } from '../ecosystems/workspace.ts';
import { shortHash } from '../platform/hash.ts';
import { withLock } from '../platform/lock.ts';
import { GitError } from '../snapshots/git.ts';
import { checksLock } from '../state/early-runs.ts';
import type { CheckRequest, CheckRun } from './check-run.ts';
import { withDatabasesKept } from './local-databases.ts';
import { withIsolatedDrift } from './plan.ts';
import type { CheckOutcome, Warning } from './report.ts';
import { runInOrder } from './schedule.ts';
import { takeSnapshot } from './snapshot.ts';

/** The share of its time that a run may spend waiting for another one in the same project. */
const waitShare = 0.8;

function findToolchainIn(folder: string, { root, config, environment, trace }: CheckRequest): Toolchain {
  const toolchain = findToolchain(root, environment, config.node, folder);
  trace(`PATH before: ${environment.variables.PATH}`);
  trace(`PATH after: ${toolchain.env.PATH}`);
  trace(`Node ${toolchain.node.version} at ${toolchain.node.program}: ${toolchain.node.why}`);
  return toolchain;
}

/** Only a check that runs in the affected packages needs the links that no manifest declares. */
async function workspaceFor({ root, config, trees, now, base, carried = {} }: CheckRequest): Promise<Workspace> {
  const workspace = await readWorkspace(
    root,
    config.checks.flatMap(({ cwd }) => cwd ?? []),
  );
  if (!trees || !now || !config.checks.some(({ scope }) => scope === 'affected')) return workspace;
  const earlierManifests = (base ? [base, ...Object.values(carried)] : []).flatMap(({ tree }) =>
    trees
      .changes(tree, now.tree)
      .filter(({ kind, path }) => kind === 'changed' && isManifest(path))
      .map(({ path }) => ({ path, text: trees.read(tree, path) })),
  );
  const paths = [...trees.list(now.tree).keys()].filter((path) => !/^\.(?:\.|turngate)\//.test(path));
  return workspace.withLinksIn({ paths, earlierManifests, read: (path) => readIfThere(root, path) });
}

/** An early run has one more, so that a build in the copy need not queue behind the quick checks. */
function slotsFor({ early }: CheckRequest): CheckRun['slot'] {
  const count = availableParallelism() + (early ? 1 : 0);
  const [cores, queue] = [pLimit(count), pLimit(count)];
  return (work, urgent) => (urgent ? cores(work) : queue(() => cores(work)));
}

async function runAlone(request: CheckRequest): Promise<CheckOutcome> {
  const { root, config, environment, trees, deadline } = request;
  const askedAt = Date.now();
  // One run at a time in a project: the second finds the first's results, and two builds never share an output
  // folder. A check that itself calls `turngate check` must not wait for its own caller.
  const nestingMark = `TURNGATE_CHECKING_${shortHash(root)}`;
  const toolchains = new Map<string, Toolchain>();
  const toolchainIn = (folder: string): Toolchain => {
    const toolchain = toolchains.get(folder) ?? findToolchainIn(folder, request);
    toolchain.env[nestingMark] = '1';
    toolchains.set(folder, toolchain);
    return toolchain;
  };
  const patienceMs = Math.min(deadline - Date.now(), config.stop.timeout * 1000) * waitShare;
  const until = environment.variables[nestingMark] ? 0 : Date.now() + patienceMs;

  const work = async (waited: boolean): Promise<CheckOutcome> => {
    const warnings = new Map<string, Warning>();
    const warn = (warning: Warning): void => void warnings.set(JSON.stringify(warning), warning);
    const workspace = await workspaceFor(request);
    const present = { ...request, now: waited ? takeSnapshot(trees, request) : request.now };
    const leavesOut = config.checks.some(({ inputs }) => inputs?.some(isNegated));
    const run: CheckRun = {
      ...present,
      config: withIsolatedDrift(config),
      toolchainIn,
      workspace,
      scripts: await loadScriptReader(workingTreeSource(root, workspace)),
      askedAt,
      warn,
      slot: slotsFor(request),
    };
    if (leavesOut) run.config = await (await import('./stale-inputs.ts')).withSoundInputs(run);
    run.config = await withDatabasesKept(run);
    const { reports, after } = await runInOrder(run);
    const given = new Set(reports.map(({ problem }) => problem?.kind === 'environment' && problem.advice));
    for (const { problem: advice } of toolchains.values())
      if (advice && !given.has(advice)) run.warn({ kind: 'environment', advice });
    return { reports, warnings: [...warnings.values()], after };
  };
  // An early run gives way task by task: see under-way.ts.
  return request.early ? work(false) : withLock(checksLock(root), until, work);
}

export async function runChecks(request: CheckRequest): Promise<CheckOutcome> {
  try {
    return await runAlone(request);
  } catch (error) {
    if (!(error instanceof GitError) || request.early) throw error;
    // Snapshots only save work. When one cannot be read, everything runs and everything is reported.
    request.trace(error.message);
    return runAlone({ ...request, trees: undefined, now: undefined, base: undefined });
  }
}
