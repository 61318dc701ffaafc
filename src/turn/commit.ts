/** Holds the agent's `git commit` or `git push` until the checks find nothing new in what it would record. */
import { join } from 'node:path';
import { answerMs } from '../checks/check-run.ts';
import { isForAgent, isUnchecked } from '../checks/report.ts';
import { runChecks } from '../checks/run-checks.ts';
import { type Snapshot, snapshotOfCommit, takeSnapshot, treesOf } from '../checks/snapshot.ts';
import { checksAtCommit } from '../config/config.ts';
import type { Effect, EffectOf } from '../effects/effect.ts';
import { isLiteral } from '../effects/value.ts';
import { isInside } from '../platform/paths.ts';
import { findRepository } from '../platform/repository.ts';
import { listed } from '../platform/wording.ts';
import { ask, type Decision, deny } from '../protocol/decision.ts';
import type { JobContext, JobResult } from '../protocol/job.ts';
import { writeCommitObjection } from '../render/follow-up.ts';
import type { Trees } from '../snapshots/trees.ts';
import { stores } from '../state/layout.ts';
import { sayOnce } from '../state/once.ts';
import { isUnderstood } from './authors/record.ts';
import { digestOf, factOf } from './conclude.ts';
import { knownFailures } from './known.ts';
import { turnMemory } from './memory.ts';

type Recording = EffectOf<'git-record'>;

/** A commit is compared with HEAD, and a push with the newest commit that a remote has. Nothing if there is none. */
function startOf({ action }: Recording, trees: Trees, now: Snapshot, seen?: Snapshot): Snapshot | undefined {
  try {
    const unpushed = action === 'push' ? trees.ask('rev-list', '--boundary', 'HEAD', '--not', '--remotes') : '';
    const commit = unpushed === '' ? trees.ask('rev-parse', '--verify', 'HEAD') : /^-(\w+)/m.exec(unpushed)?.[1];
    const start = commit === undefined ? undefined : snapshotOfCommit(trees, commit, now);
    // More is known about a state that was seen as a working tree.
    return seen?.tree === start?.tree ? seen : start;
  } catch {
    return undefined;
  }
}

/** The git commands that bring other content into the working tree. */
const bringsContent = ['am', 'apply', 'cherry-pick', 'merge', 'pull', 'rebase', 'revert', 'stash'];

/** How these effects may change the project's files, in words that follow "it". A known checker changes none. */
async function changeBy(effects: Effect[], { root, config, environment }: JobContext): Promise<string | undefined> {
  const changesFile = (effect: Effect): boolean =>
    (effect.kind === 'write' || effect.kind === 'delete') &&
    isInside(root, effect.path) &&
    !isInside(join(root, '.git'), effect.path);
  if (effects.some(changesFile)) return 'changes files';
  const programs = effects
    .filter((effect) => effect.kind === 'run')
    .filter((run) => (run.program === 'git' ? bringsContent.includes(run.args[0] ?? '') : !isUnderstood(run)));
  if (programs.length === 0) return undefined;
  const { checkerIn, readSite } = await import('../ecosystems/tuning/site.ts');
  const site = await readSite(root, environment.variables, config.checks);
  const other = programs.find(({ program, args }) =>
    site.reader.expand([program, ...args].join(' '), '.').commands.some((command) => !checkerIn(command, site)),
  );
  return other && `runs ${other.program}, which may change files,`;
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

  const commit = effects.findLastIndex((effect) => effect.kind === 'git-record' && effect.action === 'commit');
  const change = await changeBy(effects.slice(0, Math.max(commit, 0)), context);
  if (change)
    return held(
      deny(
        `turngate denied this call: it ${change} and then commits, so the checks could not see what is committed. Commit in a call of its own.`,
      ),
    );

  const trees = treesOf(root, deadline);
  const now = takeSnapshot(trees, context);
  const turn = turnMemory(context.conversation, context).read();
  const { reports } = await runChecks({
    root,
    config,
    environment,
    trees,
    now,
    base: trees && now && startOf(last, trees, now, turn?.start),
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
  if (digest === undefined) {
    const unchecked = listed(reports.filter(isUnchecked).map(({ label }) => `"${label}"`));
    const note = `turngate: this ${last.action} is not fully checked by ${unchecked}. \`turngate check\` shows why.`;
    return unchecked ? { facts, note, urgent: true } : { facts };
  }
  // The failure may be meant, or someone else's. If the agent insists, the person decides.
  const insists = (await sayOnce(stores.heldCommits, context, [digest])).fresh.length === 0;
  const message = writeCommitObjection(reports, last.action, insists, context);
  return held(insists ? ask(message) : deny(message), facts);
}
