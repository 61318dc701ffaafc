/** What a reset, clean or checkout of a whole working tree would really lose. */

import { isRebuilt } from '../../ecosystems/file-kinds.ts';
import type { Effect, EffectOf, GitChange } from '../../effects/effect.ts';
import { isWithin, resolvePath } from '../../effects/paths.ts';
import { isKnown, UNKNOWN } from '../../effects/value.ts';
import { plural } from '../../platform/wording.ts';
import type { FileSystemView } from '../file-system.ts';
import type { Harm } from '../guard.ts';
import { RepositoryView } from './git.ts';
import { some } from './worth.ts';

export const before = (effect: Effect, all: readonly Effect[]): readonly Effect[] => all.slice(0, all.indexOf(effect));

/** The clone or worktree that holds a folder, if an earlier part of the call makes it. */
export function isMadeEarlier(folder: string, earlier: readonly Effect[], view: FileSystemView): boolean {
  const isNew = (top: string): boolean =>
    top !== UNKNOWN && (!view.exists(top) || earlier.some((effect) => effect.kind === 'delete' && effect.path === top));
  return earlier.some(
    (effect) =>
      effect.kind === 'git-change' &&
      effect.change === 'created' &&
      isWithin(folder, effect.folder) &&
      isNew(effect.folder),
  );
}

/** Whether the earlier parts of the call put the work in question away, or bring more of it. */
export function stateAfter(
  earlier: readonly Effect[],
  top: string,
  untracked: boolean,
  view: FileSystemView,
): 'saved' | 'unsaved' | undefined {
  let state: 'saved' | 'unsaved' | undefined;
  let staged = false;
  for (const effect of earlier) {
    // A new file is untracked; a write to one that exists may change a tracked one.
    if (
      effect.kind === 'write' &&
      isWithin(effect.path, top) &&
      !effect.discards &&
      view.exists(effect.path) !== untracked
    )
      state = 'unsaved';
    if (effect.kind !== 'git-change' || !isWithin(view.real(effect.folder), top)) continue;
    const saving: GitChange[] = [
      'saved-all',
      ...(staged ? (['committed', 'saved-tracked'] as const) : untracked ? [] : (['saved-tracked'] as const)),
    ];
    if (effect.change === 'staged-all') staged = true;
    else if (effect.change === 'unsaved') state = 'unsaved';
    else if (saving.includes(effect.change)) state = 'saved';
  }
  return state;
}

/** Without its rules, git takes every ignored file for an untracked one. */
const removesIgnoreRules = (effect: Effect): boolean =>
  effect.kind === 'delete'
    ? effect.path.endsWith('/.gitignore')
    : effect.kind === 'run' &&
      effect.program === 'git' &&
      /^(rm (?!.*--cached).* \.$|switch --orphan)/.test(effect.args.join(' '));

/** What `git clean` would delete, by its own dry run. */
export function cleanedBy(repository: RepositoryView, folder: string, args: readonly string[]): string[] | undefined {
  return repository
    .ask(['clean', '-n', ...args], folder)
    ?.split('\n')
    .flatMap((line) =>
      line.startsWith('Would remove ') ? `${folder}/${line.slice(13)}`.replace(/(\/\.)?\/$/, '') : [],
    );
}

function lossByClean(
  repository: RepositoryView,
  folder: string,
  args: readonly string[],
  saved: boolean,
  view: FileSystemView,
): Harm | 'unknown' | undefined {
  const untracked =
    saved || args.includes('-X')
      ? []
      : cleanedBy(
          repository,
          folder,
          args.filter((arg) => arg !== '-x'),
        );
  if (!untracked) return 'unknown';
  if (untracked.length > 0)
    return {
      loss: `delete ${plural(untracked.length, 'untracked path')} of which git has no copy (${some(untracked, view)})`,
    };
  if (!args.includes('-x') && !args.includes('-X')) return undefined;
  const ignored = cleanedBy(repository, folder, [...args.filter((arg) => arg !== '-x'), '-X']);
  const kept = ignored?.filter((path) => !isRebuilt(path.slice(repository.top.length)));
  if (!kept) return 'unknown';
  if (kept.length === 0) return undefined;
  return {
    loss: `delete ${plural(kept.length, 'ignored path')} that no build brings back (${some(kept, view)})`,
    instead: 'Remove the build output by name, or keep those paths out of the clean with its option -e.',
    action: 'ask',
  };
}

/** `byForm` is the loss where the repository cannot be looked at. */
export function wholeTreeLoss(
  effect: EffectOf<'git'>,
  view: FileSystemView,
  all: readonly Effect[],
  byForm: Harm,
): Harm | undefined {
  const earlier = before(effect, all);
  if (isMadeEarlier(effect.folder, earlier, view)) return undefined;
  const folder = view.real(effect.folder);
  const repository = isKnown(folder) && view.isFolder(folder) ? RepositoryView.around(folder) : undefined;
  if (effect.action === 'clean' && effect.args?.includes('--')) {
    // The paths that it names are judged as deletes. Here only a folder that goes with them counts.
    const named = effect.args.slice(effect.args.indexOf('--') + 1).map((path) => resolvePath(path, folder));
    const above = ((repository && cleanedBy(repository, folder, effect.args)) ?? []).filter(
      (path) =>
        !isRebuilt(path.slice(repository?.top.length)) && named.some((each) => each !== path && isWithin(each, path)),
    );
    if (above.length === 0) return undefined;
    return {
      loss: `delete the whole ignored folder around the path that it names (${some(above, view)})`,
      instead: 'Remove the path with `rm`.',
      action: 'ask',
    };
  }
  // With `--git-dir`, the repository is not the one around the folder.
  if (!repository || effect.otherGitDir) return byForm;
  const state = stateAfter(earlier, repository.top, effect.action === 'clean', view);
  if (state === 'unsaved') return { loss: `${byForm.loss}, including what an earlier part of this call puts there` };
  if (effect.action === 'clean') {
    const args = [...(effect.args ?? []), ...(earlier.some(removesIgnoreRules) ? ['-x'] : [])];
    const loss = lossByClean(repository, folder, args, state === 'saved', view);
    return loss === 'unknown' ? byForm : loss;
  }
  if (state === 'saved') return undefined;
  const changed = repository.status()?.flatMap(({ path, state }) => (state === 'changed' ? path : []));
  if (!changed || effect.args?.includes('--recurse-submodules')) return byForm;
  if (changed.length === 0) return undefined;
  return { loss: `throw away ${plural(changed.length, 'file')} with uncommitted changes (${some(changed, view)})` };
}
