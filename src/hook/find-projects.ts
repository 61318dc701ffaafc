/** Which project an event is about. Never the hook's own directory alone: that may be the host's settings folder. */
import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { type FoundRoot, findRoot } from '../config/locate.ts';
import type { Scope } from '../hosts/host.ts';
import { findRepository } from '../platform/repository.ts';
import { type Event, namedPaths } from '../protocol/event.ts';

function rootsAround(folders: (string | undefined)[]): FoundRoot[] {
  return [...new Set(folders)].flatMap((folder) =>
    folder && existsSync(folder) ? [findRoot(realpathSync.native(folder))] : [],
  );
}

/** The project whose launcher started this process. */
function launcherRoot(): string | undefined {
  const folder = dirname(process.argv[1] ?? '');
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

/** The projects of an event, the most fitting first. Only several open folders give more than one. */
export function findProjects(event: Event, scope: Scope): [string, ...string[]] {
  const { CURSOR_PROJECT_DIR, GEMINI_PROJECT_DIR, COPILOT_PROJECT_DIR, CLAUDE_PROJECT_DIR } = process.env;
  const own = scope === 'project' ? launcherRoot() : undefined;
  const session = [own, CURSOR_PROJECT_DIR ?? GEMINI_PROJECT_DIR ?? COPILOT_PROJECT_DIR ?? CLAUDE_PROJECT_DIR];
  const started = (): string | undefined => rootsAround(session).find(({ configured }) => configured)?.root;
  const path = pathOf(event);
  const [holder] = event.roots
    .filter((root) => path?.startsWith(resolve(root) + sep))
    .sort((a, b) => b.length - a.length);
  const named = rootsAround([holder, event.cwd, ...event.roots]);

  // The agent's `cd` moves the project to another worktree, but not to an example with a config of its own. Nor does
  // it make another clone's commands run: the host's trust in a project's line covers that project alone.
  const settle = (root: string): string | undefined => {
    if (root === (own ?? session[1]) || rootsAround(event.roots).some((open) => open.root === root)) return root;
    const project = started() ?? rootsAround(event.roots).find(({ configured }) => configured)?.root;
    if (!project || project === root) return root;
    return counterpart(project, root) ?? (own || root.startsWith(project + sep) ? undefined : root);
  };
  const [first, ...others] = new Set(named.flatMap(({ root, configured }) => (configured && settle(root)) || []));
  if (first) return [first, ...others];
  return [started() ?? (named[0] ?? rootsAround([...session, process.cwd()])[0])?.root ?? process.cwd()];
}
