// What a check sees when it runs on the start tree, for files whose bytes the tree does not have.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { largeFileBytes } from '../../src/snapshots/stand-ins.ts';
import { gated } from '../support/gated.js';

const large = (letter) => Buffer.alloc(largeFileBytes + 1, letter);

/** The check always fails, and writes down the size that it finds for `data.bin`. */
function measuring(files) {
  const project = gated(
    ({ script }) => ({
      checks: {
        size: script(`const fs = require('fs');
          fs.appendFileSync(__dirname + '/sizes', (fs.statSync('data.bin', { throwIfNoEntry: false })?.size ?? 'none') + ' ');
          console.log('a.txt:1:1: error: old'); process.exit(1)`),
      },
    }),
    { files: { 'a.txt': 'one\n', ...files } },
  );
  return Object.assign(project, { sizes: () => new Set(project.read('~/sizes').trim().split(' ')) });
}

test('a large file that the turn changed is left out, and never replaced by its stand-in', () => {
  const project = measuring({ 'data.bin': large('a') });
  project.turn({ 'data.bin': large('b') });
  expect(project.sizes()).toEqual(new Set([String(largeFileBytes + 1), 'none']));
});

test('under --since, a large file that the branch did not change is there', () => {
  const project = measuring({ 'data.bin': large('a') });
  fs.utimesSync(project.path('data.bin'), 1e9, 1e9);
  project.commit();
  project.write({ 'b.txt': 'new\n' });
  expect(project.run(['check', '--since', 'HEAD']).status).toBe(0);
  expect(project.sizes()).toEqual(new Set([String(largeFileBytes + 1)]));
});
