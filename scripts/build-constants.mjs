// The constants that src/version.d.ts declares, for esbuild's and Vitest's `define`.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const repository = fileURLToPath(new URL('..', import.meta.url));

function filesUnder(root, folder) {
  return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? filesUnder(root, `${folder}/${entry.name}`) : [`${folder}/${entry.name}`],
  );
}

/** The build's digest covers the source, and its libraries through the lockfile. */
export function buildConstants(root = repository) {
  const read = (path) => readFileSync(join(root, path));
  const { version } = JSON.parse(read('package.json'));
  const hash = createHash('sha256').update(version);
  for (const path of [...filesUnder(root, 'src').sort(), 'package-lock.json']) {
    const content = read(path);
    hash.update(`\0${path}\0${content.length}\0`).update(content);
  }
  return { TURNGATE_VERSION: JSON.stringify(version), TURNGATE_BUILD: JSON.stringify(hash.digest('hex').slice(0, 20)) };
}
