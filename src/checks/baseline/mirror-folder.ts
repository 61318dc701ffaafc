/** Reproduces an installed folder inside a scratch copy, so that every path through it stays in the copy. */
import {
  constants,
  copyFileSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { isCache, isPackageStore, isShimFolder } from '../../ecosystems/index.ts';

export interface Mirror {
  /** Gives the copy's counterpart of each working-tree path in a text. */
  remap(text: string): string;
  deadline: number;
}

function placeFile(source: string, target: string, shared: boolean, { remap }: Mirror): void {
  const isShim = isShimFolder(basename(dirname(source)));
  try {
    if (shared && !isShim) {
      linkSync(source, target);
      return;
    }
  } catch {
    // Another file system: copy it.
  }
  copyFileSync(source, target, constants.COPYFILE_FICLONE);
  if (!isShim) return;
  // pnpm's shims name the working tree in NODE_PATH.
  const text = readFileSync(target, 'utf8');
  if (!text.includes('\0') && remap(text) !== text) writeFileSync(target, remap(text));
}

/**
 * Packages' files are hard links. A symbolic link would not do: Node resolves from a file's real path, and would
 * find the working tree's workspace packages. What tools generate in dot folders is copied, so that rewriting it in
 * the copy leaves the original alone.
 */
export function mirrorFolder(source: string, target: string, mirror: Mirror, shared = true): void {
  if (Date.now() > mirror.deadline) throw new Error('copying the dependencies took too long');
  mkdirSync(target, { recursive: true });
  for (const entry of readdirSync(source, { withFileTypes: true })) {
    if (isCache(entry.name)) continue;
    const [from, to] = [join(source, entry.name), join(target, entry.name)];
    const share = shared && (!entry.name.startsWith('.') || isPackageStore(entry.name));
    if (entry.isSymbolicLink()) symlinkSync(mirror.remap(resolve(source, readlinkSync(from))), to, 'junction');
    else if (entry.isDirectory()) mirrorFolder(from, to, mirror, share);
    else if (entry.isFile()) placeFile(from, to, share, mirror);
  }
}
