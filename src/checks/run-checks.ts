/** The check engine's entry: runs a project's checks on the working tree, and reports on each. */
import { availableParallelism } from 'node:os';
import { join, resolve } from 'node:path';
import pLimit from 'p-limit';
import { loadScriptReader, workingTreeSource } from '../ecosystems/scripts.ts';
import { findToolchain, type Toolchain } from '../ecosystems/toolchain.ts';
import { readWorkspace } from '../ecosystems/workspace.ts';
import { shortHash } from '../platform/hash.ts';
import { withLock } from '../platform/lock.ts';
import { GitError } from '../snapshots/git.ts';
import { stores } from '../state/layout.ts';
import { pathOf } from '../state/store.ts';
import type { CheckRequest, CheckRun } from './check-run.ts';
import type { CheckOutcome, Warning } from './report.ts';
import { runInOrder } from './schedule.ts';
import { takeSnapshot } from './snapshot.ts';

/** The share of its time that a run may spend waiting for another one in the same project. */
const waitShare = 0.8;

function findToolchainIn(folder: string, { root, config, environment, trace }: CheckRequest): Toolchain {
  const node = config.node && folder !== '.' && !config.node.startsWith('~') ? resolve(root, config.node) : config.node;
  const toolchain = findToolchain(join(root, folder), environment, node);
  trace(`PATH before: ${environment.variables.PATH}`);
  trace(`PATH after: ${toolchain.env.PATH}`);
  trace(`Node ${toolchain.node.version} at ${toolchain.node.program}: ${toolchain.node.why}`);
  return toolchain;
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

  return withLock(pathOf(stores.locks, { root }, 'checks'), until, async (waited) => {
    const warnings = new Map<string, Warning>();
    const workspace = await readWorkspace(root);
    const run: CheckRun = {
      ...request,
      now: waited ? takeSnapshot(trees, request) : request.now,
      toolchainIn,
      workspace,
      scripts: await loadScriptReader(workingTreeSource(root, workspace)),
      askedAt,
      warn: (warning) => warnings.set(JSON.stringify(warning), warning),
      slot: pLimit(availableParallelism()),
    };
    const { reports, after } = await runInOrder(run);
    const given = new Set(reports.map(({ problem }) => problem?.kind === 'environment' && problem.advice));
    for (const { problem: advice } of toolchains.values())
      if (advice && !given.has(advice)) run.warn({ kind: 'environment', advice });
    return { reports, warnings: [...warnings.values()], after };
  });
}

export async function runChecks(request: CheckRequest): Promise<CheckOutcome> {
  try {
    return await runAlone(request);
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    // Snapshots only save work. When one cannot be read, everything runs and everything is reported.
    request.trace(error.message);
    return runAlone({ ...request, trees: undefined, now: undefined, base: undefined });
  }
}
