import { resolve, sep } from 'node:path';
import { homeFolder } from '../platform/folders.ts';

/**
 * `join` for plain names. Every write asks for all hosts' settings files, and that many calls of `join` make V8 optimise
 * it, which costs the hook 5 ms and 4 MB.
 */
export const pathIn = (folder: string, ...names: string[]): string =>
  (folder.endsWith(sep) ? folder : folder + sep) + names.join(sep);

/** A host's folder in the home, unless the host's own variable moves it. */
export function userFolder(name: string, movedTo?: string): string {
  return movedTo ? resolve(movedTo) : pathIn(homeFolder(), name);
}
