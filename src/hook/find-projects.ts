/**
 * Which project an event is about, and so whose commands may run. The agent can `cd` anywhere, but the host's trust in
 * a project's hook covers that project alone. For a folder with a config that the event names, the first row that fits:
 *
 * | The folder is                                                   | The project is                |
 * | --------------------------------------------------------------- | ----------------------------- |
 * | the one that the chat was started in, or open in the host       | that folder                   |
 * | any, and no project is known for the chat                       | that folder                   |
 * | in the same repository as the chat's project, in any worktree   | the chat's, in that worktree  |
 * | any other, and the project's own launcher started this hook     | the chat's                    |
 * | inside the chat's project, such as a nested clone               | the chat's                    |
 * | elsewhere                                                       | that folder                   |
 */

import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { type FoundRoot, findRoot } from '../config/locate.ts';
import { projectFromEnvironment } from '../hosts/facts.ts';
import type { Scope } from '../hosts/host.ts';
import { findRepository } from '../platform/repository.ts';
import { type Event, namedPaths } from '../protocol/event.ts';
import type { HookEnvironment } from './call.ts';

function rootsAround(folders: (string | undefined)[]): FoundRoot[] {
  return [...new Set(folders)].flatMap((folder) =>
    folder && existsSync(folder) ? [findRoot(realpathSync.native(folder))] : [],
  );
}

/** The project whose launcher this script is. */
function launcherRoot(script = ''): string | undefined {
  const folder = dirname(script);
  return basename(folder) === '.turngate' ? dirname(folder) : undefined;
}

/** Where `project` lies in the working tree that holds `folder`, if both belong to one repository. */
function counterpart(project: string, folder: string): string | undefined {
  const [home, here] = [findRepository(project), findRepository(folder)];
  if (!home || home.commonDir !== here?.commonDir) return undefined;
  const place = join(here.top, relative(home.top, project));
  return existsSync(place) ? place : undefined;
}

function pathOf(event: Event): string | undefined {
  const path = event.kind === 'file-edited' ? event.path : 'tool' in event ? namedPaths(event.tool)[0] : undefined;
  return path && isAbsolute(path) ? resolve(path) : undefined;
}

/** The deepest of the host's open folders that holds the event's file. */
function openFolderOfFile(event: Event): string | undefined {
  const path = pathOf(event);
  return event.roots.filter((root) => path?.startsWith(resolve(root) + sep)).sort((a, b) => b.length - a.length)[0];
}

const firstConfigured = (folders: (string | undefined)[]): string | undefined =>
  rootsAround(folders).find(({ configured }) => configured)?.root;

/** The projects of an event, the most fitting first. Only several open folders give more than one. */
export function findProjects(
  event: Event,
  scope: Scope,
  { variables, script, cwd }: Pick<HookEnvironment, 'variables' | 'script' | 'cwd'>,
): [string, ...string[]] {
  const launcher = scope === 'project' ? launcherRoot(script) : undefined;
  const hostProject = projectFromEnvironment(variables);
  const startFolders = [launcher, hostProject];

  /** The table above. Nothing means that the folder is passed over, which leaves the chat's project. */
  const projectFor = (folder: string): string | undefined => {
    if (folder === (launcher ?? hostProject) || rootsAround(event.roots).some(({ root }) => root === folder))
      return folder;
    const chatProject = firstConfigured(startFolders) ?? firstConfigured(event.roots);
    if (!chatProject || chatProject === folder) return folder;
    const inWorktree = counterpart(chatProject, folder);
    if (inWorktree) return inWorktree;
    return launcher || folder.startsWith(chatProject + sep) ? undefined : folder;
  };

  const named = rootsAround([openFolderOfFile(event), event.cwd, ...event.roots]);
  const [first, ...others] = new Set(named.flatMap(({ root, configured }) => (configured && projectFor(root)) || []));
  if (first) return [first, ...others];
  // The hook's own working folder comes last: it may be the host's settings folder.
  return [firstConfigured(startFolders) ?? (named[0] ?? rootsAround([...startFolders, cwd()])[0])?.root ?? cwd()];
}
