import { existsSync, realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { findRoot } from '../../config/locate.ts';
import { isRootFile } from '../../ecosystems/detection.ts';
import { namesIn } from '../../ecosystems/folder-listing.ts';
import { homeFolder } from '../../platform/folders.ts';
import { UsageError } from '../command.ts';

/** The folder with a config, if there is one. Otherwise the outermost folder with a manifest, within the repository. */
export function rootToSetUp(): string {
  const start = realpathSync.native(process.cwd());
  const home = existsSync(homeFolder()) ? realpathSync.native(homeFolder()) : homeFolder();
  const { root: top, configured } = findRoot(start);
  let root = top === home && !configured ? start : top;
  for (let folder = start; !configured && folder !== home; folder = dirname(folder)) {
    if (namesIn(folder).some(isRootFile)) root = folder;
    if (folder === top) break;
  }
  if (root === home) {
    throw new UsageError('This is your home folder. Run init in a project, or `turngate install --user` for them all.');
  }
  return root;
}
