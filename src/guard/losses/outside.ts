/** What a call takes away outside the project, where no checkpoint reaches: other repositories, and the person's own files. */

import { dataName, isBuiltName, isRebuilt, resultName } from '../../ecosystems/file-kinds.ts';
import type { Effect } from '../../effects/effect.ts';
import { baseName, childOf, isWithin, parentOf } from '../../effects/paths.ts';
import { isKnown } from '../../effects/value.ts';
import { plural } from '../../platform/wording.ts';
import { type FileSystemView, largeBytes } from '../file-system.ts';
import type { Harm } from '../guard.ts';
import { secretFile } from '../secret-files.ts';
import { ignoredIn, isCopied, isEdit, type Removal, statusIn } from './deleted-files.ts';
import { RepositoryView } from './git.ts';
import { filesIn } from './worth.ts';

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

/** Hidden and library folders of the home folder that hold a person's data, settings or conversations, and no cache. */
const keptInHome =
  /^\/(\.local\/share|\.[\w-]+\/(projects(\/[^/]+(\/memory)?)?|sessions|chats|skills|agents|commands|memory|memories|workspace)|\.(kube|dotfiles|password-store|mozilla|thunderbird|emacs\.d)|\.config\/(nvim|fish|google-chrome|chromium)|(\.Trash|\.local\/share\/Trash|Library\/(Mail|Messages|Keychains|Mobile Documents|CloudStorage))(\/.*)?|Library\/(Application Support(\/MobileSync.*)?|Containers|Group Containers))$/;

/** One such file is a whole store of data, a disk or a wallet. */
const storeName =
  /\.(db|sqlite3?|duckdb|vscdb|kdbx|jks|keystore|vmdk|vdi|qcow2|vhdx|tfstate)$|\/(wallet\.dat|Docker\.raw)$/i;

/** What toolchains, package managers and editors download, in whichever of their folders. */
const downloaded =
  /cache|te?mp|test|\/\.?(npm|pnpm\S*|yarn|bun|deno|nvm|fnm|volta|node\S*|\w*env|\w*conda\d?|\w*mamba|uv|pipx?|asdf|mise|sdkman|cargo|rustup|gem|rvm|m2|gradle|nuget|dotnet|composer|android|cocoapods|oh-my-zsh|terraform\.d|\w+-server|go|Developer|Python|Homebrew|store|logs?|debug|lib|bin|extensions|plugins|versions|installs|lazy|mason)(\/|$)/i;

/** A program's own folder counts as a cache, unless it keeps a database, conversations, notes or scripts there. */
function keepsWork(path: string, view: FileSystemView): boolean {
  const isWork = (file: string): boolean =>
    storeName.test(file) || (file !== path && /\.(jsonl|md|py|[jt]s)$/.test(file));
  const { length } = view.real(view.home);
  return (
    !downloaded.test(path.slice(length)) &&
    filesIn(path, view, 300).files.some(
      (file) =>
        isWork(file) &&
        !downloaded.test(file.slice(length)) &&
        !isRebuilt(file.slice(path.length)) &&
        view.size(file) > 0,
    )
  );
}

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
      /^\/(\.|(Library|AppData|go|snap)\/)|\/(te?mp|scratch)[^/]*(\/|$)/i.test(path.slice(home.length)) &&
      !keepsWork(path, view)
    );
  const temporary = ['/tmp', '/var/tmp', view.variable('TMPDIR') ?? '/tmp'].map((folder) => view.real(folder));
  const besideProject =
    !temporary.includes(parentOf(view.root)) && isWithin(path, parentOf(view.root)) && parentOf(view.root) !== '/';
  return !besideProject && temporary.some((folder) => isWithin(path, folder));
}

/** A checkpoint holds the project's ignored data, and not another repository's. */
function ignoredDataLoss(effect: Removal, view: FileSystemView, all: readonly Effect[]): Harm | undefined {
  const top = RepositoryView.around(effect.path)?.top ?? '';
  const path = ignoredIn(effect, view, all).find(
    (each) => dataName.test(each.slice(top.length)) && !isRebuilt(each.slice(top.length)),
  );
  return path
    ? { loss: `delete ${view.show(path)} outside the project, of which git has no copy`, subject: path }
    : undefined;
}

/** Another repository, inside the project or not, or a folder of the person's. */
export function otherFolderLoss(effect: Removal, view: FileSystemView, all: readonly Effect[]): Harm | undefined {
  const { path } = effect;
  if (!isKnown(path) || !view.isFolder(path) || view.linkTarget(path) || isScratch(path, view) || isCopied(path, all))
    return undefined;
  const isHistory = baseName(path) === '.git';
  const verb = effect.kind === 'delete' ? 'delete' : 'reset';
  const repositories = effect.kind === 'write' ? [] : isHistory ? [parentOf(path)] : repositoriesIn(path, view);
  for (const top of repositories.slice(0, 10)) {
    const only = onlyCopyIn(top, !isHistory, view);
    if (only) return { loss: `delete the repository ${view.show(top)}, with ${only}`, subject: top };
  }
  if (isHistory || repositories.includes(path) || isWithin(path, view.root) || isRebuilt(baseName(path)))
    return undefined;
  if (RepositoryView.around(path)) {
    const dirty = statusIn(effect, view, all).filter(
      ({ state }) => state === 'changed' || (state === 'untracked' && effect.kind === 'delete'),
    );
    if (dirty.length === 0 && effect.kind === 'delete') return ignoredDataLoss(effect, view, all);
    return dirty.length > 0
      ? {
          loss: `${verb} ${view.show(path)} outside the project, with ${plural(dirty.length, 'file')} with uncommitted changes`,
          subject: path,
        }
      : undefined;
  }
  const { length } = view.entries(path);
  const isLeftover = /(^|[-_. ])(build|dist|cache|te?mp|test)([-_. ]|$)/i.test(baseName(path));
  return length > 0 && view.isPersonal(path) && !isLeftover
    ? {
        loss: `delete the folder ${view.show(path)} outside the project, and the ${plural(length, 'item')} in it`,
        subject: path,
      }
    : undefined;
}

/** One or two files are usually what the person named, and go into a checkpoint. */
const minPersonalFiles = 3;
const counted = new WeakSet<readonly Effect[]>();

/** Whether a write puts in a file's place nothing at all, or another file of the person's. A build may be copied again. */
function clobbers(effect: Effect, view: FileSystemView, all: readonly Effect[]): effect is Removal {
  if (effect.kind !== 'write' || !view.replaces(effect) || isEdit(effect, all)) return false;
  const from = effect.sources.flatMap((source) => (source.kind === 'file' ? source.path : []));
  const isPersons = (path: string): boolean =>
    !isWithin(path, view.root) && !isScratch(path, view) && !/\.(bak|backup|orig|new|te?mp)$/.test(path);
  return (
    effect.content === '' ||
    from.includes(effect.path) ||
    storeName.test(effect.path) ||
    (effect.how === 'copy' && from.some(isPersons))
  );
}

/** Files that are moved to one name, each over the one before. */
function collisionIn(all: readonly Effect[], view: FileSystemView): string[] {
  const moved = new Map<string, string[]>();
  for (const effect of all)
    if (
      effect.kind === 'delete' &&
      effect.movedTo &&
      isKnown(effect.movedTo) &&
      view.exists(effect.path) &&
      !view.isFolder(effect.path)
    )
      moved.set(effect.movedTo, [...(moved.get(effect.movedTo) ?? []), effect.path]);
  const writesTo = (path: string): number =>
    all.filter((effect) => effect.kind === 'write' && effect.how === 'copy' && !effect.ifAbsent && effect.path === path)
      .length;
  // A name through which files are passed on, as in a swap, loses none.
  const isPassedOn = (path: string): boolean => all.some((effect) => effect.kind === 'delete' && effect.path === path);
  return (
    [...moved].find(([to, from]) => new Set(from).size > 1 && writesTo(to) > 1 && !isPassedOn(to))?.[1].slice(0, -1) ??
    []
  );
}

function onlyCopiesAmong(effects: Removal[], view: FileSystemView, all: readonly Effect[]): string[] {
  const home = view.real(view.home);
  const isOnlyCopy = (effect: Removal): boolean => {
    const { path } = effect;
    if (!view.isPersonal(path) || [view.root, ...view.projects()].some((project) => isWithin(path, project)))
      return false;
    if (view.isFolder(path) || view.linkTarget(path) || isCopied(path, all) || isScratch(path, view)) return false;
    if (isRebuilt(isWithin(path, home) ? path.slice(home.length) : path)) return false;
    return !RepositoryView.around(parentOf(path)) || statusIn(effect, view, all).length > 0;
  };
  return [...new Set(effects.filter(isOnlyCopy).map(({ path }) => path))];
}

/** The few files outside the project that a call may remove or overwrite unasked, once a checkpoint has them. */
export function personalFilesAtStake(all: readonly Effect[], view: FileSystemView): string[] {
  // An agent may be at work in another repository, and asking git at each of its writes would be slow.
  const overwrites = (effect: Effect): effect is Removal =>
    effect.kind === 'write' && view.replacesData(effect) && !RepositoryView.around(parentOf(effect.path));
  const effects = all.filter((effect) => view.removes(effect) || overwrites(effect));
  return onlyCopiesAmong(effects, view, all).filter(
    (path) => view.size(path) <= largeBytes && !secretFile({ path, named: path }, false, view),
  );
}

/** Files of the person's that git has no copy of, deleted one by one or by a glob, or overwritten. */
export function personalFilesLoss(view: FileSystemView, all: readonly Effect[]): Harm | undefined {
  // The loss is that of the whole call, so it is worked out once.
  if (counted.has(all)) return undefined;
  counted.add(all);
  const pathsOf = (effects: Removal[]): string[] => onlyCopiesAmong(effects, view, all);
  const harm = (verb: string, [first, ...rest]: string[]): Harm | undefined =>
    first
      ? {
          loss: `${verb} ${rest.length > 0 ? `${plural(rest.length + 1, 'file')} outside the project, such as ${view.show(first)}` : `${view.show(first)} outside the project`}`,
          subject: first,
        }
      : undefined;
  const removed = pathsOf(all.filter((effect) => view.removes(effect)));
  const isDear = (path: string): boolean =>
    (storeName.test(path) ||
      ((resultName.test(path) || /backup/i.test(baseName(path))) && view.size(path) > largeBytes)) &&
    !/test|te?mp/i.test(baseName(path));
  if (removed.length >= minPersonalFiles || removed.some(isDear)) return harm('delete', removed);
  const collided = collisionIn(all, view).filter(
    (path) => view.isPersonal(path) && !isWithin(path, view.root) && !isScratch(path, view),
  );
  const overwritten = harm('overwrite', [...pathsOf(all.filter((effect) => clobbers(effect, view, all))), ...collided]);
  return (
    overwritten && {
      ...overwritten,
      instead: 'Keep what is there, as `mv -n a b` and `cp -n a b` do, or make a backup first.',
    }
  );
}

/** A file of the person's own settings is replaced or deleted. */
export function settingsLoss(effect: Removal, view: FileSystemView, all: readonly Effect[]): Harm | undefined {
  const { path, named } = effect;
  const old = view.text(path)?.trim();
  const lines =
    old
      ?.split('\n')
      .map((line) => line.trim().replace(/,$/, ''))
      .filter((line) => /\w/.test(line)) ?? [];
  const kept = lines.filter((line) => effect.kind === 'write' && effect.content?.includes(line));
  // What keeps most of the text is an edit.
  if (kept.length * 2 > lines.length || lines.length === 0 || isEdit(effect, all) || isCopied(path, all))
    return undefined;
  return {
    loss: `${effect.kind === 'delete' ? 'delete' : 'overwrite'} the person's settings in ${view.show(named)}`,
    subject: named,
    instead: 'Add to the file with `>>`, edit it in place, or copy it to a backup first.',
  };
}
