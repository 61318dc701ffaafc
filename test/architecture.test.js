import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { checkout } from './support/scratch.js';

const src = path.join(checkout, 'src');
const sources = fs
  .readdirSync(src, { recursive: true })
  .map((name) => name.replaceAll('\\', '/'))
  .filter((name) => name.endsWith('.ts') && !name.endsWith('.d.ts'));
const partOf = (file) => file.split('/')[0].replace('.ts', '');

/** The table in ARCHITECTURE.md is the rule. */
const allowed = Object.fromEntries(
  [
    ...fs
      .readFileSync(path.join(checkout, 'ARCHITECTURE.md'), 'utf8')
      .matchAll(/^\| `src\/(\w+)(?:\/|\.ts)` +\|[^|]+\|([^|]+)\|$/gm),
  ].map(([, part, imports]) => [part, imports.includes('everything') ? undefined : (imports.match(/\w+/g) ?? [])]),
);

const imports = sources.flatMap((file) =>
  [
    ...fs
      .readFileSync(path.join(src, file), 'utf8')
      .matchAll(/(?:^(?:import|export|\})[^'\n]*from |\bimport\(|(?<!['"`].*)\brequire\()'([^']+)'/gm),
  ].map(([, target]) => ({
    file,
    target: target.startsWith('.') ? path.posix.join(path.posix.dirname(file), target) : target,
    own: target.startsWith('.'),
  })),
);
const offenders = (test) => imports.filter(test).map(({ file, target }) => `${file} imports ${target}`);

test('every part of the source is in the table', () => {
  expect(Object.keys(allowed).sort()).toEqual([...new Set(sources.map(partOf))].sort());
  expect(imports.length).toBeGreaterThan(sources.length);
});

test('imports go only in the directions of the table', () => {
  expect(
    offenders(
      ({ file, target, own }) =>
        own &&
        ![partOf(file), 'platform'].includes(partOf(target)) &&
        allowed[partOf(file)]?.includes(partOf(target)) === false,
    ),
  ).toEqual([]);
});

test('no job imports another', () => {
  const jobOf = (file) => /^jobs\/(\w+)\//.exec(file)?.[1];
  expect(
    offenders(({ file, target }) => file.startsWith('jobs/') && jobOf(target) && jobOf(target) !== jobOf(file)),
  ).toEqual([]);
});

test('the pure parts reach no file or process, and nothing reaches the network', () => {
  expect(
    offenders(
      ({ file, target }) =>
        ['effects', 'diagnostics', 'secrets'].includes(partOf(file)) && /^node:(?!path)/.test(target),
    ),
  ).toEqual([]);
  expect(offenders(({ target }) => /^(node:)?(net|tls|https?|http2|dns|dgram)$/.test(target))).toEqual([]);
});
