/** The commands in lint-staged's settings, where these are data and not a program. */
import { posix } from 'node:path';
import picomatch from 'picomatch/posix';
import type { ProjectFiles } from '../../project-files.ts';
import { type Command, resolveFrom, valuesOfFlag } from '../../scripts.ts';
import { type Table, tableAt, textsIn } from '../../tables.ts';
import { isSideFolder, pathWithin } from '../project-folders.ts';
import type { HookCommand } from './hook-commands.ts';
import type { Filter } from './hook-files.ts';
import { shellCodeIn } from './pre-commit.ts';
import { readYaml } from './yaml-files.ts';

const isConfig = /(?:^|\/)(?:package\.(?:json|ya?ml)|\.lintstagedrc(?:\.\w+)?|lint-staged\.config\.\w+)$/;
const isManifest = (path: string): boolean => posix.basename(path).startsWith('package.');

function settingsIn(files: ProjectFiles, path: string): Table {
  if (/\.[cm]?[jt]s$/.test(path)) return {};
  return isManifest(path) ? tableAt(readYaml(files, path)['lint-staged']) : readYaml(files, path);
}

/** Unless the call names one, each file goes by the settings nearest to it, whose commands run in their own folder. */
export function lintStagedCommands(call: Command, files: ProjectFiles): HookCommand[] {
  const [named] = valuesOfFlag(call.words, /^(?:-c|--config)$/);
  const configs = named
    ? [{ path: resolveFrom(call.folder, named), folder: call.folder }]
    : files
        .paths()
        .filter(
          (path) => isConfig.test(path) && (!isManifest(path) || /lint-staged"?\s*:\s*[{\n]/.test(files.read(path))),
        )
        .map((path) => ({ path, folder: posix.dirname(path) }))
        .filter(({ folder }) => pathWithin(call.folder, folder) !== undefined && !isSideFolder(folder));
  return configs.flatMap(({ path, folder }) => {
    const inner = configs.filter((other) => other.folder !== folder && pathWithin(folder, other.folder) !== undefined);
    return Object.entries(settingsIn(files, path)).flatMap(([glob, commands]) => {
      if (!glob) return [];
      const matches = picomatch(glob, { dot: true, basename: !glob.includes('/') });
      const accepts: Filter = (file) => {
        const own = pathWithin(folder, file);
        return (
          own !== undefined && matches(own) && inner.every((other) => pathWithin(other.folder, file) === undefined)
        );
      };
      return textsIn([commands].flat(2)).map((command) => ({
        text: shellCodeIn(command) ?? `${command} {files}`,
        folder,
        globs: [glob],
        accepts,
      }));
    });
  });
}
