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
import { basename, delimiter, dirname, join, posix } from 'node:path';
import { installedPaths } from '../../ecosystems/index.ts';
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

const mirrored = ['node_modules', 'vendor', '.yarn/cache', '.yarn/unplugged'];
const copied = ['.pnp.cjs', '.pnp.loader.mjs', '.pnp.data.json', '.yarn/install-state.gz'];
const { linked } = installedPaths();
const pythonManifest = /(^|\/)(pyproject\.toml|setup\.py|setup\.cfg)$/;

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
  const foldersOf = (manifest: RegExp): string[] =>
    listing.filter(([path]) => manifest.test(path)).map(([path]) => posix.dirname(path));
  const python = foldersOf(pythonManifest);
  for (const dir of new Set([
    '.',
    posix.relative(`/${trees.prefix}`, '/'),
    ...python,
    ...foldersOf(/(^|\/)(package|composer)\.json$/),
  ])) {
    bringDependencies(join(realRoot, dir), join(root, dir), { remap, deadline });
  }

  // An editable install points at the working tree; PYTHONPATH comes before it.
  const importable = python.map((dir) => [join(root, dir, 'src'), join(root, dir)].find((path) => existsSync(path)));
  return {
    root,
    environment(env) {
      const moved = Object.fromEntries(
        Object.entries(env).map(([name, value]) => [
          name,
          name === 'HOME' || name.startsWith('XDG_') ? value : value && remap(value),
        ]),
      );
      const PYTHONPATH = [moved.PYTHONPATH, ...importable].filter(Boolean).join(delimiter) || undefined;
      // Neither uv nor pnpm may repair the shared installation to suit the copy.
      return {
        ...moved,
        PYTHONPATH,
        UV_NO_SYNC: '1',
        npm_config_verify_deps_before_run: 'false',
        pnpm_config_verify_deps_before_run: 'false',
      };
    },
    leadsBack: (text) =>
      new RegExp(`${realTop}(?:[\\\\/](?!\\.?venv[\\\\/])|[\\s"']|$)`).test(text.replaceAll(top, '')),
  };
}
