/** Which project an event is about. Never the hook's own directory alone: that may be the host's settings folder. */
import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, resolve, sep } from 'node:path';
import { type FoundRoot, findRoot } from '../config/locate.ts';
import { type Event, namedPaths } from '../events.ts';
import type { Scope } from '../hosts/host.ts';
import { repositoryOf } from '../repo/find-repository.ts';

function rootsAround(folders: (string | undefined)[]): FoundRoot[] {
  const found = folders.flatMap((folder) =>
    folder && existsSync(folder) ? [findRoot(realpathSync.native(folder))] : [],
  );
  return found.filter(({ root }, index) => found.findIndex((other) => other.root === root) === index);
}

/** The project whose launcher started this process. */
function launcherRoot(): string | undefined {
  const folder = dirname(process.argv[1] ?? '');
  return basename(folder) === '.turngate' ? dirname(folder) : undefined;
}

/** Whether a project is the launcher's own, one of its worktrees, or a folder that the host has open. */
function belongsTo(root: string, own: string, open: string[]): boolean {
  if (root === own || rootsAround([own, ...open]).some((found) => found.root === root)) return true;
  const repository = repositoryOf(root);
  return repository !== undefined && repository === repositoryOf(own);
}

function pathOf(event: Event): string | undefined {
  const path = event.kind === 'file-edited' ? event.path : 'tool' in event ? namedPaths(event.tool)[0] : undefined;
  return path && isAbsolute(path) ? resolve(path) : undefined;
}

/** The projects of an event, the most fitting first. Only several open folders give more than one. */
export function findProjects(event: Event, scope: Scope): [string, ...string[]] {
  const { CURSOR_PROJECT_DIR, GEMINI_PROJECT_DIR, COPILOT_PROJECT_DIR, CLAUDE_PROJECT_DIR } = process.env;
  const path = pathOf(event);
  const holders = event.roots
    .filter((root) => path?.startsWith(resolve(root) + sep))
    .sort((a, b) => b.length - a.length);
  const named = rootsAround([holders[0], event.cwd, ...event.roots]);
  const own = scope === 'project' ? launcherRoot() : undefined;
  const guesses = (): FoundRoot[] =>
    rootsAround([
      own,
      CURSOR_PROJECT_DIR ?? GEMINI_PROJECT_DIR ?? COPILOT_PROJECT_DIR ?? CLAUDE_PROJECT_DIR,
      named.length > 0 ? undefined : process.cwd(),
    ]);

  const configured = named.filter((found) => found.configured).map(({ root }) => root);
  // The host's trust covers the line's own project: an agent that has wandered into some other clone must not make
  // that clone's commands run.
  const [first, ...others] = configured.filter((root) => !own || belongsTo(root, own, event.roots));
  if (first) return [first, ...others];
  const guessed = guesses();
  return [(guessed.find((found) => found.configured) ?? named[0] ?? guessed[0])?.root ?? process.cwd()];
}
