/** What is in the paths that a call deletes or discards: work that a checkpoint can hold, and what none does. */
import { isNonSourceFolder } from '../../ecosystems/index.ts';
import type { Effect, EffectOf } from '../../effects/effect.ts';
import { baseName, childOf, isWithin, parentOf } from '../../effects/paths.ts';
import { isKnown } from '../../effects/value.ts';
import { maxCheckpointFiles } from '../../journal/checkpoint.ts';
import { maxEntryBytes } from '../../journal/entries.ts';
import { plural } from '../../platform/wording.ts';
import type { FileSystemView } from '../file-system.ts';
import type { Harm } from '../guard.ts';
import { secretFile } from '../secret-files.ts';
import { type FileStatus, RepositoryView } from './git.ts';

const builtName =
  /^[._]?(dist|build|out|output|target|obj|vendor|coverage|generated|gen|te?mp|logs?|next|nuxt|turbo|vite|svelte-kit|astro|gradle|terraform|husky|ds_store|test-results|playwright-report|storybook-static|htmlcov|next-env\.d\.ts)$|cache[^.]*$|\.(log|tsbuildinfo|pyc|o|class|map|tgz|egg-info)$/i;

const isBuiltName = (name: string): boolean => builtName.test(name) || isNonSourceFolder(name);

/** Whether a path, given from the top of its repository, is one that installing or building makes again. */
export const isRebuilt = (path: string): boolean =>
  // Projects also keep their source in folders called lib and bin, so what is inside one does not count.
  /(^|\/)(lib|bin)$/.test(path) || path.split('/').some(isBuiltName);

type Removal = EffectOf<'delete' | 'write'>;

const statuses = new WeakMap<Effect, FileStatus[]>();

/** The files in a removed path that are not as committed. One question to git serves all of a call's removals there. */
export function statusIn(removal: Removal, view: FileSystemView, all: readonly Effect[]): FileStatus[] {
  const repository = statuses.has(removal) ? undefined : RepositoryView.around(parentOf(removal.path));
  if (repository) {
    const sameTop = (other: Removal): boolean => RepositoryView.around(parentOf(other.path))?.top === repository.top;
    const removals = all.filter(
      (other): other is Removal => other === removal || (view.removes(other) && sameTop(other)),
    );
    const found = repository.status(removals.map(({ path }) => path)) ?? [];
    for (const each of removals)
      statuses.set(
        each,
        found.flatMap((file) =>
          isWithin(file.path, each.path) ? file : isWithin(each.path, file.path) ? { ...file, path: each.path } : [],
        ),
      );
  }
  return statuses.get(removal) ?? [];
}

/** The ignored files that a delete takes along, other than those in build output. */
export const ignoredIn = (removal: Removal, view: FileSystemView, all: readonly Effect[]): string[] =>
  statusIn(removal, view, all).flatMap(({ path, state }) => (state === 'ignored' ? path : []));

export function databaseFileLoss(effect: Removal, view: FileSystemView, all: readonly Effect[]): Harm | undefined {
  const file = ignoredIn(effect, view, all).find((path) => {
    const inProject = isWithin(path, view.root) ? path.slice(view.root.length) : baseName(path);
    return (
      /\.(db|sqlite3?|duckdb)$/.test(path) &&
      !/test|te?mp|scratch/i.test(inProject) &&
      !isRebuilt(inProject) &&
      view.size(path) > 0 &&
      !isCopied(path, all)
    );
  });
  const verb = effect.kind === 'delete' ? 'delete' : 'overwrite';
  return file
    ? { loss: `${verb} the database ${view.show(file)}, of which git has no copy`, subject: file }
    : undefined;
}

/** Whether the call keeps the file's content somewhere, as a backup does. */
export const isCopied = (path: string, all: readonly Effect[]): boolean =>
  all.some(
    (effect) =>
      effect.kind === 'write' &&
      effect.path !== path &&
      effect.sources.some((source) => source.kind === 'file' && !source.picked && isWithin(path, source.path)),
  );

const isTooMuch = (paths: readonly string[], view: FileSystemView): boolean =>
  paths.length > maxCheckpointFiles || paths.reduce((sum, path) => sum + view.size(path), 0) > maxEntryBytes;

const dataName =
  /\/(uploads?|storage|media|data|datasets?|backups?|dumps?|recordings|results|notes|docs|\w*-?data|\.git\.\w+)(\/|$)/i;

const resultName = /\.(csv|tsv|xlsx?|parquet|jsonl|docx|pdf|mp4|mov|wav|ckpt|pt|safetensors)$/i;

/** Whether an ignored path is a single file or a folder of data. Secrets stay out of checkpoints: a guard asks about them. */
function isKeptData(path: string, view: FileSystemView): boolean {
  const inProject = path.slice(view.root.length);
  if (secretFile({ path, named: path }, false, view)) return false;
  const holdsResults = (): boolean =>
    view.isFolder(path) ? view.entries(path).some((name) => resultName.test(name)) : resultName.test(path);
  // History that was moved aside, wherever it lies.
  if (/\/\.git[._-](bak|backup|old|orig)$/.test(path)) return true;
  // A folder called output is a build's in one project, and holds days of computing in another.
  if (isRebuilt(inProject)) return !isRebuilt(inProject.replace(/\/output(?=\/|$)/, '')) && holdsResults();
  return dataName.test(inProject) || (!view.isFolder(path) && view.size(path) < 1024 * 1024) || holdsResults();
}

/** The files of the project whose uncommitted content the call would remove. */
export function workAtStake(all: readonly Effect[], view: FileSystemView): string[] {
  const repository = RepositoryView.around(view.root);
  const files = all.flatMap((effect): FileStatus[] => {
    if (effect.kind === 'git' && isWithin(view.real(effect.folder), view.root)) {
      const lost =
        effect.action === 'clean' && !effect.args?.includes('-X')
          ? 'untracked'
          : effect.action === 'discard' || effect.action === 'hard-reset'
            ? 'changed'
            : undefined;
      return (lost && repository?.status()?.filter(({ state }) => state === lost)) || [];
    }
    // The turn's snapshot has what git does not ignore.
    if (effect.kind === 'write' && view.replacesData(effect))
      return statusIn(effect, view, all).filter(({ path, state }) => state === 'ignored' && isKeptData(path, view));
    if (!view.removes(effect) || !isWithin(effect.path, view.root)) return [];
    if (!repository)
      return view.projects().includes(view.root) && !isRebuilt(effect.path.slice(view.root.length))
        ? [{ path: effect.path, state: 'untracked' }]
        : [];
    const isWork = ({ path, state }: FileStatus): boolean =>
      state === 'changed' || (effect.kind === 'delete' && (state === 'untracked' || isKeptData(path, view)));
    return statusIn(effect, view, all).filter(isWork);
  });
  const pathsOf = (some: FileStatus[]): string[] =>
    [...new Set(some.map(({ path }) => path))].filter((path) => view.exists(path));
  // Build output that nobody thought of ignoring is saved only while there is room.
  return isTooMuch(pathsOf(files), view)
    ? pathsOf(files.filter(({ path, state }) => state === 'changed' || !isRebuilt(path.slice(view.root.length))))
    : pathsOf(files);
}

export function tooLargeLoss(all: readonly Effect[], view: FileSystemView): Harm | undefined {
  const paths = workAtStake(all, view);
  return isTooMuch(paths, view)
    ? { loss: `remove ${plural(paths.length, 'file')} with uncommitted changes, more than a checkpoint holds` }
    : undefined;
}

/** Repositories in a folder, down to where `~/code/team/app` has them. */
function repositoriesIn(folder: string, view: FileSystemView, depth = 2): string[] {
  if (view.linkTarget(folder) || !view.isFolder(folder)) return [];
  const names = view.entries(folder);
  if (names.includes('.git')) return [folder];
  return depth === 0
    ? []
    : names
        .slice(0, 50)
        .flatMap((name) =>
          name[0] === '.' || isBuiltName(name) ? [] : repositoriesIn(childOf(folder, name), view, depth - 1),
        );
}

/** What only this repository has. Without `withFiles`, its history alone goes. */
function onlyCopyIn(top: string, withFiles: boolean, view: FileSystemView): string | undefined {
  const repository = RepositoryView.around(top);
  if (repository?.top !== top) return undefined;
  const commits = repository.isLinked ? 0 : repository.countCommits('--all', '--not', '--remotes', '--tags');
  // A generator makes the first commit of a new project.
  if (commits > (withFiles ? 0 : 1)) return `${plural(commits, 'commit')} that no remote has`;
  const files = (withFiles && repository.status()) || [];
  const dirty = files.filter(
    ({ path, state }) => state === 'changed' || (state === 'untracked' && !isRebuilt(path.slice(top.length))),
  );
  if (dirty.length > 0) return `${plural(dirty.length, 'file')} with uncommitted changes`;
  const secret = files.find(({ path }) => view.size(path) > 0 && secretFile({ path, named: path }, true, view));
  return secret && `its ignored ${baseName(secret.path)}`;
}

/** Hidden and library folders of the home folder that hold a person's data or conversations, and no cache. */
const keptInHome =
  /^\/(\.local\/share|\.[\w-]+\/(projects|sessions|chats)|\.(kube|dotfiles|password-store|mozilla|thunderbird)|Library\/(Application Support|Mail|Messages|Keychains|(Mobile Documents|CloudStorage)(\/.*)?))$/;

/** Temporary folders, and the hidden folders in which programs keep their caches. */
function isScratch(path: string, view: FileSystemView): boolean {
  const home = view.real(view.home);
  const isKept = (each: string): boolean => keptInHome.test(each.slice(home.length));
  // People commit to the repositories that they keep in a vendor folder.
  if (isWithin(path, view.root)) return isRebuilt(path.slice(view.root.length).replace(/\/vendor(?=\/|$)/, ''));
  if (home !== '/' && isWithin(path, home))
    return (
      !isKept(path) &&
      !(view.isFolder(path) && view.entries(path).some((name) => isKept(childOf(path, name)))) &&
      /^\/(\.|(Library|AppData|go|snap)\/)|\/(te?mp|scratch)[^/]*(\/|$)/i.test(path.slice(home.length))
    );
  const temporary = ['/tmp', '/var/tmp', view.variable('TMPDIR') ?? '/tmp'].map((folder) => view.real(folder));
  const besideProject =
    !temporary.includes(parentOf(view.root)) && isWithin(path, parentOf(view.root)) && parentOf(view.root) !== '/';
  return !besideProject && temporary.some((folder) => isWithin(path, folder));
}

/** Another repository, inside the project or not, or a folder of the person's. */
export function otherFolderLoss(
  effect: EffectOf<'delete'>,
  view: FileSystemView,
  all: readonly Effect[],
): Harm | undefined {
  const { path } = effect;
  if (!isKnown(path) || !view.isFolder(path) || view.linkTarget(path) || isScratch(path, view) || isCopied(path, all))
    return undefined;
  const isHistory = baseName(path) === '.git';
  const repositories = isHistory ? [parentOf(path)] : repositoriesIn(path, view);
  for (const top of repositories.slice(0, 10)) {
    const only = onlyCopyIn(top, !isHistory, view);
    if (only) return { loss: `delete the repository ${view.show(top)}, with ${only}`, subject: top };
  }
  if (isHistory || repositories.includes(path) || isWithin(path, view.root) || isRebuilt(baseName(path)))
    return undefined;
  if (RepositoryView.around(path)) {
    const dirty = statusIn(effect, view, all).filter(({ state }) => state !== 'ignored');
    return dirty.length > 0
      ? {
          loss: `delete ${view.show(path)} outside the project, with ${plural(dirty.length, 'file')} with uncommitted changes`,
          subject: path,
        }
      : undefined;
  }
  const { length } = view.entries(path);
  const isPersonal = isWithin(path, view.real(view.home)) || /^\/(mnt|media|Volumes)\//.test(path);
  const isLeftover = /(^|[-_. ])(build|dist|cache|te?mp|test)([-_. ]|$)/i.test(baseName(path));
  return length > 0 && isPersonal && !isLeftover
    ? {
        loss: `delete the folder ${view.show(path)} outside the project, and the ${plural(length, 'item')} in it`,
        subject: path,
      }
    : undefined;
}

/** One or two files are usually what the person named. */
const minPersonalFiles = 3;
const counted = new WeakSet<readonly Effect[]>();

/** Files of the home folder that are in no repository, deleted one by one or by a glob. */
export function personalFilesLoss(view: FileSystemView, all: readonly Effect[]): Harm | undefined {
  // The loss is that of the whole call, so it is worked out once.
  if (counted.has(all)) return undefined;
  counted.add(all);
  const home = view.real(view.home);
  const paths = all.flatMap((effect) =>
    effect.kind === 'delete' && view.removes(effect) && isWithin(effect.path, home) ? effect.path : [],
  );
  const files = [...new Set(paths)].filter(
    (path) =>
      !view.projects().some((project) => isWithin(path, project)) &&
      !isScratch(path, view) &&
      !isRebuilt(path.slice(home.length)) &&
      !view.isFolder(path) &&
      !view.linkTarget(path) &&
      !isCopied(path, all) &&
      !RepositoryView.around(parentOf(path)),
  );
  const [first] = files;
  return first && files.length >= minPersonalFiles
    ? {
        loss: `delete ${plural(files.length, 'file')} outside the project, such as ${view.show(first)}`,
        subject: first,
      }
    : undefined;
}

/** A file of the person's own settings is replaced or deleted. */
export function settingsLoss(effect: Removal, view: FileSystemView, all: readonly Effect[]): Harm | undefined {
  const { path, named } = effect;
  const old = view.text(path)?.trim();
  // What is made from the file itself, or keeps its text, is an edit.
  const isEdit =
    effect.kind === 'write' &&
    (effect.sources.some((source) => source.kind === 'file' && source.path === path) ||
      old?.split('\n').every((line) => effect.content?.includes(line)));
  if (!old || isEdit || isCopied(path, all)) return undefined;
  return {
    loss: `${effect.kind === 'delete' ? 'delete' : 'overwrite'} the person's settings in ${view.show(named)}`,
    subject: named,
    instead: 'Add to the file with `>>`, edit it in place, or copy it to a backup first.',
  };
}
