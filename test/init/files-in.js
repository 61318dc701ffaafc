import { lstatSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Everything under a folder, with what would show that it was written to. */
export function filesIn(folder) {
  return readdirSync(folder, { recursive: true })
    .sort()
    .map((name) => {
      const stats = lstatSync(join(folder, name));
      return stats.isFile() ? [name, stats.mtimeMs, readFileSync(join(folder, name), 'latin1').slice(0, 2000)] : [name];
    });
}
