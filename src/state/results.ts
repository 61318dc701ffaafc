import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { readState, writeState } from './files.ts';
import { projectFolder } from './folders.ts';

const resultFile = (root: string, key: string): string => join(projectFolder(root), 'results', `${key}.json`);

/** Pruning goes by age, so what is used again is made young again. Reports whether the file is there. */
export function keepFresh(file: string): boolean {
  try {
    utimesSync(file, new Date(), new Date());
    return true;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ENOENT';
  }
}

export function readResult<Result>(root: string, key: string): Result | undefined {
  const result = readState<Result>(resultFile(root, key));
  if (result !== undefined) keepFresh(resultFile(root, key));
  return result;
}

export function writeResult(root: string, key: string, result: unknown): void {
  writeState(resultFile(root, key), result);
}
