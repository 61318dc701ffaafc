/** The git subcommands that change what a later part of the same call finds, and how much it could lose. */
import type { Call } from '../call.ts';
import type { GitChange } from '../effect.ts';
import { among } from '../options.ts';
import { baseName } from '../paths.ts';
import { known, textsOf, type Value } from '../value.ts';

function changeBy(call: Call, subcommand: string): GitChange | undefined {
  const options = call.options('-m --message -F --file -b -B -C -c');
  const [first, second] = textsOf(options.operands);
  if (options.has('--dry-run -p --patch')) return undefined;
  if (subcommand === 'stash') {
    if (among('pop apply branch', first ?? '')) return 'unsaved';
    const savesAll = options.dashes === undefined && (!first || first === 'save' || (first === 'push' && !second));
    if (!savesAll || options.has('-k --keep-index -S --staged')) return undefined;
    return options.has('-u --include-untracked -a --all') ? 'saved-all' : 'saved-tracked';
  }
  if (subcommand === 'add') return (first ? first === '.' : options.has('-A --all')) ? 'staged-all' : undefined;
  if (subcommand === 'commit') return first ? undefined : options.has('-a --all') ? 'saved-tracked' : 'committed';
  if (subcommand === 'reset')
    return /[~^/]|^[\da-f]{7,}$/.test(first ?? '') && !options.has('--hard --keep --merge') ? 'unsaved' : undefined;
  if (subcommand === 'rm') return options.has('--cached') ? 'unsaved' : undefined;
  return among('merge push cherry-pick rebase tag pull', subcommand) ? 'copied-commits' : undefined;
}

function newFolder(call: Call, subcommand: string): Value | undefined {
  const [first, second] = call.options(
    '-b -B --branch --depth -o --origin -c --config --reference --filter -j',
  ).operands;
  if (subcommand === 'clone') return second ?? (first && known(baseName(first.text).replace(/\.git$/, '')));
  if (subcommand === 'init') return first ?? known('.');
  return subcommand === 'worktree' && first?.text === 'add' ? second : undefined;
}

function arrivalBy(call: Call, subcommand: string): GitChange | undefined {
  if (among('am cherry-pick merge pull rebase revert', subcommand)) return 'other-commits';
  if (!among('checkout switch stash apply', subcommand)) return undefined;
  const options = call.options('-b -B -c -C');
  const [first = ''] = textsOf(options.operands);
  if (subcommand === 'stash') return among('list show', first) ? undefined : 'other-content';
  if (subcommand === 'apply') return options.has('--cached --check --stat --numstat') ? undefined : 'other-content';
  return options.has('-b -B -c -C') && !first ? undefined : 'other-commits';
}

export function recordArrival(call: Call, subcommand: string): void {
  const change = arrivalBy(call, subcommand);
  if (change) call.add({ kind: 'git-change', change, folder: call.cwd, subcommand });
}

export function recordChange(call: Call, subcommand: string): void {
  if (!among('clone init worktree stash add commit reset rm merge push cherry-pick rebase tag pull', subcommand))
    return;
  const recordsNothing = subcommand === 'push' ? '--dry-run -n --delete -d -h --help' : '--dry-run -h --help';
  const options = call.options('-m --message -F --file');
  if ((subcommand === 'commit' || subcommand === 'push') && !options.has(recordsNothing))
    call.add({ kind: 'git-record', action: subcommand, folder: call.cwd, operands: textsOf(options.operands) });
  const created = newFolder(call, subcommand);
  const change = created ? 'created' : changeBy(call, subcommand);
  if (change) call.add({ kind: 'git-change', change, folder: created ? call.resolve(created) : call.cwd });
}
