import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathInside, realPathInside } from '../../platform/paths.ts';
import { decodeText } from '../../platform/text.ts';

/** A part's text, or why the pack must do without it. */
export type PartText = { text: string } | { fault: string };

function readHead(path: string, bytes: number): Buffer {
  const descriptor = openSync(path, 'r');
  try {
    const buffer = Buffer.alloc(bytes);
    return buffer.subarray(0, readSync(descriptor, buffer));
  } finally {
    closeSync(descriptor);
  }
}

/** At least the first `chars` characters of a file that the agent could have read itself. */
export async function readProjectFile(
  root: string,
  name: string,
  chars: number,
  mayRead: (path: string) => Promise<boolean>,
): Promise<PartText> {
  const outside = { fault: 'it is outside the project' };
  const path = resolve(root, name);
  if (name.startsWith('~/') || pathInside(root, path) === undefined) return outside;
  try {
    const target = realPathInside(root, path);
    if (target === undefined) return outside;
    for (const spelling of new Set([path, join(root, target)]))
      if (!(await mayRead(spelling))) return { fault: 'the guard does not let the agent read it' };
    const stats = statSync(path);
    if (!stats.isFile()) return { fault: 'it is not a file' };
    // The margin keeps a secret at the budget's edge whole, so that it is still recognised.
    const text = decodeText(readHead(path, Math.min(stats.size, 4 * chars + 32_768)));
    return text.includes('\0') ? { fault: 'it is not text' } : { text: text.replaceAll('\r\n', '\n') };
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    return {
      fault: code === 'ENOENT' || code === 'ENOTDIR' ? 'it is missing' : `it cannot be read: ${code ?? message}`,
    };
  }
}
