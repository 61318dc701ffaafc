/** When each host last ran a hook. Kept apart from the audit log, which may be switched off. */
import { statSync } from 'node:fs';
import { writeAtomically } from '../platform/files.ts';
import { stores } from './layout.ts';
import { keepFresh, pathOf } from './store.ts';

const markFile = (host: string, scope: 'project' | 'user', root: string): string =>
  pathOf(scope === 'user' ? stores.userHookRuns : stores.projectHookRuns, { root }, host);

export function markFired(host: string, scope: 'project' | 'user', root: string): void {
  const file = markFile(host, scope, root);
  try {
    if (!keepFresh(file)) writeAtomically(file, '');
  } catch {
    // A read-only home or a full disk must not change a verdict.
  }
}

export function lastFired(host: string, scope: 'project' | 'user', root: string): Date | undefined {
  return statSync(markFile(host, scope, root), { throwIfNoEntry: false })?.mtime;
}
