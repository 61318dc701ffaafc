/** A snapshot as real files, with the installed dependencies, in which a check can run as it would have then. */
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readlinkSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { installedPaths, installFolders, manifestFolders, variablesInCopy } from '../../ecosystems/index.ts';
import { layOutGitDir, readingGit, userSettings } from '../../snapshots/private-store.ts';
import type { Trees } from '../../snapshots/trees.ts';
import { type Mirror, mirrorFolder } from './mirror-folder.ts';

export interface ScratchCopy {
  /** The copy's counterpart of the project's root. */
  root: string;
  /** The environment for a command in the copy, from the one it has in the working tree. */
  environment(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv;
  /** Whether a text names one of the working tree's own files, which means that the copy was not all that was read. */
  leadsBack(text: string): boolean;
}

/** The copy is a repository of its own, since tools look for one to find the root and the ignore rules. */
function checkOut(trees: Trees, tree: string, top: string): void {
  const { store } = trees;
  const gitDir = join(top, '.git');
  layOutGitDir(gitDir, store.repository, userSettings(store));
  writeFileSync(
    join(gitDir, 'objects', 'info', 'alternates'),
    [store.folder, store.repository.commonDir].map((each) => `${join(each, 'objects')}\n`).join(''),
  );
  const git = readingGit(store, top);
  const env = { GIT_INDEX_FILE: join(gitDir, 'index') };
  git(['read-tree', tree], { env });
  git(['checkout-index', '--all', '--force', '-u'], { env });
}

function bringDependencies(source: string, target: string, mirror: Mirror): void {
  const { mirrored, copied, linked } = installedPaths();
  const missing = (names: string[]): string[] =>
    names.filter((name) => existsSync(join(source, name)) && !existsSync(join(target, name)));
  for (const name of missing(mirrored)) mirrorFolder(realpathSync(join(source, name)), join(target, name), mirror);
  for (const name of missing(copied)) {
    mkdirSync(dirname(join(target, name)), { recursive: true });
    copyFileSync(join(source, name), join(target, name));
  }
  for (const name of missing(linked)) symlinkSync(join(source, name), join(target, name), 'junction');
}

/** Fills `folder`, which the caller removes. Other ignored files stay out: they may have been built from the newer tree. */
export function makeScratchCopy(trees: Trees, tree: string, folder: string): ScratchCopy {
  const { repository, deadline } = trees.store;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const top = join(realpathSync.native(folder), basename(repository.top));
  const [root, realRoot] = [join(top, trees.prefix), join(repository.top, trees.prefix)];
  const realTop = `(?<![\\w.-])${repository.top.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')}`;
  const inWorkingTree = new RegExp(`${realTop}(?=[\\\\/:;"'\\s]|$)`, 'g');
  const remap = (text: string): string => text.replace(inWorkingTree, () => top);
  checkOut(trees, tree, top);

  const listing = [...trees.list(tree)];
  for (const [path, entry] of listing) {
    const target = entry.startsWith('120000') && process.platform !== 'win32' ? readlinkSync(join(root, path)) : '';
    if (remap(target) === target) continue;
    rmSync(join(root, path));
    symlinkSync(remap(target), join(root, path));
  }
  const paths = listing.map(([path]) => path);
  for (const dir of installFolders({ root: realRoot, top: repository.top, manifestFolders: manifestFolders(paths) }))
    bringDependencies(join(realRoot, dir), join(root, dir), { remap, deadline });

  return {
    root,
    environment(env) {
      const moved = Object.fromEntries(
        Object.entries(env).map(([name, value]) => [
          name,
          name === 'HOME' || name.startsWith('XDG_') ? value : value && remap(value),
        ]),
      );
      return { ...moved, ...variablesInCopy(root, paths, moved) };
    },
    leadsBack(text) {
      const named = text.replaceAll(top, '').matchAll(new RegExp(`${realTop}(?:[\\\\/]([^\\\\/]*)|[\\s"']|$)`, 'g'));
      return [...named].some(([, first = '']) => !installedPaths().linked.includes(first));
    },
  };
}
