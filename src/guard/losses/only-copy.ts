/** Whether a branch, a stash or a worktree that a call drops is the only place that has some work. */

import { isRebuilt } from '../../ecosystems/file-kinds.ts';
import type { Effect, EffectOf } from '../../effects/effect.ts';
import { childOf } from '../../effects/paths.ts';
import { everything, isKnown } from '../../effects/value.ts';
import { plural } from '../../platform/wording.ts';
import type { FileSystemView } from '../file-system.ts';
import type { Harm } from '../guard.ts';
import { RepositoryView } from './git.ts';
import { before, isMadeEarlier, stateAfter } from './working-tree.ts';
import { some } from './worth.ts';

type Removal = EffectOf<'git-remove'>;

const gitCommands = (effects: readonly Effect[]): string[] =>
  effects.flatMap((effect) => (effect.kind === 'run' && effect.program === 'git' ? effect.args.join(' ') : []));

const linesOf = (text = ''): string[] => text.split('\n').filter(Boolean);

/** After a squash or a rebase the commits are others, and the files that they changed are the same. */
function isContainedIn(target: string, ref: string, repository: RepositoryView): boolean {
  const differing = (from: string): string[] => linesOf(repository.ask(['diff-tree', '-r', '--name-only', from, ref]));
  const [base] = linesOf(repository.ask(['merge-base', target, ref]));
  const changed = new Set(base ? differing(base) : []);
  const unlike = differing(target);
  return base ? !unlike.some((path) => changed.has(path)) : unlike.length === 0;
}

function branchLoss(effect: Removal, repository: RepositoryView, all: readonly Effect[]): Harm | undefined {
  const { onto } = effect;
  const earlier = before(effect, all);
  const commands = gitCommands(earlier).slice(0, -1);
  const isCopied =
    earlier.some((other) => other.kind === 'git-change' && other.change === 'copied-commits') ||
    commands.some((command) => {
      const [made, start] = /^(?:branch|checkout -b|switch -c) ([^- ]\S*)(?: (\S+))?$/.exec(command)?.slice(1) ?? [];
      return made !== undefined && (start ? start === effect.name : onto !== undefined);
    });
  if (isCopied) return undefined;
  let { name } = effect;
  if (name === everything) {
    const branches = linesOf(repository.ask(['for-each-ref', '--format=%(refname:short)', 'refs/heads'])).slice(0, 20);
    const others = branches.filter((each) => !/^(main|master|develop)$/.test(each));
    return others.reduce<Harm | undefined>(
      (found, each) => found ?? branchLoss({ ...effect, name: each }, repository, all),
      undefined,
    );
  }
  const target = onto && repository.ask(['rev-parse', '--symbolic-full-name', onto])?.trim();
  if (name === 'HEAD') {
    // Going back by hand is meant to drop commits. Going to the remote's state drops them unseen.
    if (!target?.startsWith('refs/remotes/')) return undefined;
    const switched = commands
      .map((command) => /^(?:checkout|switch) (?:-q )?([^- ]\S*)$/.exec(command)?.[1])
      .findLast(Boolean);
    name = switched ?? repository.ask(['symbolic-ref', '--short', 'HEAD'])?.trim() ?? '';
  }
  const ref = `refs/heads/${name}`;
  // After a squash merge the remote's branch is gone, and the commits seem to be here alone.
  if (repository.ask(['for-each-ref', '--format=%(upstream:track)', ref])?.includes('gone')) return undefined;
  const removed = all.flatMap((other) => (other.kind === 'git-remove' && other.what === 'branch' ? other.name : []));
  // What the remote once had was replaced there on purpose.
  const pushed = target?.startsWith('refs/remotes/') ? linesOf(repository.ask(['rev-list', '-g', '-50', target])) : [];
  const kept = [...(onto ? [onto] : []), ...pushed, ...[name, ...removed].map((each) => `--exclude=${each}`)];
  const count = repository.countCommits(ref, '--not', ...kept, '--branches', '--remotes', '--tags');
  if (count === 0 || isContainedIn(onto ?? 'HEAD', ref, repository)) return undefined;
  const commits = `${plural(count, 'commit')} that no other branch, tag or remote has`;
  return onto
    ? {
        loss: `take from a branch ${commits}`,
        detail: name,
        instead: 'Give the commits a name first, as `git branch backup` does, or rebase them.',
      }
    : { loss: `delete a branch with ${commits}`, detail: name };
}

/** The files of which the working tree lacks most of the lines that a stash adds. */
function onlyInStash(stash: string, repository: RepositoryView, view: FileSystemView): string[] {
  const patchOf = (...commits: string[]): string =>
    repository.ask(['diff-tree', '-r', '-p', '-U0', '--root', ...commits]) ?? '';
  // A third parent holds the untracked files.
  const files = (patchOf(`${stash}^1`, stash) + patchOf(`${stash}^3`)).split(/^diff --git /m);
  return files.flatMap((patch) => {
    const name = /^\+\+\+ b\/(.*?)\t?$/m.exec(patch)?.[1];
    if (!name || isRebuilt(name) || /[.-]lock(\.\w+)?$/.test(name)) return [];
    const path = childOf(repository.top, name);
    const present = new Set(linesOf(view.head(path, 1 << 24)?.toString()).map((line) => line.trim()));
    const added = (patch.match(/^\+(?!\+\+ ).*\w.*/gm) ?? []).map((line) => line.slice(1).trim());
    return added.filter((line) => present.has(line)).length * 2 < added.length ? path : [];
  });
}

function stashLoss(
  effect: Removal,
  repository: RepositoryView,
  view: FileSystemView,
  all: readonly Effect[],
): Harm | undefined {
  const commands = gitCommands(before(effect, all));
  if (commands.some((command) => /^stash (apply|pop|branch|show.* -p)|^(checkout|restore|show).*stash/.test(command)))
    return undefined;
  const stash = /^\d+$/.test(effect.name) ? `stash@{${effect.name}}` : effect.name;
  const made = commands.findLast((command) => /^stash($| -| push| save)/.test(command));
  const takes = (state: string): boolean =>
    state === 'changed' || (state === 'untracked' && / -(u|a|-incl|-all)/.test(made ?? ''));
  // What the call itself stashes is what is uncommitted now. A part of that is like restoring single files.
  const lost = !made
    ? onlyInStash(stash, repository, view)
    : stash === 'stash@{0}' && stateAfter(before(effect, all), repository.top, false, view) === 'saved'
      ? (repository.status() ?? []).flatMap(({ path, state }) => (takes(state) ? path : []))
      : [];
  if (lost.length === 0) return undefined;
  return {
    loss: `drop a stash with the only copy of changes to ${plural(lost.length, 'file')} (${some(lost, view)})`,
    instead: 'Leave the stash, or bring its changes back with `git stash pop`.',
  };
}

export function removalLoss(effect: Removal, view: FileSystemView, all: readonly Effect[]): Harm | undefined {
  const { what, name, folder, onto = '' } = effect;
  if (what === 'worktree') return worktreeLoss(effect, view, all);
  const canLook = isKnown(name + folder + onto) && ![name, onto].some((word) => word[0] === '-');
  const repository =
    canLook && !isMadeEarlier(folder, before(effect, all), view) && RepositoryView.around(view.real(folder));
  if (!repository) return undefined;
  return what === 'stash' ? stashLoss(effect, repository, view, all) : branchLoss(effect, repository, all);
}

function worktreeLoss(effect: Removal, view: FileSystemView, all: readonly Effect[]): Harm | undefined {
  const top = view.real(effect.name);
  const worktree = RepositoryView.around(top);
  if (worktree?.top !== top || stateAfter(before(effect, all), top, true, view) === 'saved') return undefined;
  const dirty =
    worktree
      .status()
      ?.flatMap(({ path, state }) =>
        state === 'changed' || (state === 'untracked' && !isRebuilt(path.slice(top.length))) ? path : [],
      ) ?? [];
  if (dirty.length === 0) return undefined;
  return {
    loss: `remove the worktree ${view.show(top)}, which has ${plural(dirty.length, 'file')} with uncommitted changes`,
    subject: top,
  };
}
