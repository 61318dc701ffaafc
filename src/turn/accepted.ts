/** The failures that the person has said are meant. They hold for the project, in every conversation, until they are gone. */
import { remainder } from '../checks/compare.ts';
import { type KnownFailure, passed, type Report, type Result } from '../checks/report.ts';
import type { Trees } from '../snapshots/trees.ts';
import { type StoredValue, stores } from '../state/layout.ts';
import { openStore } from '../state/store.ts';

/** By a task's label. */
export type Acceptances = StoredValue<'accepted'>;

export const acceptancesOf = (root: string): Acceptances => openStore(stores.accepted, { root }).read() ?? {};

export const asKnownFailures = (root: string): [string, KnownFailure][] =>
  Object.entries(acceptancesOf(root)).map(([label, { result }]) => [label, { kind: 'accepted', result }]);

/** A check that only looks for a file has no result of its own. */
export const failureOf = ({ result }: Report): Result => result ?? { ...passed, exitCode: 1 };

/** Reports whether it could be stored. */
export function accept(root: string, reports: Report[]): Promise<boolean> {
  const memory = openStore(stores.accepted, { root });
  const time = new Date().toISOString();
  const added = reports.map((report) => [report.label, { check: report.name, time, result: failureOf(report) }]);
  return memory.locked(() => memory.write({ ...memory.read(), ...Object.fromEntries(added) }));
}

/** Whether a run has looked at everything that a failure was about. */
export const covers = ({ files }: Report, { findings }: Result): boolean =>
  !files || findings.every(({ file }) => file === undefined || files.includes(file));

/** The part of an accepted failure that a later run still shows, if any. */
function stillThere(accepted: Result, report: Report, trees?: Trees): Result | undefined {
  const { result, status, blindSpot } = report;
  if (status === 'passed') return covers(report, accepted) ? undefined : accepted;
  // A run that stopped early, or could not run, does not show that anything is gone.
  const sawAll =
    result && ['failed', 'old'].includes(status) && !blindSpot && !result.stoppedEarly && !result.incomplete;
  if (!sawAll || result.findings.length === 0 || accepted.findings.length === 0 || !covers(report, accepted))
    return accepted;
  try {
    const [from, to] = [accepted.tree, result.tree];
    const diff = trees && from && to ? { changes: trees.changes(from, to), hunks: trees.hunks(from, to) } : undefined;
    const fresh = new Set(remainder(result, accepted, diff ?? { changes: [], hunks: new Map() }, true).findings);
    const findings = result.findings.filter((finding) => !fresh.has(finding));
    return findings.length > 0 ? { ...accepted, findings, tree: result.tree } : undefined;
  } catch {
    return accepted;
  }
}

/** Ends each acceptance whose failure is gone, so that it cannot excuse the failure's return. */
export async function reviewAcceptances(root: string, reports: Report[], trees?: Trees): Promise<void> {
  const memory = openStore(stores.accepted, { root });
  if (Object.keys(memory.read() ?? {}).length === 0) return;
  await memory.locked(() => {
    const kept = Object.entries(memory.read() ?? {}).flatMap(([label, acceptance]) => {
      const report = reports.find((each) => each.label === label);
      const result = report ? stillThere(acceptance.result, report, trees) : acceptance.result;
      return result ? [[label, { ...acceptance, result }] as const] : [];
    });
    memory.write(Object.fromEntries(kept));
  });
}
