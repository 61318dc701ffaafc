import { chmodSync, lstatSync, readFileSync, rmSync, writeFileSync } from 'node:fs';

/** A file as it was before a formatter ran. */
export interface Backup {
  path: string;
  content: Buffer;
  mode: number;
}

export function backUp(path: string): Backup | undefined {
  try {
    const stats = lstatSync(path);
    return stats.isFile() ? { path, content: readFileSync(path), mode: stats.mode } : undefined;
  } catch {
    return undefined;
  }
}

/** A formatter that removes or empties a file has failed, whatever its exit code: `tool {file} > {file}` does that. */
export function isDestroyed({ path, content }: Backup): boolean {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return !stats?.isFile() || (stats.size === 0 && content.toString('latin1').trim() !== '');
}

/** Leaves a file that is as it was alone, since hosts take a new modification time for someone else's edit. */
export function restore({ path, content, mode }: Backup): void {
  const now = backUp(path);
  if (!now) rmSync(path, { force: true });
  else if (now.mode !== mode) chmodSync(path, mode);
  if (!now?.content.equals(content)) writeFileSync(path, content, { mode });
}
