import { readFileSync, statSync } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding-browser.js';

/** UTF-8, or UTF-16 if a byte order mark says so. The mark is dropped, and a byte that is not valid becomes U+FFFD. */
export const decodeText = (bytes: Uint8Array): string => legacyHookDecode(bytes);

/** `file` is a path or a file descriptor. The path of a device or a pipe is refused, since reading it may never end. */
export function readText(file: string | number): string {
  const stats = typeof file === 'string' ? statSync(file, { throwIfNoEntry: false }) : undefined;
  if (stats && !stats.isFile() && !stats.isDirectory()) throw new Error(`${file} is not a regular file`);
  return decodeText(readFileSync(file));
}

/** One word for a POSIX shell. */
export const quoted = (word: string): string =>
  /^[\w@%+=:,./{}-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
