import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { expect, it } from 'vitest';
import { checkout } from '../support/scratch.js';

/** The source files and the libraries that loading a file loads too. */
function loadedBy(file) {
  const loaded = new Set([file]);
  for (const each of loaded) {
    if (!each.startsWith('src/')) continue;
    const text = readFileSync(join(checkout, each), 'utf8');
    for (const [, target] of text.matchAll(/^import (?!type )[^']*'([^']+)'/gm))
      loaded.add(target.startsWith('.') ? posix.join(posix.dirname(each), target) : target);
  }
  return [...loaded];
}

it('the fingerprint, which every prompt takes, loads no parser, library or detection', () => {
  const loaded = loadedBy('src/ecosystems/index.ts');
  expect(loaded).toContain('src/ecosystems/node/installed.ts');
  const isLight = /^(node:(fs|path)$|@exodus\/bytes\/|src\/platform\/|src\/ecosystems\/(?!.*(detect|packages|advice)))/;
  expect(loaded.filter((name) => !isLight.test(name))).toEqual([]);
});
