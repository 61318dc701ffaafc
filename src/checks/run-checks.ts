/** Runs the project's checks in their order: drift checks first, and heavy ones last when they have to wait. */

import { availableParallelism } from 'node:os';
import type { Check } from '../config/config.ts';
import { type WorkspacePackage, workspacePackages } from '../ecosystems/node/workspaces.ts';
import { describeAdvice, findToolchain } from '../ecosystems/toolchain.ts';
import { shortHash } from '../platform/hash.ts';
import { withLock } from '../platform/lock.ts';
import { GitError } from '../snapshots/git.ts';
import { stores } from '../state/layout.ts';
import { pathOf } from '../state/store.ts';
import { Baseline } from './baseline/index.ts';
import { withPredecessors } from './plan.ts';
import { isForAgent, type Report, skippedReport, type Verification } from './report.ts';
import { type Ledger, runDriftCheck, runPhase } from './run-phase.ts';
import type { Request, Session } from './session.ts';
import { makeSlots } from './slots.ts';
import { takeSnapshot } from './snapshot.ts';

const reportsIn = async (ledger: Ledger): Promise<Report[]> => (await Promise.all(ledger.values())).flat();

async function runGroup(checks: Check[], ledger: Ledger, session: Session, baseline?: Baseline): Promise<void> {
  const waiting = (list: Check[]): Check[] => list.filter(({ name }) => !ledger.has(name));
  for (const drift of checks.filter((check) => check.drift)) {
    await runPhase(waiting(withPredecessors([drift], session.config.checks).slice(0, -1)), ledger, session, baseline);
    await runDriftCheck(drift, ledger, session, baseline);
  }
  await runPhase(waiting(checks), ledger, session, baseline);
}

async function runAll(session: Session, baseline?: Baseline): Promise<Report[]> {
  const { config, only, holdHeavy } = session;
  const checks = withPredecessors(
    config.checks.filter(({ name }) => !only || only.includes(name)),
    config.checks,
  );
  const held = checks.filter((check) => holdHeavy && withPredecessors([check], checks).some(({ heavy }) => heavy));
  const ledger: Ledger = new Map();
  await runGroup(
    checks.filter((check) => !held.includes(check)),
    ledger,
    session,
    baseline,
  );
  if (!(await reportsIn(ledger)).some(isForAgent)) await runGroup(held, ledger, session, baseline);
  const skipped = held
    .filter(({ name }) => !ledger.has(name))
    .map((check) => skippedReport(check, 'it is heavy, and waits until the other checks pass'));
  const reports = [...(await reportsIn(ledger)), ...skipped];
  return config.checks.flatMap(({ name }) => reports.filter((report) => report.name === name));
}

async function runLocked(request: Request): Promise<Verification> {
  const { root, config, trees, base, deadline, trace } = request;
  const toolchain = findToolchain(root, request.environment, config.node);
  trace(`PATH before: ${process.env.PATH}`);
  trace(`PATH after: ${toolchain.env.PATH}`);
  trace(`Node ${toolchain.node.version} at ${toolchain.node.program}: ${toolchain.node.why}`);

  const warnings = new Set<string>();
  let packages: WorkspacePackage[] | undefined;
  const session: Session = {
    ...request,
    toolchain,
    packages: () => (packages ??= workspacePackages(root)),
    warn: (text) => warnings.add(text),
    slot: makeSlots(availableParallelism()),
  };
  const baseline = trees && base && new Baseline(session, trees, base);

  // One run at a time in a project: the second finds the first's results, and two builds never share an output
  // folder. A check that itself calls `turngate check` must not wait for its own caller.
  const mark = `TURNGATE_CHECKING_${shortHash(root)}`;
  toolchain.env[mark] = '1';
  const asked = Date.now();
  const until = process.env[mark] ? 0 : asked + Math.min(deadline - asked, config.stop.timeout * 1000) * 0.8;
  try {
    const reports = await withLock(pathOf(stores.locks, { root }, 'checks'), until, (waited) => {
      if (waited && trees) session.now = takeSnapshot(root, trees, trace);
      return runAll(session, baseline);
    });
    const problem = toolchain.problem && describeAdvice(toolchain.problem);
    if (problem && !reports.some(({ message }) => message === problem)) warnings.add(problem);
    return { reports, warnings: [...warnings], after: session.now };
  } finally {
    baseline?.dispose();
  }
}

export async function runChecks(request: Request): Promise<Verification> {
  try {
    return await runLocked(request);
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    // Snapshots only save work. When one cannot be read, everything runs and everything is reported.
    request.trace(error.message);
    return runLocked({ ...request, trees: undefined, now: undefined, base: undefined });
  }
}
