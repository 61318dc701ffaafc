/** Lists a project's files and notices changes to them, for projects without git. */
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isNonSourceFolder } from '../ecosystems/index.ts';

const isSkipped = (folder: string): boolean => folder === '.git' || isNonSourceFolder(folder);

export function walkFiles(root: string, folder = ''): string[] {
  return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    if (entry.isDirectory()) return isSkipped(entry.name) ? [] : walkFiles(root, `${folder}${entry.name}/`);
    return entry.isFile() ? [folder + entry.name] : [];
  });
}

/** Reads every file now; the returned function names those that have changed since. */
export function watchFiles(root: string): () => string[] {
  const digests = (): Map<string, string> =>
    new Map(
      walkFiles(root).map((path) => [
        path,
        createHash('sha1')
          .update(readFileSync(join(root, path)))
          .digest('hex'),
      ]),
    );
  const before = digests();
  return () => {
    const after = digests();
    return [...new Set([...before.keys(), ...after.keys()])].filter((path) => before.get(path) !== after.get(path));
  };
}
