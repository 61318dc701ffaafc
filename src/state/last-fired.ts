import { statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { stateFolder } from '../platform/folders.ts';
import { writeState } from './files.ts';
import { projectFolder } from './folders.ts';

type Scope = 'project' | 'user';

const markFile = (host: string, scope: Scope, root: string): string =>
  join(scope === 'user' ? stateFolder() : projectFolder(root), 'fired', host);

/** Kept apart from the audit log, which may be switched off. */
export function markFired(host: string, scope: Scope, root: string): void {
  const file = markFile(host, scope, root);
  try {
    const now = Date.now() / 1000;
    utimesSync(file, now, now);
  } catch {
    writeState(file, true);
  }
}

export function lastFired(host: string, scope: Scope, root: string): Date | undefined {
  return statSync(markFile(host, scope, root), { throwIfNoEntry: false })?.mtime;
}
