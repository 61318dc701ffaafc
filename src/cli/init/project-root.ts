import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { findRoot } from '../../config/locate.ts';
import { rootFiles } from '../../ecosystems/detection.ts';
import { homeFolder } from '../../platform/folders.ts';
import { UsageError } from '../command.ts';

/** The folder with a config, if there is one. Otherwise the outermost folder with a manifest, within the repository. */
export function rootToSetUp(): string {
  const start = realpathSync.native(process.cwd());
  const home = existsSync(homeFolder()) ? realpathSync.native(homeFolder()) : homeFolder();
  const { root: top, configured } = findRoot(start);
  let root = top === home && !configured ? start : top;
  for (let folder = start; !configured && folder !== home; folder = dirname(folder)) {
    if (rootFiles().some((name) => existsSync(join(folder, name)))) root = folder;
    if (folder === top) break;
  }
  if (root === home) {
    throw new UsageError('This is your home folder. Run init in a project, or `turngate install --user` for them all.');
  }
  return root;
}
