import { accessSync, constants, statSync } from 'node:fs';
import { join } from 'node:path';

const extensions = process.platform === 'win32' ? ['.exe', '.cmd', '.bat', ''] : [''];

export function isProgram(file: string): boolean {
  try {
    if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return false;
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** The file that a shell would run for this name, given the folders of its PATH. */
export function findProgram(name: string, folders: readonly string[]): string | undefined {
  for (const folder of folders) {
    const found = extensions.map((extension) => join(folder, name + extension)).find(isProgram);
    if (found) return found;
  }
  return undefined;
}
