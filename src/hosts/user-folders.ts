import { join, resolve } from 'node:path';

export function userHome(): string {
  return process.env[process.platform === 'win32' ? 'USERPROFILE' : 'HOME'] || require('node:os').homedir();
}

/** A host's folder in the home, unless the host's own variable moves it. */
export function userFolder(name: string, movedTo?: string): string {
  return movedTo ? resolve(movedTo) : join(userHome(), name);
}
