/** Runs the checks for a command that a person has typed. */
import type { CheckOutcome } from '../../checks/report.ts';
import { runChecks } from '../../checks/run-checks.ts';
import { type Snapshot, takeSnapshot, treesOf } from '../../checks/snapshot.ts';
import { trace } from '../../hook/trace.ts';
import { environmentOf } from '../../hosts/facts.ts';
import { suggest } from '../../platform/suggest.ts';
import type { Trees } from '../../snapshots/trees.ts';
import { reviewAcceptances } from '../../turn/accepted.ts';
import { UsageError } from '../command.ts';
import type { CurrentProject } from '../current-project.ts';
import { mergeBase } from './merge-base.ts';
import { showProgress } from './progress.ts';

export interface RunOptions {
  /** The checks to run; all without any. */
  names: string[];
  since?: string;
  /** Ignores stored results. */
  fresh?: boolean;
  /** Prints each result as it comes. */
  live: boolean;
  acceptAll?: boolean;
}

export async function runForPerson(
  { root, config, project }: CurrentProject,
  { names, since, fresh, live, acceptAll }: RunOptions,
): Promise<CheckOutcome & { trees?: Trees; base?: Snapshot; now?: Snapshot }> {
  const known = config.checks.map(({ name }) => name);
  if (known.length === 0)
    throw new UsageError(
      project.file
        ? `${project.file} has no "checks".`
        : `There is no turngate.jsonc in ${root}. Run \`turngate init\` to write one.`,
    );
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new UsageError(`"${unknown}" is not a check. ${suggest(unknown, known)}`);

  const trees = treesOf(root, Number.POSITIVE_INFINITY);
  const environment = environmentOf(process.env);
  const now = takeSnapshot(trees, { root, environment, trace });
  const base = since === undefined ? undefined : mergeBase(since, trees, now);
  const progress = live ? showProgress() : undefined;
  const outcome = await runChecks({
    root,
    config,
    environment,
    trees,
    now,
    base,
    only: names.length > 0 ? names : undefined,
    acceptAll,
    useStored: !fresh,
    onRequest: true,
    holdHeavy: false,
    deadline: Number.POSITIVE_INFINITY,
    trace,
    onStart: progress?.start,
    onReport: progress?.report,
  }).finally(progress?.stop);
  await reviewAcceptances(root, outcome.reports, trees);
  return { ...outcome, trees, base, now };
}
