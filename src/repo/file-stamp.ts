import { lstatSync, type Stats, statSync } from 'node:fs';

/** Changes when the file does; empty when it is not there. */
export function fileStamp(file: string): string {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    return stats ? `${stats.size}:${stats.mtimeMs}` : '';
  } catch {
    return '';
  }
}

/** `path` is as git printed it, byte for byte (latin1). */
export function statInTree(top: string, path: string): Stats | undefined {
  try {
    return lstatSync(Buffer.concat([Buffer.from(`${top}/`), Buffer.from(path, 'latin1')]), { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
