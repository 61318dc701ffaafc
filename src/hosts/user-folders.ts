import { join, resolve } from 'node:path';
import { homeFolder } from '../platform/folders.ts';

/** A host's folder in the home, unless the host's own variable moves it. */
export function userFolder(name: string, movedTo?: string): string {
  return movedTo ? resolve(movedTo) : join(homeFolder(), name);
}
