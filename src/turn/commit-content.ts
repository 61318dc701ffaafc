/** The checks see the working tree as it is before a call. This finds where a commit or a push would record something else. */
import { join, posix, relative, resolve } from 'node:path';
import type { Effect, EffectOf, GitChange } from '../effects/effect.ts';
import { isLiteral } from '../effects/value.ts';
import { isInside, withSlashes } from '../platform/paths.ts';
import type { JobContext } from '../protocol/job.ts';
import type { Trees } from '../snapshots/trees.ts';
import { isUnderstood } from './authors/record.ts';

export type Recording = EffectOf<'git-record'>;

/** For a program's words, joined by spaces. What git and a shell's code do to files has effects of its own. */
const changesNothing =
  /^(?:git|export|set|unset|(?:source|\.) \S*\/activate|(?:ba|z)?sh -\w*c|gh (?:api|auth|issue|pr(?! checkout| merge)))(?: |$)/;

const lineOf = ({ program, args }: EffectOf<'run'>): string => [program, ...args].join(' ');

function arrivalOf(change: GitChange, effects: Effect[]): string | undefined {
  const found = effects.filter((effect) => effect.kind === 'git-change').find((effect) => effect.change === change);
  return found && `runs git ${found.subcommand}, which may change files,`;
}

/** How these effects may change the project's files, in words that follow "it". A known checker changes none. */
async function changeOfFiles(
  effects: Effect[],
  { root, config, environment }: JobContext,
): Promise<string | undefined> {
  const changesFile = (effect: Effect): boolean =>
    (effect.kind === 'write' || effect.kind === 'delete') &&
    isInside(root, effect.path) &&
    !isInside(join(root, '.git'), effect.path);
  if (effects.some(changesFile)) return 'changes files';
  const programs = effects
    .filter((effect) => effect.kind === 'run')
    .filter((run) => !isUnderstood(run) && !changesNothing.test(lineOf(run)));
  if (programs.length === 0) return undefined;
  const { checkerIn, readSite } = await import('../ecosystems/tuning/site.ts');
  const site = await readSite(root, environment.variables, config.checks);
  const other = programs.find((run) =>
    site.reader.expand(lineOf(run), '.').commands.some((command) => !checkerIn(command, site)),
  );
  return other && `runs ${other.program}, which may change files,`;
}

/** Why the call has to be split, if it changes what it then records. */
export async function changeWithin(
  effects: readonly Effect[],
  last: Recording,
  context: JobContext,
): Promise<string | undefined> {
  const before = effects.slice(0, effects.indexOf(last) + 1);
  const commit = before.findLastIndex((effect) => effect.kind === 'git-record' && effect.action === 'commit');
  const move = arrivalOf('other-commits', before);
  const preparation = before.slice(0, Math.max(commit, 0));
  const change = move ?? arrivalOf('other-content', preparation) ?? (await changeOfFiles(preparation, context));
  const action = move ? last.action : 'commit';
  return (
    change &&
    `it ${change} before a ${action}, so the checks could not see the result. Run \`git ${action}\` in a call of its own`
  );
}

/** A branch that a push names, other than the one that is checked out. */
export function otherBranch({ action, operands }: Recording, trees: Trees): string | undefined {
  const isOther = (name: string): boolean => {
    try {
      return trees.ask('rev-list', '-1', `refs/heads/${name}`, '--not', 'HEAD', '--remotes') !== '';
    } catch {
      return false;
    }
  };
  const names = action === 'push' ? operands.slice(1).map((refspec) => refspec.replace(/^\+|:.*/g, '')) : [];
  return names.find(isOther);
}

/**
 * The files that differ in the working tree from what would be recorded, and on which the verdict may therefore rest:
 * those that the commits change too, and those that were `repaired` after a denial.
 */
export function leftBehind(effects: readonly Effect[], trees: Trees, start: string, repaired: string[]): string[] {
  const names = (command: string, ...args: string[]): string[] =>
    trees
      .ask(command, '-z', ...args)
      .split('\0')
      .filter(Boolean);
  const changes = effects.flatMap((effect) => (effect.kind === 'git-change' ? effect.change : []));
  const commits = effects.filter(
    (effect): effect is Recording => effect.kind === 'git-record' && effect.action === 'commit',
  );
  if (commits.length > 0 && changes.includes('staged-all')) return [];
  // Unlike `git diff`, these leave the index file alone. The branch's line keeps the first row's leading space.
  const [, ...rows] = names(
    'status',
    '--porcelain',
    '--branch',
    '--no-renames',
    '--untracked-files=all',
    '--ignore-submodules',
  );
  const isLeftOut = commits.length === 0 ? /^/ : changes.includes('saved-tracked') ? /^\?/ : /^.\S/;
  const recorded = new Set(
    commits.length > 0
      ? names('diff-index', '--cached', '--name-only', start)
      : names('diff-tree', '-r', '--name-only', start, 'HEAD'),
  );

  const added = effects.flatMap((effect) =>
    effect.kind === 'run' && effect.program === 'git' && effect.args[0] === 'add' ? effect.args.slice(1) : [],
  );
  const { top } = trees.store.repository;
  const isStaged = (path: string): boolean =>
    commits.some(({ folder, operands }) =>
      [...added, ...operands].some((name) => {
        if (!isLiteral(folder) || !isLiteral(name) || /[*?:]|^(?:-u|--update)$/.test(name)) return true;
        const named = withSlashes(relative(top, resolve(folder, name)));
        return named === '' || `${path}/`.startsWith(posix.join(named, '/'));
      }),
    );
  return rows
    .flatMap((row) => (isLeftOut.test(row) ? row.slice(3) : []))
    .filter((path) => (recorded.has(path) || repaired.includes(trees.fromTop(path))) && !isStaged(path))
    .map((path) => trees.fromTop(path));
}
