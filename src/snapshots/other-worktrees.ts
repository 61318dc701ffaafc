import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { pathInside } from '../platform/paths.ts';
import type { Repository } from '../platform/repository.ts';

/** The repository's other working trees that lie inside this one, from its top. Each is a project of its own. */
export function worktreesInside({ top, commonDir }: Repository): string[] {
  const folder = join(commonDir, 'worktrees');
  return (existsSync(folder) ? readdirSync(folder) : []).flatMap((name) => {
    const pointer = join(folder, name, 'gitdir');
    const dotGit = existsSync(pointer) ? resolve(folder, name, readFileSync(pointer, 'utf8').trim()) : '';
    return (existsSync(dotGit) && pathInside(top, dirname(dotGit))) || [];
  });
}
