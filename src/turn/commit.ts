/** Holds the agent's `git commit` or `git push` until the checks find nothing new in what it would record. */
import { answerMs } from '../checks/check-run.ts';
import { isForAgent, isUnchecked } from '../checks/report.ts';
import { runChecks } from '../checks/run-checks.ts';
import { type Snapshot, snapshotOfCommit, takeSnapshot, treesOf } from '../checks/snapshot.ts';
import { checksAtCommit } from '../config/config.ts';
import type { Effect } from '../effects/effect.ts';
import { isLiteral } from '../effects/value.ts';
import { shortHash } from '../platform/hash.ts';
import { findRepository } from '../platform/repository.ts';
import { listed } from '../platform/wording.ts';
import { ask, type Decision, deny } from '../protocol/decision.ts';
import type { JobContext, JobResult } from '../protocol/job.ts';
import { writeCommitObjection } from '../render/follow-up.ts';
import { describeUnchecked } from '../render/notes.ts';
import { pathsOf, type Trees } from '../snapshots/trees.ts';
import { stores } from '../state/layout.ts';
import { sayOnce } from '../state/once.ts';
import { openStore } from '../state/store.ts';
import { changeWithin, leftBehind, otherBranch, type Recording } from './commit-content.ts';
import { digestOf, factOf } from './conclude.ts';
import { knownFailures } from './known.ts';
import { turnMemory } from './memory.ts';

/** A commit is compared with HEAD, and a push with the newest commit that a remote has. Nothing if there is none. */
function startOf(
  { action }: Recording,
  trees: Trees,
  now: Snapshot,
  seen?: Snapshot,
): { commit: string; seen: Snapshot } | undefined {
  try {
    const unpushed = action === 'push' ? trees.ask('rev-list', '--boundary', 'HEAD', '--not', '--remotes') : '';
    const commit = unpushed === '' ? trees.ask('rev-parse', '--verify', 'HEAD') : /^-(\w+)/m.exec(unpushed)?.[1];
    if (commit === undefined) return undefined;
    const start = snapshotOfCommit(trees, commit, now);
    // More is known about a state that was seen as a working tree.
    return { commit, seen: seen?.tree === start.tree ? seen : start };
  } catch {
    return undefined;
  }
}

/** The files that have changed since the conversation's last denial. */
function repairedFiles(trees: Trees, now: Snapshot, context: JobContext): string[] {
  const denied = openStore(stores.deniedTree, context).read();
  try {
    return denied ? pathsOf(trees.changes(denied, now.tree)) : [];
  } catch {
    // Its snapshot has been pruned.
    return [];
  }
}

export async function checkCommit(effects: readonly Effect[], context: JobContext): Promise<JobResult> {
  const { root, config, environment, deadline, trace } = context;
  const repository = findRepository(root);
  // A folder that cannot be known is most likely the project's.
  const isHere = (folder: string): boolean => !isLiteral(folder) || findRepository(folder)?.top === repository?.top;
  const last = effects.findLast((effect): effect is Recording => effect.kind === 'git-record' && isHere(effect.folder));
  if (!repository || !last) return {};
  const held = (decision: Decision, facts?: JobResult['facts']): JobResult => ({
    decision,
    facts: { ...facts, rules: ['commit-checks'], reason: { kind: 'commit-checks' } },
  });

  const inRepository = effects.filter((effect) => effect.kind !== 'git-change' || isHere(effect.folder));
  const change = await changeWithin(inRepository, last, context);
  if (change) return held(deny(`turngate denied this call: ${change}.`));

  const trees = treesOf(root, deadline);
  const branch = trees && otherBranch(last, trees);
  if (branch)
    return { note: `turngate: this push is not checked, because "${branch}" is not checked out.`, urgent: true };
  const now = takeSnapshot(trees, context);
  const turn = turnMemory(context.conversation, context).read();
  const base = trees && now && startOf(last, trees, now, turn?.start);
  const { reports } = await runChecks({
    root,
    config,
    environment,
    trees,
    now,
    base: base?.seen,
    known: knownFailures(context),
    acceptAll: turn?.accepting,
    only: checksAtCommit(config).map(({ name }) => name),
    useStored: true,
    holdHeavy: false,
    deadline: deadline - answerMs,
    trace,
  });
  const facts = { checks: reports.map(factOf) };
  const digest = digestOf(reports.filter(isForAgent), []);
  // The failure may be meant, or someone else's. If the agent insists, the person decides.
  const insistsOn = async (what: string): Promise<boolean> =>
    (await sayOnce(stores.heldCommits, context, [what])).fresh.length === 0;
  const denied = openStore(stores.deniedTree, context);
  if (digest !== undefined) {
    const insists = await insistsOn(digest);
    const message = writeCommitObjection(reports, last.action, insists, context);
    if (now) denied.write(now.tree);
    return held(insists ? ask(message) : deny(message), facts);
  }

  const left = trees && now && base ? leftBehind(effects, trees, base.commit, repairedFiles(trees, now, context)) : [];
  if (left.length > 0) {
    const cause = `the checks pass with changes to ${listed(left, 5)} that this ${last.action} leaves out.`;
    const advice = `${last.action === 'push' ? 'Commit' : 'Stage'} them first. If that is meant, repeat the call, and the person decides.`;
    const insists = await insistsOn(shortHash(`${now?.tree} ${last.action} ${left}`));
    return held(
      insists ? ask(`turngate asks about this call: ${cause}`) : deny(`turngate denied this call: ${cause} ${advice}`),
      facts,
    );
  }
  denied.remove();
  const gaps = reports.filter(isUnchecked).slice(0, 5).map(describeUnchecked);
  const note = [`turngate: this ${last.action} is not fully checked.`, ...gaps].join('\n');
  return gaps.length > 0 ? { facts, note, urgent: true } : { facts };
}
